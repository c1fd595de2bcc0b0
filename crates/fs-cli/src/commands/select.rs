//! `genesift select`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use fs_report::File;
use fs_select::{Answer, Assess, Panel, Request, Source, Toolbox};

use crate::input::ReadFlags;
use crate::output::{print, print_json, remark, some_of};
use crate::progress::with_bar;
use crate::recipe_flags::RecipeFlags;

const RESULT_FILES: [&str; 5] =
    ["panel.json", "summary.json", "features.csv", "predictions.csv", "report.html"];

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  genesift select example:wdbc
  genesift select data.csv --max-size 10 --out panel
  genesift select data.csv --filter ig --keep 5% --search de --model knn
  genesift select data.csv --method gwo-hho --permutations 99")]
pub struct Select {
    /// The table, or `example:wdbc`
    data: PathBuf,
    /// Write panel.json, summary.json, features.csv, predictions.csv and report.html here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace earlier results in that folder
    #[arg(long)]
    force: bool,
    /// The outer folds that assess the whole procedure: 5, 5x10 (10 repeats), loo, holdout:0.3 or none
    /// [default: 5x5, with fewer repeats on large tables]
    #[arg(long, value_name = "CV")]
    assess: Option<Assess>,
    /// Repeat the whole assessment on shuffled labels this many times, for a p-value
    #[arg(long, value_name = "N", default_value_t = 0)]
    permutations: usize,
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
        let recipe = self.recipe.resolve()?;
        recipe.check(toolbox)?;
        if let Some(out) = &self.out {
            check_free(out, self.force)?;
        }
        let reading = self.reading.read(&self.data)?;
        let mut source = Source::of(&reading, &self.data);
        source.command = rerun_command(words, self.seed);
        source.warnings.iter().for_each(|warning| remark("warning", warning));
        let request = Request {
            recipe,
            assess: self.assess.unwrap_or_default(),
            permutations: self.permutations,
            seed: self.seed,
            details: self.out.is_some(),
            source,
        };
        let (answer, panel) =
            with_bar(toolbox, |toolbox| fs_select::select(&reading.data, &request, toolbox))?;

        // Whichever of saving and printing fails, the other still delivers the result.
        let saved = self.out.as_ref().map(|out| save(&answer, &panel, toolbox, out, self.force));
        let printed = show(&answer, self.json);
        if let Some((out, ())) = self.out.as_ref().zip(saved.transpose()?) {
            remark("note", format_args!("the report is {}", out.join("report.html").display()));
        }
        printed
    }
}

fn check_free(out: &Path, force: bool) -> Result<()> {
    if out.exists() && !out.is_dir() {
        bail!("{} is a file\nhelp: --out takes a folder", out.display());
    }
    match RESULT_FILES.iter().find(|name| out.join(name).exists()) {
        Some(name) if !force => {
            bail!(
                "{} already holds {name}\nhelp: choose another folder, or replace it with --force",
                out.display()
            )
        }
        _ => Ok(()),
    }
}

/// Writes the five files of a selection into `out`, replacing earlier ones only if `force` is set.
pub fn save(answer: &Answer, panel: &Panel, toolbox: &Toolbox, out: &Path, force: bool) -> Result<()> {
    check_free(out, force)?;
    let mut files = vec![
        File { name: "panel.json".to_owned(), contents: panel.to_json() },
        File { name: "summary.json".to_owned(), contents: serde_json::to_string_pretty(answer)? + "\n" },
    ];
    files.extend(fs_report::selection_files(answer, toolbox));
    write(&files, out)
}

pub(super) fn write(files: &[File], out: &Path) -> Result<()> {
    let written = fs_data::write_together(files.iter().map(|file| (out.join(&file.name), &file.contents)));
    written.context("the result was not saved")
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

pub(super) fn show(answer: &Answer, json: bool) -> Result<()> {
    if json { print_json(&answer.without_details()) } else { print(text(answer)) }
}

/// The verdict, then the panel.
pub fn text(answer: &Answer) -> String {
    const SHOWN: usize = 100;
    let (size, names) = (answer.features.len(), some_of(&answer.features, SHOWN));
    format!(
        "{}\n\nPanel of {size}, classified by {}:\n{names}",
        fs_report::verdict(answer).join("\n"),
        answer.model
    )
}
