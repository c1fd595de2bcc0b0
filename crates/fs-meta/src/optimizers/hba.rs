//! The honey badger algorithm: each badger digs round the prey, or follows a honeyguide to it.
//!
//! Norms and draws follow the authors' code.

use std::f32::consts::PI;

use super::prelude::*;

pub(super) const ENTRY: Entry<dyn Optimizer> = Entry {
    name: "hba",
    summary: "Honey badger algorithm",
    citation: "Hashim et al. (2022), Mathematics and Computers in Simulation 192, 84-110",
    reconstruction: false,
    params: with_encoding![population("20"), Hba::gamma("6"), Hba::DENSITY],
    build: |params| Encoding::configure(params, Hba::from_params(params)?),
};

pub(super) struct Hba {
    pub population: usize,
    gamma: f32,
    density: f32,
}

impl Optimizer for Hba {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let mut badgers = search.random_population(self.population, rng)?;
        loop {
            search.next_iteration()?;
            badgers = self.sweep(badgers, search, rng)?;
        }
    }
}

impl Hba {
    pub const DENSITY: Param = Param::new("density", "2", "the constant C of the density factor");

    pub const fn gamma(default: &'static str) -> Param {
        Param::new("gamma", default, "a badger's ability to get food")
    }

    pub fn from_params(params: &Params<'_>) -> Result<Self, SpecError> {
        Ok(Self {
            population: population_of(params, 2)?,
            gamma: params.number("gamma", 0.0..=1e3)?,
            density: params.number("density", 0.0..=1e3)?,
        })
    }

    /// Gives each badger one move, which it keeps unless it is worse.
    pub fn sweep(
        &self,
        badgers: Vec<Agent>,
        search: &mut Search<'_>,
        rng: &mut Random,
    ) -> Result<Vec<Agent>, Stop> {
        let sigma = self.density * libm::expf(-search.progress_from_one());
        let intensities: Vec<f32> =
            (0..badgers.len()).map(|i| rng.unit() * smell(&badgers, i, search.best())).collect();
        let mut state = (badgers, Agent::default());
        search.take_turns(intensities.len(), &mut state, rng, |(badgers, trial), i, search, rng| {
            trial.clone_from(&badgers[i]);
            self.forage(&mut trial.position, &search.best().position, sigma, intensities[i], rng);
            search.evaluate(trial)?;
            badgers[i].keep_unless_worse(trial);
            Ok(())
        })?;
        Ok(state.0)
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
