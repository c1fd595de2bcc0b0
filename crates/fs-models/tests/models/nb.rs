//! Naive Bayes by hand, and its table at the edges.

use approx::assert_relative_eq;
use fs_core::Seed;
use fs_data::Folds;

use crate::support::*;

#[test]
fn the_posterior_is_the_hand_calculation() {
    // N(1, 1) from two rows against N(4, 4) from four: at 2 the odds are 2 e^-0.5 to 4 e^-0.5 / 2.
    let train = samples(&[[0.0], [2.0], [2.0], [2.0], [6.0], [6.0]], &[0, 0, 1, 1, 1, 1]);
    let prediction =
        model("nb").fit(&train, Seed(1)).unwrap().predict(samples(&[[2.0], [0.0]], &[0, 0]).matrix());
    assert_relative_eq!(prediction.probabilities[(0, 0)], 0.5, epsilon = 1e-6);
    assert_relative_eq!(prediction.probabilities[(1, 0)], 1.0 / (1.0 + (-1.5_f32).exp()), epsilon = 1e-6);
}

#[test]
fn a_column_that_varies_only_in_the_held_out_row_is_ignored() {
    let rows = [[9e5, 0.2], [0.1, 0.0], [0.1, 0.5], [0.1, 2.0], [0.1, 3.0], [0.1, 2.2]];
    let (samples, folds) = (samples(&rows, &[0, 0, 0, 1, 1, 1]), Folds::new(6, vec![vec![vec![0]]]).unwrap());
    let with = |columns| validated(&*model("nb"), &samples, &folds, columns);
    assert_eq!(with(&[0, 1]), with(&[1]));
}

#[test]
fn neither_units_nor_a_far_origin_matter() {
    let samples = mapped(&planted(40, 5, 3, 0.5, 1), |value| (16.0 * value).round());
    let (folds, columns) = (random_folds(40, 40, 40, 1, 2), all_columns(&samples));
    let near = validated(&*model("nb"), &samples, &folds, &columns);
    let far = validated(&*model("nb"), &mapped(&samples, |value| 3.0 * value + 1e7), &folds, &columns);
    assert_eq!(near.labels, far.labels);
    assert!((near.probabilities - far.probabilities).iter().all(|gap| gap.abs() < 1e-5));
}

#[test]
fn columns_beyond_the_memory_budget_give_the_same_answers() {
    // 3.2 MB a column: the table has room for two thirds of them.
    let (samples, folds) = (planted(2000, 60, 10, 0.2, 3), random_folds(2000, 2, 2, 40, 4));
    let (model, last) = (model("nb"), Vec::from_iter(50..60));
    let validator = model.validator(&samples, &folds, Seed(1));
    let mut scorer = validator.scorer();
    scored(&mut *scorer, &samples, &folds, &Vec::from_iter(0..50));
    assert!(scored(&mut *scorer, &samples, &folds, &last) == validated(&*model, &samples, &folds, &last));
}
