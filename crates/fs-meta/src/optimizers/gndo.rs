//! Generalised normal distribution optimisation: sample round a local mean, or step along two differences.
//!
//! For features, agents are strings of bits drawn through the arctangent function V4, as we read Abdel-Basset
//! et al. (2021).

use std::f32::consts::FRAC_1_SQRT_2;

use super::prelude::*;

pub(super) const ENTRY: Entry<dyn Optimizer> = Entry {
    name: "gndo",
    summary: "Generalised normal distribution optimisation",
    citation: "Zhang, Jin and Mirjalili (2020)",
    reconstruction: false,
    params: with_encoding![population("20")],
    build: |params| Encoding::configure(params, Gndo { population: population_of(params, 4)? }),
};

struct Gndo {
    population: usize,
}

impl Optimizer for Gndo {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let mut crowd = Crowd::new(self.population, search, rng)?;
        loop {
            crowd.next_iteration(search, rng)?;
            for i in 0..self.population {
                crowd.step(i, search, rng)?;
            }
        }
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
    pub fn new(size: usize, search: &mut Search<'_>, rng: &mut Random) -> Result<Self, Stop> {
        let agents = search.random_population(size, rng)?;
        Ok(Self { agents, trial: Agent::default(), mean: Position::default() })
    }

    /// Takes the mean afresh, so that rounding errors do not build up.
    pub fn next_iteration(&mut self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.mean = mean(&self.agents, rng);
        search.next_iteration().map(drop)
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
            let delta =
                (((x - mu) * (x - mu) + (g - mu) * (g - mu) + (m - mu) * (m - mu)) * (1.0 / 3.0)).sqrt();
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
