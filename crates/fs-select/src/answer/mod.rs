//! The main job: a panel, an honest estimate of it, and all that a report shows.

mod added_value;
mod any;
mod baselines;
mod classes;
mod cohorts;
mod details;
mod document;
mod effects;
mod genes;
mod numbers;
mod run;
mod signal;
mod substitutes;
pub(crate) mod survival;

pub use added_value::AddedValue;
pub use any::{AnyAnswer, select_any};
pub(crate) use classes::calibration_bins;
pub use cohorts::CohortResult;
pub use document::{
    Answer, Baseline, ClassCurves, ClassDetails, DataSummary, Details, Gene, HeatMap, InnerScore,
    Permutation, SampleFolds, SampleResult, Source,
};
pub use effects::Effect;
pub(crate) use effects::is_flag;
use fs_core::Seed;
use fs_data::{Dataset, View};
use fs_eval::Cv;
pub use numbers::{NumberDetails, NumberSample};
pub use run::Reportable;
use run::Run;
pub use survival::curves::{GroupCurve, SurvivalBin};
pub use survival::{LogRank, SurvivalDetails, SurvivalSample};

use crate::assess::scoring_folds;
use crate::error::Result;
use crate::fold::both;
use crate::panel::Rule;
use crate::stage::five_folds;
use crate::validate::{TestedScores, check_prevalence};
use crate::{
    Assessment, Batches, Classes, Endpoint, HeldOut, Limits, Panel, Predictor, Recipe, ResolvedRecipe,
    Selection, Summary, Task, Toolbox,
};

/// How the procedure is assessed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Assess {
    /// Five outer folds: repeated five times up to 300 samples, twice up to 1,000, and once beyond that or
    /// past five million cells. Several cohorts are each held out whole instead.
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
            Self::Usual if rows.has_cohorts() && Cv::Cohorts.split_rows(rows, Seed(0)).is_ok() => {
                Some(Cv::Cohorts)
            }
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
    /// How many times to repeat the assessment on shuffled labels, for a p-value. By default that is done only
    /// where the interval leaves the verdict open, and only as often as the verdict needs.
    pub permutations: Option<usize>,
    /// Gives the predictive values where the positive class is this common.
    pub prevalence: Option<f64>,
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
            permutations: None,
            prevalence: None,
            seed: 0,
            details: false,
            source: Source::default(),
        }
    }
}

/// [`select_for`] classes.
pub fn select(data: &Dataset, request: &Request, toolbox: &Toolbox) -> Result<(Answer, Panel)> {
    select_for::<Classes>(data, request, toolbox)
}

/// Chooses a panel from all rows, and estimates how well it will predict by repeating the whole procedure
/// inside each outer fold.
pub fn select_for<E: Reportable>(
    data: &Dataset,
    request: &Request,
    toolbox: &Toolbox,
) -> Result<(Answer<E>, Panel)> {
    let recipe = &request.recipe.resolve(toolbox, E::KIND)?;
    recipe.demand(data.outcome().kind())?;
    if let Some(truth) = data.outcome().survival() {
        crate::endpoint::prognosis::horizon(truth, recipe.horizon)?;
    }
    signal::check(request)?;
    check_prevalence(request.prevalence, E::KIND, data.positive())?;
    let (given, batches) = (data, Batches::of(data));
    let data = &*Batches::arrange(batches.as_ref(), given);
    let seed = Seed(request.seed);
    let rows = rows_for(recipe, data);
    let limits = Limits::new(recipe, &rows)?;
    let (cv, permutations) = (request.assess.cv(&rows), request.permutations.unwrap_or(0));
    let outer_fits =
        cv.map(|cv| outer_folds(&rows, cv, seed)).transpose()?.map_or(0, |folds| folds.n_folds());
    toolbox.watcher.planned(outer_fits * (permutations + 1) + 1);

    let choose = || recipe.choose(&rows, toolbox, seed).inspect(|_| toolbox.watcher.fitted());
    let assess = || cv.map(|cv| assess::<E>(&rows, cv, recipe, toolbox, seed)).transpose();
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
        kept: None,
    };
    let assessment = assessment.as_ref();
    let run = Run::<E> { data, task, selection: &selection, assessment, permutations };
    let aimed = recipe.aimed(&selection, &rows, toolbox, seed)?;
    let Predictor { model, transform, fitted } =
        Predictor::<E>::fit(&selection, &rows, &aimed, toolbox, seed)?;
    let rule = calibrated(fitted, &run)?;
    let scores = assessment.map(|assessment| E::summary(assessment, recipe)).transpose()?;
    let held_out = cv.zip(scores.clone()).map(|(cv, scores)| HeldOut { cv, scores });
    let real = scores.as_ref().map(Summary::headline);
    let permutation =
        real.zip(cv).map_or(Ok(None), |(real, cv)| signal::test(&run, real, cv, request.permutations))?;
    let signal = real.map(|real| signal::verdict(real, permutation.as_ref()));
    let origin = rows.origin_for(&rows.after_covariates(&selection.features));
    let with_gaps =
        Vec::from_iter(selection.features.iter().copied().filter(|&own| rows.has_telling_gaps(own)));
    let names =
        |features: &[usize]| features.iter().map(|&feature| rows.features()[feature].name.clone()).collect();
    let mut answer = Answer {
        format: document::FORMAT,
        genesift: env!("CARGO_PKG_VERSION").to_owned(),
        outcome: E::KIND,
        features: names(&selection.features),
        covariates: names(rows.covariates()),
        model: model.clone(),
        added_value: assessment.map_or(Ok(None), |assessment| added_value::measure(&run, assessment))?,
        stability: assessment.and_then(|assessment| stability(assessment, &rows)),
        search: search(&task, &selection)?,
        reference: origin.reference().into_iter().map(str::to_owned).collect(),
        telling_gaps: names(&with_gaps),
        ordinary: batches.as_ref().map_or(Ok(None), |_| ordinary::<E>(given, request, recipe, toolbox))?,
        batches,
        cohorts: cohorts::results(&run),
        rule: None,
        predictive_values: request.prevalence.zip(scores.clone()).and_then(|(prevalence, scores)| {
            TestedScores::new(scores.into(), data.classes(), data.positive())
                .classes()?
                .predictive_values(prevalence)
        }),
        permutation,
        signal,
        held_out,
        recipe: request.recipe.clone(),
        resolved: aimed.as_run(&selection, &rows, toolbox),
        seed: request.seed,
        data: summarise(given, &request.source),
        details: request.details.then(|| details::gather(&run, &rule)).transpose()?,
    };
    let panel = Panel::new(
        (&rows, data.table().sample_ids(), &request.source.label),
        &selection.features,
        (model, transform, rule),
        (scores.map(Into::into), signal, recipe.aim),
    );
    answer.rule = panel.in_words();
    answer.details.iter_mut().for_each(|details| details.formula = panel.formula());
    Ok((answer, panel))
}

