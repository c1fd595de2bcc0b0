//! Results whose stored runs are replaced by chosen ones.

use std::path::Path;

use fs_study::document::Document;
use serde_json::{Value, json};

use crate::support::{HEAD, Lab, json, method};

pub type Matrix = [[usize; 2]; 2];

/// Five runs with this many of 100 samples right.
pub fn right(counts: [usize; 5]) -> [Matrix; 5] {
    counts.map(|count| [[50, 0], [100 - count, count - 50]])
}

/// The findings on methods `a` and `b`, whose as-published and then nested runs are those given. The panels of
/// the five runs have 1 to 5 features.
pub fn rigged(layout: &str, a: [[Matrix; 5]; 2], b: [[Matrix; 5]; 2]) -> Document {
    rigged_as(layout, [("a", a), ("b", b)])
}

pub fn rigged_as<const N: usize>(layout: &str, methods: [(&str, [[Matrix; 5]; 2]); N]) -> Document {
    let lab = Lab::new();
    lab.write("printed.csv", "table,dataset,method,classifier,metric,value\n1,noise,a,,accuracy_pct,96\n1,noise,b,,accuracy_mean,0.9\n1,noise,a,,n_features_lt,5\n1,noise,a,,fnr:cancer,0.17\n");
    let settings =
        "metric = 'accuracy'\npublished = 'printed.csv'\nprotocols = { as-published = {}, nested = {} }";
    let blocks =
        methods.iter().zip(["gwo", "de", "ga", "pso"]).map(|((name, _), search)| method(name, search));
    lab.run(&lab.plan(format!("{HEAD}{settings}\n{layout}\n{}", String::from_iter(blocks))));
    // Format 1 has no checksums, so its files can be edited.
    edit(&lab.path("out/plan.json"), |plan| plan["format"] = 1.into());
    for (name, matrices) in methods {
        for (protocol, matrices) in ["as-published", "nested"].into_iter().zip(matrices) {
            edit(&lab.cells(name, protocol)[0], |cell| {
                for (run, matrix) in matrices.iter().enumerate() {
                    cell["runs"][run]["confusion"] = json!(matrix);
                    cell["runs"][run]["features"] = json!(Vec::from_iter(0..=run));
                }
            });
        }
    }
    lab.document()
}

fn edit(path: &Path, change: impl FnOnce(&mut Value)) {
    let mut stored = json(path);
    stored.as_object_mut().unwrap().remove("checksum");
    change(&mut stored);
    std::fs::write(path, stored.to_string()).unwrap();
}
