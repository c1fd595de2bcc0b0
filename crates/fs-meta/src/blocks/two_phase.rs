//! The two-phase mutation of Abdel-Basset et al. (2020): try dropping features, then try adding them.

use fs_core::{Param, Params, SpecError};

use crate::{Agent, Random, Search, Stop};

/// One pass costs about `mutation` evaluations for each feature of the table.
#[derive(Clone, Copy)]
pub struct TwoPhase {
    mutation: f32,
    cumulative: bool,
}

impl TwoPhase {
    pub const MUTATION: Param = Param::new("mutation", "0.5", "chance that the local search tries a feature");
    pub const CUMULATIVE: Param =
        Param::new("cumulative", "false", "keep rejected changes in the local search's working copy");

    pub fn from_params(params: &Params<'_>) -> Result<Self, SpecError> {
        Ok(Self { mutation: params.number("mutation", 0.0..=1.0)?, cumulative: params.flag("cumulative")? })
    }

    /// Tries single changes to `leader` in the order of the features, keeping strict improvements.
    pub fn improve(self, leader: &mut Agent, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        for from_on in [true, false] {
            let mut trial = leader.clone();
            for feature in 0..search.n_bits() {
                if trial.mask.get(feature) != from_on || !rng.chance(self.mutation) {
                    continue;
                }
                trial.mask.flip(feature);
                search.evaluate_mask(&mut trial)?;
                if !leader.keep_if_better(&trial) && !self.cumulative {
                    trial.mask.copy_from(&leader.mask);
                }
            }
        }
        Ok(())
    }
}
