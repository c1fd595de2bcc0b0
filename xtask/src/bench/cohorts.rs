//! How well panels of ten genes carry to another cohort, beside rivals' recorded scores, and how safe `predict` is.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fs_data::{Dataset, ReadOptions, Reading, Table};
use fs_eval::{Confusion, Cv};
use fs_select::{Align, Assess, Panel, Recipe, Request, SelectError, Toolbox};
use ndarray::Axis;
use rayon::prelude::*;

use super::inputs::SEED;
use super::panels::{column_means, print_scores};
use super::table::print_header;

const RECORDED: &str = include_str!("../../rivals/cohorts.json");
/// In the name of each rival that sees the whole new cohort.
const SEES_COHORT: &str = "in each cohort";
const SIZE: usize = 10;
/// Calls that pass the check are silently wrong if aligning would have gained this much.
const MUCH_WORSE: f64 = 0.1;

/// Where the data are.
#[derive(clap::Args)]
pub struct Args {
    /// Folders that each hold the cohorts of one question, as files with a `class` column
    #[arg(required = true, value_name = "DIR")]
    groups: Vec<PathBuf>,
    /// Leave out the cross-validation inside each cohort
    #[arg(long)]
    quick: bool,
}

/// By group, rival and setting.
type Recorded = BTreeMap<String, BTreeMap<String, BTreeMap<String, f64>>>;

/// A panel's balanced accuracy in one other cohort.
struct Transfer {
    as_given: f64,
    aligned: f64,
    pairs: f64,
    is_stopped: bool,
}

/// Prints Markdown tables of balanced accuracy in per cent.
pub fn run(args: &Args) -> Result<()> {
    let groups = args.groups.iter().map(|folder| read(folder)).collect::<Result<Vec<_>>>()?;
    let names = Vec::from_iter(
        args.groups.iter().map(|folder| folder.file_name().unwrap_or_default().to_string_lossy()),
    );
    let (recorded, mut all) = (serde_json::from_str::<Recorded>(RECORDED)?, Vec::new());
    for (setting, title) in [("one", "one cohort to another"), ("rest", "the rest to one")] {
        print_header(&[title, "as given", "aligned", "pairs"]);
        let mut rows = Vec::new();
        for (name, cohorts) in names.iter().zip(&groups) {
            let transfers = transfers(cohorts, setting == "one")?;
            let scores = transfers.iter().map(|own| vec![own.as_given, own.aligned, own.pairs]);
            rows.push(column_means(&Vec::from_iter(scores)));
            print_scores(name, &rows[rows.len() - 1], None);
            all.extend(transfers);
        }
        print_scores("**mean**", &column_means(&rows), None);
        let best = [true, false].map(|sees_cohort| best_rival(&recorded, &names, setting, sees_cohort));
        if let [Some(together), Some(alone)] = best {
            println!("| **best rival** | | {:.1} | {:.1} |", 100.0 * together, 100.0 * alone);
        }
        println!();
    }
    let silent = all.iter().filter(|own| !own.is_stopped && own.aligned - own.as_given >= MUCH_WORSE).count();
    let stopped = all.iter().filter(|own| own.is_stopped).count();
    println!(
        "Of {} transfers, {stopped} were stopped, and {silent} were silently ten points worse.\n",
        all.len()
    );
    if args.quick { Ok(()) } else { print_within(&names, &groups) }
}

type Cohort = (PathBuf, Reading);

fn read(folder: &Path) -> Result<Vec<Cohort>> {
    let files = folder.read_dir().with_context(|| format!("cannot list {}", folder.display()))?;
    let mut paths = files.map(|file| Ok(file?.path())).collect::<Result<Vec<_>>>()?;
    ensure!(paths.len() > 1, "{} must hold several cohorts", folder.display());
    paths.sort();
    paths
        .into_par_iter()
        .map(|path| Ok((path.clone(), fs_data::read(path, &ReadOptions::default())?)))
        .collect()
}

fn best_rival(
    recorded: &Recorded,
    groups: &[impl AsRef<str>],
    setting: &str,
    sees_cohort: bool,
) -> Option<f64> {
    let groups = groups.iter().map(|name| recorded.get(name.as_ref())).collect::<Option<Vec<_>>>()?;
    let rivals = groups[0].keys().filter(|rival| rival.contains(SEES_COHORT) == sees_cohort);
    let mean =
        |rival: &String| groups.iter().map(|group| group[rival][setting]).sum::<f64>() / groups.len() as f64;
    rivals.map(mean).reduce(f64::max)
}

