//! The marine predators algorithm: Brownian, then mixed, then Lévy moves, each followed by a jump.
//!
//! Follows the authors' code, which scores the population twice an iteration.

use super::prelude::*;

optimizer! {
    name: "mpa",
    citation: "Faramarzi et al. (2020), Expert Systems with Applications 152, 113377",
    reconstruction: false,
    /// Marine predators algorithm
    pub struct Mpa {
        /// number of agents
        population: usize = 20 => agents(2),
        /// chance of a jump by fish aggregating devices
        fads: f32 = 0.2 => CHANCE,
    }
}

/// The paper's constant P.
const STEP: f32 = 0.5;
const LEVY_SCALE: f32 = 0.05;

impl Optimizer for Mpa {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let mut prey = search.random_population(self.population, rng)?;
        let mut trials = Vec::new();
        loop {
            let p = search.next_iteration()?;
            trials.clone_from(&prey);
            for (i, trial) in trials.iter_mut().enumerate() {
                forage(&mut trial.position, 2 * i + 1 < prey.len(), p, &search.best().position, rng);
            }
            search.evaluate_all(&mut trials)?;
            select_greedily(&mut prey, &mut trials);

            trials.clone_from(&prey);
            self.jump(&mut trials, &prey, search, rng);
            search.evaluate_all(&mut trials)?;
            select_greedily(&mut prey, &mut trials);
        }
    }
}

/// The paper's CF.
fn caution(p: f32) -> f32 {
    libm::powf(1.0 - p, 2.0 * p)
}

/// The move of each third of the search. In the middle third the two halves of the population differ.
fn forage(position: &mut Position, first_half: bool, p: f32, elite: &Position, rng: &mut Random) {
    let (levy, from_elite) = match (3.0 * p) as usize {
        0 => (false, false),
        1 => (first_half, !first_half),
        _ => (true, true),
    };
    let cf = caution(p);
    update!(*position, rng, |x, at| {
        let g = at.of(elite);
        let r = if levy { LEVY_SCALE * at.levy() } else { at.normal() };
        if from_elite { g + STEP * cf * r * (r * g - x) } else { x + STEP * at.unit() * r * (g - r * x) }
    });
}

impl Mpa {
    fn jump(&self, trials: &mut [Agent], prey: &[Agent], search: &Search<'_>, rng: &mut Random) {
        if rng.chance(self.fads) {
            let (cf, bounds) = (caution(search.progress()), search.bounds());
            for trial in trials {
                update!(trial.position, rng, |x, at| {
                    at.chance(self.fads).select(x + cf * at.uniform(bounds), x)
                });
            }
        } else {
            let s = rng.unit();
            let reach = self.fads * (1.0 - s) + s;
            for (trial, (a, b)) in trials.iter_mut().zip(partners(prey.len(), rng)) {
                update!(trial.position, rng, |x, at| {
                    x + reach * (at.of(&prey[a].position) - at.of(&prey[b].position))
                });
            }
        }
    }
}
