//! The genetic bee colony: onlookers cross their source with the best, and a second scout mutates the best.
//!
//! A reconstruction from the abstract. The paper searches subsets of a fixed size, which is `encoding=index`.

use super::abc::Hive;
use super::prelude::*;
use crate::blocks::genetic::{Breeding, Sites, mutate};

pub(super) const ENTRY: Entry<dyn Optimizer> = Entry {
    name: "gbc",
    summary: "Genetic bee colony",
    citation: "Alshamlan, Badr and Alohali (2015), Computational Biology and Chemistry 56, 49-60",
    reconstruction: true,
    params: with_encoding![
        population("20"),
        Breeding::crossover("0.6"),
        Breeding::mutation("0.01"),
        Param::new("limit", "5", "failures before a source is abandoned"),
    ],
    build: |params| {
        let gbc = Gbc {
            population: population_of(params, 4)?,
            breeding: Breeding::from_params(params)?,
            limit: params.number("limit", 0..=1_000_000_000)?,
        };
        Encoding::configure(params, gbc)
    },
};

struct Gbc {
    population: usize,
    breeding: Breeding,
    limit: usize,
}

impl Optimizer for Gbc {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let mut hive = Hive::new(self.population, 0.0, search, rng)?;
        let sites = Sites::new(search.dimension(), self.breeding.mutation).at_least_one();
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
        if !rng.chance(self.breeding.crossover) {
            return hive.explore(i, search, rng);
        }
        let queen = &search.best().position;
        hive.trial.clone_from(&hive.sources[i]);
        update!(hive.trial.position, rng, |x, at| at.chance(0.5).select(at.of(queen), x));
        hive.judge_trial(i, search)
    }
}
