//! The grey wolf optimiser: every wolf moves to the mean of three places, one near each leader.

use super::prelude::*;
use crate::blocks::wolves::Pack;

pub(super) const ENTRY: Entry<dyn Optimizer> = Entry {
    name: "gwo",
    summary: "Grey wolf optimiser",
    citation: "Mirjalili, Mirjalili and Lewis (2014), Advances in Engineering Software 69, 46-61",
    reconstruction: false,
    params: with_encoding![population("20")],
    build: |params| Encoding::configure(params, Gwo { population: population_of(params, 3)? }),
};

struct Gwo {
    population: usize,
}

impl Optimizer for Gwo {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let mut pack = Pack::new(self.population, search, rng)?;
        loop {
            pack.hunt(search, rng)?;
        }
    }
}
