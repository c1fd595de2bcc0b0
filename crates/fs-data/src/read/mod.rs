//! From a file to a [`Dataset`], in three steps.
//!
//! 1. [`fs_formats`] parses the bytes into a [`Grid`] of cells. [`arrange`] puts its samples in rows, names its
//!    features, and joins a sample [`sheet`].
//! 2. [`infer`] decides what each column is, and gives a [`Schema`].
//! 3. [`apply`] turns the grid into a data set, as the schema says. For new samples, [`predict`] takes the place of the
//!    last two steps, and replays the schema of training.

mod apply;
mod candidates;
mod cohorts;
mod counts;
mod error;
mod infer;
mod layout;
mod matching;
mod memory;
mod names;
mod options;
mod overlap;
mod predict;
mod probes;
mod sheet;
mod target;
mod units;
mod values;

use std::path::Path;

use fs_formats::{Column, FormatError, Grid, ParseOptions, Source};
pub use fs_formats::{EXAMPLE, Note, checksum, example};

use crate::{Dataset, Orientation, Schema, Table};
pub use cohorts::read_cohorts;
use error::Result;
pub use error::{ReadError, ReadErrorKind};
use infer::heading::{Says, names_features};
pub use memory::{ColumnValues, Memory, read_memory};
pub use options::{Normalize, ReadOptions};
pub use predict::{NewSamples, read_for_prediction, read_for_validation, read_memory_for_validation};
pub(crate) use probes::Probes;
use sheet::Sheet;

/// A table with an outcome, and how it was obtained.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The samples and their outcomes.
    pub data: Dataset,
    /// The name of the column that holds the classes, the numbers or the events.
    pub label: String,
    /// The columns of the sample sheet, or of the file's own annotations, that were given no role. They have the same
    /// rows as the data.
    pub annotations: Option<Table>,
    /// The name of the file's format, such as `ARFF`.
    pub format: &'static str,
    /// The SHA-256 of the file as stored, in hexadecimal; with a sample sheet, that of their two checksums.
    pub checksum: String,
    /// Each decision that was taken for the user.
    pub notes: Vec<Note>,
}

impl Reading {
    /// What each column of the file was taken for, and why.
    pub fn schema(&self) -> &Schema {
        self.data.table().schema()
    }

    fn with_features(self) -> Result<Self> {
        Ok(Self { data: self.data.with_features()?, ..self })
    }
}

/// Reads a labelled table in any format, compressed or not. The path `-` is standard input, and
/// [`EXAMPLE`] is built in.
pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Reading> {
    let name = path.as_ref().to_string_lossy();
    read_for_inspection(&path, options)?.with_features().map_err(|error| error.in_file(&name))
}

