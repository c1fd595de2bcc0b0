//! Data, folds and the two ways of predicting out of fold.

use fs_core::Seed;
use fs_data::{Folds, Samples};
use fs_models::{Model, Prediction, Scorer};
use ndarray::Array2;
use rand::Rng;

/// The model that `spec` names.
pub fn model(spec: &str) -> Box<dyn Model> {
    fs_models::registry().parse(spec).unwrap()
}

/// Samples from rows written out.
pub fn samples<const N: usize>(rows: &[[f64; N]], labels: &[usize]) -> Samples {
    Samples::from_array(ndarray::aview2(rows), labels).unwrap()
}

/// Noise from -1 to 1, in which each class has its own columns raised by `signal`. Classes take turns.
pub fn planted(n_rows: usize, n_columns: usize, n_classes: usize, signal: f64, seed: u64) -> Samples {
    let mut stream = Seed(seed).stream();
    let values = Array2::from_shape_fn((n_rows, n_columns), |(row, column)| {
        stream.random_range(-1.0..1.0) + if column % n_classes == row % n_classes { signal } else { 0.0 }
    });
    Samples::from_array(values.view(), &Vec::from_iter((0..n_rows).map(|row| row % n_classes))).unwrap()
}

/// The same samples with every value changed.
pub fn mapped(samples: &Samples, change: impl Fn(f32) -> f32) -> Samples {
    let mut matrix = samples.matrix().clone();
    matrix.columns_mut().flatten().for_each(|value| *value = change(*value));
    Samples::new(matrix, samples.labels().to_vec(), samples.n_classes())
}

/// Unstratified random folds, of which each repeat uses the first `n_used`.
pub fn random_folds(n_rows: usize, n_folds: usize, n_used: usize, n_repeats: usize, seed: u64) -> Folds {
    let mut stream = Seed(seed).named("folds").stream();
    let repeat = |_| {
        let mut rows = Vec::from_iter(0..n_rows);
        rows.sort_by_cached_key(|_| stream.random::<u64>());
        (0..n_used).map(|fold| rows.iter().copied().skip(fold).step_by(n_folds).collect()).collect()
    };
    Folds::new(n_rows, (0..n_repeats).map(repeat).collect()).unwrap()
}

/// Every column's index.
pub fn all_columns(samples: &Samples) -> Vec<usize> {
    (0..samples.matrix().n_columns()).collect()
}

/// What a scorer says of every held-out row.
pub fn scored(scorer: &mut dyn Scorer, samples: &Samples, folds: &Folds, columns: &[usize]) -> Prediction {
    Prediction::from_fn(folds.n_held_out(), samples.n_classes(), |out| scorer.predict(columns, out).unwrap())
}

/// Out-of-fold predictions the fast way.
pub fn validated(model: &dyn Model, samples: &Samples, folds: &Folds, columns: &[usize]) -> Prediction {
    scored(&mut *model.validator(samples, folds, Seed(1)).scorer(), samples, folds, columns)
}

/// Out-of-fold predictions the plain way: a fit for each fold.
pub fn refitted(model: &dyn Model, samples: &Samples, folds: &Folds, columns: &[usize]) -> Prediction {
    let mut all = Prediction { labels: Vec::new(), probabilities: Array2::zeros((0, samples.n_classes())) };
    for fold in 0..folds.n_folds() {
        let fitted = model.fit(&samples.select(&folds.train(fold), columns), Seed(1).child(fold)).unwrap();
        let prediction = fitted.predict(&samples.matrix().select(folds.test(fold), columns));
        all.labels.extend(prediction.labels);
        all.probabilities.append(ndarray::Axis(0), prediction.probabilities.view()).unwrap();
    }
    all
}
