//! `genesift compare`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use fs_core::{Seed, Spec, SpecError};
use fs_eval::Cv;
use fs_select::{Keep, Recipe, Stage, Toolbox};
use fs_study::document::{Document, Table};
use fs_study::{Choices, Comparison, Experiment, Plan, Results, Shard, Store};

use super::study;
use crate::input::ReadFlags;
use crate::output::{print_json, remark};
use crate::recipe_flags::{ModelFlags, PrepareFlags};

const EXAMPLES: &str = "\
Unless set, the classifier is knn and the metric balanced-accuracy.

Examples:
  genesift compare data.csv --methods gwo,hho,igndo
  genesift compare a.csv b.csv c.csv --methods de,gwo:population=30,mrmr --max-size 10 --out comparison";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Compare {
    /// The tables
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// Searches, filters or whole methods; random search and the ANOVA filter always take part
    #[arg(long, value_name = "A,B", value_delimiter = ',', required = true)]
    methods: Vec<String>,
    /// Outer splits, rounded up to whole repeats of five folds
    #[arg(long, value_name = "N", default_value_t = 30)]
    runs: usize,
    /// Subsets that each search scores in a run
    #[arg(long, value_name = "N", default_value_t = 1000)]
    evaluations: usize,
    /// Rank features with this filter before each search
    #[arg(long, value_name = "NAME")]
    filter: Option<Spec>,
    /// How many that filter keeps, as `50` or `5%`
    #[arg(long, value_name = "N", requires = "filter")]
    keep: Option<Keep>,
    /// Exactly this many features
    #[arg(long, value_name = "K")]
    size: Option<usize>,
    /// At most this many features
    #[arg(long, value_name = "K")]
    max_size: Option<usize>,
    /// Features that every panel must have
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    include: Vec<String>,
    /// The folds that score subsets: 5, 5x10 (10 repeats), loo or holdout:0.3 [default: 5]
    #[arg(long, value_name = "CV")]
    inner: Option<Cv>,
    /// Fixes every split and search
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Keep the experiment file, the results and a report here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write into a folder that holds something else
    #[arg(long)]
    force: bool,
    /// Print every table and figure as one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    classifier: ModelFlags,
    #[command(flatten)]
    prepare: PrepareFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Compare {
    pub fn run(self, toolbox: &Toolbox) -> Result<()> {
        let experiment = self.comparison()?.experiment(toolbox)?;
        let plan = Plan::new(&experiment, &Choices::default(), toolbox)?;
        plan.reading_notes().iter().for_each(|note| remark("note", note));
        let results = match &self.out {
            Some(out) => self.run_into(out, &experiment, &plan)?,
            None => study::with_progress(&plan.cells(Shard::default()), |finished| plan.run(finished)),
        };
        let document = results.document();
        if let Some(out) = &self.out {
            study::write_report(&document, out)?;
        }
        if self.json { print_json(&document) } else { print_rankings(&document) }?;
        study::check_complete(&results)
    }

    fn comparison(&self) -> Result<Comparison> {
        let limits = Recipe {
            size: self.size,
            max_size: self.max_size,
            include: self.include.clone(),
            ..Recipe::default()
        };
        Ok(Comparison {
            data: self.data.clone(),
            read: self.reading.options(),
            methods: specs(&self.methods)?,
            runs: self.runs,
            evaluations: self.evaluations,
            recipe: self.classifier.onto(self.prepare.onto(limits)),
            stage: Stage {
                filter: self.filter.clone(),
                keep: self.keep,
                inner: self.inner,
                ..Stage::default()
            },
            seed: Seed(self.seed),
        })
    }

    fn run_into(&self, out: &Path, experiment: &Experiment, plan: &Plan) -> Result<Results> {
        let saved = out.join("experiment.toml");
        let another = std::fs::read(&saved).is_ok_and(|earlier| earlier != experiment.text().as_bytes());
        ensure!(
            self.force || !another,
            "{} holds another comparison\nhelp: choose another folder, or pass --force; cells in common are reused",
            out.display()
        );
        let store = Store::create(out, plan, self.force)?;
        fs_data::write_whole(&saved, experiment.text())?;
        study::execute(plan, &store, Shard::default())?;
        Ok(Results::read(out)?)
    }
}

/// Commas part both methods and parameters: a piece such as `b=2` belongs to the method before it.
fn specs(pieces: &[String]) -> Result<Vec<Spec>, SpecError> {
    let methods = pieces.chunk_by(|_, next| next.contains('=') && !next.contains(':'));
    methods.map(|pieces| pieces.join(",").parse()).collect()
}

/// Files keep timings apart so that the rest repeats exactly; on screen they go beside the scores.
fn print_rankings(document: &Document) -> Result<()> {
    let named = |prefix: &'static str| document.tables().filter(move |table| table.id.starts_with(prefix));
    let mut rankings = named("ranking").zip(named("time"));
    rankings.try_for_each(|(ranking, times)| study::print_table(&beside(ranking, times)))?;
    named("friedman").try_for_each(study::print_table)
}

/// `ranking` with the last column of `times`, whose first names the method.
fn beside(ranking: &Table, times: &Table) -> Table {
    let mut table = ranking.clone();
    table.columns.push("ms a run".to_owned());
    for row in &mut table.rows {
        let timed = times.rows.iter().find(|timed| row[..ranking.key_columns].contains(&timed[0]));
        row.push(timed.and_then(|timed| timed.last()).cloned().unwrap_or_default());
    }
    table
}
