//! What scikit-learn's linear models, trees and networks predict, as `witness/fits.py` recorded it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use fs_data::{Preparation, ReadOptions, Samples, Scale};
use fs_models::Prediction;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Record {
    pub data: String,
    columns: usize,
    classes: Vec<String>,
    /// For each model, the probabilities of the first held-out rows.
    pub linear: BTreeMap<String, Vec<Vec<f32>>>,
    pub trees: Vec<TreeRecord>,
    pub forest: Spread,
    pub network: Spread,
}

#[derive(Deserialize)]
pub struct TreeRecord {
    pub model: String,
    pub probabilities: Vec<Vec<f32>>,
    /// The columns that matter at all, and how much.
    pub importances: BTreeMap<usize, f64>,
}

/// A score over twenty seeds.
#[derive(Debug, Deserialize)]
pub struct Spread {
    mean: f64,
    sd: f64,
}

impl Spread {
    /// Whether the mean score over twenty seeds is within three standard errors of the recorded one.
    pub fn assert_matches(&self, what: &str, score: impl Fn(u64) -> f64) {
        const SEEDS: u64 = 20;
        let mean = (0..SEEDS).map(score).sum::<f64>() / SEEDS as f64;
        let standard_error = self.sd * (2.0 / SEEDS as f64).sqrt();
        assert!((mean - self.mean).abs() < 3.0 * standard_error, "{what}: {mean} against {self:?}");
    }
}

/// A record with the rows that it was made from.
pub struct Case {
    pub record: Record,
    pub train: Samples,
    pub standardised_train: Samples,
    pub test: Samples,
}

pub static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let records: Vec<Record> = serde_json::from_str(include_str!("../witness/fits.json")).unwrap();
    records.into_iter().map(case).collect()
});

fn case(record: Record) -> Case {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../data/{}.csv.gz", record.data));
    let data = fs_data::read(&path, &ReadOptions::default()).unwrap().data;
    assert_eq!(data.classes(), record.classes);
    let (test, train) = (0..data.labels().len()).partition(|row| row % 5 == 0);
    let (train, test, features) = (data.rows(train), data.rows(test), Vec::from_iter(0..record.columns));
    let prepared = |rows, scale| Preparation { scale, ..Preparation::default() }.samples(rows, &features);
    Case {
        train: prepared(&train, Scale::None),
        standardised_train: prepared(&train, Scale::Standard),
        test: prepared(&test, Scale::None),
        record,
    }
}

/// Compares the leading rows of `prediction`, as many as were recorded.
pub fn assert_close(what: &str, prediction: &Prediction, recorded: &[Vec<f32>], tolerance: f32) {
    for (ours, theirs) in prediction.probabilities.rows().into_iter().zip(recorded) {
        let is_close = ours.iter().zip(theirs).all(|(a, b)| (a - b).abs() <= tolerance);
        assert!(is_close, "{what}: {ours} against {theirs:?}");
    }
}
