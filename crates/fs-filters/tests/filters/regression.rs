//! The filters for survival and numbers. fs-models compares their statistics with recorded ones.

use approx::assert_relative_eq;
use fs_filters::{CoxScore, FRegression, Filter, Matrix, Outcome, Samples, Survival};
use ndarray::{Array2, array};

#[test]
fn the_cox_score_of_two_groups_is_the_log_rank_statistic() {
    // By hand: the first group has 2 events, against 1/2 + 1/3 expected, with a variance of 1/4 + 2/9.
    let values = array![[1.0, 5.0], [1.0, 5.0], [0.0, 5.0], [0.0, 5.0]];
    let survival = Survival { time: vec![0.0, 2.0, 3.0, 4.0], event: vec![true; 4] };
    let scores = CoxScore
        .scores(&Samples::with_outcome(Matrix::from_array(values.view()), Outcome::Survival(survival)));
    assert_relative_eq!(scores[0], (7.0_f64 / 6.0).powi(2) / (17.0 / 36.0), max_relative = 1e-9);
    assert_eq!(scores[1], 0.0);
}

#[test]
fn a_feature_that_echoes_a_covariate_falls_behind_a_category_that_adds_to_it() {
    let noise = |row: usize, step: usize| (row * step % 17) as f64 / 17.0;
    let value = |(row, column): (usize, usize)| match column {
        0 => row as f64,
        1 => row as f64 + noise(row, 5),
        level => f64::from(row % 3 == level - 2),
    };
    let numbers =
        Outcome::Numbers((0..60).map(|row| row as f64 + (row % 3) as f64 + noise(row, 3)).collect());
    let samples =
        Samples::with_outcome(Matrix::from_array(Array2::from_shape_fn((60, 5), value).view()), numbers);
    let samples = samples.with_feature_widths([1, 1, 3]);
    let order =
        |samples: &Samples| Vec::from_iter(FRegression.rank(samples, 3).iter().map(|ranked| ranked.feature));
    assert_eq!(order(&samples)[2], 2);
    assert_eq!(order(&samples.with_covariates(1)), [2, 1, 0]);
}
