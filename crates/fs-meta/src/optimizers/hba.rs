//! The honey badger algorithm: each badger digs round the prey, or follows a honeyguide to it.
//!
//! Norms and draws follow the authors' code.

use std::f32::consts::PI;

use super::prelude::*;

optimizer! {
    name: "hba",
    citation: "Hashim et al. (2022), Mathematics and Computers in Simulation 192, 84-110",
    reconstruction: false,
    /// Honey badger algorithm
    pub struct Hba {
        /// number of agents
        population: usize = 20 => agents(2),
        /// a badger's ability to get food
        gamma: f32 = 6 => 0.0..=1e3,
        /// the constant C of the density factor
        density: f32 = 2 => 0.0..=1e3,
    }
}

impl Optimizer for Hba {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let mut badgers = search.random_population(self.population, rng)?;
        loop {
            search.next_iteration()?;
            self.sweep(&mut badgers, search, rng)?;
        }
    }
}

impl Hba {
    /// Gives each badger one move, which it keeps unless it is worse.
    pub(super) fn sweep(
        &self,
        badgers: &mut [Agent],
        search: &mut Search<'_>,
        rng: &mut Random,
    ) -> Result<(), Stop> {
        let sigma = self.density * libm::expf(-search.progress_from_one());
        let intensities: Vec<f32> =
            (0..badgers.len()).map(|i| rng.unit() * smell(badgers, i, search.best())).collect();
        let mut trial = Agent::default();
        for (badger, intensity) in badgers.iter_mut().zip(intensities) {
            trial.clone_from(badger);
            self.forage(&mut trial.position, &search.best().position, sigma, intensity, rng);
            search.evaluate(&mut trial)?;
            badger.keep_unless_worse(&trial);
        }
        Ok(())
    }

    /// Digs round the prey or follows a honeyguide to it, by the toss of a coin.
    fn forage(&self, position: &mut Position, prey: &Position, sigma: f32, intensity: f32, rng: &mut Random) {
        let (sign, digs) = (1f32.copysign(rng.signed()), rng.chance(0.5));
        update!(*position, rng, |x, at| {
            let g = at.of(prey);
            let approach = sign * sigma * at.unit() * (g - x);
            if digs {
                let cardioid = (cos_turns(at.unit()) * (1.0 - cos_turns(at.unit()))).abs();
                g + sign * self.gamma * intensity * g + approach * cardioid
            } else {
                g + approach
            }
        });
    }
}

/// The inverse square law of smell. It is huge, but finite, for a badger that sits on the prey.
fn smell(badgers: &[Agent], i: usize, prey: &Agent) -> f32 {
    const TINY: f32 = 1e-30;
    let strength = squared_distance(&badgers[i].position, &badgers[(i + 1) % badgers.len()].position) + TINY;
    (strength / (4.0 * PI * (squared_distance(&badgers[i].position, &prey.position) + TINY))).min(1e20)
}
