//! A round of harmony search, then a generation of the genetic algorithm on the memory.
//!
//! A reconstruction from an abstract.

use super::hs::Hs;
use super::prelude::*;
use crate::blocks::genetic::{Breeding, Brood};
use crate::blocks::pool::Pool;

pub(super) const ENTRY: Entry<dyn Optimizer> = Entry {
    name: "hs-ga",
    summary: "Harmony search alternating with a genetic algorithm",
    citation: "Probably Das, Mishra and Shaw (2016)",
    reconstruction: true,
    params: with_encoding![
        population("20"),
        Hs::RECALL,
        Hs::ADJUST,
        Hs::BANDWIDTH,
        Breeding::crossover("0.8"),
        Breeding::mutation("0.01"),
    ],
    build: |params| {
        let hs_ga = HsGa { hs: Hs::from_params(params)?, breeding: Breeding::from_params(params)? };
        Encoding::configure(params, hs_ga)
    },
};

struct HsGa {
    hs: Hs,
    breeding: Breeding,
}

impl Optimizer for HsGa {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let mut memory = search.random_population(self.hs.population, rng)?;
        let (mut pool, mut trials, mut brood) = (Pool::default(), Vec::new(), Brood::default());
        loop {
            search.next_iteration()?;
            pool.fill(&memory);
            trials.clone_from(&memory);
            for trial in &mut trials {
                self.hs.improvise(trial, &pool, search.bounds(), rng);
            }
            search.evaluate_all(&mut trials)?;
            truncate(&mut memory, &mut trials);

            self.breeding.breed(&memory, &mut brood, search, rng);
            search.evaluate_all(brood.children())?;
            for child in 0..brood.heads.len() {
                memory[brood.heads[child]].keep_if_better(&brood.children()[child]);
            }
        }
    }
}
