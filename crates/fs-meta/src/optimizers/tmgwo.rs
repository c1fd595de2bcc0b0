//! Binary grey wolves, with a two-phase mutation of the best leader after each iteration.
//!
//! Follows J. Too's port, except that the port's two oddities are options: `inverted` and `cumulative`.

use super::prelude::*;
use crate::blocks::two_phase::TwoPhase;
use crate::blocks::wolves::Pack;

pub(super) const ENTRY: Entry<dyn Optimizer> = Entry {
    name: "tmgwo",
    summary: "Binary grey wolf optimiser with two-phase mutation",
    citation: "Abdel-Basset, El-Shahat, El-henawy, de Albuquerque and Mirjalili (2020)",
    reconstruction: false,
    params: with_encoding![
        population("20"),
        TwoPhase::MUTATION,
        TwoPhase::CUMULATIVE,
        Param::new("inverted", "false", "turn a feature off, not on, with the transfer probability"),
    ],
    build: |params| {
        let tmgwo = Tmgwo {
            population: population_of(params, 3)?,
            local_search: TwoPhase::from_params(params)?,
            rule: if params.flag("inverted")? { Rule::Unset } else { Rule::Set },
        };
        Encoding::configure(params, tmgwo)
    },
};

struct Tmgwo {
    population: usize,
    local_search: TwoPhase,
    rule: Rule,
}

impl Optimizer for Tmgwo {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let mut pack = Pack::new(self.population, search, rng)?;
        loop {
            pack.hunt(search, rng)?;
            self.local_search.improve(&mut pack.leaders.0[0], search, rng)?;
        }
    }

    fn encoding(&self) -> Encoding {
        Encoding { scheme: Scheme::Transfer(Transfer::V2, self.rule), ..Encoding::BITS }
    }
}
