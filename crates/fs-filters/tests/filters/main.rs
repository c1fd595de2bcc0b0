//! The filters against outside witnesses, plain versions of themselves, and their common promises.

mod categories;
mod conformance;
mod oracles;
mod plain;
mod regression;
mod witnesses;

use fs_core::Seed;
use fs_data::Samples;
use fs_filters::{OutcomeKind, Ranked, registry};
use ndarray::Array2;
use rand::Rng;

fn rank(spec: &str, samples: &Samples, keep: usize) -> Vec<Ranked> {
    registry().parse(spec).unwrap().rank(samples, keep)
}

/// The features, best first.
fn order(spec: &str, samples: &Samples) -> Vec<usize> {
    rank(spec, samples, usize::MAX).iter().map(|ranked| ranked.feature).collect()
}

/// Each feature's score, or 0 if it is left out.
fn scores(spec: &str, samples: &Samples) -> Vec<f64> {
    let mut scores = vec![0.0; samples.n_features()];
    rank(spec, samples, usize::MAX).iter().for_each(|ranked| scores[ranked.feature] = ranked.score);
    scores
}

fn filter_names() -> Vec<&'static str> {
    let handles_classes = |name: &&str| registry().parse(name).unwrap().handles(OutcomeKind::Classes);
    registry().entries().iter().map(|entry| entry.name).filter(handles_classes).collect()
}

fn from_columns(columns: &[Vec<f64>], labels: &[usize]) -> Samples {
    let values = Array2::from_shape_fn((labels.len(), columns.len()), |(row, column)| columns[column][row]);
    Samples::from_array(values.view(), labels).unwrap()
}

fn columns(samples: &Samples) -> Vec<Vec<f64>> {
    samples.matrix().view().columns().into_iter().map(|values| values.mapv(f64::from).to_vec()).collect()
}

/// Whole numbers, so that distances are exact. A small `spread` makes many ties. Every third feature is
/// raised in one class.
fn random(n_rows: usize, n_features: usize, n_classes: usize, spread: i32) -> Samples {
    let mut stream = Seed(7).child(n_rows).child(n_features).stream();
    let labels: Vec<usize> = (0..n_rows).map(|_| stream.random_range(0..n_classes)).collect();
    let values = Array2::from_shape_fn((n_rows, n_features), |(row, feature)| {
        let raised = feature % 3 == 0 && labels[row] == feature / 3 % n_classes;
        f64::from(stream.random_range(-spread..=spread) + if raised { spread } else { 0 })
    });
    Samples::from_array(values.view(), &labels).unwrap()
}

#[track_caller]
fn assert_close(what: &str, found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len(), "{what}");
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        let close = approx::relative_eq!(found, expected, epsilon = tolerance, max_relative = tolerance);
        assert!(close, "{what}, feature {index}: {found} should be {expected}");
    }
}
