//! Linear discriminant analysis and logistic regression.

use fs_core::Seed;
use fs_data::{Matrix, Samples};
use fs_models::Prediction;
use serde_json::json;

use crate::fits::{CASES, assert_close};
use crate::support::*;

fn refitted_on(spec: &str, train: &Samples) -> Prediction {
    model(spec).fit(train, Seed(1)).unwrap_or_else(|error| panic!("{spec}: {error}")).predict(train.matrix())
}

fn rows_of(prediction: &Prediction) -> Vec<Vec<f32>> {
    prediction.probabilities.rows().into_iter().map(|row| row.to_vec()).collect()
}

/// The same samples in other units: the columns are multiplied by `factors` in turn.
fn rescaled(samples: &Samples, factors: &[f32]) -> Samples {
    let mut matrix = samples.matrix().clone();
    for (column, factor) in matrix.columns_mut().zip(factors.iter().cycle()) {
        column.iter_mut().for_each(|value| *value *= factor);
    }
    Samples::new(matrix, samples.labels().to_vec(), samples.n_classes())
}

#[test]
fn probabilities_match_scikit_learn_on_unscaled_data() {
    for case in CASES.iter() {
        for (spec, recorded) in &case.record.linear {
            let prediction = model(spec).fit(&case.train, Seed(1)).unwrap().predict(case.test.matrix());
            assert_close(&format!("{spec} on {}", case.record.data), &prediction, recorded, 2e-5);
        }
    }
}

#[test]
fn lda_matches_a_hand_calculation() {
    // Means 1 and 5, pooled variance 1: the log odds are 4 (x - 3), plus ln 2 for the larger class.
    let train = samples(&[[0.0], [2.0], [4.0], [6.0], [4.0], [6.0]], &[0, 0, 1, 1, 1, 1]);
    let rows = samples(&[[3.0], [3.25]], &[0, 0]);
    for (spec, prior_odds) in [("lda", 2.0), ("lda:weights=balanced", 1.0)] {
        let expected =
            [prior_odds, prior_odds * 1_f32.exp()].map(|odds| vec![1.0 / (1.0 + odds), odds / (1.0 + odds)]);
        assert_close(
            spec,
            &model(spec).fit(&train, Seed(1)).unwrap().predict(rows.matrix()),
            &expected,
            1e-6,
        );
    }
}

#[test]
fn with_nothing_to_learn_the_probabilities_are_the_priors() {
    let train = samples(&[[7.0, 0.0]; 4], &[0, 1, 1, 1]);
    for name in ["lda", "logistic"] {
        assert_close(name, &refitted_on(name, &train), &[vec![0.25, 0.75]], 1e-6);
        assert_close(
            name,
            &refitted_on(&format!("{name}:weights=balanced"), &train),
            &[vec![0.5, 0.5]],
            1e-6,
        );
    }
}

#[test]
fn constant_columns_change_nothing_even_when_they_make_the_table_wide() {
    let tall = planted(210, 20, 3, 0.3, 1);
    let mut matrix = Matrix::zeros(210, 300);
    for (index, column) in matrix.columns_mut().enumerate() {
        if index < 20 {
            column.copy_from_slice(tall.matrix().column(index))
        } else {
            column.fill(0.1 * index as f32)
        }
    }
    let wide = Samples::new(matrix, tall.labels().to_vec(), 3);
    for spec in ["lda", "lda:shrinkage=0.01", "lda:shrinkage=1", "logistic"] {
        assert_close(spec, &refitted_on(spec, &wide), &rows_of(&refitted_on(spec, &tall)), 1e-4);
        let importances = model(spec).fit(&wide, Seed(1)).unwrap().importances().unwrap();
        assert_eq!(importances[20..], [0.0; 280], "{spec}");
    }
}

#[test]
fn lda_ignores_the_units_of_columns() {
    for train in [planted(40, 6, 3, 0.5, 2), planted(20, 50, 2, 0.1, 3)] {
        let expected = rows_of(&refitted_on("lda", &train));
        assert_close("lda", &refitted_on("lda", &rescaled(&train, &[1e-9, 1.0, 1e12])), &expected, 1e-4);
    }
}

#[test]
fn lda_uses_a_column_that_is_constant_within_each_class() {
    let train = samples(&[[0.0, 0.3], [0.0, 0.9], [1.0, 0.8], [1.0, 0.2]], &[0, 0, 1, 1]);
    for spec in ["lda", "lda:shrinkage=0"] {
        assert_close(
            spec,
            &refitted_on(spec, &train),
            &[vec![1.0, 0.0], vec![1.0, 0.0], vec![0.0, 1.0]],
            1e-6,
        );
    }
}

#[test]
fn logistic_regression_converges_whatever_the_units_and_the_penalty() {
    let shapes = [(5, 2, 2), (30, 4, 2), (30, 4, 5), (24, 24, 3), (12, 70, 2), (16, 70, 4), (300, 40, 3)];
    for ((n_rows, n_columns, n_classes), seed) in shapes.into_iter().zip(0..) {
        for (signal, c) in [(0.2, 1e-6), (0.2, 1.0), (0.2, 1e6), (3.0, 1.0), (3.0, 1e9)] {
            for factors in [[1.0, 1.0, 1.0], [1e-6, 1.0, 1e6], [1e5, 1e4, 1e5], [1e14, 1e-14, 1.0]] {
                let train = rescaled(&planted(n_rows, n_columns, n_classes, signal, seed), &factors);
                let what = format!("{n_rows} x {n_columns}, signal {signal}, c {c}, units {factors:?}");
                let fitted = model(&format!("logistic:c={c}")).fit(&train, Seed(1)).expect(&what);
                // At the optimum of the free intercepts, each class's probabilities add up to its size.
                let totals = fitted.predict(train.matrix()).probabilities.sum_axis(ndarray::Axis(0));
                for (total, count) in totals.iter().zip(train.class_counts()) {
                    assert!((total - count as f32).abs() < 1e-2, "{what}: {totals}");
                }
            }
        }
    }
}

#[test]
fn a_damaged_linear_model_is_refused() {
    let score = |class: usize, weights: &[f64]| json!({"class": class, "intercept": 0.0, "weights": weights});
    let load = |scores| model("lda").load(&json!({"n_classes": 2, "scores": scores})).is_ok();
    assert!(load(vec![score(0, &[1.0]), score(1, &[2.0])]));
    assert!(!load(vec![]));
    assert!(!load(vec![score(0, &[1.0]), score(2, &[2.0])]));
    assert!(!load(vec![score(0, &[1.0]), score(1, &[])]));
}
