//! The main job: a panel, an honest estimate of it, and all that a report shows.

mod baselines;
mod curves;
mod details;
mod document;
mod genes;
mod permutation;
mod substitutes;

pub use document::{
    Answer, Baseline, ClassCurves, DataSummary, Details, Gene, HeatMap, InnerScore, Permutation,
    SampleResult, Source,
};
use fs_core::Seed;
use fs_data::{Dataset, View};
use fs_eval::Cv;

use crate::assess::{both, scoring_folds};
use crate::error::Result;
use crate::stage::five_folds;
use crate::{
    Assessment, HeldOut, Limits, Panel, Recipe, ResolvedRecipe, SelectError, Selection, Task, Toolbox,
};

/// How the procedure is assessed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Assess {
    /// Five outer folds: repeated five times up to 300 samples, twice up to 1,000, and once beyond that or
    /// past five million cells.
    #[default]
    Usual,
    /// These outer folds.
    With(Cv),
    /// Not at all. The panel's probabilities are then calibrated on rows that chose it, and are overconfident.
    Skip,
}

impl std::str::FromStr for Assess {
    type Err = fs_eval::CvError;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        if text.trim().eq_ignore_ascii_case("none") { Ok(Self::Skip) } else { text.parse().map(Self::With) }
    }
}

impl Assess {
    /// The outer folds for these rows.
    pub fn cv(self, rows: &View<'_>) -> Option<Cv> {
        let repeats = match rows.n_samples() {
            samples if samples > 1000 || samples * rows.features().len() > 5_000_000 => 1,
            301.. => 2,
            _ => 5,
        };
        match self {
            Self::Usual => Some(five_folds(rows, repeats)),
            Self::With(cv) => Some(cv),
            Self::Skip => None,
        }
    }
}

/// What [`select`] is asked to do.
#[derive(Clone, Debug)]
pub struct Request {
    /// The procedure.
    pub recipe: Recipe,
    /// How it is assessed.
    pub assess: Assess,
    /// How many times to repeat the assessment on shuffled labels, for a p-value.
    pub permutations: usize,
    /// Fixes the result.
    pub seed: u64,
    /// Whether to work out the [`Details`] too.
    pub details: bool,
    /// Where the table came from, for the record.
    pub source: Source,
}

impl Request {
    /// The usual assessment of `recipe`, with seed 0 and no details.
    pub fn new(recipe: Recipe) -> Self {
        Self {
            recipe,
            assess: Assess::Usual,
            permutations: 0,
            seed: 0,
            details: false,
            source: Source::default(),
        }
    }
}

/// Chooses a panel from all rows, and estimates how well it will predict by repeating the whole procedure
/// inside each outer fold.
pub fn select(
    data: &Dataset,
    request: &Request,
    toolbox: &Toolbox,
) -> std::result::Result<(Answer, Panel), SelectError> {
    let recipe = &request.recipe.resolve(toolbox, data.outcome().kind())?;
    let (seed, rows) = (Seed(request.seed), data.all_rows());
    let limits = Limits::new(recipe, &rows)?;
    let cv = request.assess.cv(&rows);
    if cv.is_none() && request.permutations > 0 {
        return Err(SelectError::Inconsistent(
            "permutations repeat the assessment, so it cannot be skipped".to_owned(),
        ));
    }
    let outer_fits =
        cv.map(|cv| outer_folds(&rows, cv, seed)).transpose()?.map_or(0, |folds| folds.n_folds());
    toolbox
        .watcher
        .planned(outer_fits.saturating_mul(request.permutations.saturating_add(1)).saturating_add(1));

    let choose = || recipe.choose(&rows, toolbox, seed).inspect(|_| toolbox.watcher.fitted());
    let assess = || cv.map(|cv| assess(&rows, cv, recipe, toolbox, seed)).transpose();
    let (selection, assessment) = both(&rows, choose, assess);
    let (selection, assessment) = (selection?, assessment?);

    let no_stage = recipe.plain_stage();
    let stage = recipe.stages.last().unwrap_or(&no_stage);
    let task = Task {
        train: &rows,
        pool: &selection.features,
        limits: &limits,
        recipe,
        stage,
        toolbox,
        seed,
        index: 0,
    };
    let panel = fit_panel(&task, &selection, assessment.as_ref(), &request.source.label)?;
    let held_out =
        cv.zip(assessment.as_ref()).map(|(cv, assessment)| HeldOut { cv, scores: assessment.performance() });
    let answer = Answer {
        format: document::FORMAT,
        genesift: env!("CARGO_PKG_VERSION").to_owned(),
        features: panel.features().iter().map(|feature| feature.name.clone()).collect(),
        model: selection.model.clone(),
        stability: assessment.as_ref().and_then(|assessment| stability(assessment, &rows)),
        search: search(&task, &selection)?,
        permutation: held_out
            .as_ref()
            .map_or(Ok(None), |real| permutation::test(data, real, (request, recipe), toolbox))?,
        held_out,
        recipe: request.recipe.clone(),
        resolved: recipe.as_run(&selection, &rows, toolbox),
        seed: request.seed,
        data: summarise(data, &request.source),
        details: request
            .details
            .then(|| details::gather(data, &task, &selection, assessment.as_ref(), &panel))
            .transpose()?,
    };
    Ok((answer, panel))
}

