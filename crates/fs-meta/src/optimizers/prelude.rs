//! What nearly every optimiser's file needs.

use std::ops::RangeInclusive;

pub(super) use fs_core::math::{cos_turns, exp};
pub(super) use fs_core::simd::*;
pub(super) use fs_core::{FLAG, WordOr};

pub(super) use crate::blocks::population::*;
pub(super) use crate::lanes::update;
pub(super) use crate::*;

/// The values of a probability.
pub(super) const CHANCE: RangeInclusive<f32> = 0.0..=1.0;

/// The sizes of a population, for a method that needs at `least` so many agents.
pub(super) const fn agents(least: usize) -> RangeInclusive<usize> {
    least..=100_000
}

/// Declares an optimiser's [settings](fs_core::settings), and its `ENTRY`, which also takes the parameters of
/// an encoding. The struct's one line of documentation is the entry's summary.
macro_rules! optimizer {
    (
        name: $name:literal,
        citation: $citation:literal,
        reconstruction: $reconstruction:literal,
        #[doc = $summary:literal]
        pub struct $type:ident $fields:tt
    ) => {
        fs_core::settings! {
            #[doc = concat!($summary, ": `", $name, "`. ", $citation, ".")]
            pub struct $type $fields
        }

        pub(super) const ENTRY: Entry<dyn Optimizer> = Entry {
            name: $name,
            summary: $summary.trim_ascii(),
            citation: $citation,
            reconstruction: $reconstruction,
            params: &Encoding::params_after::<{ $type::PARAMS.len() + Encoding::PARAMS.len() }>(
                $type::PARAMS,
            ),
            build: |params| Encoding::configure(params, $type::from_params(params)?),
        };
    };
}

pub(super) use optimizer;
