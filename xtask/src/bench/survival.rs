//! How well the default method predicts survival and numbers, beside rivals' recorded scores on the same folds.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fs_core::OutcomeKind;
use fs_data::{Dataset, Folds, ReadOptions};
use fs_select::{Endpoint, Numbers, Recipe, Survival, Toolbox};
use rayon::prelude::*;
use serde::Deserialize;

use super::inputs::SEED;
use super::panels::{column_means, print_scores, recorded_folds};
use super::table::print_header;

const RECORDED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/rivals/survival.jsonl");
const SIZES: [usize; 4] = [3, 5, 10, 20];

/// Where the data and the rivals' scores are.
#[derive(clap::Args)]
pub struct Args {
    /// Folders in which to look for NAME.csv.gz
    #[arg(long, value_name = "DIR", required = true)]
    data: Vec<PathBuf>,
    /// Output of xtask/rivals/survival.py
    #[arg(long, value_name = "FILE", default_value = RECORDED, hide_default_value = true)]
    recorded: PathBuf,
    /// The method to measure
    #[arg(long, default_value = "auto")]
    method: String,
}

/// One line of the rivals' script's output.
#[derive(Deserialize)]
struct Record {
    name: String,
    outcome: OutcomeKind,
    /// Columns that are no genes.
    clinical: Vec<String>,
    folds: Vec<String>,
    /// By selector, and then by panel size.
    by_size: BTreeMap<String, BTreeMap<usize, f64>>,
}

/// Prints Markdown tables of C and of R² in per cent, each averaged over the folds.
pub fn run(args: &Args) -> Result<()> {
    let text = std::fs::read_to_string(&args.recorded).context("cannot read the recorded scores")?;
    let records = text.lines().map(serde_json::from_str).collect::<Result<Vec<Record>, _>>()?;
    let file_of = |record: &Record| {
        args.data
            .iter()
            .map(|folder| folder.join(format!("{}.csv.gz", record.name)))
            .find(|file| file.exists())
    };
    let found = Vec::from_iter(records.iter().filter_map(|record| Some((record, file_of(record)?))));
    ensure!(!found.is_empty(), "none of the data sets of {} was found", args.recorded.display());
    for sets in found.chunk_by(|a, b| a.0.outcome == b.0.outcome) {
        print_header(&[
            &sets[0].0.outcome.to_string(),
            "3 genes",
            "5",
            "10",
            "20",
            "size left free",
            "its median",
        ]);
        let mut ours = Vec::new();
        for (record, file) in sets {
            let data = read(record, file)?;
            let folds = recorded_folds(&record.folds, data.table().n_samples())?;
            let score = |size| held_out(&Recipe { size, ..Recipe::preset(&args.method)? }, &data, &folds);
            let mut scores =
                SIZES.iter().map(|&size| Ok(score(Some(size))?.0)).collect::<Result<Vec<_>>>()?;
            let (free, mut sizes) = score(None)?;
            scores.push(free);
            print_scores(&record.name, &scores, Some(&mut sizes));
            ours.push(scores);
        }
        let mut best = [f64::MIN; SIZES.len()];
        for rival in sets[0].0.by_size.keys() {
            let curve = |(record, _): &(&Record, _)| {
                SIZES.iter().map(|size| record.by_size.get(rival)?.get(size).copied()).collect()
            };
            let curves: Option<Vec<Vec<f64>>> = sets.iter().map(curve).collect();
            let means = column_means(&curves.with_context(|| format!("some scores of {rival} are missing"))?);
            best.iter_mut().zip(means).for_each(|(best, mean)| *best = best.max(mean));
        }
        print_scores("**mean**", &column_means(&ours), None);
        print_scores("**best rival at each size**", &best, None);
        println!();
    }
    Ok(())
}

fn read(record: &Record, file: &Path) -> Result<Dataset> {
    let name_for = |kind: OutcomeKind, column: &str| (record.outcome == kind).then(|| column.to_owned());
    let options = ReadOptions {
        label: name_for(OutcomeKind::Number, "y"),
        time: name_for(OutcomeKind::Survival, "time"),
        event: name_for(OutcomeKind::Survival, "event"),
        id: Some("sample".to_owned()),
        // The rivals' scores weigh every sample the same, near-twins too.
        group: Some("sample".to_owned()),
        drop: record.clinical.clone(),
        ..ReadOptions::default()
    };
    Ok(fs_data::read(file, &options)?.data)
}

/// The mean score over the folds, and the size of each fold's panel.
fn held_out(recipe: &Recipe, data: &Dataset, folds: &Folds) -> Result<(f64, Vec<usize>)> {
    match data.outcome().kind() {
        OutcomeKind::Survival => held_out_as::<Survival>(recipe, data, folds),
        _ => held_out_as::<Numbers>(recipe, data, folds),
    }
}

fn held_out_as<E: Endpoint>(recipe: &Recipe, data: &Dataset, folds: &Folds) -> Result<(f64, Vec<usize>)> {
    let (rows, toolbox) = (data.all_rows(), Toolbox::default());
    let resolved = recipe.resolve(&toolbox, data.outcome().kind())?;
    let score = |fold: usize| {
        let assessment = resolved.assess_one::<E>(&rows, (folds, fold), &toolbox, SEED)?;
        Ok((assessment.results()[0].selection.features.len(), E::estimate(&assessment).value))
    };
    let results = (0..folds.n_folds()).into_par_iter().map(score).collect::<Result<Vec<_>>>()?;
    let mean = results.iter().map(|(_, score)| score).sum::<f64>() / results.len() as f64;
    Ok((mean, results.iter().map(|&(size, _)| size).collect()))
}
