//! Times genesift, and on request its Python rivals in the same run. Everything gets one thread.

mod cohorts;
mod command;
mod coverage;
mod inputs;
mod methods;
mod nulls;
mod outcomes;
mod panels;
mod regressions;
mod rivals;
mod searches;
mod shapes;
mod subsets;
mod survival;
mod sweep;
mod table;
mod timing;
mod whole;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use inputs::Inputs;
use rivals::{Job, Rivals};
use table::Comparison;

/// What to time.
#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    other: Option<Other>,
    /// Time the Python rivals too; xtask/rivals/requirements*.txt say what they need
    #[arg(long)]
    rivals: bool,
    /// Only these groups
    #[arg(long, value_name = "GROUP", value_delimiter = ',')]
    only: Vec<Group>,
    /// Only rows whose name contains this text
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    matching: String,
    /// Score subsets against plain scikit-learn, not the fastest Python that we could write (slow)
    #[arg(long, requires = "rivals")]
    plain: bool,
    /// The interpreter that has requirements.txt installed
    #[arg(long, env = "GENESIFT_PYTHON", value_name = "FILE", default_value = "python3")]
    python: PathBuf,
    /// The interpreter that has requirements-mafese.txt installed [default: the same]
    #[arg(long, env = "GENESIFT_MAFESE_PYTHON", value_name = "FILE")]
    mafese_python: Option<PathBuf>,
    /// The CSV table for the filters [default: breast if it has been fetched, or else noise of its shape]
    #[arg(long, value_name = "FILE")]
    wide: Option<PathBuf>,
}

/// Measures that are not of one thread against a rival.
#[derive(clap::Subcommand)]
enum Other {
    /// Whole commands on tables of many shapes: the time on one thread and on two, and the peak memory
    Whole(whole::Args),
    /// How well the default method's panels predict, beside established selectors and classifiers
    Panels(panels::Args),
    /// The same for survival and numbers; `--only regressions` times them
    Survival(survival::Args),
    /// How well panels carry to another cohort, and how often `predict` stops
    Cohorts(cohorts::Args),
    /// How often the interval covers a panel's true balanced accuracy, in simulation
    Coverage(coverage::Args),
    /// The same for survival and numbers, and how often genes are said to add to a covariate
    Outcomes(outcomes::Args),
    /// How often signal is claimed on files with replicates, unequal depth, batches and the like, and nothing to find
    Nulls(nulls::Args),
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Group {
    /// One cross-validated evaluation of a random subset
    Subsets,
    /// The same on other shapes: few features, many ties, many classes, many rows
    Shapes,
    /// The same through `genesift select --search random`: the whole process, over its evaluations
    Command,
    /// Ranking a wide table
    Filters,
    /// Training a network, and classifying a fifth of a tall table
    Models,
    /// Each outcome from table to estimate, the lasso's paths, and logistic regression on large tables
    Regressions,
    /// An optimiser's own cost for each candidate, at 2,000 features with a free objective
    Optimizers,
    /// A whole search of 1,000 evaluations with KNN
    Searches,
    /// Reading a CSV file
    Reading,
    /// A default selection with its report, beside the same call through our own Python package
    Python,
    /// Every classifier, filter of classes and optimiser on awkward shapes, with no rival
    Sweep,
}

/// One row of a comparison.
struct Case {
    name: String,
    /// Measures our seconds.
    ours: Box<dyn Fn() -> Result<f64>>,
    rival: Job,
    /// The least ratio of the rival's time to ours that we accept.
    target: f64,
}

/// Prints a Markdown table for each group.
pub fn run(args: &Args) -> Result<()> {
    match &args.other {
        Some(Other::Whole(args)) => whole::run(args),
        Some(Other::Panels(args)) => panels::run(args),
        Some(Other::Survival(args)) => survival::run(args),
        Some(Other::Cohorts(args)) => cohorts::run(args),
        Some(Other::Coverage(args)) => coverage::run(args),
        Some(Other::Outcomes(args)) => outcomes::run(args),
        Some(Other::Nulls(args)) => nulls::run(args),
        None => rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(|| run_groups(args)),
    }
}

fn run_groups(args: &Args) -> Result<()> {
    let inputs = Inputs::new(args.wide.clone())?;
    let mut rivals = args.rivals.then(|| Rivals::new(&args.python, args.mafese_python.as_deref()));
    let mut failures = 0;
    for group in
        Group::value_variants().iter().filter(|group| args.only.is_empty() || args.only.contains(group))
    {
        let about = group.to_possible_value().unwrap_or_default();
        println!("## {}\n\n{}.\n", about.get_name(), about.get_help().cloned().unwrap_or_default());
        let cases = match group {
            Group::Subsets => subsets::cases(&subsets::usual(&inputs)?, args.plain),
            Group::Shapes => subsets::cases(&subsets::unusual(&inputs)?, args.plain),
            Group::Command => command::cases(&subsets::usual(&inputs)?, args.plain)?,
            Group::Filters => methods::filters(&inputs)?,
            Group::Models => methods::models(&inputs)?,
            Group::Regressions => regressions::cases(&inputs)?,
            Group::Optimizers => searches::optimizers(),
            Group::Searches => searches::wrappers(&inputs)?,
            Group::Reading => methods::reading(&inputs)?,
            Group::Python => methods::python_front(&inputs)?,
            Group::Sweep => {
                sweep::print(&args.matching)?;
                continue;
            }
        };
        let cases = cases.iter().filter(|case| case.name.contains(&args.matching));
        failures += compare(cases, rivals.as_mut())?;
    }
    ensure!(failures == 0, "{failures} rows could not be timed");
    Ok(())
}

/// Times each case and then its rival, so that both meet the same load. Returns how many of ours failed.
fn compare<'a>(cases: impl Iterator<Item = &'a Case>, mut rivals: Option<&mut Rivals>) -> Result<usize> {
    let mut table = Comparison::begin(rivals.is_some());
    let mut failures = 0;
    for case in cases {
        match ((case.ours)(), &mut rivals) {
            (Ok(ours), Some(rivals)) => table.against(case, ours, rivals.seconds(&case.rival)?),
            (Ok(ours), None) => table.alone(case, ours),
            (Err(error), _) => {
                eprintln!("{}: {error:#}", case.name);
                failures += 1;
            }
        }
    }
    table.end();
    Ok(failures)
}
