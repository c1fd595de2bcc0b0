//! One population that moves as guided whales in even iterations and as dippers in odd ones.
//!
//! A reconstruction, and an uncertain one: we could recover neither of the paper's algorithms. Its steep
//! sigmoid, cut at one half, is the plain threshold.

use super::dto::dip;
use super::guided_woa::guide;
use super::prelude::*;
use crate::blocks::swarm::Swarm;

optimizer! {
    name: "gw-dto",
    citation: "Atteia et al. (2023), Computers, Materials & Continua 75(1), 1883-1900",
    reconstruction: true,
    /// Guided whale and dipper throated optimisation, alternating
    pub struct GwDto {
        /// number of agents
        population: usize = 10 => agents(4),
    }
}

impl Optimizer for GwDto {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let mut swarm = Swarm::new(self.population, search, rng)?;
        loop {
            let p = search.next_iteration()?;
            for i in 0..self.population {
                guide(&mut swarm.agents, i, p, &search.best().position, rng);
                swarm.evaluate(i, search)?;
            }
            dip(&mut swarm, search, rng)?;
        }
    }
}
