//! A copy of a population's positions, from which each coordinate can be read from a different agent.

use fs_core::simd::*;

use crate::lanes::Lanes;
use crate::{Agent, Position};

/// Positions stored so that the agents' values for the same coordinates lie together.
#[derive(Default)]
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

    /// Each coordinate from the agent that its lane of `agents` names.
    #[inline(always)]
    pub fn of<S: Simd>(&self, agents: i32x16<S>, at: &Lanes<S>) -> f32x16<S> {
        let together = &self.blocks[at.block * self.n_agents..][..self.n_agents];
        let mut values = [0.0; LANES];
        for (lane, &agent) in agents.as_array().iter().enumerate() {
            values[lane] = together[agent as usize][lane];
        }
        at.load(&values)
    }

    /// Each coordinate from a random agent.
    #[inline(always)]
    pub fn any<S: Simd>(&self, at: &mut Lanes<S>) -> f32x16<S> {
        let agents = (at.unit() * self.n_agents as f32).min((self.n_agents - 1) as f32).to_int();
        self.of(agents, at)
    }
}
