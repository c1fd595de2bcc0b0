//! From a file to a [`Dataset`].
//!
//! A [`Source`] streams the bytes, and one of the [`formats`] parses them into a [`Grid`] of cells. All else is
//! the same for every format: [`sheet`] joins the labels of a second file, [`orient`] puts samples in rows,
//! [`label`] and [`identity`] take out the columns that are no features, and [`values`] makes a table of the rest.

mod cell;
mod coded;
mod error;
mod formats;
mod grid;
mod identity;
mod label;
mod lexicon;
mod likeness;
mod limits;
mod lists;
mod memory;
mod number;
mod options;
mod orient;
mod predict;
mod sheet;
mod source;
mod spelling;
mod text;
mod transpose;
mod values;
mod words;

use std::path::Path;

use crate::Dataset;
use crate::table::numbered;
use crate::wording::{count, listed, quoted};
pub use error::ReadError;
use error::Result;
use grid::{Column, Grid, Role};
use identity::Identity;
use lexicon::Meaning;
use lists::remove_where;
pub use memory::ColumnValues;
pub use options::ReadOptions;
pub use predict::{NewSamples, read_for_prediction};
use source::Source;
pub use source::{EXAMPLE, checksum};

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
    labelled(load(source?, options, |grid| orient::has_label_row(grid, options))?, options)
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
    if !grid.is_oriented && (options.transpose || options.labels.is_none() && has_features_in_rows(&mut grid))
    {
        grid = orient::transpose(grid);
    }
    if let Some(path) = &options.labels {
        let (joined, of_sheet) = sheet::attach(grid, path, options)?;
        (grid, checksum) = (joined, source::checksum((checksum + &of_sheet).as_bytes()));
    }
    drop_units(&mut grid);
    grid.settle_names();
    Ok(Loaded { grid, format, checksum })
}

/// Drops a first row that has words, such as `years` or `-`, wherever the next rows have numbers.
fn drop_units(grid: &mut Grid) {
    let [first, second, third, ..] = grid.rows[..] else { return };
    let is_number = |row: usize, column| matches!(grid.meaning(row, column), Meaning::Number(_));
    let numeric = grid
        .columns
        .iter()
        .filter(|column| column.stored().is_some() && is_number(second, column) && is_number(third, column));
    let present = numeric.filter(|column| grid.meaning(first, column) != Meaning::Gap);
    let is_wordy =
        present.clone().nth(1).is_some() && !present.clone().any(|column| is_number(first, column));
    if is_wordy && !is_sample(grid, first, present) {
        grid.notes
            .push("left out the first row, which holds units or other words above the numbers".to_owned());
        grid.rows.remove(0);
    }
}

/// Whether a first row with no numbers in its `measured` columns is a sample all the same: it shares a class or
/// category with another, or it has words such as an id but, for measurements, only dashes and limits like `<0.1`.
fn is_sample<'a>(grid: &Grid, first: usize, mut measured: impl Iterator<Item = &'a Column>) -> bool {
    let is_word = |column: &Column| grid.meaning(first, column) == Meaning::Text;
    let recurs = |column: &Column| grid.texts(column).skip(1).any(|text| text == grid.text(first, column));
    let is_unit = |column: &Column| is_word(column) && !grid.text(first, column).starts_with(['<', '>']);
    let mut worded = grid.columns.iter().filter(|column| is_word(column)).peekable();
    worded.peek().is_some() && (!measured.any(is_unit) || worded.any(recurs))
}

fn labelled(Loaded { mut grid, format, checksum }: Loaded, options: &ReadOptions) -> Result<Reading> {
    grid.store_by_columns();
    apply_choices(&mut grid, options)?;
    let index = label::find(&mut grid, options)?;
    let (label, classes) = label::take(&mut grid, index)?;
    let mut identity = identity::take(&mut grid, options)?;

    if classes.codes.contains(&None) {
        drop_unlabelled(&mut grid, &mut identity, &classes.codes);
    }
    if grid.rows.is_empty() {
        return Err(ReadError::new(format!("the label {} is empty", quoted(&label)))
            .help("choose another with --label"));
    }

    let (table, notes) = values::into_table(grid, identity.ids)?;
    let labels = classes.codes.iter().flatten().map(|&code| code as usize).collect();
    let mut data = Dataset::from_codes(table, classes.levels, labels)?;
    if let Some(groups) = &identity.groups {
        data = data.with_groups(groups)?;
    }
    if let Some(positive) = &options.positive {
        data = data.with_positive(positive)?;
    }
    Ok(Reading { data, label, format, checksum, notes })
}

/// Drops the columns that the user does not want, and marks those that they say are categories.
fn apply_choices(grid: &mut Grid, options: &ReadOptions) -> Result<()> {
    for name in &options.as_feature {
        grid.require(name, "--as-feature")?;
    }
    for name in &options.categorical {
        let index = grid.require(name, "--categorical")?;
        grid.columns[index].role = Role::Categories;
    }
    let mut is_dropped = vec![false; grid.columns.len()];
    for name in &options.drop {
        let prefix = name.strip_suffix('*').filter(|_| grid.find(name).is_none());
        let matches =
            |index: &usize| prefix.is_some_and(|prefix| grid.columns[*index].name.starts_with(prefix));
        let mut indices: Vec<usize> = (0..grid.columns.len()).filter(matches).collect();
        if indices.is_empty() {
            indices.push(grid.require(name, "--drop")?);
        }
        indices.into_iter().for_each(|index| is_dropped[index] = true);
    }
    for name in [&options.label, &options.id, &options.group].into_iter().flatten() {
        grid.find(name).into_iter().for_each(|index| is_dropped[index] = false);
    }
    remove_where(&mut grid.columns, |index| is_dropped[index]);
    Ok(())
}

fn drop_unlabelled(grid: &mut Grid, identity: &mut Identity, codes: &[Option<u32>]) {
    let ids = identity.ids.get_or_insert_with(|| numbered(codes.len()));
    let is_unlabelled = |row: usize| codes[row].is_none();
    let dropped = remove_where(ids, is_unlabelled);
    grid.notes.push(format!(
        "left out {} with no label: {}",
        count(dropped.len(), "sample"),
        listed(&dropped)
    ));
    remove_where(&mut grid.rows, is_unlabelled);
    if let Some(groups) = &mut identity.groups {
        remove_where(groups, is_unlabelled);
    }
}
