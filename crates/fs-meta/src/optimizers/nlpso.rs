//! Binary particle swarm optimisation with an inertia that falls non-linearly.
//!
//! A reconstruction: both the source and the exponent, 1/π², are our best guess. It suffers the decay
//! described for `bpso`, so `transfer=v2` is far stronger.

use super::prelude::*;
use super::pso::{Inertia, Particles};

optimizer! {
    name: "nlpso",
    citation: "Probably Mafarja, Jarrar, Ahmad and Abusnaina (2018)",
    reconstruction: true,
    /// Binary particle swarm with non-linear inertia
    pub struct Nlpso {
        /// number of agents
        population: usize = 20 => agents(2),
        /// c1 and c2: the weight of each best position
        pull: f32 = 2 => 0.0..=10.0,
        /// e in the inertia 0.9 - 0.5 p^e
        exponent: f32 = 0.101321 => 0.0..=100.0,
    }
}

impl Optimizer for Nlpso {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let inertia = Inertia::Falling { exponent: self.exponent };
        Particles { population: self.population, pull: self.pull, inertia, binary: true }.fly(search, rng)
    }

    fn encoding(&self) -> Encoding {
        Encoding::drawn_bits(Transfer::S2)
    }
}
