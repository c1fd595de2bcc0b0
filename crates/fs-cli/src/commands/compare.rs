//! `genesift compare`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use fs_core::{Seed, Spec, SpecError};
use fs_files::FolderLock;
use fs_select::{Recipe, Toolbox};
use fs_study::{Choices, Comparison, Experiment, Plan, Shard, Store, StudyError};

use crate::flags::{FitFlags, LimitFlags, ReadFlags, StageFlags, misuse};
use crate::output::{print_json, remark};
use crate::progress::during;
use crate::study;

const EXAMPLES: &str = "\
For classes, the classifier is knn unless set, and a search runs as it does in `select --metric
balanced-accuracy`. Survival is ranked by concordance around cox, and numbers by R² around ridge.

Examples:
  genesift compare data.csv --methods gwo,hho,igndo
  genesift compare a.csv b.csv c.csv --methods de,gwo:population=30,mrmr --max-size 10 --out comparison
  genesift compare cohort.csv --time months --event died --methods auto,gwo --size 10";

const METRIC: &str = "What searches optimise and methods are ranked by: accuracy, error, balanced-accuracy, f1, mcc or \
    auc [default: balanced-accuracy]";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("metric", |flag| flag.help(METRIC)))]
pub struct Compare {
    /// The tables
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// Searches, filters or whole methods; random search and a plain filter always take part
    #[arg(long, value_name = "A,B", value_delimiter = ',', required = true)]
    methods: Vec<String>,
    /// Outer splits, rounded up to whole repeats of five folds
    #[arg(long, value_name = "N", default_value_t = 30)]
    runs: usize,
    /// Subsets that each search scores in a run; auto, rfe and filters take no budget
    #[arg(long, value_name = "N", default_value_t = 1000)]
    evaluations: usize,
    /// Fixes every split and search
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Keep the experiment file, the folds, the results and a report here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write into a folder that holds something else
    #[arg(long)]
    force: bool,
    /// Print every table and figure as one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    stage: StageFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    fit: FitFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Compare {
    pub fn run(self, toolbox: &Toolbox) -> Result<()> {
        let _held = self.out.as_deref().map(FolderLock::exclusive).transpose()?;
        let experiment = during("reading the data", || self.experiment(toolbox))?;
        let plan = study::plan(&experiment, &Choices::default(), toolbox)?;
        plan.reading_notes().iter().for_each(|note| remark("note", note));
        let store = self.out.as_ref().map(|out| self.claim(out, &experiment, &plan)).transpose()?;
        let (results, document) = if let Some(store) = &store {
            study::execute(&plan, store, Shard::default())?;
            study::sum_up(store.folder())?
        } else {
            let results = study::with_progress(&plan.cells(Shard::default()), |finished| plan.run(finished));
            let document = results.document();
            (results, document)
        };
        if let Some(out) = &self.out {
            study::write_report(&document, out)?;
        }
        if self.json { print_json(&document) } else { study::print_rankings(&document) }?;
        study::check_complete(&results)
    }

    fn experiment(&self, toolbox: &Toolbox) -> Result<Experiment> {
        let comparison = Comparison {
            data: self.data.clone(),
            read: self.reading.options()?,
            methods: specs(&self.methods).map_err(misuse)?,
            runs: self.runs,
            evaluations: self.evaluations,
            recipe: self.fit.onto(self.limits.onto(Recipe::default())),
            stage: self.stage.stage(),
            seed: Seed(self.seed),
        };
        let experiment = match &self.out {
            Some(out) => comparison.experiment_in(out, toolbox),
            None => comparison.experiment(toolbox),
        };
        experiment.map_err(|error| match error {
            StudyError::Comparison(_) => misuse(error).into(),
            _ => error.into(),
        })
    }

    /// Takes `out` for this comparison, and saves its experiment file and its folds there.
    fn claim(&self, out: &Path, experiment: &Experiment, plan: &Plan) -> Result<Store> {
        let (saved, text) = (out.join("experiment.toml"), experiment.text());
        let another = std::fs::read(&saved).is_ok_and(|earlier| earlier != text.as_bytes());
        ensure!(
            self.force || !another,
            "{} holds another comparison\nhelp: choose another folder, or pass --force; cells in common are reused",
            out.display()
        );
        let store = study::claim(out, plan, self.force)?;
        fs_files::write_whole(&saved, text)?;
        fs_files::write_whole(&out.join("folds.csv"), plan.folds().to_csv())?;
        Ok(store)
    }
}

/// Commas part both methods and parameters: a piece such as `b=2` belongs to the method before it.
fn specs(pieces: &[String]) -> Result<Vec<Spec>, SpecError> {
    let methods = pieces.chunk_by(|_, next| next.contains('=') && !next.contains(':'));
    methods.map(|pieces| pieces.join(",").parse()).collect()
}
