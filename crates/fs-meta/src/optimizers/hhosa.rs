//! Binary Harris hawks that borrow features from the best subset, which simulated annealing then refines.
//!
//! A reconstruction from the abstract: the wiring and the constants are ours.

use super::hho::Hawks;
use super::prelude::*;
use crate::blocks::genetic::{Sites, mutate};

pub(super) const ENTRY: Entry<dyn Optimizer> = Entry {
    name: "hhosa",
    summary: "Binary Harris hawks with simulated annealing",
    citation: "Abdel-Basset, Ding and El-Shahat (2021), Artificial Intelligence Review 54(1)",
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
        loop {
            hawks.next_iteration(search, rng)?;
            search.take_turns(self.population, &mut hawks, rng, |hawks, i, search, rng| {
                hawks.fly(i, search, rng)?;
                borrow_from_best(hawks, i, search, rng)
            })?;
            self.anneal(search, rng)?;
        }
    }

    fn encoding(&self) -> Encoding {
        Encoding::BITS
    }
}

/// Hawk `i` tries half of the best subset's features. On bits, this is `x OR (best AND a random mask)`.
fn borrow_from_best(
    hawks: &mut Hawks,
    i: usize,
    search: &mut Search<'_>,
    rng: &mut Random,
) -> Result<(), Stop> {
    let (best, n_bits, middle) = (&search.best().position, search.n_bits(), search.bounds().at(0.5));
    hawks.trial.clone_from(&hawks.agents[i]);
    update!(hawks.trial.position, rng, |x, at| {
        let g = at.of(best);
        let worth_taking = g.simd_gt(middle) | !at.among_first(n_bits);
        (worth_taking & at.chance(0.5)).select(g, x)
    });
    search.evaluate(&mut hawks.trial)?;
    hawks.agents[i].keep_unless_worse(&hawks.trial);
    Ok(())
}

impl Hhosa {
    /// Walks from the best position, taking a worse step with a chance that falls as it cools.
    fn anneal(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let sites = Sites::about_one(search.dimension()).at_least_one();
        let mut walk = (search.best().clone(), Agent::default(), self.temperature);
        search.take_turns(self.population, &mut walk, rng, |(current, trial, temperature), _, search, rng| {
            trial.clone_from(current);
            mutate(trial, sites, search, rng);
            let increase = search.evaluate(trial)? - current.fitness;
            if increase <= 0.0 || rng.chance(libm::exp(-increase / *temperature) as f32) {
                std::mem::swap(current, trial);
            }
            *temperature *= self.cooling;
            Ok(())
        })
    }
}
