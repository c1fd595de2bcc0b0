//! A search in progress, as optimisers see it.

mod budget;
mod cache;
mod evaluator;
mod record;
mod scorer;

pub use budget::Budget;
pub(crate) use cache::Key;
pub(crate) use evaluator::Evaluator;
use fs_core::Seed;
pub use record::Improvement;
pub(crate) use record::{Candidate, Record};
pub(crate) use scorer::{Scorer, SendScore};

use crate::encoding::{Decoder, Source};
use crate::lanes::update;
use crate::mask::Mask;
use crate::{
    Agent, Bounds, Encoding, Optimizer, Position, Random, Scheme, SearchError, Stop, Subset, SubsetSpace,
};

/// A search in progress. It turns positions into legal candidates, scores them, counts the budget and
/// remembers the best. Every method that scores answers [`Stop`] once the search is over.
pub struct Search<'a> {
    evaluator: Evaluator<'a>,
    decoder: Decoder,
    best: Option<Agent>,
}

impl<'a> Search<'a> {
    pub(crate) fn run(
        optimizer: &dyn Optimizer,
        evaluator: Evaluator<'a>,
        decoder: Decoder,
        seed: Seed,
    ) -> Result<Record, SearchError> {
        let mut search = Self { evaluator, decoder, best: None };
        if let Err(Stop(Some(error))) = optimizer.run(&mut search, &mut Random::new(seed)) {
            return Err(*error);
        }
        let record = search.evaluator.record;
        if record.trace.is_empty() {
            return Err(SearchError::Refused {
                cause: "the optimiser ended before it scored a legal candidate".into(),
                remedy: None,
            });
        }
        Ok(record)
    }

    /// The number of coordinates of a position.
    pub fn dimension(&self) -> usize {
        self.decoder.dimension()
    }

    /// How many of the first coordinates each switch a feature on or off. The rest stand for numbers:
    /// choices, the slots of the index encoding, or real variables.
    pub fn n_bits(&self) -> usize {
        self.decoder.n_bits()
    }

    /// For methods that work on masks: if positions would only hold bits, leaves the features out of them, so
    /// that a feature costs one bit and not thirty-two. Call it before making any agent.
    pub(crate) fn pack_bits(&mut self) {
        self.decoder.pack_bits();
    }

    /// How many features live in the mask alone.
    pub(crate) fn n_packed(&self) -> usize {
        self.decoder.n_packed()
    }

    /// The packed bits, and after them the coordinates.
    pub(crate) fn n_genes(&self) -> usize {
        self.n_packed() + self.dimension()
    }

    /// The interval of every coordinate.
    pub fn bounds(&self) -> Bounds {
        self.decoder.bounds()
    }

    /// The first agent to have reached the least fitness so far.
    ///
    /// # Panics
    /// If no agent has been evaluated.
    pub fn best(&self) -> &Agent {
        self.best.as_ref().expect("an agent is evaluated before the best one is asked for")
    }

    /// Starts an iteration, and returns the [`progress`](Self::progress). Call it at the top of the main
    /// loop.
    pub fn next_iteration(&mut self) -> Result<f32, Stop> {
        self.evaluator.meter.next_iteration()?;
        Ok(self.progress())
    }

    /// The share of the budget that is spent, which stands for the papers' `t / T` with `t` counted from 0.
    pub fn progress(&self) -> f32 {
        self.evaluator.meter.progress(0)
    }

    /// The progress for papers that count `t` from 1. It is never 0 once the population is scored.
    pub(crate) fn progress_from_one(&self) -> f32 {
        self.evaluator.meter.progress(1)
    }

    pub(crate) fn counts_iterations(&self) -> bool {
        self.evaluator.meter.counts_iterations()
    }

    /// How many evaluations the budget still allows.
    pub fn evaluations_left(&self) -> usize {
        self.evaluator.meter.evaluations_left()
    }

    /// Scores `size` agents that are spread evenly over the box.
    pub fn random_population(&mut self, size: usize, rng: &mut Random) -> Result<Vec<Agent>, Stop> {
        let mut agents = vec![self.new_agent(); size.min(self.evaluations_left().saturating_add(1))];
        self.scatter(&mut agents, rng)?;
        Ok(agents)
    }

    /// Moves agents to random places, where each feature is as likely on as off, and scores them.
    pub fn scatter(&mut self, agents: &mut [Agent], rng: &mut Random) -> Result<(), Stop> {
        let (bounds, source) = (self.bounds(), self.decoder.source_at_start());
        for agent in agents.iter_mut() {
            update!(agent.position, rng, |_, at| at.uniform(bounds));
            agent.mask.randomize(0.5, rng);
        }
        self.evaluate_from(source, agents)
    }

