//! A grey wolf iteration, then a generation of the genetic algorithm on the wolves.
//!
//! A reconstruction: the name appears among comparators, and we found no paper that defines it.

use super::prelude::*;
use crate::blocks::genetic::{Breeding, Brood};
use crate::blocks::wolves::Pack;

optimizer! {
    name: "gwo-ga",
    citation: "A comparator in Atteia et al. (2023); no defining source found",
    reconstruction: true,
    /// Grey wolf optimiser alternating with a genetic algorithm
    pub struct GwoGa {
        /// number of agents
        population: usize = 20 => agents(3),
        /// chance of crossing two parents
        crossover: f32 = 0.8 => Breeding::CROSSOVER,
        /// chance that a child's coordinate mutates
        mutation: f32 = 0.01 => CHANCE,
    }
}

impl Optimizer for GwoGa {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let breeding = Breeding { crossover: self.crossover, mutation: self.mutation };
        let mut pack = Pack::new(self.population, search, rng)?;
        let mut brood = Brood::default();
        loop {
            pack.hunt(search, rng)?;
            breeding.breed(&pack.wolves, &mut brood, search, rng);
            search.evaluate_all(brood.children())?;
            pack.leaders.consider(brood.children());
            truncate(&mut pack.wolves, brood.children());
        }
    }
}
