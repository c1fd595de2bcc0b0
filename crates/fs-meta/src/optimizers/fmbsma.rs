//! Slime mould, then attacking or feeding, then a two-phase mutation of the best subset.
//!
//! Only like FMBSMA: its attacking-feeding equations were not available, so that step is our own rule with
//! the same aim.

use super::prelude::*;
use super::sma::Sma;
use crate::blocks::pool::Pool;
use crate::blocks::two_phase::TwoPhase;

pub(super) const ENTRY: Entry<dyn Optimizer> = Entry {
    name: "fmbsma",
    summary: "FMBSMA-like: slime mould with attacking-feeding and two-phase mutation",
    citation: "Abdel-Basset et al. (2021), Computers & Industrial Engineering 153, 107078",
    reconstruction: true,
    params: with_encoding![population("20"), Sma::RESTART, TwoPhase::MUTATION, TwoPhase::CUMULATIVE],
    build: |params| {
        let fmbsma = Fmbsma { sma: Sma::from_params(params)?, local_search: TwoPhase::from_params(params)? };
        Encoding::configure(params, fmbsma)
    },
};

struct Fmbsma {
    sma: Sma,
    local_search: TwoPhase,
}

impl Optimizer for Fmbsma {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let mut moulds = search.random_population(self.sma.population, rng)?;
        let (mut pool, mut trials) = (Pool::default(), Vec::new());
        loop {
            search.next_iteration()?;
            self.sma.spread(&mut moulds, &mut pool, search, rng)?;

            trials.clone_from(&moulds);
            for (trial, (a, b)) in trials.iter_mut().zip(partners(moulds.len(), rng)) {
                let (g, a, b) = (&search.best().position, &moulds[a].position, &moulds[b].position);
                if rng.chance(search.progress()) {
                    update!(trial.position, rng, |x, at| at.of(g) + at.signed() * (at.of(g) - x).abs());
                } else {
                    update!(trial.position, rng, |x, at| x + at.unit() * (at.of(a) - at.of(b)));
                }
            }
            search.evaluate_all(&mut trials)?;
            select_greedily(&mut moulds, &mut trials);

            self.local_search.improve(&mut search.best().clone(), search, rng)?;
        }
    }
}
