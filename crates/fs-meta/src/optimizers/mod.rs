//! The optimisers. Each is a struct whose fields are its parameters.

mod abc;
mod bpso;
mod climb;
mod de;
mod dto;
mod eo;
mod exhaustive;
mod fa;
mod fmbsma;
mod forward;
mod ga;
mod gbc;
mod gndo;
mod gsa;
mod guided_woa;
mod gw_dto;
mod gwo;
mod gwo_ga;
mod gwo_pso;
mod hba;
mod hgahba;
mod hho;
mod hhosa;
mod hs;
mod hs_ga;
mod igndo;
mod mgwo;
mod mpa;
mod mvo;
mod nlpso;
mod prelude;
mod pso;
mod random;
mod sbo;
mod sffs;
mod sfs;
mod sma;
mod tmgwo;
mod woa;

pub use abc::Abc;
pub use bpso::Bpso;
pub use climb::Climb;
pub use de::{De, Mutant};
pub use dto::Dto;
pub use eo::Eo;
pub use exhaustive::Exhaustive;
pub use fa::Fa;
pub use fmbsma::Fmbsma;
pub use forward::Forward;
use fs_core::Registry;
pub use ga::Ga;
pub use gbc::Gbc;
pub use gndo::Gndo;
pub use gsa::Gsa;
pub use guided_woa::GuidedWoa;
pub use gw_dto::GwDto;
pub use gwo::Gwo;
pub use gwo_ga::GwoGa;
pub use gwo_pso::GwoPso;
pub use hba::Hba;
pub use hgahba::Hgahba;
pub use hho::Hho;
pub use hhosa::Hhosa;
pub use hs::Hs;
pub use hs_ga::HsGa;
pub use igndo::{Igndo, Restart};
pub use mgwo::Mgwo;
pub use mpa::Mpa;
pub use mvo::Mvo;
pub use nlpso::Nlpso;
pub use pso::Pso;
pub use random::RandomSearch;
pub use sbo::Sbo;
pub use sffs::Sffs;
pub use sfs::Sfs;
pub use sma::Sma;
pub use tmgwo::Tmgwo;
pub use woa::Woa;

use crate::Optimizer;

/// Every optimiser of this crate, by name.
pub fn registry() -> Registry<dyn Optimizer> {
    Registry::new(
        "search",
        [
            random::ENTRY,
            climb::ENTRY,
            forward::ENTRY,
            sffs::ENTRY,
            exhaustive::ENTRY,
            de::ENTRY,
            ga::ENTRY,
            gwo::ENTRY,
            hho::ENTRY,
            hba::ENTRY,
            hgahba::ENTRY,
            gndo::ENTRY,
            igndo::ENTRY,
            dto::ENTRY,
            guided_woa::ENTRY,
            gw_dto::ENTRY,
            pso::ENTRY,
            bpso::ENTRY,
            nlpso::ENTRY,
            woa::ENTRY,
            gsa::ENTRY,
            mpa::ENTRY,
            eo::ENTRY,
            sma::ENTRY,
            tmgwo::ENTRY,
            hhosa::ENTRY,
            fmbsma::ENTRY,
            sfs::ENTRY,
            mvo::ENTRY,
            sbo::ENTRY,
            fa::ENTRY,
            mgwo::ENTRY,
            gwo_pso::ENTRY,
            gwo_ga::ENTRY,
            hs::ENTRY,
            hs_ga::ENTRY,
            abc::ENTRY,
            gbc::ENTRY,
        ],
    )
}
