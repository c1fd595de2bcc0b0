//! Binary particle swarm optimisation: each bit is drawn from the sigmoid of its velocity.
//!
//! A reconstruction from memory of the paper. With an inertia below 1 the velocity of a settled bit decays,
//! which turns the bit back into a coin toss; `transfer=v2` flips bits instead and does not suffer from that.

use super::prelude::*;
use super::pso::{Inertia, Particles};

optimizer! {
    name: "bpso",
    citation: "Kennedy and Eberhart (1997), IEEE Int. Conf. on Systems, Man, and Cybernetics, 4104-4108",
    reconstruction: true,
    /// Binary particle swarm optimisation
    pub struct Bpso {
        /// number of agents
        population: usize = 20 => agents(2),
        /// c1 and c2: the weight of each best position
        pull: f32 = 2 => 0.0..=10.0,
        /// weight of the old velocity
        inertia: f32 = 1 => 0.0..=2.0,
    }
}

impl Optimizer for Bpso {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let inertia = Inertia::Fixed(self.inertia);
        Particles { population: self.population, pull: self.pull, inertia, binary: true }.fly(search, rng)
    }

    fn encoding(&self) -> Encoding {
        Encoding::drawn_bits(Transfer::S2)
    }
}
