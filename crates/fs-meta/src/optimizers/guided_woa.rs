//! The guided whale optimiser: WOA whose search step follows three random whales, not one.
//!
//! A reconstruction: the guided step is from memory of the literature.

use super::prelude::*;
use super::woa::{encircle, spiral};

optimizer! {
    name: "guided-woa",
    citation: "El-kenawy et al. (2020), IEEE Access 8, 179317-179335",
    reconstruction: true,
    /// Guided whale optimisation
    pub struct GuidedWoa {
        /// number of agents
        population: usize = 20 => agents(4),
    }
}

impl Optimizer for GuidedWoa {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let mut whales = search.random_population(self.population, rng)?;
        loop {
            let p = search.next_iteration()?;
            for i in 0..self.population {
                guide(&mut whales, i, p, &search.best().position, rng);
                search.evaluate(&mut whales[i])?;
            }
        }
    }
}

/// Moves whale `i`.
pub(super) fn guide(whales: &mut [Agent], i: usize, p: f32, best: &Position, rng: &mut Random) {
    let (a, c) = ((2.0 - 2.0 * p) * rng.signed(), 2.0 * rng.unit());
    let mut position = std::mem::take(&mut whales[i].position);
    if rng.chance(0.5) {
        spiral(&mut position, best, rng.signed(), rng);
    } else if a.abs() < 1.0 {
        encircle(&mut position, best, a, c, rng);
    } else {
        let [x1, x2, x3] = rng.others(i, whales.len()).map(|other| &whales[other].position);
        let z = 1.0 - p * p;
        let (w1, w2, w3) = (0.5 * rng.unit(), z * rng.unit(), (1.0 - z) * rng.unit());
        update!(position, rng, |x, at| w1 * at.of(x1) + w2 * (at.of(x2) - at.of(x3)) + w3 * (x - at.of(x1)));
    }
    whales[i].position = position;
}
