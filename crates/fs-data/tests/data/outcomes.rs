//! Outcomes of every kind, with their strata, shuffles and covariates.

use fs_core::Seed;
use fs_data::{Dataset, Outcome, Preparation, Survival, Table};
use ndarray::Array2;

fn table(rows: usize) -> Table {
    Table::from_array(Array2::from_shape_fn((rows, 3), |(row, column)| (row * (column + 2) % 7) as f64))
        .unwrap()
}

fn survival(time: Vec<f64>, event: impl Fn(usize) -> bool) -> Outcome {
    Outcome::Survival(Survival { event: (0..time.len()).map(event).collect(), time })
}

fn counting(rows: usize) -> Vec<f64> {
    (0..rows).map(|row| row as f64).collect()
}

#[test]
fn strata_are_quantiles_and_keep_events_apart_from_censored_times() {
    let falling = Outcome::Numbers(counting(20).into_iter().rev().collect());
    assert_eq!(falling.strata(), [[1; 10], [0; 10]].concat());
    assert_eq!(survival(counting(25), |row| row >= 5).strata(), [&[2; 5][..], &[0; 10], &[1; 10]].concat());
}

#[test]
fn unusable_outcomes_are_refused_with_their_cause() {
    let refusal = |outcome| Dataset::with_outcome(table(10), outcome).unwrap_err().to_string();
    let mut negative = counting(10);
    negative[3] = -2.0;
    assert!(refusal(survival(negative, |_| true)).contains("sample `4` is -2, which is negative"));
    assert!(refusal(survival(counting(10), |_| false)).contains("has none"));
    assert!(refusal(survival(counting(10), |row| row < 2)).contains("only 2"));
    assert!(refusal(Outcome::Numbers(vec![1.5; 10])).contains("the same outcome"));
    assert!(refusal(Outcome::Numbers(vec![f64::NAN; 10])).contains("not a usable number"));
    assert!(Dataset::with_outcome(table(10), survival(counting(10), |_| true)).is_ok(), "a time of zero");
}

#[test]
fn a_shuffle_moves_whole_patients_and_stays_within_batches() {
    let names = |size: usize| Vec::from_iter((0..40).map(|row| (row / size).to_string()));
    let times = Vec::from_iter((0..40).map(|row| f64::from(row / 2)));
    let data = Dataset::with_outcome(table(40), survival(times.clone(), |row| row / 2 % 2 == 0)).unwrap();
    let data = data.with_groups(&names(2)).unwrap().with_batches(&names(20)).unwrap();
    let shuffled = data.with_shuffled_labels(Seed(1));
    let Survival { time, event } = shuffled.outcome().survival().unwrap();
    assert_ne!(*time, times);
    for row in 0..40 {
        assert_eq!(time[row], time[row ^ 1]);
        assert_eq!(time[row] < 10.0, row < 20);
        assert_eq!(event[row], time[row] % 2.0 == 0.0);
    }
}

#[test]
fn one_patient_with_two_classes_does_not_stop_the_others_from_swapping() {
    let labels = Vec::from_iter((0..30).map(|row| if row == 0 || row >= 15 { "b" } else { "a" }));
    let patients = Vec::from_iter((0..30).map(|row: usize| row.max(1).to_string()));
    let data = Dataset::new(table(30), &labels).unwrap().with_groups(&patients).unwrap();
    let shuffled = data.with_shuffled_labels(Seed(1));
    assert_ne!(shuffled.labels()[2..], data.labels()[2..]);
    assert_eq!(shuffled.class_counts(), data.class_counts());
}

#[test]
fn leading_covariates_are_marked_in_prepared_samples() {
    let data = Dataset::with_outcome(table(10), Outcome::Numbers(counting(10))).unwrap();
    let data = data.with_covariates(&["3"]).unwrap();
    let samples = Preparation::default().samples(&data.all_rows(), &[2, 0, 1]);
    assert_eq!((samples.n_covariate_columns(), samples.outcome()), (1, data.outcome()));
    assert_eq!(samples.select_features(&[0, 2]).n_covariates(), 1);
    assert_eq!(samples.select_features(&[1, 2]).n_covariates(), 0);
}
