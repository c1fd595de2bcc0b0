//! Binary grey wolves, with a two-phase mutation of the best leader after each iteration.
//!
//! Follows J. Too's port, except that the port's two oddities are options: `inverted` and `cumulative`.

use super::prelude::*;
use crate::blocks::two_phase::TwoPhase;
use crate::blocks::wolves::Pack;

optimizer! {
    name: "tmgwo",
    citation: "Abdel-Basset, El-Shahat, El-henawy, de Albuquerque and Mirjalili (2020)",
    reconstruction: false,
    /// Binary grey wolf optimiser with two-phase mutation
    pub struct Tmgwo {
        /// number of agents
        population: usize = 20 => agents(3),
        /// chance that the local search tries a feature
        mutation: f32 = 0.5 => CHANCE,
        /// keep rejected changes in the local search's working copy
        cumulative: bool = false => FLAG,
        /// turn a feature off, not on, with the transfer probability
        inverted: bool = false => FLAG,
    }
}

impl Optimizer for Tmgwo {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let local_search = TwoPhase { mutation: self.mutation, cumulative: self.cumulative };
        let mut pack = Pack::new(self.population, search, rng)?;
        loop {
            pack.hunt(search, rng)?;
            local_search.improve(&mut pack.leaders.0[0], search, rng)?;
        }
    }

    fn encoding(&self) -> Encoding {
        let rule = if self.inverted { Rule::Unset } else { Rule::Set };
        Encoding { scheme: Scheme::Transfer(Transfer::V2, rule), ..Encoding::BITS }
    }
}
