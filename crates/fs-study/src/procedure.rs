//! How a recipe is scored. This is the only place where rows that guided a search may also score it.

use std::time::Instant;

use fs_core::Seed;
use fs_data::{Dataset, Folds, View};
use fs_eval::{Confusion, Cv, Protocol};
use fs_select::{Recipe, ResolvedRecipe, SearchScore, SelectError, Selection, Toolbox};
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

/// A selection with the predictions that score it.
struct Scored {
    selection: Selection,
    confusion: Confusion,
    auc: Option<f64>,
    history: Vec<(f32, f32)>,
}

impl Procedure {
    pub fn run(&self, data: &Dataset, index: usize, toolbox: &Toolbox) -> Result<Run, SelectError> {
        let start = Instant::now();
        let recipe = &self.recipe.resolve(toolbox, data.outcome().kind())?;
        let seed = self.seed.named("run").child(index);
        let Scored { selection, confusion, auc, history } = match self.protocol {
            Protocol::Nested => self.nested(recipe, &data.all_rows(), index, toolbox)?,
            Protocol::AsPublished => self.as_published(recipe, &data.all_rows(), seed, toolbox)?,
            Protocol::Shuffled => self.as_published(
                recipe,
                &data.with_shuffled_labels(seed.named("labels")).all_rows(),
                seed,
                toolbox,
            )?,
        };
        let searches = selection.stages.iter().filter_map(|stage| stage.search.as_ref());
        let search = last_search(&selection).map(|score| SearchRecord {
            confusion: score.confusion.clone(),
            auc: score.auc(recipe.metric()),
            fitness: self.fitness(recipe, score, &confusion, data.positive()),
            evaluations: score.evaluations,
            trace: score.trace.iter().copied().filter(|(_, fitness)| fitness.is_finite()).collect(),
        });
        let evaluations = searches.map(|score| score.evaluations).sum();
        let Selection { features, model, .. } = selection;
        Ok(Run {
            confusion,
            auc,
            features,
            model,
            history,
            evaluations,
            search,
            seconds: start.elapsed().as_secs_f64(),
        })
    }

    /// Run `index` is one outer fold, so a study's repeated runs cost about the same under either protocol.
    fn nested(
        &self,
        recipe: &ResolvedRecipe,
        rows: &View<'_>,
        index: usize,
        toolbox: &Toolbox,
    ) -> Result<Scored, SelectError> {
        let (seed, fold) =
            (self.seed.named("repeat").child(index / self.per_repeat), index % self.per_repeat);
        let folds = split(Cv::k_fold(self.per_repeat), rows, seed)?;
        let result = recipe.assess_fold(rows, (&folds, fold), toolbox, seed)?;
        let held_out = rows.rows(folds.test(fold));
        Ok(Scored {
            confusion: Confusion::from_labels(
                rows.classes().len(),
                held_out.labels(),
                &result.prediction.labels,
            ),
            auc: fs_eval::auc(held_out.labels(), result.prediction.probabilities.view()),
            selection: result.selection,
            history: result.history,
        })
    }

    fn as_published(
        &self,
        recipe: &ResolvedRecipe,
        rows: &View<'_>,
        seed: Seed,
        toolbox: &Toolbox,
    ) -> Result<Scored, SelectError> {
        let selection = recipe.choose(rows, toolbox, seed)?;
        if let Some(cv) = self.rescore {
            let scored = recipe.evaluate(&selection, rows, &split(cv, rows, seed)?, toolbox, seed)?;
            let history = scored.results()[0].history.clone();
            return Ok(Scored { selection, confusion: scored.confusion(), auc: scored.auc(), history });
        }
        let score = last_search(&selection).expect("a plan without a search has a split to rescore by");
        Ok(Scored { confusion: score.confusion.clone(), auc: None, history: Vec::new(), selection })
    }

    /// The search's fitness; if nested, with the held-out loss in place of the one that the search saw.
    fn fitness(
        &self,
        recipe: &ResolvedRecipe,
        score: &SearchScore,
        scored: &Confusion,
        positive: Option<usize>,
    ) -> f64 {
        let metric = recipe.metric();
        let loss = |confusion| Some(metric.loss(metric.of(confusion, positive)?));
        match (self.protocol, recipe.stages.last(), loss(scored).zip(loss(&score.confusion))) {
            (Protocol::Nested, Some(stage), Some((held_out, seen))) => {
                score.fitness + (1.0 - stage.size_weight) * (held_out - seen)
            }
            _ => score.fitness,
        }
    }
}

fn last_search(selection: &Selection) -> Option<&SearchScore> {
    selection.stages.last()?.search.as_ref()
}

fn split(cv: Cv, rows: &View<'_>, seed: Seed) -> Result<Folds, SelectError> {
    Ok(cv.split(&rows.outcome().strata(), rows.groups(), seed.named("scoring folds"))?)
}
