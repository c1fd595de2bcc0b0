//! The genetic bee colony: onlookers cross their source with the best, and a second scout mutates the best.
//!
//! A reconstruction from the abstract. The paper searches subsets of a fixed size, which is `encoding=index`.

use super::abc::Hive;
use super::prelude::*;
use crate::blocks::genetic::{Breeding, Sites, mutate};

optimizer! {
    name: "gbc",
    citation: "Alshamlan, Badr and Alohali (2015), Computational Biology and Chemistry 56, 49-60",
    reconstruction: true,
    /// Genetic bee colony
    pub struct Gbc {
        /// number of agents
        population: usize = 20 => agents(4),
        /// chance of crossing two parents
        crossover: f32 = 0.6 => Breeding::CROSSOVER,
        /// chance that a child's coordinate mutates
        mutation: f32 = 0.01 => CHANCE,
        /// failures before a source is abandoned
        limit: usize = 5 => 0..=1_000_000_000,
    }
}

impl Optimizer for Gbc {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let mut hive = Hive::new(self.population, 0.0, search, rng)?;
        let sites = Sites::new(search.dimension(), self.mutation).at_least_one();
        loop {
            search.next_iteration()?;
            hive.forage(search, rng, |hive, i, search, rng| self.look_on(hive, i, search, rng))?;
            if let Some(i) = hive.abandon(self.limit) {
                search.scatter(&mut hive.sources[i..=i], rng)?;
            }
            if let Some(i) = hive.abandon(self.limit) {
                hive.sources[i].clone_from(search.best());
                mutate(&mut hive.sources[i], sites, search, rng);
                search.evaluate(&mut hive.sources[i])?;
            }
        }
    }
}

impl Gbc {
    /// An onlooker crosses source `i` with the best, or else explores from it.
    fn look_on(
        &self,
        hive: &mut Hive,
        i: usize,
        search: &mut Search<'_>,
        rng: &mut Random,
    ) -> Result<(), Stop> {
        if !rng.chance(self.crossover) {
            return hive.explore(i, search, rng);
        }
        let queen = &search.best().position;
        hive.trial.clone_from(&hive.sources[i]);
        update!(hive.trial.position, rng, |x, at| at.chance(0.5).select(at.of(queen), x));
        hive.judge_trial(i, search)
    }
}
