//! Whether the default method's estimate and interval tell the truth, where the truth is known.
//!
//! Each run draws a small study, selects a panel and assesses it as `genesift select` would. The panel's true
//! balanced accuracy is then measured on fresh patients from the same source.

use anyhow::Result;
use fs_core::Seed;
use fs_data::Planted;
use fs_eval::{Confusion, Interval};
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
}

struct Outcome {
    truth: f64,
    estimate: f64,
    interval: Interval,
}

/// Prints a Markdown table with a row for each scenario.
pub fn run(args: &Args) -> Result<()> {
    print_header(&["patients", "classes", "effect", "true", "estimated", "covered", "width"]);
    for (index, (samples, classes, effect)) in SCENARIOS.into_iter().enumerate() {
        let source = Planted { samples, classes, effect, features: FEATURES, informative: INFORMATIVE };
        let runs = (0..usize::from(args.runs))
            .into_par_iter()
            .map(|run| study(source, SEED.child(index).child(run)));
        let outcomes = runs.collect::<Result<Vec<_>>>()?;
        let mean = |of: fn(&Outcome) -> f64| outcomes.iter().map(of).sum::<f64>() / outcomes.len() as f64;
        print_row(&[
            samples.to_string(),
            classes.to_string(),
            effect.to_string(),
            format!("{:.3}", mean(|run| run.truth)),
            format!("{:.3}", mean(|run| run.estimate)),
            format!("{:.0}%", 100.0 * mean(|run| run.interval.contains(run.truth).into())),
            format!("{:.3}", mean(|run| run.interval.high - run.interval.low)),
        ]);
    }
    Ok(())
}

fn study(source: Planted, seed: Seed) -> Result<Outcome> {
    let everyone = source.samples + FRESH_PATIENTS;
    let data = Planted { samples: everyone, ..source }.generate(seed.named("data"))?;
    let (known, fresh) =
        (data.rows((0..source.samples).collect()), data.rows((source.samples..everyone).collect()));
    let (recipe, toolbox) = (Recipe::preset("auto")?, Toolbox::default());

    let cv = Assess::Usual.cv(&known).expect("the usual assessment has folds");
    let folds = cv.split(known.labels(), None, seed.named("folds"))?;
    let held_out = recipe.assess(&known, &folds, &toolbox, seed)?.performance();

    let predictor = recipe.choose(&known, &toolbox, seed)?.fit(&known, &recipe, &toolbox, seed)?;
    let truth = Confusion::from_labels(source.classes, fresh.labels(), &predictor.predict(&fresh).labels);
    Ok(Outcome {
        truth: truth.balanced_accuracy(),
        estimate: held_out.balanced_accuracy,
        interval: held_out.interval,
    })
}
