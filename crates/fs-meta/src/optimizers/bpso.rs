//! Binary particle swarm optimisation: each bit is drawn from the sigmoid of its velocity.
//!
//! A reconstruction from memory of the paper. With an inertia below 1 the velocity of a settled bit decays,
//! which turns the bit back into a coin toss; `transfer=v2` flips bits instead and does not suffer from that.

use super::prelude::*;
use super::pso::{Inertia, Pso};

pub(super) const ENTRY: Entry<dyn Optimizer> = Entry {
    name: "bpso",
    summary: "Binary particle swarm optimisation",
    citation: "Kennedy and Eberhart (1997), IEEE Int. Conf. on Systems, Man, and Cybernetics, 4104-4108",
    reconstruction: true,
    params: with_encoding![
        population("20"),
        Pso::PULL,
        Param::new("inertia", "1", "weight of the old velocity")
    ],
    build: |params| {
        let inertia = Inertia::Fixed(params.number("inertia", 0.0..=2.0)?);
        Encoding::configure(params, Pso::from_params(params, inertia)?.binary())
    },
};
