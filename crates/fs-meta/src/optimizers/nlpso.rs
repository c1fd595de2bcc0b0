//! Binary particle swarm optimisation with an inertia that falls non-linearly.
//!
//! A reconstruction: both the source and the exponent, 1/π², are our best guess. It suffers the decay
//! described for `bpso`, so `transfer=v2` is far stronger.

use super::prelude::*;
use super::pso::{Inertia, Pso};

pub(super) const ENTRY: Entry<dyn Optimizer> = Entry {
    name: "nlpso",
    summary: "Binary particle swarm with non-linear inertia",
    citation: "Probably Mafarja, Jarrar, Ahmad and Abusnaina (2018)",
    reconstruction: true,
    params: with_encoding![
        population("20"),
        Pso::PULL,
        Param::new("exponent", "0.101321", "e in the inertia 0.9 - 0.5 p^e"),
    ],
    build: |params| {
        let inertia = Inertia::Falling { exponent: params.number("exponent", 0.0..=100.0)? };
        Encoding::configure(params, Pso::from_params(params, inertia)?.binary())
    },
};
