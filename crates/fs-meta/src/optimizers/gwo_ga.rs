//! A grey wolf iteration, then a generation of the genetic algorithm on the wolves.
//!
//! A reconstruction: the name appears among comparators, and we found no paper that defines it.

use super::prelude::*;
use crate::blocks::genetic::{Breeding, Brood};
use crate::blocks::wolves::Pack;

pub(super) const ENTRY: Entry<dyn Optimizer> = Entry {
    name: "gwo-ga",
    summary: "Grey wolf optimiser alternating with a genetic algorithm",
    citation: "A comparator in Atteia et al. (2023); no defining source found",
    reconstruction: true,
    params: with_encoding![population("20"), Breeding::crossover("0.8"), Breeding::mutation("0.01")],
    build: |params| {
        let gwo_ga =
            GwoGa { population: population_of(params, 3)?, breeding: Breeding::from_params(params)? };
        Encoding::configure(params, gwo_ga)
    },
};

struct GwoGa {
    population: usize,
    breeding: Breeding,
}

impl Optimizer for GwoGa {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let mut pack = Pack::new(self.population, search, rng)?;
        let mut brood = Brood::default();
        loop {
            pack.hunt(search, rng)?;
            self.breeding.breed(&pack.wolves, &mut brood, search, rng);
            search.evaluate_all(brood.children())?;
            pack.leaders.consider(brood.children());
            truncate(&mut pack.wolves, brood.children());
        }
    }
}
