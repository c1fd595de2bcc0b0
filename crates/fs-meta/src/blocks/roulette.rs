//! Draws agents with chances that fall with their fitness.

use fs_core::simd::*;

use super::pool::Pool;
use crate::lanes::Lanes;
use crate::{Agent, Random};

/// A wheel on which an agent's weight is `1 / (1 + f)`, or `1 + |f|` for a negative fitness.
pub struct Roulette {
    /// Each agent's chance.
    chances: Vec<f32>,
    /// Where each agent's sector ends, but for the last.
    edges: Vec<f32>,
}

impl Roulette {
    pub fn new(agents: &[Agent]) -> Self {
        let weight = |agent: &Agent| {
            let f = agent.fitness.clamp(-1e100, 1e100);
            if f >= 0.0 { 1.0 / (1.0 + f) } else { 1.0 - f }
        };
        let total: f64 = agents.iter().map(weight).sum();
        let chances: Vec<f32> = agents.iter().map(|agent| (weight(agent) / total) as f32).collect();
        let mut edges = chances[..agents.len() - 1].to_vec();
        for i in 1..edges.len() {
            edges[i] += edges[i - 1];
        }
        Self { chances, edges }
    }

    /// The index of one agent.
    pub fn spin(&self, rng: &mut Random) -> usize {
        let ball = rng.unit();
        self.edges.partition_point(|&edge| edge <= ball)
    }

    /// Each coordinate from an agent of `pool` drawn for it, and the chance that the agent had.
    #[inline(always)]
    pub fn spin_each<S: Simd>(&self, pool: &Pool, at: &mut Lanes<S>) -> (f32x16<S>, f32x16<S>) {
        let (ball, agents) = (at.unit(), pool.of_all(at));
        let (mut value, mut chance) = (at.load(&agents[0]), at.all(self.chances[0]));
        for ((&edge, next), &next_chance) in self.edges.iter().zip(&agents[1..]).zip(&self.chances[1..]) {
            let beyond = ball.simd_ge(edge);
            value = beyond.select(at.load(next), value);
            chance = beyond.select(at.all(next_chance), chance);
        }
        (value, chance)
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;
    use fs_core::Seed;

    use super::*;
    use crate::Position;
    use crate::lanes::update;

    #[test]
    fn agents_are_drawn_in_proportion_to_their_weights() {
        // Weights 2, 1, 1/2, 1/2 and 0.
        let mut agents = [-1.0, 0.0, 1.0, 1.0, f64::INFINITY].map(|fitness| Agent::at(0.0, fitness));
        for (index, agent) in agents.iter_mut().enumerate() {
            agent.position = Position::zeros(50_000);
            agent.position.fill(index as f32);
        }
        let (roulette, mut pool) = (Roulette::new(&agents), Pool::default());
        pool.fill(&agents);
        let (mut together, rng) = (Position::zeros(50_000), &mut Random::new(Seed(1)));
        update!(together, rng, |_, at| roulette.spin_each(&pool, &mut at).0);
        let singly: Vec<_> = together.iter().map(|_| roulette.spin(rng) as f32).collect();
        for spins in [&together[..], &singly] {
            for (index, chance) in [0.5, 0.25, 0.125, 0.125, 0.0].into_iter().enumerate() {
                let share = spins.iter().filter(|&&spin| spin == index as f32).count() as f32 / 50_000.0;
                assert_abs_diff_eq!(share, chance, epsilon = 0.01);
            }
        }
    }
}
