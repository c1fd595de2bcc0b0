//! Binary Harris hawks that borrow features from the best subset, which simulated annealing then refines.
//!
//! A reconstruction from the abstract: the wiring and the constants are ours.

use super::hho::Hawks;
use super::prelude::*;
use crate::blocks::genetic::{Sites, mutate};

pub(super) const ENTRY: Entry<dyn Optimizer> = Entry {
    name: "hhosa",
    summary: "Binary Harris hawks with simulated annealing",
    citation: "Abdel-Basset, Ding and El-Shahat (2021)",
    reconstruction: true,
    params: with_encoding![
        population("20"),
        Param::new("temperature", "0.01", "temperature at the start of each annealing"),
        Param::new("cooling", "0.93", "factor on the temperature at each step"),
    ],
    build: |params| {
        let hhosa = Hhosa {
            population: population_of(params, 2)?,
            temperature: params.number("temperature", 0.0..=1e9)?,
            cooling: params.number("cooling", 0.0..=1.0)?,
        };
        Encoding::configure(params, hhosa)
    },
};

struct Hhosa {
    population: usize,
    temperature: f64,
    cooling: f64,
}

impl Optimizer for Hhosa {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let mut hawks = Hawks::new(self.population, search, rng)?;
        let (mut trial, bounds) = (Agent::default(), search.bounds());
        loop {
            hawks.next_iteration(search, rng)?;
            for i in 0..self.population {
                hawks.fly(i, search, rng)?;
                trial.clone_from(&hawks.agents[i]);
                let (best, n_bits) = (search.best(), search.n_bits());
                // On bits, this is `x OR (best AND a random mask)`.
                update!(trial.position, rng, |x, at| {
                    let g = at.of(&best.position);
                    let worth_taking = g.simd_gt(bounds.at(0.5)) | !at.among_first(n_bits);
                    (worth_taking & at.chance(0.5)).select(g, x)
                });
                search.evaluate(&mut trial)?;
                hawks.agents[i].keep_unless_worse(&trial);
            }
            self.anneal(search, rng)?;
        }
    }

    fn encoding(&self) -> Encoding {
        Encoding::BITS
    }
}

impl Hhosa {
    fn anneal(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let sites = Sites::new(search.dimension(), 1.0 / search.dimension() as f32).at_least_one();
        let (mut current, mut trial) = (search.best().clone(), Agent::default());
        let mut temperature = self.temperature;
        for _ in 0..self.population {
            trial.clone_from(&current);
            mutate(&mut trial, sites, search, rng);
            let increase = search.evaluate(&mut trial)? - current.fitness;
            if increase <= 0.0 || rng.chance(libm::exp(-increase / temperature) as f32) {
                std::mem::swap(&mut current, &mut trial);
            }
            temperature *= self.cooling;
        }
        Ok(())
    }
}