/// From each cohort to each other one, or else to each from the rest.
fn transfers(cohorts: &[Cohort], from_one: bool) -> Result<Vec<Transfer>> {
    let involving = |place: usize| {
        let side =
            |is_own: bool| cohorts.iter().enumerate().filter(move |(other, _)| (*other == place) == is_own);
        let train = side(from_one).map(|(place, (_, reading))| (place.to_string(), reading.clone()));
        let data = Reading::join(train.collect())?.data;
        let (panel, pairs) = (fit(&data, "auto")?, fit(&data, "pairs")?);
        let transfer = |(_, (path, _)): (usize, &Cohort)| {
            let checked = accuracy_in(path, &panel, Align::Check);
            Ok(Transfer {
                as_given: accuracy_in(path, &panel, Align::None).unwrap_or(1.0 / data.classes().len() as f64),
                aligned: accuracy_in(path, &panel, Align::Cohort)?,
                pairs: accuracy_in(path, &pairs, Align::Check)?,
                is_stopped: checked.is_err(),
            })
        };
        side(!from_one).map(transfer).collect::<Result<Vec<_>>>()
    };
    Ok((0..cohorts.len())
        .into_par_iter()
        .map(involving)
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .flatten()
        .collect())
}

fn fit(data: &Dataset, method: &str) -> Result<Panel> {
    let recipe = Recipe { size: Some(SIZE), ..Recipe::preset(method)? };
    Ok(fs_select::select(
        data,
        &Request { assess: Assess::Skip, ..Request::new(recipe) },
        &Toolbox::default(),
    )?
    .1)
}

fn accuracy_in(path: &Path, panel: &Panel, align: Align) -> Result<f64> {
    let new = fs_data::read_for_prediction(
        path,
        &ReadOptions::default(),
        panel.features(),
        Some("class"),
        panel.origin(),
    )?;
    let class = |label: &Option<String>| fs_data::find_name(panel.classes(), label.as_deref()?);
    let truth =
        new.labels.iter().map(class).collect::<Option<Vec<_>>>().context("the cohorts' classes differ")?;
    let calls = panel.predict_aligned(&new.table, align)?.labels;
    Ok(Confusion::from_labels(panel.classes().len(), &truth, &calls).balanced_accuracy())
}

/// Cross-validation inside each cohort, and how often its own held-out patients are stopped.
fn print_within(names: &[impl AsRef<str>], groups: &[Vec<Cohort>]) -> Result<()> {
    print_header(&["inside each cohort", "five folds"]);
    let (mut rows, mut stops) = (Vec::new(), Vec::new());
    for (name, cohorts) in names.iter().zip(groups) {
        let results =
            cohorts.par_iter().map(|(_, reading)| within(&reading.data)).collect::<Result<Vec<_>>>()?;
        rows.push(column_means(&Vec::from_iter(results.iter().map(|(score, _)| vec![*score]))));
        print_scores(name.as_ref(), &rows[rows.len() - 1], None);
        stops.extend(results.into_iter().flat_map(|(_, stops)| stops));
    }
    print_scores("**mean**", &column_means(&rows), None);
    let stopped = stops.iter().filter(|&&is_stopped| is_stopped).count();
    println!(
        "\nOf {} held-out sets (a fold, each of its classes, one patient), {stopped} were stopped.",
        stops.len()
    );
    Ok(())
}

fn within(data: &Dataset) -> Result<(f64, Vec<bool>)> {
    let folds = Cv::k_fold(5).split_rows(&data.all_rows(), SEED)?;
    let table = |rows: &[usize]| {
        let ids = rows.iter().map(usize::to_string).collect();
        Table::new(data.table().features().to_vec(), ids, data.table().values().select(Axis(0), rows))
    };
    let (mut confusion, mut stops) = (Confusion::new(data.classes().len()), Vec::new());
    for fold in 0..folds.n_folds() {
        let (train, test) = (folds.train(fold), folds.test(fold));
        let labels = Vec::from_iter(train.iter().map(|&row| &data.classes()[data.labels()[row]]));
        let panel = fit(&Dataset::new(table(&train)?, &labels)?, "auto")?;
        let calls = panel.predict_aligned(&table(test)?, Align::None)?.labels;
        test.iter().zip(calls).for_each(|(&row, call)| confusion.add(data.labels()[row], call));
        let of_class =
            |class| Vec::from_iter(test.iter().copied().filter(|&row| data.labels()[row] == class));
        let sets = (0..data.classes().len()).map(of_class).chain([test.to_vec(), test[..1].to_vec()]);
        for rows in sets.filter(|rows| !rows.is_empty()) {
            stops.push(matches!(panel.predict(&table(&rows)?), Err(SelectError::OtherScale { .. })));
        }
    }
    Ok((confusion.balanced_accuracy(), stops))
}
