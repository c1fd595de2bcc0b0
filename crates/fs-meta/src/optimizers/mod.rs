//! The optimisers, one file each.

mod de;
mod random;

use fs_core::{Param, Params, Registry, SpecError};

use crate::Optimizer;

/// Every optimiser of this crate, by name.
pub fn registry() -> Registry<dyn Optimizer> {
    Registry::new("search", [de::ENTRY, random::ENTRY])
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
    pub(super) use fs_core::simd::*;

    pub(super) use super::{population, population_of};
    pub(super) use crate::lanes::update;
    pub(super) use crate::*;
}
