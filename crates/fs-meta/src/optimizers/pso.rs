//! Particle swarm optimisation, with an inertia that falls from 0.9 to 0.4.
//!
//! We stop a particle where it meets a wall; otherwise the swarm sticks to the walls.

use super::prelude::*;
use crate::blocks::swarm::{Flight, Swarm};

optimizer! {
    name: "pso",
    citation: "Kennedy and Eberhart (1995), Int. Conf. on Neural Networks, 1942-1948; Shi and Eberhart (1998)",
    reconstruction: false,
    /// Particle swarm optimisation
    pub struct Pso {
        /// number of agents
        population: usize = 20 => agents(2),
        /// c1 and c2: the weight of each best position
        pull: f32 = 2 => 0.0..=10.0,
    }
}

impl Optimizer for Pso {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let inertia = Inertia::Falling { exponent: 1.0 };
        Particles { population: self.population, pull: self.pull, inertia, binary: false }.fly(search, rng)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Inertia {
    Fixed(f32),
    /// `0.9 - 0.5 p^exponent`.
    Falling {
        exponent: f32,
    },
}

impl Inertia {
    fn at(self, progress: f32) -> f32 {
        match self {
            Self::Fixed(inertia) => inertia,
            Self::Falling { exponent } => 0.9 - 0.5 * libm::powf(progress, exponent),
        }
    }
}

/// What the three particle swarms share.
pub(super) struct Particles {
    pub population: usize,
    pub pull: f32,
    pub inertia: Inertia,
    /// Whether positions are strings of bits, which are drawn from the velocities.
    pub binary: bool,
}

impl Particles {
    pub fn fly(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let mut swarm = Swarm::new(self.population, search, rng)?;
        let bounds = search.bounds();
        // The transfer function must see the velocity. Under the flip rule it does, as the step.
        let (n_bits, x_weight) = match search.encoding().scheme {
            Scheme::Transfer(_, rule) if self.binary => (search.n_bits(), f32::from(rule == Rule::Flip)),
            _ => (0, 1.0),
        };
        loop {
            let inertia = self.inertia.at(search.next_iteration()?);
            let flight = Flight { inertia, pull: self.pull, top_speed: bounds.width() / 2.0 };
            for i in 0..self.population {
                swarm.accelerate(i, &search.best().position, flight, rng);
                let velocity = &mut swarm.velocities[i];
                update!(swarm.agents[i].position, rng, |x, at| {
                    let (v, is_bit) = (at.of(velocity), at.among_first(n_bits));
                    let meets_no_wall = is_bit | at.clip(x + v, bounds).simd_eq(x + v);
                    at.store(meets_no_wall.select(v, at.all(0.0)), velocity);
                    is_bit.select(x_weight * x, x) + v
                });
            }
            swarm.evaluate_all(search)?;
        }
    }
}
