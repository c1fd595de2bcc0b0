//! Picks a panel from a table: `cargo run --release -p fs-select --example select -- data/colon.csv.gz`.

use fs_select::{Recipe, Request, Toolbox, select};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("give the path of a table")?;
    let data = fs_data::read(path, &fs_data::ReadOptions::default())?.data;
    let (answer, _panel) = select(&data, &Request::new(Recipe::preset("auto")?), &Toolbox::default())?;

    println!("panel: {}", answer.features.join(", "));
    if let Some(held_out) = answer.held_out {
        println!("held-out balanced accuracy: {:.3}", held_out.scores.balanced_accuracy);
    }
    Ok(())
}
