//! `genesift select`.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use fs_report::{ResultFolder, ResultKind};
use fs_select::{Assess, Request, Source, Toolbox};

use crate::flags::{ReadFlags, RecipeFlags, misuse, name_outcome};
use crate::output::remark;
use crate::progress::{during, with_bar};
use crate::selection;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  genesift select example:wdbc
  genesift select data.csv --max-size 10 --out panel
  genesift select boston.csv oslo.csv --candidates next_cohort.csv
  genesift select data.csv --filter ig --keep 5% --search de --model knn
  genesift select data.csv --method gwo-hho --permutations 99")]
pub struct Select {
    /// The table, or `example:wdbc`; several tables are cohorts, each on a scale of its own
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// Write the panel, the report, and its figures and tables here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace an earlier selection in that folder
    #[arg(long)]
    force: bool,
    /// The outer folds that assess the whole procedure: 5, 5x10 (10 repeats), loo, holdout:0.3, cohorts or
    /// none [default: 5x5, with fewer repeats on large tables; cohorts for several tables]
    #[arg(long, value_name = "CV")]
    assess: Option<Assess>,
    /// Repeat the whole assessment on shuffled labels this many times, for a p-value; 0 leaves the verdict to the
    /// interval [default: up to 39, where the interval does not settle it]
    #[arg(long, value_name = "N")]
    permutations: Option<usize>,
    /// Give the predictive values where this share of patients has the positive class, as in 0.05
    #[arg(long, value_name = "P", help_heading = "Operating point")]
    prevalence: Option<f64>,
    /// Fixes the result
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    recipe: RecipeFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Select {
    pub fn run(self, toolbox: &Toolbox, words: &[String]) -> Result<()> {
        let (recipe, note) = self.recipe.settings().compose(toolbox).map_err(misuse)?;
        note.iter().for_each(|note| remark("note", note));
        ensure!(
            self.permutations.unwrap_or(0) == 0 || self.assess != Some(Assess::Skip),
            misuse(anyhow!("--permutations repeats the assessment, so it cannot go with --assess none"))
        );
        fs_select::check_share("a prevalence", self.prevalence).map_err(misuse)?;
        let claim = |out| ResultFolder::claim(out, ResultKind::Selection, self.force);
        let out = self.out.as_deref().map(claim).transpose()?;
        let reading = self.reading.read_cohorts(&self.data)?;
        name_outcome(&reading);
        let mut source = during("checking the data", || Source::of_files(&reading, &self.data));
        source.command = rerun_command(words, self.seed);
        source.warnings.iter().for_each(|warning| remark("warning", warning));
        let request = Request {
            recipe,
            assess: self.assess.unwrap_or_default(),
            permutations: self.permutations,
            prevalence: self.prevalence,
            seed: self.seed,
            details: self.out.is_some(),
            source,
        };
        let (answer, panel) =
            with_bar(toolbox, |toolbox| fs_select::select_any(&reading.data, &request, toolbox))?;

        fs_select::each_answer!(&answer, answer => &answer.resolved)
            .substitutions()
            .for_each(|substitution| remark("note", substitution));

        // Whichever of printing and saving fails, the other still delivers the result.
        let printed = selection::show(&answer, self.json);
        if let Some(out) = out {
            during("writing the report", || out.save_selection(&answer, &panel, toolbox))
                .context("the result was not saved")?;
            remark("note", format_args!("the report is {}", out.report().display()));
        }
        printed
    }
}

/// The command line without the flags that cannot change the result, and with its seed.
fn rerun_command(words: &[String], seed: u64) -> String {
    let mut kept = vec!["genesift".to_owned()];
    let mut words = words.iter().skip(1);
    while let Some(word) = words.next() {
        match word.split('=').next() {
            Some("--json" | "--force") => {}
            Some("--out" | "--threads" | "--seed") if word.contains('=') => {}
            Some("--out" | "--threads" | "--seed") => _ = words.next(),
            _ => kept.push(quoted(word)),
        }
    }
    format!("{} --seed {seed}", kept.join(" "))
}

fn quoted(word: &str) -> String {
    let is_plain =
        !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "%+,-./:=_".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
