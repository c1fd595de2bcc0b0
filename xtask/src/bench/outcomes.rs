//! Whether the estimates of survival, numbers and added value tell the truth, where the truth is known.

use anyhow::{Context, Result};
use fs_core::{OutcomeKind, Seed};
use fs_data::{Dataset, Planted, Table};
use fs_eval::Interval;
use fs_select::{Recipe, Request, Summary, Toolbox, each_answer, select_any};
use ndarray::s;
use rayon::prelude::*;

use super::inputs::SEED;
use super::table::{print_header, print_row};

const FRESH_PATIENTS: usize = 2000;
const SOURCE: Planted = Planted { samples: 0, features: 300, classes: 2, informative: 10, effect: 0.0 };
/// Patients, and how strongly each informative feature follows the outcome's cause.
const SCENARIOS: [(usize, f64); 5] = [(60, 0.0), (60, 0.5), (60, 1.0), (150, 0.0), (150, 0.5)];
/// The patients of a study of added value, and the correlation of its covariate with the cause. At 1, the genes
/// only echo the covariate.
const ADDED_VALUE_PATIENTS: usize = 150;
const COVARIATES: [f64; 2] = [1.0, 0.4];

/// How much to simulate.
#[derive(clap::Args)]
pub struct Args {
    /// Studies to draw for each row
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
}

/// Prints one Markdown table of coverage, and one of added value.
pub fn run(args: &Args) -> Result<()> {
    print_header(&["outcome", "patients", "effect", "true", "estimated", "covered", "width"]);
    for kind in [OutcomeKind::Survival, OutcomeKind::Number] {
        for (index, (samples, effect)) in SCENARIOS.into_iter().enumerate() {
            let [truth, estimate, covered, width] = means(args, SEED.child(index), |seed| {
                let (truth, estimate, interval) = study(Planted { samples, effect, ..SOURCE }, kind, seed)?;
                Ok([truth, estimate, interval.contains(truth).into(), interval.high - interval.low])
            })?;
            let [truth, estimate, width] = [truth, estimate, width].map(|score| format!("{score:.3}"));
            print_row(&[
                kind.to_string(),
                samples.to_string(),
                effect.to_string(),
                truth,
                estimate,
                percent(covered),
                width,
            ]);
        }
    }
    println!();
    print_header(&["outcome", "covariate", "mean difference", "added value shown"]);
    for kind in [OutcomeKind::Classes, OutcomeKind::Survival, OutcomeKind::Number] {
        for covariate in COVARIATES {
            let [difference, shown] = means(args, SEED.named("added value"), |seed| {
                let source = Planted { samples: ADDED_VALUE_PATIENTS, effect: 1.0, ..SOURCE };
                let (answer, _) = select_any(
                    &source.generate_for(kind, Some(covariate), seed)?,
                    &request()?,
                    &Toolbox::default(),
                )?;
                let added = each_answer!(answer, answer => answer.added_value).context("no added value")?;
                Ok([added.difference, added.is_shown().into()])
            })?;
            print_row(&[kind.to_string(), covariate.to_string(), format!("{difference:.3}"), percent(shown)]);
        }
    }
    Ok(())
}

fn means<const N: usize>(
    args: &Args,
    seed: Seed,
    run: impl Fn(Seed) -> Result<[f64; N]> + Sync,
) -> Result<[f64; N]> {
    let runs = (0..usize::from(args.runs))
        .into_par_iter()
        .map(|index| run(seed.child(index)))
        .collect::<Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|place| runs.iter().map(|run| run[place]).sum::<f64>() / runs.len() as f64))
}

fn request() -> Result<Request> {
    Ok(Request { permutations: Some(0), ..Request::new(Recipe::preset("auto")?) })
}

/// A panel's score on fresh patients, and the estimate of it with its interval.
fn study(source: Planted, kind: OutcomeKind, seed: Seed) -> Result<(f64, f64, Interval)> {
    let everyone =
        Planted { samples: source.samples + FRESH_PATIENTS, ..source }.generate_for(kind, None, seed)?;
    let part = |rows: std::ops::Range<usize>| {
        let table = Table::from_array(everyone.table().values().slice(s![rows.clone(), ..]).to_owned())?;
        Dataset::with_outcome(table, everyone.outcome().select(&Vec::from_iter(rows)))
    };
    let (known, fresh) = (part(0..source.samples)?, part(source.samples..source.samples + FRESH_PATIENTS)?);
    let (answer, panel) = select_any(&known, &request()?, &Toolbox::default())?;
    let held_out = each_answer!(answer, answer => answer.held_out.map(|held_out| held_out.scores.headline()))
        .context("no estimate")?;
    let rows = Vec::from_iter(0..FRESH_PATIENTS);
    let truth = panel
        .predict(fresh.table())?
        .validate_values(&rows, fresh.outcome(), rows.clone())
        .context("no truth")?;
    Ok((truth.headline().value, held_out.value, held_out.interval))
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}
