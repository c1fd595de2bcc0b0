//! Generalised normal distribution optimisation: sample round a local mean, or step along two differences.
//!
//! For features, agents are strings of bits drawn through the arctangent function V4, as we read Abdel-Basset
//! et al. (2021).

use std::f32::consts::FRAC_1_SQRT_2;

use super::prelude::*;

optimizer! {
    name: "gndo",
    citation: "Zhang, Jin and Mirjalili (2020), Energy Conversion and Management 224, 113301",
    reconstruction: false,
    /// Generalised normal distribution optimisation
    pub struct Gndo {
        /// number of agents
        population: usize = 20 => agents(4),
    }
}

impl Optimizer for Gndo {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        Crowd::evolve(self.population, search, rng, Crowd::step)
    }

    fn encoding(&self) -> Encoding {
        Encoding::drawn_bits(Transfer::V4)
    }
}

/// Agents, and their mean position, which follows every move.
pub(super) struct Crowd {
    pub agents: Vec<Agent>,
    pub trial: Agent,
    mean: Position,
}

impl Crowd {
    /// Runs a whole search, in which each agent has one `turn` an iteration.
    pub fn evolve(
        size: usize,
        search: &mut Search<'_>,
        rng: &mut Random,
        turn: impl Fn(&mut Self, usize, &mut Search<'_>, &mut Random) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let agents = search.random_population(size, rng)?;
        let mut crowd = Self { agents, trial: Agent::default(), mean: Position::default() };
        loop {
            search.next_iteration()?;
            // Taken afresh, so that rounding errors do not build up.
            crowd.mean = mean(&crowd.agents, rng);
            (0..size).try_for_each(|i| turn(&mut crowd, i, search, rng))?;
        }
    }

    /// Gives agent `i` one move, which it keeps if it is better.
    pub fn step(&mut self, i: usize, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.trial.clone_from(&self.agents[i]);
        if rng.chance(0.5) {
            self.exploit(&search.best().position, rng);
        } else {
            self.explore(i, rng);
        }
        if search.evaluate(&mut self.trial)? < self.agents[i].fitness {
            self.accept_trial(i, rng);
        }
        Ok(())
    }

    /// Replaces agent `i` by the trial.
    pub fn accept_trial(&mut self, i: usize, rng: &mut Random) {
        let (new, old, size) = (&self.trial.position, &self.agents[i].position, self.agents.len() as f32);
        update!(self.mean, rng, |m, at| m + (at.of(new) - at.of(old)) / size);
        std::mem::swap(&mut self.agents[i], &mut self.trial);
    }

    fn exploit(&mut self, best: &Position, rng: &mut Random) {
        update!(self.trial.position, rng, |x, at| {
            let (g, m) = (at.of(best), at.of(&self.mean));
            let mu = (x + g + m) * (1.0 / 3.0);
            let squares = (x - mu) * (x - mu) + (g - mu) * (g - mu) + (m - mu) * (m - mu);
            let delta = (squares * (1.0 / 3.0)).sqrt();
            // The paper's `sqrt(-ln u) cos(2πu + φ)` is normal with variance 1/2, whether φ is 0 or π.
            mu + delta * at.normal() * FRAC_1_SQRT_2
        });
    }

    fn explore(&mut self, i: usize, rng: &mut Random) {
        let [p1, p2, p3] = rng.others(i, self.agents.len()).map(|other| &self.agents[other]);
        let towards_better = |a: &Agent, b: &Agent| if a.fitness < b.fitness { 1.0 } else { -1.0 };
        let beta = rng.unit();
        let w1 = beta * rng.normal().abs() * towards_better(&self.agents[i], p1);
        let w2 = (1.0 - beta) * rng.normal().abs() * towards_better(p2, p3);
        update!(self.trial.position, rng, |x, at| {
            x + w1 * (x - at.of(&p1.position)) + w2 * (at.of(&p2.position) - at.of(&p3.position))
        });
    }
}
