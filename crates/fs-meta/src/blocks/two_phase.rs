//! The two-phase mutation of Abdel-Basset et al. (2020): try dropping features, then try adding them.

use crate::{Agent, Random, Search, Stop};

/// One pass costs about `mutation` evaluations for each feature of the table.
#[derive(Clone, Copy)]
pub struct TwoPhase {
    pub mutation: f32,
    pub cumulative: bool,
}

impl TwoPhase {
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
