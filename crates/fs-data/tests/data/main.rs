//! Tests of reading and inspecting, through the public interface.

mod afterwards;
mod assays;
mod cases;
mod counts;
mod declared;
mod defaults;
mod depth;
mod findings;
mod formats;
mod fuzz;
mod outcomes;
mod patients;
mod predict;
mod real_files;
mod related;
mod round_trip;
mod schema;
mod sheets;
mod text;

use fs_data::{Dataset, Feature, Origin, ReadOptions, Reading, Table, read_bytes};

fn reading_with(contents: impl AsRef<[u8]>, options: &ReadOptions) -> Reading {
    read_bytes("in", contents.as_ref(), options).unwrap_or_else(|error| panic!("{error}"))
}

fn reading(contents: impl AsRef<[u8]>) -> Reading {
    reading_with(contents, &ReadOptions::default())
}

fn refusal_with(contents: impl AsRef<[u8]>, options: &ReadOptions) -> String {
    read_bytes("in", contents.as_ref(), options)
        .map(|reading| describe(&reading.data))
        .unwrap_err()
        .to_string()
}

fn refusal(contents: impl AsRef<[u8]>) -> String {
    refusal_with(contents, &ReadOptions::default())
}

fn labelled_by(label: &str) -> ReadOptions {
    ReadOptions { label: Some(label.to_owned()), ..ReadOptions::default() }
}

fn told(notes: &[fs_data::Note]) -> String {
    notes.iter().map(ToString::to_string).collect()
}

#[track_caller]
fn assert_mentions(message: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "not all of {parts:?} in: {message}");
}

fn names(data: &Dataset) -> Vec<&str> {
    data.table().features().iter().map(|feature| feature.name.as_str()).collect()
}

fn classes(data: &Dataset) -> Vec<&str> {
    data.labels().iter().map(|&label| data.classes()[label].as_str()).collect()
}

/// Every column as `name=value,value`, with categories in quotes and `?` for a gap.
fn describe_table(table: &Table) -> String {
    let columns = table.features().iter().enumerate().map(|(index, feature)| {
        let text = |&value: &f64| match feature.levels.get(value as usize) {
            _ if value.is_nan() => "?".to_owned(),
            Some(level) => format!("'{level}'"),
            None => value.to_string(),
        };
        format!("{}={}", feature.name, table.column(index).iter().map(text).collect::<Vec<_>>().join(","))
    });
    columns.collect::<Vec<_>>().join(" ")
}

fn describe(data: &Dataset) -> String {
    format!("{} -> {}", describe_table(data.table()), classes(data).join(","))
}

/// The `wanted` features of new samples, as a panel that was trained on `training` would see them.
fn as_in_training(training: &Dataset, wanted: &[&str], contents: &str) -> Result<Table, String> {
    let wanted: Vec<Feature> = wanted.iter().copied().map(Feature::numeric).collect();
    let origin = training.table().origin().for_panel(&wanted);
    let new = fs_data::read_for_prediction(file(contents), &ReadOptions::default(), &wanted, None, &origin);
    let table = new.map_err(|error| error.to_string())?.table;
    Ok(origin.conform(&table, &wanted).map_err(|error| error.to_string())?.into_owned())
}

fn gzip(contents: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, contents).unwrap();
    encoder.finish().unwrap()
}

fn file(contents: impl AsRef<[u8]>) -> tempfile::TempPath {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    std::io::Write::write_all(&mut file, contents.as_ref()).unwrap();
    file.into_temp_path()
}

/// A file that another program wrote; the scripts lie beside it.
#[cfg(any(feature = "mat", feature = "r", feature = "excel"))]
fn witness(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/witness/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}
