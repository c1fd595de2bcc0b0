//! `genesift inspect`.

use std::path::PathBuf;

use anyhow::Result;
use fs_data::{
    ColumnSchema, Dataset, Finding, Kind, Normalization, Orientation, Outcome, Reading, Reason, Role, Schema,
};
use serde_json::json;

use crate::flags::{ReadFlags, outcome_in_words};
use crate::output::{print, print_json, some_of};
use crate::progress::during;

/// How many names stand for a longer list.
const SHOWN: usize = 5;
/// With more columns than this, the JSON counts the plain numeric features instead of listing them.
const MOST_LISTED: usize = 200;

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
        let options = self.reading.options()?;
        let reading = during("reading the data", || fs_data::read_for_inspection(&self.data, &options))?;
        let findings = during("checking the data", || fs_data::inspect(&reading.data));
        if self.json { print_json(&document(&reading, &findings)) } else { print(text(&reading, &findings)) }
    }
}

fn patients(data: &Dataset) -> Option<usize> {
    data.groups().and_then(|groups| groups.iter().max()).map(|last| last + 1)
}

fn categories(data: &Dataset) -> Vec<&str> {
    let features = data.table().features().iter();
    features.filter(|feature| feature.is_category()).map(|feature| feature.name.as_str()).collect()
}

fn names(schema: &Schema, role: Role) -> Vec<&str> {
    schema.with_role(role).map(|column| column.name.as_str()).collect()
}

fn document(reading: &Reading, findings: &[Finding]) -> serde_json::Value {
    let (data, table, schema) = (&reading.data, reading.data.table(), reading.schema());
    let classes = data.classes().iter().cloned().zip(data.class_counts().into_iter().map(Into::into));
    let is_plain = |column: &ColumnSchema| column.reason == Reason::Default && column.kind == Kind::Numbers;
    let mut listed = schema.clone();
    listed.columns.retain(|column| schema.columns.len() <= MOST_LISTED || !is_plain(column));
    let mut described = json!(listed);
    described["unlisted_features"] = json!(schema.columns.len() - listed.columns.len());
    json!({
        "samples": table.n_samples(),
        "features": table.n_features() - data.covariates().len(),
        "missing": table.n_missing(),
        "outcome": data.outcome().kind(),
        "classes": serde_json::Map::from_iter(classes),
        "events": data.outcome().survival().map(|survival| survival.n_events()),
        "label": reading.label,
        "positive": data.positive().map(|class| &data.classes()[class]),
        "patients": patients(data),
        "batches": data.batches().map(|_| data.batch_names().len()),
        "covariates": names(schema, Role::Covariate),
        "categories": categories(data),
        "format": reading.format,
        "schema": described,
        "notes": Vec::from_iter(reading.notes.iter().map(ToString::to_string)),
        "findings": Vec::from_iter(findings.iter().map(Finding::to_string)),
    })
}

fn text(reading: &Reading, findings: &[Finding]) -> String {
    let (data, table, schema) = (&reading.data, reading.data.table(), reading.schema());
    let features = names(schema, Role::Feature);
    let is_classes = matches!(data.outcome(), Outcome::Classes { .. });
    let layout = (schema.orientation == Orientation::FeaturesInRows).then(|| {
        let named = schema.feature_id.as_ref().map(|heading| format!(", named by {heading}"));
        format!("features in rows{}", named.unwrap_or_default())
    });
    let some = |names: &[&str], shown| (!names.is_empty()).then(|| some_of(names, shown));
    let facts = [
        ("format", Some(reading.format.to_owned())),
        ("layout", layout),
        ("samples", Some(format!("{} ({})", table.n_samples(), some_of(table.sample_ids(), SHOWN)))),
        ("features", Some(format!("{} ({})", features.len(), some_of(&features, SHOWN)))),
        ("missing", Some(table.n_missing().to_string())),
        ("gap codes", (!schema.missing.is_empty()).then(|| schema.missing.join(", "))),
        ("decimal", (schema.decimal == Some(',')).then(|| "comma".to_owned())),
        (
            "normalised",
            (schema.normalization != Normalization::None).then(|| schema.normalization.to_string()),
        ),
        ("label", Some(names(schema, Role::Outcome).join(", "))),
        (if is_classes { "classes" } else { "outcome" }, Some(outcome_in_words(data))),
        ("positive", data.positive().map(|class| data.classes()[class].clone())),
        ("patients", patients(data).map(|patients| patients.to_string())),
        (
            "batches",
            data.batches()
                .map(|_| format!("{} ({})", data.batch_names().len(), some_of(data.batch_names(), SHOWN))),
        ),
        ("categories", some(&categories(data), 4 * SHOWN)),
    ];
    let mut lines =
        Vec::from_iter(facts.into_iter().filter_map(|(name, fact)| Some(format!("{name:<12}{}", fact?))));
    lines.push(format!("\n{}\n", columns(schema)));
    lines.extend(reading.notes.iter().map(|note| format!("note: {note}")));
    let kind = |finding: &Finding| if finding.is_serious() { "warning" } else { "note" };
    lines.extend(findings.iter().map(|finding| format!("{}: {finding}", kind(finding))));
    lines.join("\n").trim_end().to_owned()
}

/// One line for all columns that share a role, a kind and a reason.
fn columns(schema: &Schema) -> String {
    let mut alike: Vec<(&ColumnSchema, Vec<&str>)> = Vec::new();
    for column in &schema.columns {
        let key = |column: &ColumnSchema| (column.role, column.kind, column.reason);
        match alike.iter_mut().find(|(first, _)| key(first) == key(column)) {
            Some((_, names)) => names.push(&column.name),
            None => alike.push((column, vec![&column.name])),
        }
    }
    let line = |(first, names): &(&ColumnSchema, Vec<&str>)| {
        let why =
            if first.reason == Reason::Default { String::new() } else { format!(" ({})", first.reason) };
        let shown = if first.role == Role::Feature { SHOWN } else { 4 * SHOWN };
        format!(
            "\n{:<12}{:<12}{}{why}",
            first.role.to_string(),
            first.kind.to_string(),
            some_of(names, shown)
        )
    };
    format!("{:<12}{:<12}columns", "role", "kind") + &String::from_iter(alike.iter().map(line))
}
