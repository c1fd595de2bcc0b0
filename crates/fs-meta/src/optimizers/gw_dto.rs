//! One population that moves as guided whales in even iterations and as dippers in odd ones.
//!
//! A reconstruction, and an uncertain one: we could recover neither of the paper's algorithms. Its steep
//! sigmoid, cut at one half, is the plain threshold.

use super::dto::dip;
use super::guided_woa::guide;
use super::prelude::*;
use crate::blocks::swarm::Swarm;

pub(super) const ENTRY: Entry<dyn Optimizer> = Entry {
    name: "gw-dto",
    summary: "Guided whale and dipper throated optimisation, alternating",
    citation: "Atteia et al. (2023), Computers, Materials & Continua 75(1), 1883-1900",
    reconstruction: true,
    params: with_encoding![population("10")],
    build: |params| Encoding::configure(params, GwDto { population: population_of(params, 4)? }),
};

struct GwDto {
    population: usize,
}

impl Optimizer for GwDto {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let mut swarm = Swarm::new(self.population, search, rng)?;
        loop {
            let p = search.next_iteration()?;
            search.take_turns(self.population, &mut swarm, rng, |swarm, i, search, rng| {
                guide(&mut swarm.agents, i, p, &search.best().position, rng);
                swarm.evaluate(i, search)
            })?;
            dip(&mut swarm, search, rng)?;
        }
    }
}