    /// Clips an agent to the box, scores it, and stores and returns its fitness.
    pub fn evaluate(&mut self, agent: &mut Agent) -> Result<f64, Stop> {
        self.evaluate_all(std::slice::from_mut(agent))?;
        Ok(agent.fitness)
    }

    /// Evaluates agents in order. Prefer it to a loop, as it may use several threads.
    pub fn evaluate_all(&mut self, agents: &mut [Agent]) -> Result<(), Stop> {
        self.evaluate_from(Source::Position, agents)
    }

    /// Scores an agent's mask, not its position, and moves it to the corner of the box that matches.
    pub(crate) fn evaluate_mask(&mut self, agent: &mut Agent) -> Result<(), Stop> {
        self.evaluate_from(Source::Mask, std::slice::from_mut(agent))
    }

    fn evaluate_from(&mut self, source: Source, agents: &mut [Agent]) -> Result<(), Stop> {
        let (dimension, n_features) = (self.dimension(), self.n_bits() + self.n_packed());
        if agents.iter().any(|agent| agent.position.len() != dimension || agent.mask.len() != n_features) {
            return Err(Stop::refuse_with(
                "the optimiser offered an agent that is not of this search",
                "make agents with `random_population`, and trials by cloning them",
            ));
        }
        let decoder = &mut self.decoder;
        let fitnesses = self.evaluator.score(agents.len(), &mut |index, candidate| {
            decoder.decode(&mut agents[index], source, candidate);
        })?;
        for (agent, &fitness) in agents.iter_mut().zip(fitnesses) {
            agent.fitness = fitness;
            if self.best.as_ref().is_none_or(|best| fitness < best.fitness) {
                self.best.get_or_insert_default().clone_from(agent);
                self.decoder.follow(agent);
            }
        }
        Ok(())
    }

    fn new_agent(&self) -> Agent {
        Agent {
            position: Position::zeros(self.dimension()),
            fitness: f64::INFINITY,
            mask: Mask::zeros(self.n_bits() + self.n_packed()),
            previous: Position::default(),
        }
    }

    pub(crate) fn encoding(&self) -> Encoding {
        self.decoder.encoding()
    }

    /// The subsets to choose from, for methods that need no positions; `None` if the problem is continuous.
    pub fn subsets(&self) -> Option<&SubsetSpace> {
        self.decoder.space()
    }

    /// The subsets, unless an encoding was asked for that only positions can honour.
    pub(crate) fn plain_subsets(&self) -> Option<SubsetSpace> {
        self.subsets().filter(|_| self.encoding().scheme == Scheme::Threshold).cloned()
    }

    /// Scores `count` members of [`subsets`](Self::subsets) and returns their fitnesses. `build` overwrites
    /// its second argument with each in turn. A subset below the least size may be scored as a step on the
    /// way, but never becomes the answer.
    ///
    /// # Panics
    /// If a subset is empty, too large or not ascending, or names a feature or a choice that does not exist.
    pub fn evaluate_subsets(
        &mut self,
        count: usize,
        mut build: impl FnMut(usize, &mut Subset),
    ) -> Result<&[f64], Stop> {
        let space = self.decoder.space().ok_or_else(Self::needs_subsets)?;
        let cached = self.evaluator.caching;
        self.evaluator.score(count, &mut |index, Candidate { subset, key, .. }| {
            build(index, subset);
            assert!(space.admits(subset), "the optimiser built {subset:?}, which the problem does not allow");
            space.restore_forced(&mut subset.features);
            *key = cached.then(|| Key::of_list(subset));
        })
    }

    /// As [`evaluate_subsets`](Self::evaluate_subsets), for one.
    pub fn evaluate_subset(&mut self, subset: &Subset) -> Result<f64, Stop> {
        Ok(self.evaluate_subsets(1, |_, slot| slot.copy_from(subset))?[0])
    }

    pub(crate) fn needs_subsets() -> Stop {
        Stop::refuse_with("this method searches subsets, not real variables", "choose another, such as `de`")
    }

    /// Stops remembering fitnesses, for a method that seldom asks twice.
    pub(crate) fn skip_cache(&mut self) {
        self.evaluator.caching = false;
    }

    /// Lets a smaller subset displace the answer when their fitnesses tie.
    pub(crate) fn prefer_fewer_features(&mut self) {
        self.evaluator.record.prefer_fewer = true;
    }
}
