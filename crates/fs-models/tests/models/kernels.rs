//! KNN, naive Bayes and the SVM against scikit-learn, as recorded by `witness/kernels.py`.

use std::path::Path;

use fs_core::Seed;
use fs_data::{Folds, Preparation, ReadOptions, Samples, Scale};
use serde::Deserialize;

use crate::fits::assert_close;
use crate::support::*;

#[derive(Deserialize)]
struct Record {
    data: String,
    columns: usize,
    fits: Vec<Fit>,
    linear_leave_one_out: String,
}

#[derive(Deserialize)]
struct Fit {
    spec: String,
    standardised: bool,
    labels: String,
    probabilities: Vec<Vec<f32>>,
    importances: Option<Vec<f64>>,
}

/// Each record, with its raw and its standardised samples.
fn records() -> impl Iterator<Item = (Record, [Samples; 2])> {
    let records: Vec<Record> = serde_json::from_str(include_str!("../witness/kernels.json")).unwrap();
    records.into_iter().map(|record| {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../data/{}.csv.gz", record.data));
        let (data, features) =
            (fs_data::read(path, &ReadOptions::default()).unwrap().data, 0..record.columns);
        let prepared = |scale| {
            Preparation { scale, ..Preparation::default() }
                .samples(&data.all_rows(), &Vec::from_iter(features.clone()))
        };
        (record, [Scale::None, Scale::Standard].map(prepared))
    })
}

fn classes(digits: &str) -> Vec<usize> {
    digits.bytes().map(|digit| usize::from(digit - b'0')).collect()
}

#[test]
fn predictions_and_importances_are_scikit_learns() {
    for (record, samples) in records() {
        for fit in &record.fits {
            let (samples, what) =
                (&samples[usize::from(fit.standardised)], format!("{} on {}", fit.spec, record.data));
            let (test, train): (Vec<_>, Vec<_>) = (0..samples.n_rows()).partition(|row| row % 5 == 0);
            let columns = all_columns(samples);
            let fitted = model(&fit.spec).fit(&samples.select(&train, &columns), Seed(1)).unwrap();
            let prediction = fitted.predict(&samples.matrix().select(&test, &columns));
            assert_close(
                &what,
                &prediction,
                &fit.probabilities,
                if fit.spec.starts_with("svm") { 2e-3 } else { 1e-4 },
            );
            for (row, (&ours, theirs)) in prediction.labels.iter().zip(classes(&fit.labels)).enumerate() {
                // scikit-learn gives tied neighbours' votes to the lower class.
                let shares = prediction.probabilities.row(row);
                assert!(ours == theirs || shares[ours] == shares[theirs], "{what}, row {row}");
            }
            assert_eq!(fitted.importances().is_some(), fit.importances.is_some(), "{what}");
            for (ours, theirs) in fitted.importances().iter().flatten().zip(fit.importances.iter().flatten())
            {
                approx::assert_relative_eq!(ours.sqrt(), theirs.sqrt(), epsilon = 2e-3, max_relative = 2e-3);
            }
        }
    }
}

#[test]
fn leaving_one_out_of_a_linear_svm_gives_scikit_learns_labels() {
    for (record, [_, samples]) in records() {
        let folds =
            Folds::new(samples.n_rows(), vec![(0..samples.n_rows()).map(|row| vec![row]).collect()]).unwrap();
        let prediction = validated(&*model("svm:kernel=linear"), &samples, &folds, &Vec::from_iter(0..8));
        assert_eq!(prediction.labels, classes(&record.linear_leave_one_out), "{}", record.data);
    }
}