/// As [`read`], but the table may have no features, as a sample sheet has none. Nothing can be selected from it then.
pub fn read_for_inspection(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Reading> {
    let path = path.as_ref();
    read_source(Source::open(path), options).map_err(|error| error.in_file(&path.to_string_lossy()))
}

/// Reads a labelled table from the contents of a file; `name` stands for it in messages.
pub fn read_bytes(name: &str, stored: &[u8], options: &ReadOptions) -> Result<Reading> {
    read_source(Source::new(stored), options)
        .and_then(Reading::with_features)
        .map_err(|error| error.in_file(name))
}

fn read_source(source: Result<Source<'_>, FormatError>, options: &ReadOptions) -> Result<Reading> {
    let _span = tracing::info_span!("read").entered();
    read_grid(parse(source?, options, Purpose::Training)?, options)
}

fn read_grid(grid: Grid, options: &ReadOptions) -> Result<Reading> {
    let has_label_row = |grid: &Grid| layout::has_label_row(grid, options);
    let Arranged { mut grid, schema, layout } = arrange(grid, options, has_label_row, |_, _| 0)?;
    if !options.literal {
        grid.set_controls_aside(options.label.as_deref());
    }
    grid.store_by_columns();
    let inferred = infer::infer(&grid, schema, options)?;
    apply::apply(grid, inferred, layout, options)
}

/// What a file is read for.
#[derive(Clone, Copy)]
enum Purpose<'a> {
    Training,
    Sheet,
    /// With the schema of training.
    NewSamples(&'a Schema),
}

/// Parses a file as the options say and, where they and the file are silent, as that of training was.
fn parse(source: Source<'_>, options: &ReadOptions, purpose: Purpose<'_>) -> Result<Grid> {
    let training = if let Purpose::NewSamples(training) = purpose { training } else { &Schema::default() };
    // A panel of the first version has no schema, and was trained on its table as written.
    let predates_assays = matches!(purpose, Purpose::NewSamples(training) if training.columns.is_empty());
    let named = [&options.id, &options.group, &options.batch];
    let holds_names = |heading: &str| {
        // Most headings are of genes, and end in a digit.
        let may_be_id =
            !heading.ends_with(|c: char| c.is_ascii_digit()) || heading.to_lowercase().contains("id");
        named.into_iter().flatten().any(|name| name.eq_ignore_ascii_case(heading))
            || may_be_id && Says::of(heading).names_rows()
    };
    let is_heading = |word: &str| {
        holds_names(word)
            || layout::names_outcome(word, options)
            || names_features(word)
            || word.starts_with("Unnamed")
    };
    let parse_options = ParseOptions {
        no_header: options.no_header,
        as_sheet: matches!(purpose, Purpose::Sheet),
        as_written: options.literal || predates_assays,
        has_repeated_samples: options.group.is_some() || matches!(purpose, Purpose::NewSamples(_)),
        transpose: options.transpose,
        sheet: options.sheet.as_deref(),
        label: options.label.as_deref(),
        missing: &[&options.missing[..], &training.missing].concat(),
        decimal: options.decimal,
        usual_decimal: training.decimal,
        non_detect: training.non_detect.clone(),
        is_heading: &is_heading,
        holds_names: &holds_names,
    };
    Ok(fs_formats::parse(source, &parse_options)?)
}

/// A grid with samples in rows and a distinct name for each column.
struct Arranged {
    grid: Grid,
    /// All but its columns.
    schema: Schema,
    /// The columns' own names, if some had to be given others.
    layout: Vec<String>,
}

/// `has_features_in_rows` is asked if neither the format, the user nor a sample sheet tells the orientation. The
/// features are then named by the column of most `merit`.
fn arrange(
    mut grid: Grid,
    options: &ReadOptions,
    has_features_in_rows: impl Fn(&Grid) -> bool,
    merit: impl Fn(&Grid, &Column) -> usize,
) -> Result<Arranged> {
    let mut is_turned = !grid.is_oriented && (options.transpose || options.feature_id.is_some());
    if is_turned {
        grid = layout::turn(grid, options);
    }
    let sheet = options.labels.as_deref().map(|path| Sheet::open(path, &grid, options)).transpose()?;
    if !grid.is_oriented
        && sheet.as_ref().map_or_else(|| has_features_in_rows(&grid), |sheet| sheet.names_columns(&grid))
    {
        (grid, is_turned) = (layout::turn(grid, options), true);
    }
    let feature_id = layout::name_features(&mut grid, options, merit)?;
    if let Some(sheet) = sheet {
        sheet.annotate(&mut grid, options)?;
    }
    units::drop_row(&mut grid);
    let layout = names::settle(&mut grid);
    let is_turned = is_turned || feature_id.is_some();
    let schema = Schema {
        orientation: if is_turned { Orientation::FeaturesInRows } else { Orientation::SamplesInRows },
        feature_id: feature_id.filter(|heading| !heading.is_empty()),
        missing: options.missing.clone(),
        decimal: grid.lexicon.decimal().mark(),
        non_detect: grid.non_detect.clone(),
        ..Schema::default()
    };
    Ok(Arranged { grid, schema, layout })
}
