//! Random search: the baseline that every other method has to beat.
//!
//! Subsets are drawn directly, so a small one costs the same however wide the table is.

use super::prelude::*;
use crate::blocks::sampler::Sampler;

optimizer! {
    name: "random",
    citation: "Brooks (1958), Operations Research 6(2), 244-251",
    reconstruction: false,
    /// Independent random subsets
    pub struct RandomSearch {
        /// draws that count as one iteration
        population: usize = 20 => agents(1),
        /// chance that a feature is on, where the size limits allow it
        density: f32 = 0.5 => CHANCE,
    }
}

/// Among more subsets than this, a repeat is too rare to be worth looking for.
const MANY_SUBSETS: f64 = 1e7;
/// Draws are independent, so they may be scored in batches large enough to share among threads.
const BATCH: usize = 128;

impl Optimizer for RandomSearch {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let Some(space) = search.plain_subsets() else {
            let mut agents = search.random_population(self.population, rng)?;
            loop {
                search.next_iteration()?;
                search.scatter(&mut agents, rng)?;
            }
        };
        if space.count() > MANY_SUBSETS {
            search.skip_cache();
        }
        let batch = if search.counts_iterations() { self.population } else { BATCH };
        let mut sampler = Sampler::new(&space, self.density);
        loop {
            search.evaluate_subsets(batch, |_, subset| sampler.draw(subset, rng))?;
            search.next_iteration()?;
        }
    }
}
