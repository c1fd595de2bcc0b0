//! Harmony search: a new point takes each coordinate from a random remembered one, slightly adjusted.
//!
//! A reconstruction, as the ports disagree with each other; the defaults are ours. An iteration is one new
//! point for each place in the memory.

use super::prelude::*;
use crate::blocks::pool::Pool;

optimizer! {
    name: "hs",
    citation: "Geem, Kim and Loganathan (2001), Simulation 76(2), 60-68",
    reconstruction: true,
    /// Harmony search
    pub struct Hs {
        /// number of agents
        population: usize = 20 => agents(2),
        /// chance that a coordinate comes from the memory
        hmcr: f32 = 0.9 => CHANCE,
        /// chance that it is then adjusted
        par: f32 = 0.3 => CHANCE,
        /// greatest adjustment, as a share of the box
        bandwidth: f32 = 0.05 => 0.0..=1.0,
    }
}

impl Optimizer for Hs {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let mut memory = search.random_population(self.population, rng)?;
        let (mut pool, mut trial) = (Pool::default(), Agent::default());
        pool.fill(&memory);
        loop {
            search.next_iteration()?;
            for _ in 0..self.population {
                let worst = worst(&memory);
                trial.clone_from(&memory[worst]);
                self.improvise(&mut trial, &pool, search.bounds(), rng);
                search.evaluate(&mut trial)?;
                if memory[worst].keep_if_better(&trial) {
                    pool.replace(worst, &trial.position);
                }
            }
        }
    }
}

impl Hs {
    /// Moves `trial` to a new point made from the memory in `pool`.
    pub(super) fn improvise(&self, trial: &mut Agent, pool: &Pool, bounds: Bounds, rng: &mut Random) {
        let reach = self.bandwidth * bounds.width();
        update!(trial.position, rng, |_, at| {
            let recalled = pool.any(&mut at);
            let adjusted = at.chance(self.par).select(recalled + reach * at.signed(), recalled);
            at.chance(self.hmcr).select(adjusted, at.uniform(bounds))
        });
    }
}
