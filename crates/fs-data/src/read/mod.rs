//! From a file to a [`Dataset`].

mod options;

use std::io::Read;
use std::path::Path;

use ndarray::{Array2, ShapeBuilder};
use sha2::Digest;

use crate::{Dataset, Feature, Table, natural_order};
pub use options::ReadOptions;

/// A file that cannot be read; the text names the file, the place, the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ReadError(String);

/// A labelled table, and how it was obtained.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The samples and their classes.
    pub data: Dataset,
    /// The name of the column that the classes came from.
    pub label: String,
    /// The name of the file's format, such as `CSV`.
    pub format: &'static str,
    /// The SHA-256 of the file as stored, in hexadecimal.
    pub checksum: String,
    /// Each decision that was taken for the user, as a sentence.
    pub notes: Vec<String>,
}

/// Samples to classify.
#[derive(Clone, Debug)]
pub struct NewSamples {
    /// Exactly the wanted features, in their order and with their levels. Any other level is a gap.
    pub table: Table,
    /// Each sample's class, where the file gives one.
    pub labels: Vec<Option<String>>,
    /// Each decision that was taken for the user, as a sentence.
    pub notes: Vec<String>,
}

fn fail(error: impl ToString) -> ReadError {
    ReadError(error.to_string())
}

type Columns = Vec<(String, Vec<String>)>;

fn columns(stored: &[u8]) -> Result<Columns, ReadError> {
    let mut text = Vec::new();
    if stored.starts_with(&[0x1f, 0x8b]) {
        flate2::read::MultiGzDecoder::new(stored).read_to_end(&mut text).map_err(fail)?;
    } else {
        text.extend(stored);
    }
    let tabs = text.iter().take_while(|&&byte| byte != b'\n').any(|&byte| byte == b'\t');
    let mut reader = csv::ReaderBuilder::new().delimiter(if tabs { b'\t' } else { b',' }).from_reader(&*text);
    let mut columns: Columns =
        reader.headers().map_err(fail)?.iter().map(|name| (name.to_owned(), Vec::new())).collect();
    for record in reader.records() {
        let record = record.map_err(fail)?;
        columns.iter_mut().zip(&record).for_each(|((_, cells), cell)| cells.push(cell.to_owned()));
    }
    Ok(columns)
}

fn take(columns: &mut Columns, name: &str) -> Result<Vec<String>, ReadError> {
    let index = columns.iter().position(|column| column.0 == name);
    Ok(columns.remove(index.ok_or_else(|| fail(format!("there is no column `{name}`")))?).1)
}

fn table(features: Vec<Feature>, columns: &Columns) -> Result<Table, ReadError> {
    let n_samples = columns.first().map_or(0, |column| column.1.len());
    let mut values = Vec::new();
    for (feature, (_, cells)) in features.iter().zip(columns) {
        values.extend(cells.iter().map(|cell| match feature.levels.iter().position(|level| level == cell) {
            Some(level) => level as f64,
            None => cell.parse().unwrap_or(f64::NAN),
        }));
    }
    let values = Array2::from_shape_vec((n_samples, features.len()).f(), values).map_err(fail)?;
    Table::new(features, (1..=n_samples).map(|row| row.to_string()).collect(), values).map_err(fail)
}

/// Reads a labelled table.
pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Reading, ReadError> {
    let path = path.as_ref();
    let stored = std::fs::read(path).map_err(|error| fail(format!("{}: {error}", path.display())))?;
    read_bytes(&path.to_string_lossy(), &stored, options)
}

/// Reads a labelled table from the contents of a file; `name` stands for it in messages.
pub fn read_bytes(name: &str, stored: &[u8], options: &ReadOptions) -> Result<Reading, ReadError> {
    let mut columns = columns(stored).map_err(|error| fail(format!("{name}: {error}")))?;
    let label = options.label.clone().unwrap_or("class".to_owned());
    let labels = take(&mut columns, &label)?;
    let groups = options.group.as_ref().map(|name| take(&mut columns, name)).transpose()?;
    for name in options.drop.iter().chain(&options.id) {
        take(&mut columns, name)?;
    }
    let feature = |(name, cells): &(String, Vec<String>)| {
        let mut levels: Vec<String> = Vec::new();
        if cells.iter().any(|cell| !cell.is_empty() && cell.parse::<f64>().is_err()) {
            levels.extend(cells.iter().filter(|cell| !cell.is_empty()).cloned());
            levels.sort_by(|a, b| natural_order(a, b));
            levels.dedup();
        }
        Feature { name: name.clone(), levels }
    };
    let table = table(columns.iter().map(feature).collect(), &columns)?;
    let mut data = Dataset::new(table, &labels).map_err(fail)?;
    if let Some(groups) = groups {
        data = data.with_groups(&groups).map_err(fail)?;
    }
    if let Some(positive) = &options.positive {
        data = data.with_positive(positive).map_err(fail)?;
    }
    let checksum = sha2::Sha256::digest(stored).iter().map(|byte| format!("{byte:02x}")).collect();
    Ok(Reading { data, label, format: "CSV", checksum, notes: Vec::new() })
}

/// Reads the `wanted` features of new samples, matched by name. `label_hint` names the column that held
/// the classes in training.
pub fn read_for_prediction(
    path: impl AsRef<Path>,
    options: &ReadOptions,
    wanted: &[Feature],
    label_hint: Option<&str>,
) -> Result<NewSamples, ReadError> {
    let mut columns = columns(&std::fs::read(path).map_err(fail)?)?;
    let found = wanted.iter().map(|feature| Ok((String::new(), take(&mut columns, &feature.name)?)));
    let table = table(wanted.to_vec(), &found.collect::<Result<_, ReadError>>()?)?;
    let labels = match options.label.as_deref().or(label_hint).map(|name| take(&mut columns, name)) {
        Some(Ok(labels)) => labels.into_iter().map(Some).collect(),
        _ => vec![None; table.n_samples()],
    };
    Ok(NewSamples { table, labels, notes: Vec::new() })
}
