//! The genetic algorithm: roulette selection, one-point crossover and mutation.
//!
//! The best of parents and children survive. The operators are those of J. Too's feature selection toolbox.

use super::prelude::*;
use crate::blocks::genetic::{Breeding, Brood};

optimizer! {
    name: "ga",
    citation: "Holland (1975), Adaptation in Natural and Artificial Systems",
    reconstruction: false,
    /// Genetic algorithm
    pub struct Ga {
        /// number of agents
        population: usize = 20 => agents(2),
        /// chance of crossing two parents
        crossover: f32 = 0.8 => Breeding::CROSSOVER,
        /// chance that a child's coordinate mutates
        mutation: f32 = 0.01 => CHANCE,
    }
}

impl Optimizer for Ga {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let breeding = Breeding { crossover: self.crossover, mutation: self.mutation };
        search.pack_bits();
        let mut parents = search.random_population(self.population, rng)?;
        let mut brood = Brood::default();
        loop {
            search.next_iteration()?;
            breeding.breed(&parents, &mut brood, search, rng);
            search.evaluate_all(brood.children())?;
            truncate(&mut parents, brood.children());
        }
    }

    fn encoding(&self) -> Encoding {
        Encoding::BITS
    }
}
