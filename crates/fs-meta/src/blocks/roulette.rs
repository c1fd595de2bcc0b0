//! Draws agents with chances that fall with their fitness.

use fs_core::simd::*;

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
        let edges = chances[..agents.len() - 1].iter().scan(0.0, |edge, chance| {
            *edge += chance;
            Some(*edge)
        });
        Self { edges: edges.collect(), chances }
    }

    /// The index of one agent.
    pub fn spin(&self, rng: &mut Random) -> usize {
        let ball = rng.unit();
        self.edges.partition_point(|&edge| edge <= ball)
    }

    /// The index of an agent for each coordinate.
    #[inline(always)]
    pub fn spin_each<S: Simd>(&self, at: &mut Lanes<S>) -> i32x16<S> {
        let ball = at.unit();
        let mut index = i32x16::splat(ball.simd, 0);
        for &edge in &self.edges {
            index = ball.simd_ge(edge).select(index + 1, index);
        }
        index
    }

    /// The chance of the agent that each lane names.
    #[inline(always)]
    pub fn chances_of<S: Simd>(&self, agents: i32x16<S>) -> f32x16<S> {
        let mut chances = [0.0; LANES];
        for (chance, &agent) in chances.iter_mut().zip(agents.as_array()) {
            *chance = self.chances[agent as usize];
        }
        chances.simd_into(agents.simd)
    }
}
