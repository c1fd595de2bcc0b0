//! The modified grey wolf optimiser: a slower schedule, crossover of the three candidates, and mutation.
//!
//! A reconstruction, without the paper's fractal stage. The mutation rate of one coordinate a move is ours.

use super::prelude::*;
use crate::blocks::genetic::{Sites, mutate};
use crate::blocks::wolves::Pack;

optimizer! {
    name: "mgwo",
    citation: "El-kenawy, Eid, Saber and Ibrahim (2020)",
    reconstruction: true,
    /// Modified grey wolf optimiser
    pub struct Mgwo {
        /// number of agents
        population: usize = 20 => agents(3),
    }
}

impl Optimizer for Mgwo {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let mut pack = Pack::new(self.population, search, rng)?;
        let sites = Sites::about_one(search.dimension());
        loop {
            let p = search.next_iteration()?;
            let a = 2.0 * (1.0 - p * p);
            for wolf in &mut pack.wolves {
                update!(wolf.position, rng, |x, at| {
                    let ([x1, x2, x3], r) = (pack.leaders.candidates(x, a, &mut at), at.unit());
                    r.simd_lt(1.0 / 3.0).select(x1, r.simd_lt(2.0 / 3.0).select(x2, x3))
                });
                mutate(wolf, sites, search, rng);
            }
            pack.review(search)?;
        }
    }
}
