//! `genesift inspect`.

use std::path::PathBuf;

use anyhow::Result;
use fs_data::{Finding, Reading};
use serde_json::json;

use crate::flags::ReadFlags;
use crate::output::{print, print_json, some_of};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  genesift inspect data.csv\n  genesift inspect counts.tsv --labels samples.csv --label condition"
)]
pub struct Inspect {
    /// The table
    data: PathBuf,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Inspect {
    pub fn run(self) -> Result<()> {
        let reading = fs_data::read(&self.data, &self.reading.options())?;
        let findings = fs_data::inspect(&reading.data);
        if self.json { print_json(&document(&reading, &findings)) } else { print(text(&reading, &findings)) }
    }
}

fn patients(reading: &Reading) -> Option<usize> {
    reading.data.groups().and_then(|groups| groups.iter().max()).map(|last| last + 1)
}

fn categories(reading: &Reading) -> Vec<&str> {
    let features = reading.data.table().features().iter();
    features.filter(|feature| feature.is_category()).map(|feature| feature.name.as_str()).collect()
}

fn document(reading: &Reading, findings: &[Finding]) -> serde_json::Value {
    let (data, table) = (&reading.data, reading.data.table());
    let classes = data.classes().iter().cloned().zip(data.class_counts().into_iter().map(Into::into));
    json!({
        "samples": table.n_samples(),
        "features": table.n_features(),
        "missing": table.n_missing(),
        "classes": serde_json::Map::from_iter(classes),
        "label": reading.label,
        "positive": data.positive().map(|class| &data.classes()[class]),
        "patients": patients(reading),
        "categories": categories(reading),
        "format": reading.format,
        "notes": reading.notes,
        "findings": Vec::from_iter(findings.iter().map(Finding::to_string)),
    })
}

fn text(reading: &Reading, findings: &[Finding]) -> String {
    const SHOWN: usize = 5;
    let (data, table) = (&reading.data, reading.data.table());
    let names: Vec<&str> = table.features().iter().map(|feature| feature.name.as_str()).collect();
    let classes =
        data.classes().iter().zip(data.class_counts()).map(|(class, count)| format!("{class} {count}"));
    let mut lines = vec![
        format!("format      {}", reading.format),
        format!("samples     {} ({})", table.n_samples(), some_of(table.sample_ids(), SHOWN)),
        format!("features    {} ({})", table.n_features(), some_of(&names, SHOWN)),
        format!("missing     {}", table.n_missing()),
        format!("label       {}", reading.label),
        format!("classes     {}", classes.collect::<Vec<_>>().join(", ")),
    ];
    lines.extend(data.positive().map(|class| format!("positive    {}", data.classes()[class])));
    lines.extend(patients(reading).map(|patients| format!("patients    {patients}")));
    let categories = categories(reading);
    lines
        .extend((!categories.is_empty()).then(|| format!("categories  {}", some_of(&categories, 4 * SHOWN))));
    lines.extend(reading.notes.iter().map(|note| format!("note: {note}")));
    let kind = |finding: &Finding| if finding.is_serious() { "warning" } else { "note" };
    lines.extend(findings.iter().map(|finding| format!("{}: {finding}", kind(finding))));
    lines.join("\n")
}
