//! The whale optimisation algorithm: encircle the best position, spiral towards it, or follow other whales.
//!
//! Follows the authors' code, in which `l` widens from [-1, 1] to [-2, 1] and the random whale is drawn for
//! each coordinate.

use super::prelude::*;
use crate::blocks::pool::Pool;

optimizer! {
    name: "woa",
    citation: "Mirjalili and Lewis (2016), Advances in Engineering Software 95, 51-67",
    reconstruction: false,
    /// Whale optimisation algorithm
    pub struct Woa {
        /// number of agents
        population: usize = 20 => agents(2),
    }
}

impl Optimizer for Woa {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let mut whales = search.random_population(self.population, rng)?;
        let mut pool = Pool::default();
        loop {
            let p = search.next_iteration()?;
            let best = &search.best().position;
            pool.fill(&whales);
            for (i, Agent { position, .. }) in whales.iter_mut().enumerate() {
                let (a, c) = ((2.0 - 2.0 * p) * rng.signed(), 2.0 * rng.unit());
                if rng.chance(0.5) {
                    spiral(position, best, 1.0 - (2.0 + p) * rng.unit(), rng);
                } else if a.abs() < 1.0 {
                    encircle(position, best, a, c, rng);
                } else {
                    update!(*position, rng, |x, at| {
                        let z = pool.any(&mut at);
                        z - a * (c * z - x).abs() // Eq. 2.7, 2.8
                    });
                }
                pool.replace(i, position);
            }
            search.evaluate_all(&mut whales)?;
        }
    }
}

/// Eq. 2.1 and 2.2.
pub(super) fn encircle(position: &mut Position, best: &Position, a: f32, c: f32, rng: &mut Random) {
    update!(*position, rng, |x, at| at.of(best) - a * (c * at.of(best) - x).abs());
}

/// Eq. 2.5.
pub(super) fn spiral(position: &mut Position, best: &Position, l: f32, rng: &mut Random) {
    let turn = libm::expf(l) * libm::cosf(std::f32::consts::TAU * l);
    update!(*position, rng, |x, at| at.of(best) + (at.of(best) - x).abs() * turn);
}
