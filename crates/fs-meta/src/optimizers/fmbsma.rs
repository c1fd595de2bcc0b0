//! Slime mould, then attacking or feeding, then a two-phase mutation of the best subset.
//!
//! Only like FMBSMA: its attacking-feeding equations were not available, so that step is our own rule with
//! the same aim.

use super::prelude::*;
use super::sma::Sma;
use crate::blocks::pool::Pool;
use crate::blocks::two_phase::TwoPhase;

optimizer! {
    name: "fmbsma",
    citation: "Abdel-Basset et al. (2021), Computers & Industrial Engineering 153, 107078",
    reconstruction: true,
    /// FMBSMA-like: slime mould with attacking-feeding and two-phase mutation
    pub struct Fmbsma {
        /// number of agents
        population: usize = 20 => agents(2),
        /// z: chance that an agent starts afresh
        restart: f32 = 0.03 => CHANCE,
        /// chance that the local search tries a feature
        mutation: f32 = 0.5 => CHANCE,
        /// keep rejected changes in the local search's working copy
        cumulative: bool = false => FLAG,
    }
}

impl Optimizer for Fmbsma {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let sma = Sma { population: self.population, restart: self.restart };
        let local_search = TwoPhase { mutation: self.mutation, cumulative: self.cumulative };
        let mut moulds = search.random_population(self.population, rng)?;
        let (mut pool, mut trials) = (Pool::default(), Vec::new());
        loop {
            search.next_iteration()?;
            sma.spread(&mut moulds, &mut pool, search, rng)?;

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

            local_search.improve(&mut search.best().clone(), search, rng)?;
        }
    }
}
