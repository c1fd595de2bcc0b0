//! The slime mould algorithm: poor agents move round the best position, and good ones shrink towards zero.
//!
//! Differences in error rate are small, so shrinking dominates and empties subsets whatever the data say. A
//! restart draws each coordinate; the authors' code draws one number for all.

use super::prelude::*;
use crate::blocks::pool::Pool;

optimizer! {
    name: "sma",
    citation: "Li, Chen, Wang, Heidari and Mirjalili (2020), Future Generation Computer Systems 111, 300-323",
    reconstruction: false,
    /// Slime mould algorithm
    pub struct Sma {
        /// number of agents
        population: usize = 20 => agents(2),
        /// z: chance that an agent starts afresh
        restart: f32 = 0.03 => CHANCE,
    }
}

impl Optimizer for Sma {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let mut moulds = search.random_population(self.population, rng)?;
        let mut pool = Pool::default();
        loop {
            search.next_iteration()?;
            self.spread(&mut moulds, &mut pool, search, rng)?;
        }
    }
}

impl Sma {
    /// Moves and scores every agent.
    pub(super) fn spread(
        &self,
        moulds: &mut [Agent],
        pool: &mut Pool,
        search: &mut Search<'_>,
        rng: &mut Random,
    ) -> Result<(), Stop> {
        let b = 1.0 - search.progress_from_one();
        let (a, best, bounds) = (libm::atanhf(b.min(1f32.next_down())), search.best(), search.bounds());
        sort(moulds);
        pool.fill(moulds);
        for (rank, badness) in badness(moulds).into_iter().enumerate() {
            let mould = &mut moulds[rank];
            if rng.chance(self.restart) {
                update!(mould.position, rng, |_, at| at.uniform(bounds));
                continue;
            }
            let swing = libm::log10f(1.0 + badness) * if rank < self.population / 2 { 1.0 } else { -1.0 };
            let hunger = libm::tanh((mould.fitness - best.fitness).abs()) as f32;
            update!(mould.position, rng, |x, at| {
                let (approaches, u) = (at.chance(hunger), at.signed());
                let mut y = b * u * x;
                if approaches.any_true() {
                    let weight = 1.0 + swing * at.unit();
                    let [x_a, x_b] = pool.any_two(approaches, &mut at);
                    let approach = at.of(&best.position) + a * u * (weight * x_a - x_b);
                    y = approaches.select(approach, y);
                }
                y
            });
        }
        search.evaluate_all(moulds)
    }
}
