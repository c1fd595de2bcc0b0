//! One stage of a recipe: narrowing a pool of features.

pub(crate) mod elastic_net;
mod filter;
mod limits;
pub(crate) mod pairs;
pub(crate) mod rfe;
mod search;
pub(crate) mod size;

use fs_core::{Seed, Spec};
use fs_data::{Folds, Preparation, View};
use fs_eval::{Confusion, Cv, Metric};
use fs_models::Model;
pub use limits::Limits;

use crate::error::Result;
use crate::subsets::{Splits, Validation};
use crate::{
    Defaults, Endpoint, ResolvedRecipe, ResolvedStage, SelectError, Substitution, Toolbox, with_endpoint,
};

/// A method that needs the data themselves, not just a fitness.
pub trait Selector: Send + Sync {
    /// Chooses features from the task's pool, within its limits.
    fn select(&self, task: &Task<'_>) -> std::result::Result<Choice, SelectError>;

    /// What it prefers wherever a recipe is silent.
    fn defaults(&self) -> Defaults {
        Defaults::default()
    }

    /// Its inner folds on these rows, unless the stage names others.
    fn inner_cv(&self, rows: &View<'_>) -> Cv {
        five_folds(rows, 1)
    }
}

/// What a stage has to work with.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    /// The training rows.
    pub train: &'a View<'a>,
    /// The features to choose from, as indices into the table; best first after a filter.
    pub pool: &'a [usize],
    /// The sizes allowed, and the features forced in.
    pub limits: &'a Limits,
    /// The whole recipe.
    pub recipe: &'a ResolvedRecipe,
    /// This stage of it.
    pub stage: &'a ResolvedStage,
    /// The methods that it may name.
    pub toolbox: &'a Toolbox,
    /// The seed of the whole fit.
    pub seed: Seed,
    /// The stage's place in the recipe.
    pub index: usize,
    /// Where work that no outcome changes is kept, if the same rows and pool come again with other outcomes.
    pub(crate) kept: Option<&'a Kept>,
}

/// See [`Task::kept`].
pub(crate) type Kept = std::sync::OnceLock<crate::auto::Candidates>;

/// What a stage chose.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choice {
    /// Indices into the table; never empty.
    pub features: Vec<usize>,
    /// The classifier, if the stage chose or tuned one.
    pub model: Option<Spec>,
    /// The preparation, if the stage chose one.
    pub preparation: Option<Preparation>,
    /// How the features scored on the folds that chose them, if any did.
    pub search: Option<SearchScore>,
    /// Those folds, if they are not the stage's usual ones.
    pub inner: Option<Cv>,
    /// The panels that it would have chosen at other sizes, smallest first, if it knows them.
    pub other_sizes: Vec<Vec<usize>>,
    /// How many features a filter passed on to the search.
    pub filtered_to: Option<usize>,
    /// The evaluations that an optimiser was allowed.
    pub budget: Option<usize>,
    /// Parts that stood in for those asked for.
    pub substitutions: Vec<Substitution>,
}

/// A score on rows that also guided the choice. It is optimistic; see [`HeldOut`](crate::HeldOut) for one
/// that is not.
#[derive(Clone, Debug, PartialEq)]
pub struct SearchScore {
    /// The pooled inner predictions for the subset that was returned; it has no classes for other outcomes.
    pub confusion: Confusion,
    /// The recipe's measure for that subset, as a [loss](crate::Measure::loss).
    pub loss: f64,
    /// What was minimised: the loss, with any weight on size.
    pub fitness: f64,
    /// How many subsets were scored.
    pub evaluations: usize,
    /// The evaluations used and the best fitness, at each improvement.
    pub trace: Vec<(usize, f64)>,
}

impl SearchScore {
    /// The AUC, which is known only if that was the `metric` of the search.
    pub fn auc(&self, metric: Metric) -> Option<f64> {
        (metric == Metric::Auc).then_some(1.0 - self.loss)
    }
}

impl Task<'_> {
    pub(crate) fn run(&self) -> Result<Choice> {
        let Some(search) = &self.stage.search else {
            return filter::choose(self);
        };
        let narrowed = filter::narrow(self)?;
        let kept = self.kept.filter(|_| self.stage.filter.is_none());
        let task = Task { pool: &narrowed.features, kept, ..*self };
        let mut choice = if self.toolbox.is_optimizer(search) {
            search::choose(&task, self.toolbox.optimizers.build(search)?.as_ref())?
        } else {
            self.toolbox.selectors.build(search)?.select(&task)?
        };
        choice.filtered_to = self.stage.filter.is_some().then_some(narrowed.features.len());
        choice.substitutions.extend(narrowed.substitutions);
        Ok(choice)
    }

    /// The inner folds. Every stage and method with the same seed gets the same ones.
    pub fn folds(&self) -> Result<Folds> {
        Ok(self.cv().split_rows(self.train, self.seed.named("folds"))?)
    }

    /// The kind of inner folds.
    pub fn cv(&self) -> Cv {
        self.stage.inner_cv(self.train, self.toolbox)
    }

    /// The model that scores subsets.
    pub fn model(&self) -> Spec {
        self.stage.model.clone()
    }

    /// How its features are prepared.
    pub fn preparation(&self) -> Preparation {
        Preparation { scale: self.stage.scale, ..self.recipe.preparation() }
    }

    /// The covariates and the pool, prepared and split into the inner folds.
    fn splits(&self, preparation: Preparation) -> Result<Splits<'_>> {
        let samples = preparation.samples(self.train, &self.train.after_covariates(self.pool));
        Splits::new(samples, self.folds()?, self.recipe, self.train.positive(), self.seed)
    }

    /// The score of the whole pool on the inner folds.
    pub(crate) fn score_pool(&self, preparation: Preparation, model: &Spec) -> Result<SearchScore> {
        let (splits, model) = (self.splits(preparation)?, self.toolbox.models.build(model)?);
        let (loss, confusion) = splits
            .verdict(validation(&splits, model.as_ref())?.as_ref(), &Vec::from_iter(0..self.pool.len()))?;
        Ok(SearchScore { confusion, loss, fitness: loss, evaluations: 1, trace: Vec::new() })
    }
}

fn validation<'a>(splits: &'a Splits<'a>, model: &'a dyn Model) -> Result<Box<dyn Validation + 'a>> {
    with_endpoint!(splits.recipe.outcome, E => E::validation(splits, model))
}

impl ResolvedStage {
    /// The stage's kind of inner folds on these rows.
    pub(crate) fn inner_cv(&self, rows: &View<'_>, toolbox: &Toolbox) -> Cv {
        let declared = || Some(toolbox.selectors.build(self.search.as_ref()?).ok()?.inner_cv(rows));
        self.inner.or_else(declared).unwrap_or_else(|| five_folds(rows, 1))
    }
}

/// Five folds, or as many as there are patients.
pub fn five_folds(rows: &View<'_>, repeats: usize) -> Cv {
    Cv::KFold { folds: rows.n_patients().clamp(2, 5), repeats }
}
