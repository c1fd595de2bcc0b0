//! Prints each filter's five best features of a table.
//!
//! `cargo run --release -p fs-filters --example rank -- data/colon.csv.gz`

use fs_data::{Preparation, ReadOptions};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: rank DATA")?;
    let data = fs_data::read(path, &ReadOptions::default())?.data;
    let features = data.table().features();
    let samples = Preparation::default().samples(&data.all_rows(), &Vec::from_iter(0..features.len()));

    let filters = fs_filters::registry();
    for entry in filters.entries() {
        let filter = filters.parse(entry.name)?;
        if !filter.handles(samples.outcome().kind()) {
            continue;
        }
        let best = filter.rank(&samples, 5);
        let names: Vec<&str> = best.iter().map(|ranked| features[ranked.feature].name.as_str()).collect();
        println!("{:12} {}", entry.name, names.join(", "));
    }
    Ok(())
}
