//! Binary Harris hawks that borrow features from the best subset, which simulated annealing then refines.
//!
//! A reconstruction from the abstract: the wiring and the constants are ours.

use super::hho::Hawks;
use super::prelude::*;
use crate::blocks::genetic::{Sites, mutate};

optimizer! {
    name: "hhosa",
    citation: "Abdel-Basset, Ding and El-Shahat (2021), Artificial Intelligence Review 54(1)",
    reconstruction: true,
    /// Binary Harris hawks with simulated annealing
    pub struct Hhosa {
        /// number of agents
        population: usize = 20 => agents(2),
        /// temperature at the start of each annealing
        temperature: f64 = 0.01 => 0.0..=1e9,
        /// factor on the temperature at each step
        cooling: f64 = 0.93 => 0.0..=1.0,
    }
}

impl Optimizer for Hhosa {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let mut hawks = Hawks::new(self.population, search, rng)?;
        loop {
            hawks.next_iteration(search, rng)?;
            for i in 0..self.population {
                hawks.fly(i, search, rng)?;
                borrow_from_best(&mut hawks, i, search, rng)?;
            }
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
        let (mut current, mut trial, mut temperature) =
            (search.best().clone(), Agent::default(), self.temperature);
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
