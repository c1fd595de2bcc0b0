//! The modified grey wolf optimiser: a slower schedule, crossover of the three candidates, and mutation.
//!
//! A reconstruction, without the paper's fractal stage. The mutation rate of one coordinate a move is ours.

use super::prelude::*;
use crate::blocks::genetic::{Sites, mutate};
use crate::blocks::wolves::Leaders;

pub(super) const ENTRY: Entry<dyn Optimizer> = Entry {
    name: "mgwo",
    summary: "Modified grey wolf optimiser",
    citation: "El-kenawy, Eid, Saber and Ibrahim (2020)",
    reconstruction: true,
    params: with_encoding![population("20")],
    build: |params| Encoding::configure(params, Mgwo { population: population_of(params, 3)? }),
};

struct Mgwo {
    population: usize,
}

impl Optimizer for Mgwo {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let mut wolves = search.random_population(self.population, rng)?;
        let mut leaders = Leaders::among(&wolves);
        let sites = Sites::new(search.dimension(), 1.0 / search.dimension() as f32);
        loop {
            let p = search.next_iteration()?;
            let a = 2.0 * (1.0 - p * p);
            for wolf in &mut wolves {
                update!(wolf.position, rng, |x, at| {
                    let ([x1, x2, x3], r) = (leaders.candidates(x, a, &mut at), at.unit());
                    r.simd_lt(1.0 / 3.0).select(x1, r.simd_lt(2.0 / 3.0).select(x2, x3))
                });
                mutate(wolf, sites, search, rng);
            }
            leaders.review(&mut wolves, search)?;
        }
    }
}
