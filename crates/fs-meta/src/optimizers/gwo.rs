//! The grey wolf optimiser: every wolf moves to the mean of three places, one near each leader.

use super::prelude::*;
use crate::blocks::wolves::Pack;

optimizer! {
    name: "gwo",
    citation: "Mirjalili, Mirjalili and Lewis (2014), Advances in Engineering Software 69, 46-61",
    reconstruction: false,
    /// Grey wolf optimiser
    pub struct Gwo {
        /// number of agents
        population: usize = 20 => agents(3),
    }
}

impl Optimizer for Gwo {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let mut pack = Pack::new(self.population, search, rng)?;
        loop {
            pack.hunt(search, rng)?;
        }
    }
}
