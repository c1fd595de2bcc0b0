//! Harmony search: a new point takes each coordinate from a random remembered one, slightly adjusted.
//!
//! A reconstruction, as the ports disagree with each other; the defaults are ours. An iteration is one new
//! point for each place in the memory.

use super::prelude::*;
use crate::blocks::pool::Pool;

pub(super) const ENTRY: Entry<dyn Optimizer> = Entry {
    name: "hs",
    summary: "Harmony search",
    citation: "Geem, Kim and Loganathan (2001), Simulation 76(2), 60-68",
    reconstruction: true,
    params: with_encoding![population("20"), Hs::RECALL, Hs::ADJUST, Hs::BANDWIDTH],
    build: |params| Encoding::configure(params, Hs::from_params(params)?),
};

pub(super) struct Hs {
    pub population: usize,
    recall: f32,
    adjust: f32,
    bandwidth: f32,
}

impl Optimizer for Hs {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let (memory, mut pool) = (search.random_population(self.population, rng)?, Pool::default());
        pool.fill(&memory);
        let mut state = (memory, pool, Agent::default());
        loop {
            search.next_iteration()?;
            search.take_turns(
                self.population,
                &mut state,
                rng,
                |(memory, pool, trial), _, search, rng| {
                    let worst = worst(memory);
                    trial.clone_from(&memory[worst]);
                    self.improvise(trial, pool, search.bounds(), rng);
                    search.evaluate(trial)?;
                    if memory[worst].keep_if_better(trial) {
                        pool.replace(worst, &trial.position);
                    }
                    Ok(())
                },
            )?;
        }
    }
}

impl Hs {
    pub const RECALL: Param = Param::new("hmcr", "0.9", "chance that a coordinate comes from the memory");
    pub const ADJUST: Param = Param::new("par", "0.3", "chance that it is then adjusted");
    pub const BANDWIDTH: Param =
        Param::new("bandwidth", "0.05", "greatest adjustment, as a share of the box");

    pub fn from_params(params: &Params<'_>) -> Result<Self, SpecError> {
        Ok(Self {
            population: population_of(params, 2)?,
            recall: params.number("hmcr", 0.0..=1.0)?,
            adjust: params.number("par", 0.0..=1.0)?,
            bandwidth: params.number("bandwidth", 0.0..=1.0)?,
        })
    }

    /// Moves `trial` to a new point made from the memory in `pool`.
    pub fn improvise(&self, trial: &mut Agent, pool: &Pool, bounds: Bounds, rng: &mut Random) {
        let reach = self.bandwidth * bounds.width();
        update!(trial.position, rng, |_, at| {
            let recalled = pool.any(&mut at);
            let adjusted = at.chance(self.adjust).select(recalled + reach * at.signed(), recalled);
            at.chance(self.recall).select(adjusted, at.uniform(bounds))
        });
    }
}
