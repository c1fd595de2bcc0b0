//! Particles: agents with a velocity and a memory of their own best position.

use fs_core::simd::*;

use crate::lanes::update;
use crate::{Agent, Position, Random, Search, Stop};

/// The constants of a velocity update.
#[derive(Clone, Copy)]
pub struct Flight {
    pub inertia: f32,
    /// The weight of both the particle's own best position and the swarm's.
    pub pull: f32,
    pub top_speed: f32,
}

pub struct Swarm {
    pub agents: Vec<Agent>,
    pub velocities: Vec<Position>,
    own_bests: Vec<Agent>,
}

impl Swarm {
    /// Particles at rest in random places.
    pub fn new(size: usize, search: &mut Search<'_>, rng: &mut Random) -> Result<Self, Stop> {
        let agents = search.random_population(size, rng)?;
        Ok(Self {
            velocities: vec![Position::zeros(search.dimension()); size],
            own_bests: agents.clone(),
            agents,
        })
    }

    /// `v = w v + c r (own best - x) + c r (best - x)`, within the top speed.
    pub fn accelerate(&mut self, i: usize, best: &Position, flight: Flight, rng: &mut Random) {
        let Flight { inertia, pull, top_speed } = flight;
        let (position, own_best) = (&self.agents[i].position, &self.own_bests[i].position);
        update!(self.velocities[i], rng, |v, at| {
            let x = at.of(position);
            let v = inertia * v + pull * (at.unit() * (at.of(own_best) - x) + at.unit() * (at.of(best) - x));
            v.max(-top_speed).min(top_speed)
        });
    }

    /// Scores particle `i`.
    pub fn evaluate(&mut self, i: usize, search: &mut Search<'_>) -> Result<(), Stop> {
        search.evaluate(&mut self.agents[i])?;
        self.own_bests[i].keep_if_better(&self.agents[i]);
        Ok(())
    }

    /// Scores every particle.
    pub fn evaluate_all(&mut self, search: &mut Search<'_>) -> Result<(), Stop> {
        search.evaluate_all(&mut self.agents)?;
        for (own_best, agent) in self.own_bests.iter_mut().zip(&self.agents) {
            own_best.keep_if_better(agent);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use fs_core::Seed;

    use super::*;
    use crate::lanes::upcoming_draws;

    #[test]
    fn a_velocity_follows_the_papers_equation_up_to_the_top_speed() {
        let (agents, own_bests) = (vec![Agent::at(0.4, 3.0)], vec![Agent::at(0.3, 2.0)]);
        let mut swarm = Swarm { agents, own_bests, velocities: vec![Agent::at(0.2, 0.0).position] };
        let (best, rng) = (Agent::at(0.9, 1.0).position, &mut Random::new(Seed(1)));
        let [r1, r2] = upcoming_draws(rng);
        swarm.accelerate(0, &best, Flight { inertia: 0.7, pull: 2.0, top_speed: 6.0 }, rng);
        let by_hand = 0.7 * 0.2 + 2.0 * r1 * (0.3 - 0.4) + 2.0 * r2 * (0.9 - 0.4);
        approx::assert_abs_diff_eq!(swarm.velocities[0][0], by_hand, epsilon = 1e-6);
        swarm.accelerate(0, &best, Flight { inertia: 1.0, pull: 0.0, top_speed: 0.001 }, rng);
        assert_eq!(swarm.velocities[0][0].abs(), 0.001);
    }
}
