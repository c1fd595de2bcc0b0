//! The optimisers, one file each.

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
mod pso;
mod random;
mod sbo;
mod sffs;
mod sfs;
mod sma;
mod tmgwo;
mod woa;

use fs_core::{Param, Params, Registry, SpecError};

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

/// The `population` parameter, with this default.
const fn population(default: &'static str) -> Param {
    Param::new("population", default, "number of agents")
}

/// The `population` given, which a method needs to be at least `least`.
fn population_of(params: &Params<'_>, least: usize) -> Result<usize, SpecError> {
    params.number("population", least..=100_000)
}

/// What nearly every optimiser's file needs.
mod prelude {
    pub(super) use fs_core::math::{cos_turns, exp};
    pub(super) use fs_core::simd::*;

    pub(super) use super::{population, population_of};
    pub(super) use crate::blocks::population::*;
    pub(super) use crate::lanes::update;
    pub(super) use crate::*;
}
