//! Selects a panel from a table and writes its report.
//!
//! `cargo run --release -p fs-report --example report -- data/colon.csv.gz colon-report [METHOD]`

use std::error::Error;
use std::path::Path;

use fs_data::ReadOptions;
use fs_select::{Recipe, Request, Source, Toolbox};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [table, folder, method @ ..] = arguments.as_slice() else {
        return Err("usage: report TABLE FOLDER [METHOD]".into());
    };
    let (table, folder) = (Path::new(table), Path::new(folder));

    let reading = fs_data::read(table, &ReadOptions::default())?;
    let recipe = Recipe::preset(method.first().map_or("auto", String::as_str))?;
    let request = Request { details: true, source: Source::of(&reading, table), ..Request::new(recipe) };
    let toolbox = Toolbox::default();
    let (answer, _panel) = fs_select::select(&reading.data, &request, &toolbox)?;

    println!("{}", fs_report::verdict(&answer).join("\n"));
    for file in fs_report::selection_files(&answer, &toolbox) {
        fs_files::write_whole(&folder.join(file.name), file.contents)?;
    }
    Ok(())
}
