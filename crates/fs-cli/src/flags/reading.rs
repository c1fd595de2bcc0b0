//! The flags that say how to read a table.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use fs_core::wording::{count, listed};
use fs_data::{Dataset, Normalize, Outcome, OutcomeKind, ReadOptions, Reading, Role};

use super::misuse;
use crate::output;
use crate::progress::during;

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Reading")]
pub struct ReadFlags {
    /// The column that holds each sample's class, or a number to predict [default: found, where it is plain]
    #[arg(long, value_name = "COL")]
    label: Option<String>,
    /// Whether the label holds classes or a number [default: a few distinct values are classes]
    #[arg(long, value_name = "classes|number")]
    outcome: Option<OutcomeKind>,
    /// The column of follow-up times, for a survival outcome
    #[arg(long, value_name = "COL", requires = "event", conflicts_with_all = ["label", "outcome"])]
    time: Option<String>,
    /// The column that says whether the follow-up ended in the event
    #[arg(long, value_name = "COL", requires = "time")]
    event: Option<String>,
    /// A sample sheet, joined by id, or a CLS file; with several tables, one for all or one for each
    #[arg(long, value_name = "FILE")]
    labels: Vec<PathBuf>,
    /// The column that names the samples
    #[arg(long, value_name = "COL")]
    id: Option<String>,
    /// The column that names each sample's patient; no split separates a patient's samples
    #[arg(long, value_name = "COL")]
    group: Option<String>,
    /// The column that names each sample's batch [default: one headed batch, plate, run or centre]
    #[arg(long, value_name = "COL")]
    batch: Option<String>,
    /// Columns that are always in the model; features are chosen for what they add to them
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    covariates: Vec<String>,
    /// The column that names the features, if they are in rows [default: the one that identifies them best]
    #[arg(long, value_name = "COL")]
    feature_id: Option<String>,
    /// Average probes into genes, by two columns or a GEO platform table; with several tables, one for all or one
    /// for each
    #[arg(long, value_name = "FILE")]
    annotation: Vec<PathBuf>,
    /// Choose only among the features that this list, or this other data file, names
    #[arg(long, value_name = "FILE")]
    candidates: Option<PathBuf>,
    /// Columns to leave out; `Class-*` stands for all that start so
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    drop: Vec<String>,
    /// The class that sensitivity refers to, or the value that marks an event
    #[arg(long, value_name = "CLASS", allow_hyphen_values = true)]
    positive: Option<String>,
    /// The file has features in rows and samples in columns
    #[arg(long)]
    transpose: bool,
    /// The first row is data; columns are named by number, from 1
    #[arg(long)]
    no_header: bool,
    /// The worksheet, R object or MATLAB variable to read
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Words that mark a missing value, beside the usual ones
    #[arg(long, value_name = "A,B", value_delimiter = ',', allow_hyphen_values = true)]
    missing: Vec<String>,
    /// Columns to read as categories although they hold numbers
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    categorical: Vec<String>,
    /// Columns to keep as features although they would be left out, or are in the sample sheet
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    as_feature: Vec<String>,
    /// The decimal mark, for a file whose numbers do not show it
    #[arg(long, value_name = ". or ,")]
    decimal: Option<char>,
    /// How to free counts of each sample's depth: auto (by reference genes or thinning), cpm (by its total) or none
    #[arg(long, value_name = "HOW", default_value_t)]
    normalize: Normalize,
}

impl ReadFlags {
    pub fn options(&self) -> Result<ReadOptions> {
        self.options_for(0, 1)
    }

    /// The options for the table at `place` among `n_tables`.
    fn options_for(&self, place: usize, n_tables: usize) -> Result<ReadOptions> {
        let own = |flag: &str, files: &[PathBuf]| match files.len() {
            0 | 1 => Ok(files.first().cloned()),
            given if given == n_tables => Ok(Some(files[place].clone())),
            given => Err(misuse(anyhow!(
                "--{flag} is given {given} times for {}\nhelp: give it once, or once for each table in their order",
                count(n_tables, "table")
            ))),
        };
        let flags = self.clone();
        Ok(ReadOptions {
            label: flags.label,
            outcome: flags.outcome,
            time: flags.time,
            event: flags.event,
            labels: own("labels", &flags.labels)?,
            annotation: own("annotation", &flags.annotation)?,
            candidates: flags.candidates,
            id: flags.id,
            group: flags.group,
            batch: flags.batch,
            covariates: flags.covariates,
            feature_id: flags.feature_id,
            drop: flags.drop,
            positive: flags.positive,
            transpose: flags.transpose,
            no_header: flags.no_header,
            sheet: flags.sheet,
            missing: flags.missing,
            categorical: flags.categorical,
            as_feature: flags.as_feature,
            decimal: flags.decimal,
            normalize: flags.normalize,
            literal: false,
        })
    }

    /// Reads the table and passes on what the reader decided.
    pub fn read(&self, path: &Path) -> Result<Reading> {
        self.read_cohorts(&[path.to_owned()])
    }

    /// As [`read`](Self::read), for tables that are each a cohort.
    pub fn read_cohorts(&self, paths: &[PathBuf]) -> Result<Reading> {
        let file =
            |(place, path): (usize, &PathBuf)| Ok((path.clone(), self.options_for(place, paths.len())?));
        let files = paths.iter().enumerate().map(file).collect::<Result<Vec<_>>>()?;
        let reading = during("reading the data", || fs_data::read_cohorts(&files))?;
        reading.notes.iter().for_each(|note| output::remark("note", note));
        Ok(reading)
    }
}

/// Says what is being predicted.
pub fn name_outcome(reading: &Reading) {
    let columns = listed(reading.schema().with_role(Role::Outcome).map(|column| &column.name));
    output::remark("note", format_args!("the label is {columns}: {}", outcome_in_words(&reading.data)));
}

/// The classes with their counts, or the like for another kind of outcome.
pub fn outcome_in_words(data: &Dataset) -> String {
    match data.outcome() {
        Outcome::Classes { .. } => {
            let classes = data.classes().iter().zip(data.class_counts());
            Vec::from_iter(classes.map(|(class, count)| format!("{class} {count}"))).join(", ")
        }
        Outcome::Numbers(numbers) => {
            let (low, high) =
                numbers.iter().fold((f64::NAN, f64::NAN), |(low, high), x| (x.min(low), x.max(high)));
            format!("{} from {low} to {high}", count(numbers.len(), "number"))
        }
        Outcome::Survival(survival) => {
            let events = survival.n_events();
            format!("survival, {} and {} censored", count(events, "event"), survival.time.len() - events)
        }
    }
}
