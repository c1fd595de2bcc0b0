//! From a file to a [`Dataset`].
//!
//! A [`Source`] streams the bytes, and [`fs_formats`] parses them into a [`Grid`] of cells. All else
//! is the same for every format: [`sheet`] joins the labels of a second file and [`orient`] puts samples in
//! rows. Then [`labelled`] makes a data set for training, or [`predict`] a table of new samples. In both,
//! [`label`] and [`identity`] take out the columns that are no features, and [`values`] turns the rest into
//! numbers.

mod counts;
mod error;
mod identity;
mod label;
mod labelled;
mod matching;
mod memory;
mod names;
mod options;
mod orient;
mod predict;
mod sheet;
mod units;
mod values;

use std::path::Path;

use crate::{Dataset, Origin};
pub use error::ReadError;
use error::Result;
pub use fs_formats::{EXAMPLE, checksum};
use fs_formats::{FormatError, Grid, ParseOptions, Source};
use labelled::Labelled;
pub use memory::ColumnValues;
pub use options::{Normalize, ReadOptions};
pub use predict::{NewSamples, read_for_prediction};

/// A labelled table, and how it was obtained.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The samples and their classes.
    pub data: Dataset,
    /// The name of the column that the classes came from.
    pub label: String,
    /// The name of the file's format, such as `ARFF`.
    pub format: &'static str,
    /// The SHA-256 of the file as stored, in hexadecimal; with a sample sheet, that of their two checksums.
    pub checksum: String,
    /// Each decision that was taken for the user, as a sentence.
    pub notes: Vec<String>,
}

/// Reads a labelled table in any format, compressed or not. The path `-` is standard input, and
/// [`EXAMPLE`] is built in.
pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Reading> {
    let path = path.as_ref();
    read_source(Source::open(path), options).map_err(|error| error.in_file(&path.to_string_lossy()))
}

/// Reads a labelled table from the contents of a file; `name` stands for it in messages.
pub fn read_bytes(name: &str, stored: &[u8], options: &ReadOptions) -> Result<Reading> {
    read_source(Source::new(stored), options).map_err(|error| error.in_file(name))
}

fn read_source(source: Result<Source<'_>, FormatError>, options: &ReadOptions) -> Result<Reading> {
    let Loaded { grid, origin } = load(source?, options, |grid| orient::has_label_row(grid, options))?;
    let (format, checksum) = (grid.format, grid.checksum.clone());
    let Labelled { data, label, notes } = Labelled::new(grid, origin, options)?;
    Ok(Reading { data, label, format, checksum, notes })
}

/// A grid with samples in rows and a distinct name for each column.
struct Loaded {
    grid: Grid,
    origin: Origin,
}

/// `has_features_in_rows` is asked if neither the format, the user nor a sample sheet tells the orientation.
fn load(
    source: Source<'_>,
    options: &ReadOptions,
    has_features_in_rows: impl Fn(&mut Grid) -> bool,
) -> Result<Loaded> {
    let mut grid = parse(source, options)?;
    let is_transposed = !grid.is_oriented
        && (options.transpose || options.labels.is_none() && has_features_in_rows(&mut grid));
    if is_transposed {
        grid = orient::transpose(grid);
    }
    if let Some(path) = &options.labels {
        grid = sheet::attach(grid, path, options)?;
    }
    units::drop_row(&mut grid);
    let origin = Origin { layout: names::settle(&mut grid), ..Origin::default() };
    Ok(Loaded { grid, origin })
}

fn parse(source: Source<'_>, options: &ReadOptions) -> Result<Grid> {
    let holds_names = |heading: &str| identity::may_name_samples(heading, options);
    let options = ParseOptions {
        no_header: options.no_header,
        transpose: options.transpose,
        sheet: options.sheet.as_deref(),
        label: options.label.as_deref(),
        missing: &options.missing,
        decimal: options.decimal,
        is_heading: &|word| {
            holds_names(word) || label::is_named_so(word, options) || orient::names_features(word)
        },
        holds_names: &holds_names,
        ..ParseOptions::default()
    };
    Ok(fs_formats::parse(source, &options)?)
}
