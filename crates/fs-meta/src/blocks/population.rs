//! Ranking, replacement and geometry of a population. Ties go to the earlier agent.

use fs_core::simd::*;
use fs_core::vectorized;

use crate::lanes::update;
use crate::{Agent, Position, Random};

/// Best first.
pub fn sort(agents: &mut [Agent]) {
    agents.sort_by(|a, b| a.fitness.total_cmp(&b.fitness));
}

/// The index of the worst agent.
pub fn worst(agents: &[Agent]) -> usize {
    (1..agents.len()).fold(0, |worst, i| if agents[i].fitness > agents[worst].fitness { i } else { worst })
}

/// Each trial replaces its own agent unless it is worse. The trials are left holding the losers.
pub fn select_greedily(agents: &mut [Agent], trials: &mut [Agent]) {
    for (agent, trial) in agents.iter_mut().zip(trials) {
        if trial.fitness <= agent.fitness {
            std::mem::swap(agent, trial);
        }
    }
}

/// The best of agents and trials together become the agents, best first. The trials are left holding the
/// rest.
pub fn truncate(agents: &mut Vec<Agent>, trials: &mut [Agent]) {
    let size = agents.len();
    agents.extend(trials.iter_mut().map(std::mem::take));
    sort(agents);
    trials.iter_mut().zip(agents.drain(size..)).for_each(|(slot, loser)| *slot = loser);
}

/// Each agent's fitness on a scale from 0 for the best to 1 for the worst; all 0 if they are equal.
pub fn badness(agents: &[Agent]) -> Vec<f32> {
    let fitnesses = || agents.iter().map(|agent| agent.fitness);
    let (best, worst) = (fitnesses().fold(f64::INFINITY, f64::min), fitnesses().fold(f64::MIN, f64::max));
    let scaled = |fitness: f64| {
        // `min` turns the NaN of an infinite fitness into 1.
        if fitness > best { ((fitness - best) / (worst - best)).min(1.0) as f32 } else { 0.0 }
    };
    fitnesses().map(scaled).collect()
}

/// For each agent, two partners, from two independent permutations.
pub fn partners(size: usize, rng: &mut Random) -> Vec<(usize, usize)> {
    let mut order: Vec<usize> = (0..size).collect();
    let first = rng.sample(&mut order, size).to_vec();
    first.into_iter().zip(rng.sample(&mut order, size).iter().copied()).collect()
}

/// The mean position.
pub fn mean(agents: &[Agent], rng: &mut Random) -> Position {
    let mut mean = Position::zeros(agents[0].position.len());
    update!(mean, rng, |mut sum, at| {
        for agent in agents {
            sum += at.of(&agent.position);
        }
        sum / agents.len() as f32
    });
    mean
}

/// The square of the Euclidean distance.
pub fn squared_distance(a: &Position, b: &Position) -> f32 {
    vectorized!(simd => {
        let mut sum = f32x16::splat(simd, 0.0);
        for (a, b) in a.blocks().iter().zip(b.blocks()) {
            let gap = f32x16::load_array_ref(simd, a) - f32x16::load_array_ref(simd, b);
            sum += gap * gap;
        }
        sum.reduce_sum()
    })
}
