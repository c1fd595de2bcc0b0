//! Whether the default method's estimate and interval tell the truth, where the truth is known.
//!
//! Each run draws a small study, selects a panel and assesses it as `genesift select` would. The panel's true
//! scores are then measured on fresh patients from the same source.

use anyhow::{Context, Result};
use fs_core::Seed;
use fs_data::Planted;
use fs_eval::{Average, Confusion, Interval};
use fs_select::answer::Assess;
use fs_select::{Recipe, Toolbox};
use rayon::prelude::*;

use super::inputs::SEED;
use super::table::{print_header, print_row};

const FRESH_PATIENTS: usize = 3000;
const FEATURES: usize = 300;
const INFORMATIVE: usize = 10;
/// Patients, classes, and the shift of each informative feature in standard deviations.
const SCENARIOS: [(usize, usize, f64); 11] = [
    (60, 2, 0.0),
    (60, 2, 0.5),
    (60, 2, 0.75),
    (60, 2, 1.0),
    (60, 2, 1.5),
    (30, 2, 0.0),
    (30, 2, 1.0),
    (150, 2, 0.5),
    (60, 3, 1.25),
    (60, 5, 0.0),
    (60, 5, 2.0),
];

/// How much to simulate.
#[derive(clap::Args)]
pub struct Args {
    /// Studies to draw for each row
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Ask every panel of two classes for this sensitivity, and print the rates that it gets
    #[arg(long)]
    sensitivity: Option<f64>,
    /// Skip the estimates, which take most of the time
    #[arg(long)]
    truth_only: bool,
}

/// A score on fresh patients, and its estimate with the interval.
type Outcome = (f64, Option<(f64, Interval)>);

/// Prints a Markdown table with a row for each scenario.
pub fn run(args: &Args) -> Result<()> {
    let scores = ["balanced accuracy", "AUC", "sensitivity", "specificity"];
    print_header(&[&["patients", "classes", "effect"][..], &scores].concat());
    for (index, (samples, classes, effect)) in SCENARIOS.into_iter().enumerate() {
        if args.sensitivity.is_some() && classes > 2 {
            continue;
        }
        let source = Planted { samples, classes, effect, features: FEATURES, informative: INFORMATIVE };
        let runs = (0..usize::from(args.runs))
            .into_par_iter()
            .map(|run| study(source, args, SEED.child(index).child(run)));
        let runs = runs.collect::<Result<Vec<_>>>()?;
        let cells = (0..scores.len()).map(|score| cell(&Vec::from_iter(runs.iter().map(|run| run[score]))));
        let scenario = [samples.to_string(), classes.to_string(), effect.to_string()];
        print_row(&Vec::from_iter(scenario.into_iter().chain(cells)));
    }
    Ok(())
}

/// As in "0.736, 0.696 (95%)": the mean truth and estimate, and how often the interval covered the truth.
fn cell(outcomes: &[Outcome]) -> String {
    let mean = |of: fn(&Outcome) -> Option<f64>| {
        Some(outcomes.iter().map(of).sum::<Option<f64>>()? / outcomes.len() as f64)
    };
    let truth = mean(|outcome| Some(outcome.0)).unwrap_or_default();
    let covered = mean(|(truth, estimate)| Some(estimate.as_ref()?.1.contains(*truth).into()));
    match mean(|outcome| Some(outcome.1?.0)).zip(covered) {
        Some((estimate, covered)) => format!("{truth:.3}, {estimate:.3} ({:.0}%)", 100.0 * covered),
        None => format!("{truth:.3}"),
    }
}

fn study(source: Planted, args: &Args, seed: Seed) -> Result<[Outcome; 4]> {
    let everyone = source.samples + FRESH_PATIENTS;
    let data = Planted { samples: everyone, ..source }.generate(seed.named("data"))?;
    let (known, fresh) =
        (data.rows((0..source.samples).collect()), data.rows((source.samples..everyone).collect()));
    let (recipe, toolbox) =
        (Recipe { sensitivity: args.sensitivity, ..Recipe::preset("auto")? }, Toolbox::default());

    let cv = Assess::Usual.cv(&known).context("no folds")?;
    let folds = cv.split(known.labels(), None, seed.named("folds"))?;
    let assessment = (!args.truth_only).then(|| recipe.assess(&known, &folds, &toolbox, seed)).transpose()?;
    let estimates = assessment.map(|assessment| assessment.performance()).map_or([None; 4], |own| {
        [
            Some((own.balanced_accuracy, own.interval)),
            own.auc.zip(own.intervals.auc),
            Some(own.sensitivity).zip(own.intervals.sensitivity),
            Some(own.specificity).zip(own.intervals.specificity),
        ]
    });

    let predicted =
        recipe.choose(&known, &toolbox, seed)?.fit(&known, &recipe, &toolbox, seed)?.predict(&fresh);
    let calls = Confusion::from_labels(source.classes, fresh.labels(), &predicted.labels);
    let average = data.positive().map_or(Average::Macro, Average::Class);
    let auc = fs_eval::auc(fresh.labels(), predicted.probabilities.view()).context("no AUC")?;
    let truths = [calls.balanced_accuracy(), auc, calls.recall(average), calls.specificity(average)];
    Ok(std::array::from_fn(|score| (truths[score], estimates[score])))
}
