//! From a file to a [`Dataset`].
//!
//! A [`Source`] streams the bytes, and one of the [`formats`] parses them into a [`Grid`] of cells. All else
//! is the same for every format: [`sheet`] joins the labels of a second file and [`orient`] puts samples in
//! rows. Then [`labelled`] makes a data set for training, or [`predict`] a table of new samples. In both,
//! [`label`] and [`identity`] take out the columns that are no features, and [`values`] turns the rest into
//! numbers.

mod cell;
mod coded;
mod counts;
mod error;
mod formats;
mod grid;
mod identity;
mod label;
mod labelled;
mod lexicon;
mod limits;
mod lists;
mod matching;
mod memory;
mod names;
mod number;
mod options;
mod orient;
mod predict;
mod sheet;
mod source;
mod spelling;
mod text;
mod transpose;
mod units;
mod unpack;
mod values;
mod words;

use std::path::Path;

use crate::Dataset;
pub use error::ReadError;
use error::Result;
use grid::Grid;
use labelled::Labelled;
pub use memory::ColumnValues;
pub use options::{Normalize, ReadOptions};
pub use predict::{NewSamples, read_for_prediction};
pub use source::EXAMPLE;
use source::Source;
pub use unpack::checksum;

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

fn read_source(source: Result<Source<'_>>, options: &ReadOptions) -> Result<Reading> {
    let Loaded { grid, format, checksum } =
        load(source?, options, |grid| orient::has_label_row(grid, options))?;
    let Labelled { data, label, notes } = Labelled::new(grid, options)?;
    Ok(Reading { data, label, format, checksum, notes })
}

/// A grid with samples in rows and a distinct name for each column.
struct Loaded {
    grid: Grid,
    format: &'static str,
    checksum: String,
}

/// `has_features_in_rows` is asked if neither the format, the user nor a sample sheet tells the orientation.
fn load(
    mut source: Source<'_>,
    options: &ReadOptions,
    has_features_in_rows: impl Fn(&mut Grid) -> bool,
) -> Result<Loaded> {
    let (mut grid, format) = formats::parse(&mut source, options)?;
    let mut checksum = source.checksum()?;
    let is_transposed = !grid.is_oriented
        && (options.transpose || options.labels.is_none() && has_features_in_rows(&mut grid));
    if is_transposed {
        grid = orient::transpose(grid);
    }
    if let Some(path) = &options.labels {
        let (joined, of_sheet) = sheet::attach(grid, path, options)?;
        (grid, checksum) = (joined, unpack::checksum((checksum + &of_sheet).as_bytes()));
    }
    units::drop_row(&mut grid);
    names::settle(&mut grid);
    Ok(Loaded { grid, format, checksum })
}
