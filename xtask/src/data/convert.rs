//! From upstream files to the form of the bundled sets.

use anyhow::{Context, Result, ensure};
use flate2::write::GzEncoder;
use fs_data::{Dataset, Feature, ReadOptions};

use super::manifest::Upstream;
use super::origin::Origin;

/// The rows of all the files, as a gzipped CSV with the label last.
pub fn convert(upstream: &Upstream, origin: &Origin) -> Result<Vec<u8>> {
    let options =
        ReadOptions { label: Some(upstream.label.clone()), literal: true, ..ReadOptions::default() };
    let mut parts = Vec::new();
    for file in &upstream.files {
        parts.push(fs_data::read_bytes(&file.path, &origin.get(file)?, &options)?.data);
    }
    let first = parts.first().context("the manifest lists no files")?;
    ensure!(parts.iter().all(|part| names(part).eq(names(first))), "its files have different features");

    let mut writer = csv::Writer::from_writer(GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    writer.write_record(names(first).chain(["class"]))?;
    for part in &parts {
        for (values, &label) in part.table().values().rows().into_iter().zip(part.labels()) {
            let class = &part.classes()[label];
            let cells =
                part.table().features().iter().zip(values).map(|(feature, &value)| text(feature, value));
            writer.write_record(cells.chain([upstream.rename.get(class).unwrap_or(class).clone()]))?;
        }
    }
    Ok(writer.into_inner()?.finish()?)
}

fn names(data: &Dataset) -> impl Iterator<Item = &str> {
    data.table().features().iter().map(|feature| feature.name.as_str())
}

fn text(feature: &Feature, value: f64) -> String {
    if value.is_nan() {
        return String::new();
    }
    feature.levels.get(value as usize).cloned().unwrap_or_else(|| value.to_string())
}
