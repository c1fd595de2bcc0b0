//! How a recipe is scored. This is the only place where rows that guided a search may also score it.

use std::time::Instant;

use fs_core::{OutcomeKind, Seed};
use fs_data::{Dataset, Folds, View};
use fs_eval::{Confusion, Cv, Protocol};
use fs_select::{
    Assessment, Classes, Endpoint, Measure, Numbers, Recipe, ResolvedRecipe, SearchScore, SelectError,
    Selection, Survival, Toolbox, scoring_folds,
};
use serde::Serialize;

use crate::record::{Run, SearchRecord};

/// All that decides a run's result, beside the data and the run's number. Seeds never depend on the recipe,
/// so every method gets the same splits in the same run.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Procedure {
    pub recipe: Recipe,
    pub protocol: Protocol,
    /// The outer folds if nested, or else 1.
    pub per_repeat: usize,
    /// Unless nested: the split that scores the final model, in place of the search's own.
    pub rescore: Option<Cv>,
    pub seed: Seed,
}

/// A selection with the predictions that score it; the fields are those of a [`Run`].
struct Scored {
    selection: Selection,
    confusion: Confusion,
    auc: Option<f64>,
    score: Option<f64>,
    history: Vec<(f32, f32)>,
}

/// The AUC of an assessment, for the outcome that has one.
type Auc<E> = fn(&Assessment<<E as Endpoint>::Prediction>) -> Option<f64>;

impl Procedure {
    pub fn run(&self, data: &Dataset, index: usize, toolbox: &Toolbox) -> Result<Run, SelectError> {
        let start = Instant::now();
        let recipe = &self.recipe.resolve(toolbox, data.outcome().kind())?;
        let scored = match recipe.outcome {
            OutcomeKind::Classes => self.score::<Classes>(recipe, data, index, toolbox, Assessment::auc),
            OutcomeKind::Number => self.score::<Numbers>(recipe, data, index, toolbox, |_| None),
            OutcomeKind::Survival => self.score::<Survival>(recipe, data, index, toolbox, |_| None),
        }?;
        let searches = scored.selection.stages.iter().filter_map(|stage| stage.search.as_ref());
        let evaluations = searches.map(|search| search.evaluations).sum();
        let search = last_search(&scored.selection).map(|search| SearchRecord {
            confusion: search.confusion.clone(),
            auc: search.auc(recipe.metric()),
            score: seen_score(recipe, search),
            fitness: self.fitness(recipe, search, &scored, data.positive()),
            evaluations: search.evaluations,
            trace: search.trace.iter().copied().filter(|(_, fitness)| fitness.is_finite()).collect(),
        });
        let Scored { selection: Selection { features, model, .. }, confusion, auc, score, history } = scored;
        let seconds = start.elapsed().as_secs_f64();
        Ok(Run { confusion, auc, score, features, model, history, evaluations, search, seconds })
    }

    /// The folds of one repeat of the nested protocol.
    pub fn outer_folds(&self, rows: &View<'_>, repeat: usize) -> Result<Folds, SelectError> {
        split(Cv::k_fold(self.per_repeat), rows, self.repeat_seed(repeat))
    }

    fn repeat_seed(&self, repeat: usize) -> Seed {
        self.seed.named("repeat").child(repeat)
    }

    fn score<E: Endpoint>(
        &self,
        recipe: &ResolvedRecipe,
        data: &Dataset,
        index: usize,
        toolbox: &Toolbox,
        auc: Auc<E>,
    ) -> Result<Scored, SelectError> {
        let seed = self.seed.named("run").child(index);
        let shuffled =
            (self.protocol == Protocol::Shuffled).then(|| data.with_shuffled_labels(seed.named("labels")));
        let rows = &shuffled.as_ref().unwrap_or(data).all_rows();
        let assessment = if self.protocol == Protocol::Nested {
            // A run is one outer fold, so a study's repeated runs cost about the same under either protocol.
            let (repeat, fold) = (index / self.per_repeat, index % self.per_repeat);
            let folds = self.outer_folds(rows, repeat)?;
            recipe.assess_one::<E>(rows, (&folds, fold), toolbox, self.repeat_seed(repeat))?
        } else {
            let selection = recipe.choose(rows, toolbox, seed)?;
            let Some(cv) = self.rescore else {
                let search = last_search(&selection).ok_or_else(needs_rescore)?;
                let (confusion, score) = (search.confusion.clone(), seen_score(recipe, search));
                return Ok(Scored { selection, confusion, auc: None, score, history: Vec::new() });
            };
            recipe.evaluate::<E>(&selection, rows, &split(cv, rows, seed)?, toolbox, seed)?
        };
        let first = &assessment.results()[0];
        let needs_score = E::KIND != OutcomeKind::Classes || data.batches().is_some();
        Ok(Scored {
            selection: first.selection.clone(),
            confusion: E::confusion(&assessment),
            auc: auc(&assessment),
            score: needs_score.then(|| E::estimate(&assessment).value),
            history: first.history.clone(),
        })
    }

    /// The search's fitness; if nested, with the held-out loss in place of the one that the search saw.
    fn fitness(
        &self,
        recipe: &ResolvedRecipe,
        search: &SearchScore,
        scored: &Scored,
        positive: Option<usize>,
    ) -> f64 {
        let scores = match recipe.measure {
            Measure::Classes(metric) => {
                metric.of(&scored.confusion, positive).zip(metric.of(&search.confusion, positive))
            }
            _ => scored.score.zip(seen_score(recipe, search)),
        };
        match (self.protocol, recipe.stages.last(), scores) {
            (Protocol::Nested, Some(stage), Some((held_out, seen))) => {
                search.fitness
                    + (1.0 - stage.size_weight) * (recipe.measure.loss(held_out) - recipe.measure.loss(seen))
            }
            _ => search.fitness,
        }
    }
}

pub(crate) fn needs_rescore() -> SelectError {
    let remedy = "name a split for it, as in rescore = 10";
    SelectError::declined("with no search, the recipe has no as-published score", Some(remedy.into()))
}

fn last_search(selection: &Selection) -> Option<&SearchScore> {
    selection.stages.last()?.search.as_ref()
}

/// The concordance or R² that a search saw. Its confusion matrix gives the scores of classes.
fn seen_score(recipe: &ResolvedRecipe, search: &SearchScore) -> Option<f64> {
    (recipe.outcome != OutcomeKind::Classes).then(|| recipe.measure.with_loss(search.loss))
}

fn split(cv: Cv, rows: &View<'_>, seed: Seed) -> Result<Folds, SelectError> {
    scoring_folds(rows, cv, seed.named("scoring folds"))
}
