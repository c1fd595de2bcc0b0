//! Reads a table in any format, and says what was found.
//!
//! `cargo run -p fs-data --all-features --example inspect -- FILE [LABEL [SAMPLE_SHEET]]`

use std::process::ExitCode;

use fs_data::{ReadOptions, Reading, inspect, read};

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().unwrap_or_else(|| "-".to_owned());
    let label = arguments.next().filter(|label| !label.is_empty());
    let options = ReadOptions { label, labels: arguments.next().map(Into::into), ..ReadOptions::default() };
    match read(path, &options) {
        Ok(reading) => {
            describe(&reading);
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn describe(Reading { data, label, format, notes, .. }: &Reading) {
    let table = data.table();
    eprintln!("{format}, labelled by {label}");
    notes.iter().for_each(|note| eprintln!("note: {note}"));
    inspect(data).iter().for_each(|finding| eprintln!("warning: {finding}"));
    println!("{} samples, {} features, {} gaps", table.n_samples(), table.n_features(), table.n_missing());
    for (class, count) in data.classes().iter().zip(data.class_counts()) {
        println!("class {class}: {count}");
    }
    for (index, feature) in table.features().iter().enumerate().take(8) {
        let first = &table.column(index)[..table.n_samples().min(6)];
        println!("{}: {first:?} {}", feature.name, feature.levels.join(" | "));
    }
}
