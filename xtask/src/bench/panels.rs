//! How well the default method predicts, beside rivals' recorded scores on the very same folds.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fs_data::{Dataset, Folds, ReadOptions};
use fs_select::{Recipe, Toolbox};
use serde::Deserialize;

use super::inputs::{DATA, SEED};
use super::table::{print_header, print_row};

const RIVALS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/rivals");
const SIZES: [usize; 5] = [3, 5, 10, 20, 40];

/// Where the data and the rivals' scores are.
#[derive(clap::Args)]
pub struct Args {
    /// Output of xtask/rivals/panels.py or clinical.py [default: the two recorded there]
    #[arg(long, value_name = "FILE")]
    recorded: Vec<PathBuf>,
    /// A further folder in which to look for NAME.csv.gz
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

/// One line of a rival script's output.
#[derive(Deserialize)]
struct Record {
    name: String,
    /// For each repeat, one digit for each row: the fold that holds it out.
    folds: Vec<String>,
    /// By classifier.
    all_features: BTreeMap<String, f64>,
    /// By selector, and then by panel size.
    #[serde(default)]
    by_size: BTreeMap<String, BTreeMap<usize, f64>>,
}

/// A data set with the folds that the rivals had.
struct Trial {
    record: Record,
    data: Dataset,
    folds: Folds,
}

/// Prints Markdown tables of balanced accuracy in per cent.
pub fn run(args: &Args) -> Result<()> {
    let usual = ["panels.jsonl", "clinical.jsonl"].map(|name| Path::new(RIVALS).join(name));
    for path in if args.recorded.is_empty() { &usual[..] } else { &args.recorded } {
        let trials = load(path, args.data.as_deref())?;
        println!("## {}: {} data sets\n", path.file_stem().unwrap_or_default().display(), trials.len());
        if trials.iter().all(|trial| !trial.record.by_size.is_empty()) {
            print_curves(&trials)?;
        }
        print_free_size(&trials)?;
    }
    Ok(())
}

fn load(path: &Path, further: Option<&Path>) -> Result<Vec<Trial>> {
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    let mut folders = vec![PathBuf::from(DATA), Path::new(DATA).join("cache")];
    folders.extend(further.map(Path::to_owned));
    let mut trials = Vec::new();
    for line in text.lines() {
        let record: Record = serde_json::from_str(line)?;
        let mut files = folders.iter().map(|folder| folder.join(format!("{}.csv.gz", record.name)));
        match files.find(|file| file.exists()) {
            Some(file) => trials.push(Trial::new(record, &file)?),
            None => eprintln!("left out {}: run `cargo xtask data fetch`, or pass --data", record.name),
        }
    }
    ensure!(!trials.is_empty(), "none of the data sets of {} was found", path.display());
    Ok(trials)
}

impl Trial {
    fn new(record: Record, file: &Path) -> Result<Self> {
        // The rivals had every column, follow-up times too.
        let data = fs_data::read(file, &ReadOptions { literal: true, ..ReadOptions::default() })?.data;
        let folds = recorded_folds(&record.folds, data.labels().len())?;
        Ok(Self { record, data, folds })
    }

    /// The default method's balanced accuracy, and the size of its panel in each fold.
    fn ours(&self, size: Option<usize>) -> Result<(f64, Vec<usize>)> {
        let recipe = Recipe { size, ..Recipe::preset("auto")? };
        let assessment = recipe.assess(&self.data.all_rows(), &self.folds, &Toolbox::default(), SEED)?;
        let sizes = assessment.results().iter().map(|fold| fold.selection.features.len()).collect();
        Ok((assessment.confusion().balanced_accuracy(), sizes))
    }
}

/// Each of `repeats` has one digit for each row: the fold that holds it out.
pub fn recorded_folds(repeats: &[String], n_rows: usize) -> Result<Folds> {
    ensure!(
        repeats.iter().all(|digits| digits.len() == n_rows),
        "the recorded folds do not fit {n_rows} rows"
    );
    let repeat = |digits: &String| {
        let mut folds: BTreeMap<u8, Vec<usize>> = BTreeMap::new();
        digits.bytes().enumerate().for_each(|(row, fold)| folds.entry(fold).or_default().push(row));
        folds.into_values().collect()
    };
    Ok(Folds::new(n_rows, repeats.iter().map(repeat).collect())?)
}

fn print_curves(trials: &[Trial]) -> Result<()> {
    let header = |first: &str| {
        let sizes = SIZES.map(|size| format!("{size} genes"));
        print_header(&Vec::from_iter([first].into_iter().chain(sizes.iter().map(String::as_str))));
    };
    header("genesift");
    let mut ours = Vec::new();
    for trial in trials {
        ours.push(SIZES.iter().map(|&size| Ok(trial.ours(Some(size))?.0)).collect::<Result<Vec<_>>>()?);
        print_scores(&trial.record.name, &ours[ours.len() - 1], None);
    }
    println!();
    header("mean");
    let mut best = [0.0_f64; SIZES.len()];
    for rival in trials[0].record.by_size.keys() {
        let curve = |trial: &Trial| {
            SIZES.iter().map(|size| trial.record.by_size.get(rival)?.get(size).copied()).collect()
        };
        let curves: Option<Vec<Vec<f64>>> = trials.iter().map(curve).collect();
        let means = column_means(&curves.with_context(|| format!("some scores of {rival} are missing"))?);
        best.iter_mut().zip(&means).for_each(|(best, &mean)| *best = best.max(mean));
        print_scores(rival, &means, None);
    }
    let ours = column_means(&ours);
    print_scores("**best rival at each size**", &best, None);
    print_scores("**genesift**", &ours, None);
    print_scores("lead", &Vec::from_iter(ours.iter().zip(best).map(|(ours, best)| ours - best)), None);
    println!();
    Ok(())
}

fn print_free_size(trials: &[Trial]) -> Result<()> {
    let rivals: Vec<String> =
        trials[0].record.all_features.keys().map(|name| format!("{name}, all features")).collect();
    let columns = ["size left free"].into_iter().chain(rivals.iter().map(String::as_str));
    print_header(&Vec::from_iter(columns.chain(["best of those", "genesift", "its median size"])));
    let (mut rows, mut all_sizes) = (Vec::new(), Vec::new());
    for trial in trials {
        let (ours, mut sizes) = trial.ours(None)?;
        let mut scores: Vec<f64> = trial.record.all_features.values().copied().collect();
        scores.extend([scores.iter().copied().fold(0.0, f64::max), ours]);
        print_scores(&trial.record.name, &scores, Some(&mut sizes));
        rows.push(scores);
        all_sizes.extend(sizes);
    }
    print_scores("**mean**", &column_means(&rows), Some(&mut all_sizes));
    println!();
    Ok(())
}

pub fn column_means(rows: &[Vec<f64>]) -> Vec<f64> {
    (0..rows[0].len())
        .map(|column| rows.iter().map(|row| row[column]).sum::<f64>() / rows.len() as f64)
        .collect()
}

/// Prints `scores` in per cent, and then the median of any `sizes`.
pub fn print_scores(name: &str, scores: &[f64], sizes: Option<&mut [usize]>) {
    let mut cells = vec![name.to_owned()];
    cells.extend(scores.iter().map(|score| format!("{:.1}", 100.0 * score)));
    cells.extend(sizes.map(|sizes| sizes.select_nth_unstable(sizes.len() / 2).1.to_string()));
    print_row(&cells);
}
