//! The genetic algorithm: roulette selection, one-point crossover and mutation.
//!
//! The best of parents and children survive. The operators are those of J. Too's feature selection toolbox.

use super::prelude::*;
use crate::blocks::genetic::{Breeding, Brood};

pub(super) const ENTRY: Entry<dyn Optimizer> = Entry {
    name: "ga",
    summary: "Genetic algorithm",
    citation: "Holland (1975), Adaptation in Natural and Artificial Systems",
    reconstruction: false,
    params: with_encoding![population("20"), Breeding::crossover("0.8"), Breeding::mutation("0.01")],
    build: |params| {
        let ga = Ga { population: population_of(params, 2)?, breeding: Breeding::from_params(params)? };
        Encoding::configure(params, ga)
    },
};

struct Ga {
    population: usize,
    breeding: Breeding,
}

impl Optimizer for Ga {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        search.pack_bits();
        let mut parents = search.random_population(self.population, rng)?;
        let mut brood = Brood::default();
        loop {
            search.next_iteration()?;
            self.breeding.breed(&parents, &mut brood, search, rng);
            search.evaluate_all(brood.children())?;
            truncate(&mut parents, brood.children());
        }
    }

    fn encoding(&self) -> Encoding {
        Encoding::BITS
    }
}
