//! The artificial bee colony: bees rework food sources, favour the good ones, and abandon the exhausted.
//!
//! There is a source for every two bees. `modification=0` is Karaboga's rule of moving one coordinate, which
//! seldom changes a subset; the default moves them all, as the feature selection toolboxes do.

use std::cmp::Reverse;

use super::prelude::*;
use crate::blocks::roulette::Roulette;

optimizer! {
    name: "abc",
    citation: "Karaboga (2005), technical report TR06, Erciyes University",
    reconstruction: false,
    /// Artificial bee colony
    pub struct Abc {
        /// number of agents
        population: usize = 20 => agents(4),
        /// chance that a move changes each further coordinate
        modification: f32 = 1 => CHANCE,
        /// failures before a source is abandoned; auto is sources times coordinates
        limit: Option<usize> = "auto" => WordOr("auto", 0..=1_000_000_000),
    }
}

impl Optimizer for Abc {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let mut hive = Hive::new(self.population, self.modification, search, rng)?;
        let limit = self.limit.unwrap_or(hive.sources.len() * search.dimension());
        loop {
            search.next_iteration()?;
            hive.forage(search, rng, Hive::explore)?;
            if let Some(i) = hive.abandon(limit) {
                search.scatter(&mut hive.sources[i..=i], rng)?;
            }
        }
    }
}

/// Food sources, and how often in a row each has failed to improve.
pub(super) struct Hive {
    pub sources: Vec<Agent>,
    pub trial: Agent,
    failures: Vec<usize>,
    modification: f32,
}

impl Hive {
    pub fn new(
        bees: usize,
        modification: f32,
        search: &mut Search<'_>,
        rng: &mut Random,
    ) -> Result<Self, Stop> {
        let sources = search.random_population(bees / 2, rng)?;
        Ok(Self { failures: vec![0; sources.len()], sources, trial: Agent::default(), modification })
    }

    /// Sends a bee to explore from each source, and then as many onlookers to sources drawn by roulette.
    pub fn forage(
        &mut self,
        search: &mut Search<'_>,
        rng: &mut Random,
        onlooker: impl Fn(&mut Self, usize, &mut Search<'_>, &mut Random) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let count = self.sources.len();
        (0..count).try_for_each(|i| self.explore(i, search, rng))?;
        let roulette = Roulette::new(&self.sources);
        let chosen: Vec<_> = (0..count).map(|_| roulette.spin(rng)).collect();
        chosen.into_iter().try_for_each(|i| onlooker(self, i, search, rng))
    }

    /// Tries a step from source `i` along its difference from another.
    pub fn explore(&mut self, i: usize, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let ([k], certain) = (rng.others(i, self.sources.len()), rng.below(search.dimension()));
        self.trial.clone_from(&self.sources[i]);
        update!(self.trial.position, rng, |x, at| {
            let moved = x + at.signed() * (x - at.of(&self.sources[k].position));
            (at.chance(self.modification) | at.is(certain)).select(moved, x)
        });
        self.judge_trial(i, search)
    }

    /// Scores the trial, which replaces source `i` unless it is worse.
    pub fn judge_trial(&mut self, i: usize, search: &mut Search<'_>) -> Result<(), Stop> {
        let improved = search.evaluate(&mut self.trial)? < self.sources[i].fitness;
        self.failures[i] = if improved { 0 } else { self.failures[i] + 1 };
        self.sources[i].keep_unless_worse(&self.trial);
        Ok(())
    }

    /// The source with the most failures, if they exceed `limit`. Its count starts again.
    pub fn abandon(&mut self, limit: usize) -> Option<usize> {
        let (i, failures) = self.failures.iter_mut().enumerate().min_by_key(|(_, count)| Reverse(**count))?;
        (*failures > limit).then(|| {
            *failures = 0;
            i
        })
    }
}
