//! One stage of a recipe: narrowing a pool of features.

mod filter;
mod fitness;
mod limits;
pub(crate) mod rfe;
mod search;
pub(crate) mod size;

use fs_core::{Seed, Spec};
use fs_data::{Folds, Preparation, View};
use fs_eval::{Confusion, Cv, Metric};
pub use limits::Limits;

use crate::error::Result;
use crate::{Recipe, SelectError, Stage, Toolbox, auto};

/// A method that needs the data themselves, not just a fitness.
pub trait Selector: Send + Sync {
    /// Chooses features from the task's pool, within its limits.
    fn select(&self, task: &Task<'_>) -> std::result::Result<Choice, SelectError>;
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
    pub recipe: &'a Recipe,
    /// This stage of it.
    pub stage: &'a Stage,
    /// The methods that it may name.
    pub toolbox: &'a Toolbox,
    /// The seed of the whole fit.
    pub seed: Seed,
    /// The stage's place in the recipe.
    pub index: usize,
}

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
    /// The panels that it would have chosen at other sizes, smallest first, if it knows them.
    pub other_sizes: Vec<Vec<usize>>,
}

/// A score on rows that also guided the choice. It is optimistic; see [`HeldOut`](crate::HeldOut) for one
/// that is not.
#[derive(Clone, Debug, PartialEq)]
pub struct SearchScore {
    /// The pooled inner predictions for the subset that was returned.
    pub confusion: Confusion,
    /// The recipe's metric for that subset, as a [loss](Metric::loss).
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
        let pool = filter::narrow(self)?;
        let task = Task { pool: &pool, ..*self };
        match self.toolbox.selectors.find(search.name()) {
            Some(_) => self.toolbox.selectors.build(search)?.select(&task),
            None => search::choose(&task, self.toolbox.optimizers.build(search)?.as_ref()),
        }
    }

    /// The inner folds. Every stage and method with the same seed gets the same ones.
    pub fn folds(&self) -> Result<Folds> {
        Ok(self.cv().split(self.train.labels(), self.train.groups(), self.seed.named("folds"))?)
    }

    /// The kind of inner folds.
    pub fn cv(&self) -> Cv {
        let is_auto = self.stage.search.as_ref().is_some_and(|search| search.name() == auto::ENTRY.name);
        self.stage
            .inner
            .unwrap_or_else(|| if is_auto { auto::usual_cv(self.train) } else { five_folds(self.train, 1) })
    }

    /// The classifier that scores subsets.
    pub fn model(&self) -> Spec {
        self.recipe.model_for(Some(self.stage))
    }

    /// The score of the whole pool on the inner folds.
    pub(crate) fn score_pool(&self, preparation: Preparation, model: &Spec) -> Result<SearchScore> {
        let splits = fitness::Splits::new(self, preparation.samples(self.train, self.pool), model)?;
        let model = self.toolbox.models.build(model)?;
        let (loss, confusion) = splits.verdict(model.as_ref(), &Vec::from_iter(0..self.pool.len()))?;
        Ok(SearchScore { confusion, loss, fitness: loss, evaluations: 1, trace: Vec::new() })
    }
}

/// Five folds, or as many as there are patients.
pub fn five_folds(rows: &View<'_>, repeats: usize) -> Cv {
    Cv::KFold { folds: patients(rows).clamp(2, 5), repeats }
}

/// The number of patients; each row is one unless groups were named.
pub(crate) fn patients(rows: &View<'_>) -> usize {
    rows.groups()
        .map_or(rows.n_samples(), |groups| groups.iter().collect::<std::collections::BTreeSet<_>>().len())
}
