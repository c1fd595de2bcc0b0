//! The equilibrium optimiser: each agent relaxes towards one of four leaders or their mean.
//!
//! As in the authors' code, a leader that is beaten is overwritten, not demoted.

use super::prelude::*;

optimizer! {
    name: "eo",
    citation: "Faramarzi, Heidarinejad, Stephens and Mirjalili (2020), Knowledge-Based Systems 191, 105190",
    reconstruction: false,
    /// Equilibrium optimiser
    pub struct Eo {
        /// number of agents
        population: usize = 20 => agents(4),
    }
}

/// The paper's a1; its a2 is 1.
const EXPLORATION: f32 = 2.0;
const GENERATION_PROBABILITY: f32 = 0.5;
const N_LEADERS: usize = 4;

impl Optimizer for Eo {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let mut agents = search.random_population(self.population, rng)?;
        let mut trials = agents.clone();
        sort(&mut trials);
        let mut leaders = trials[..N_LEADERS].to_vec();
        loop {
            let p = search.next_iteration()?;
            let (t, average) = (libm::powf(1.0 - p, p), mean(&leaders, rng));
            trials.clone_from(&agents);
            for trial in &mut trials {
                let leader = leaders.get(rng.below(N_LEADERS + 1));
                let target = leader.map_or(&average, |leader| &leader.position);
                let control = if rng.chance(GENERATION_PROBABILITY) { 0.0 } else { 0.5 * rng.unit() };
                update!(trial.position, rng, |x, at| {
                    let (c, lambda) = (at.of(target), at.unit());
                    let f = EXPLORATION * (exp(-t * lambda) - 1.0).copysign(at.signed());
                    let generation = control * (c - lambda * x) * f;
                    c + (x - c) * f + generation / lambda * (1.0 - f)
                });
            }
            search.evaluate_all(&mut trials)?;
            for trial in &trials {
                if let Some(leader) = leaders.iter_mut().find(|leader| trial.fitness <= leader.fitness) {
                    leader.keep_if_better(trial);
                }
            }
            select_greedily(&mut agents, &mut trials);
        }
    }
}
