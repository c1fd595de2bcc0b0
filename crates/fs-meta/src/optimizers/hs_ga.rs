//! A round of harmony search, then a generation of the genetic algorithm on the memory.
//!
//! A reconstruction from an abstract.

use super::hs::Hs;
use super::prelude::*;
use crate::blocks::genetic::{Breeding, Brood};
use crate::blocks::pool::Pool;

optimizer! {
    name: "hs-ga",
    citation: "Probably Das, Mishra and Shaw (2016)",
    reconstruction: true,
    /// Harmony search alternating with a genetic algorithm
    pub struct HsGa {
        /// number of agents
        population: usize = 20 => agents(2),
        /// chance that a coordinate comes from the memory
        hmcr: f32 = 0.9 => CHANCE,
        /// chance that it is then adjusted
        par: f32 = 0.3 => CHANCE,
        /// greatest adjustment, as a share of the box
        bandwidth: f32 = 0.05 => 0.0..=1.0,
        /// chance of crossing two parents
        crossover: f32 = 0.8 => Breeding::CROSSOVER,
        /// chance that a child's coordinate mutates
        mutation: f32 = 0.01 => CHANCE,
    }
}

impl Optimizer for HsGa {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let hs =
            Hs { population: self.population, hmcr: self.hmcr, par: self.par, bandwidth: self.bandwidth };
        let breeding = Breeding { crossover: self.crossover, mutation: self.mutation };
        let mut memory = search.random_population(self.population, rng)?;
        let (mut pool, mut trials, mut brood) = (Pool::default(), Vec::new(), Brood::default());
        loop {
            search.next_iteration()?;
            pool.fill(&memory);
            trials.clone_from(&memory);
            for trial in &mut trials {
                hs.improvise(trial, &pool, search.bounds(), rng);
            }
            search.evaluate_all(&mut trials)?;
            truncate(&mut memory, &mut trials);

            breeding.breed(&memory, &mut brood, search, rng);
            search.evaluate_all(brood.children())?;
            for child in 0..brood.heads.len() {
                memory[brood.heads[child]].keep_if_better(&brood.children()[child]);
            }
        }
    }
}