/// The selection that [`select_for`] would make, with no estimate and no fitted panel.
pub fn choose(data: &Dataset, recipe: &Recipe, toolbox: &Toolbox, seed: Seed) -> Result<Selection> {
    let recipe = recipe.resolve(toolbox, data.outcome().kind())?;
    recipe.choose(&rows_for(&recipe, &Batches::arrange(Batches::of(data).as_ref(), data)), toolbox, seed)
}

fn rows_for<'a>(recipe: &ResolvedRecipe, data: &'a Dataset) -> View<'a> {
    if recipe.reads_ranks() { data.all_rows() } else { data.all_rows().with_reference() }
}

fn outer_folds(rows: &View<'_>, cv: Cv, seed: Seed) -> Result<fs_data::Folds> {
    scoring_folds(rows, cv, seed.named("outer folds"))
}

fn assess<E: Endpoint>(
    rows: &View<'_>,
    cv: Cv,
    recipe: &ResolvedRecipe,
    toolbox: &Toolbox,
    seed: Seed,
) -> Result<Assessment<E::Prediction>> {
    recipe.assess::<E>(rows, &outer_folds(rows, cv, seed)?, toolbox, seed.named("outer fits"))
}

/// The estimate that the same request would give if the batches were unknown. Cohorts keep their scales, and give
/// that of new patients from the same cohorts.
fn ordinary<E: Endpoint>(
    data: &Dataset,
    request: &Request,
    recipe: &ResolvedRecipe,
    toolbox: &Toolbox,
) -> Result<Option<HeldOut<E::Scores>>> {
    let (data, seed) =
        (if data.has_cohorts() { data.clone() } else { data.without_batches() }, Seed(request.seed));
    let rows = data.all_rows();
    let cv = match request.assess.cv(&rows) {
        Some(Cv::Cohorts) => five_folds(&rows, 1),
        Some(cv) if !data.has_cohorts() => cv,
        _ => return Ok(None),
    };
    toolbox.watcher.planned(outer_folds(&rows, cv, seed)?.n_folds());
    let scores = E::summary(&assess::<E>(&rows, cv, recipe, toolbox, seed)?, recipe)?;
    Ok(Some(HeldOut { cv, scores }))
}

/// The final fit, calibrated on the outer folds, or without them on folds of the panel's own features.
fn calibrated<E: Reportable>(fitted: E::Fitted, run: &Run<'_, E>) -> Result<Rule> {
    if let Some(assessment) = run.assessment {
        return E::rule(fitted, assessment, run);
    }
    let Task { train, recipe, toolbox, seed, .. } = run.task;
    let folds = outer_folds(train, five_folds(train, 1), seed)?;
    E::rule(fitted, &recipe.evaluate::<E>(run.selection, train, &folds, &toolbox.unwatched(), seed)?, run)
}

fn stability<P>(assessment: &Assessment<P>, rows: &View<'_>) -> Option<f64> {
    let n_candidates = rows.features().len() - rows.covariates().len();
    let panels: Vec<_> = assessment.results().iter().map(|result| &result.selection.features).collect();
    let all_complete = panels.len() > 1 && panels.iter().all(|panel| panel.len() == n_candidates);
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
    let classes = Some(&last.confusion).filter(|confusion| confusion.n_classes() > 0);
    let balanced_accuracy = classes.map(fs_eval::Confusion::balanced_accuracy);
    Ok(InnerScore {
        score: balanced_accuracy.unwrap_or_else(|| task.recipe.measure.with_loss(last.loss)),
        accuracy: classes.map(fs_eval::Confusion::accuracy),
        balanced_accuracy,
        auc: last.auc(task.recipe.metric()),
        evaluations: last.evaluations + earlier.map(|score| score.evaluations).sum::<usize>(),
        cv: selection.stages.last().and_then(|stage| stage.inner).unwrap_or_else(|| task.cv()),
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
        thinned_to: table.origin().thinned_to(),
        events: data.outcome().survival().map(fs_data::Survival::n_events),
        classes: data.classes().to_vec(),
        positive: data.positive(),
        majority_accuracy: class_counts
            .iter()
            .max()
            .map_or(0.0, |&most| most as f64 / table.n_samples() as f64),
        class_counts,
    }
}
