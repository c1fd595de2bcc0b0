//! A copy of a population's positions, from which each coordinate can be read from a different agent.

use fs_core::simd::*;

use crate::lanes::Lanes;
use crate::{Agent, Position};

/// Positions stored so that the agents' values for the same coordinates lie together.
#[derive(Clone, Default)]
pub struct Pool {
    blocks: Vec<[f32; LANES]>,
    n_agents: usize,
}

impl Pool {
    /// Copies every position.
    pub fn fill(&mut self, agents: &[Agent]) {
        self.n_agents = agents.len();
        self.blocks.resize(agents.len() * agents[0].position.blocks().len(), [0.0; LANES]);
        for (index, agent) in agents.iter().enumerate() {
            self.replace(index, &agent.position);
        }
    }

    /// Copies the position of one agent.
    pub fn replace(&mut self, index: usize, position: &Position) {
        for (together, block) in self.blocks.chunks_exact_mut(self.n_agents).zip(position.blocks()) {
            together[index] = *block;
        }
    }

    /// Every agent's values for these coordinates.
    #[inline(always)]
    pub fn of_all<S: Simd>(&self, at: &Lanes<S>) -> &[[f32; LANES]] {
        &self.blocks[at.block * self.n_agents..][..self.n_agents]
    }

    /// Each coordinate from a random agent.
    #[inline(always)]
    pub fn any<S: Simd>(&self, at: &mut Lanes<S>) -> f32x16<S> {
        let (agents, together) = (self.draw_agents(at), self.of_all(at));
        let mut values = [0.0; LANES];
        for (lane, &agent) in agents.as_array().iter().enumerate() {
            values[lane] = together[agent as usize][lane];
        }
        at.load(&values)
    }

    /// As [`Self::any`] twice over, for when few coordinates are `wanted`. The rest are zero.
    #[inline(always)]
    pub fn any_two<S: Simd>(&self, wanted: mask32x16<S>, at: &mut Lanes<S>) -> [f32x16<S>; 2] {
        let (agents, together) = ([self.draw_agents(at), self.draw_agents(at)], self.of_all(at));
        let (mut values, mut lanes) = ([at.all(0.0); 2], wanted.to_bitmask());
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            let is_lane = at.is(at.block * LANES + lane);
            for (value, agents) in values.iter_mut().zip(&agents) {
                *value = is_lane.select(at.load(&together[agents[lane] as usize]), *value);
            }
            lanes &= lanes - 1;
        }
        values
    }

    #[inline(always)]
    fn draw_agents<S: Simd>(&self, at: &mut Lanes<S>) -> i32x16<S> {
        (at.unit() * self.n_agents as f32).min((self.n_agents - 1) as f32).to_int()
    }
}