fn outer_folds(rows: &View<'_>, cv: Cv, seed: Seed) -> Result<fs_data::Folds> {
    scoring_folds(rows, cv, seed.named("outer folds"))
}

fn assess(
    rows: &View<'_>,
    cv: Cv,
    recipe: &ResolvedRecipe,
    toolbox: &Toolbox,
    seed: Seed,
) -> Result<Assessment> {
    recipe.assess(rows, &outer_folds(rows, cv, seed)?, toolbox, seed.named("outer fits"))
}

fn fit_panel(
    task: &Task<'_>,
    selection: &Selection,
    assessment: Option<&Assessment>,
    label: &str,
) -> Result<Panel> {
    let Task { train, recipe, toolbox, seed, .. } = *task;
    let predictor = crate::Predictor::fit(selection, train, recipe, toolbox, seed)?;
    let prior = predictor.decider.missing_prior();
    let calibration = match assessment {
        Some(assessment) => assessment.calibration(&prior),
        None => {
            let folds = outer_folds(train, five_folds(train, 1), seed)?;
            recipe.evaluate(selection, train, &folds, &toolbox.unwatched(), seed)?.calibration(&prior)
        }
    };
    let held_out = assessment.map(Assessment::performance);
    Ok(Panel::new((train, label), &selection.features, predictor, calibration, held_out))
}

fn stability(assessment: &Assessment, rows: &View<'_>) -> Option<f64> {
    let panels: Vec<_> = assessment.results().iter().map(|result| &result.selection.features).collect();
    let all_complete = panels.len() > 1 && panels.iter().all(|panel| panel.len() == rows.features().len());
    // The index is undefined when nothing is left out, but such panels could not agree more.
    fs_eval::stability(&panels, rows.features().len())
        .map(|stability| stability.index)
        .or(all_complete.then_some(1.0))
}

fn search(task: &Task<'_>, selection: &Selection) -> Result<InnerScore> {
    let last = match selection.stages.last().and_then(|stage| stage.search.clone()) {
        Some(score) => score,
        None => task.score_pool(selection.preparation, &selection.model)?,
    };
    let earlier = selection.stages.iter().rev().skip(1).filter_map(|stage| stage.search.as_ref());
    Ok(InnerScore {
        accuracy: last.confusion.accuracy(),
        balanced_accuracy: last.confusion.balanced_accuracy(),
        auc: last.auc(task.recipe.metric()),
        evaluations: last.evaluations + earlier.map(|score| score.evaluations).sum::<usize>(),
        cv: task.cv(),
    })
}

fn summarise(data: &Dataset, source: &Source) -> DataSummary {
    let (table, class_counts) = (data.table(), data.class_counts());
    DataSummary {
        source: source.clone(),
        samples: table.n_samples(),
        patients: data.groups().map(|_| data.all_rows().n_patients()),
        features: table.n_features(),
        missing: table.n_missing(),
        per_million: table.origin().is_per_million(),
        classes: data.classes().to_vec(),
        positive: data.positive(),
        majority_accuracy: class_counts
            .iter()
            .max()
            .map_or(0.0, |&most| most as f64 / table.n_samples() as f64),
        class_counts,
    }
}
