//! Decision trees and random forests.

use fs_core::Seed;
use fs_data::{Matrix, Samples};
use fs_models::OutOfFold;
use serde_json::{Value, json};

use crate::fits::{CASES, assert_close};
use crate::support::*;

#[test]
fn a_tree_matches_scikit_learn_where_no_splits_tie() {
    for case in CASES.iter() {
        for recorded in &case.record.trees {
            let what = format!("{} on {}", recorded.model, case.record.data);
            let fitted = model(&recorded.model).fit(&case.train, Seed(1)).unwrap();
            assert_close(&what, &fitted.predict(case.test.matrix()), &recorded.probabilities, 2e-6);
            for (column, importance) in fitted.importances().unwrap().into_iter().enumerate() {
                let expected = recorded.importances.get(&column).unwrap_or(&0.0);
                assert!((importance - expected).abs() < 2e-6, "{what}, column {column}");
            }
        }
    }
}

#[test]
fn a_forest_has_scikit_learns_brier_score_within_the_spread_over_seeds() {
    for case in CASES.iter() {
        case.record.forest.assert_matches(&case.record.data, |seed| {
            let mut errors =
                model("rf").fit(&case.train, Seed(seed)).unwrap().predict(case.test.matrix()).probabilities;
            case.test.labels().iter().enumerate().for_each(|(row, &label)| errors[[row, label]] -= 1.0);
            f64::from(errors.pow2().sum()) / case.test.n_rows() as f64
        });
    }
}

/// The split of `rows` with the purest children, by exact fractions: the lowest column, then threshold.
fn plain_split(train: &Samples, rows: &[usize], min_leaf: usize) -> Option<(usize, f32)> {
    let mut best: Option<(u64, u64, usize, f32)> = None;
    for column in all_columns(train) {
        let values = train.matrix().column(column);
        let mut order = rows.to_vec();
        order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
        let (mut left, mut right) = (vec![0_u64; train.n_classes()], vec![0_u64; train.n_classes()]);
        rows.iter().for_each(|&row| right[train.labels()[row]] += 1);
        for (&[row, next], n_left) in order.array_windows().zip(1..) {
            left[train.labels()[row]] += 1;
            right[train.labels()[row]] -= 1;
            let n_right = rows.len() as u64 - n_left;
            let squares = |counts: &[u64]| counts.iter().map(|count| count * count).sum::<u64>();
            let (purity, divisor) = (squares(&left) * n_right + squares(&right) * n_left, n_left * n_right);
            let is_better = best.is_none_or(|(record, per, ..)| purity * per > record * divisor);
            if values[row] < values[next] && n_left.min(n_right) >= min_leaf as u64 && is_better {
                best = Some((purity, divisor, column, values[row].midpoint(values[next])));
            }
        }
    }
    best.map(|(_, _, column, threshold)| (column, threshold))
}

/// The class shares that a textbook tree gives to each of the `asked` rows of `test`.
fn plain_tree(
    train: &Samples,
    rows: &[usize],
    min_leaf: usize,
    (test, asked): (&Matrix, &[usize]),
    out: &mut [Vec<f32>],
) {
    let is_pure = rows.iter().all(|&row| train.labels()[row] == train.labels()[rows[0]]);
    let Some((column, threshold)) = plain_split(train, rows, min_leaf).filter(|_| !is_pure) else {
        let counts = train.select(rows, &[]).class_counts();
        let shares = Vec::from_iter(counts.iter().map(|&count| count as f32 / rows.len() as f32));
        return asked.iter().for_each(|&row| out[row].clone_from(&shares));
    };
    for left in [true, false] {
        let side = |matrix: &Matrix, rows: &[usize]| {
            Vec::from_iter(
                rows.iter().copied().filter(|&row| (matrix.column(column)[row] <= threshold) == left),
            )
        };
        plain_tree(train, &side(train.matrix(), rows), min_leaf, (test, &side(test, asked)), out);
    }
}

#[test]
fn a_full_tree_equals_the_textbook_tree() {
    // Rows, columns, classes, distinct values in a unit, least leaf: small and large nodes, ties, many classes.
    let shapes = [
        (40, 37, 2, 1e6, 1),
        (90, 20, 5, 2.0, 1),
        (120, 18, 19, 1e6, 1),
        (700, 3, 3, 0.7, 2),
        (5000, 2, 2, 1e6, 9),
        (600, 5, 4, 40.0, 1),
    ];
    for ((n_rows, n_columns, n_classes, grain, min_leaf), seed) in shapes.into_iter().zip(0..) {
        let train = mapped(&planted(n_rows, n_columns, n_classes, 0.5, seed), |value| {
            (value * grain).round() / grain
        });
        let test = planted(400, n_columns, n_classes, 0.5, seed + 100);
        let mut expected = vec![Vec::new(); 400];
        plain_tree(
            &train,
            &Vec::from_iter(0..n_rows),
            min_leaf,
            (test.matrix(), &Vec::from_iter(0..400)),
            &mut expected,
        );
        let fitted = model(&format!("dt:leaf={min_leaf}")).fit(&train, Seed(1)).unwrap();
        assert_close(&format!("{n_rows} x {n_columns}"), &fitted.predict(test.matrix()), &expected, 0.0);
    }
}

#[test]
fn every_shortcut_of_scoring_leaves_the_answer_unchanged() {
    let specs =
        ["dt:weights=balanced", "rf:trees=21", "rf:trees=8,depth=3,leaf=2,weights=balanced,candidates=20"];
    for (n_rows, n_columns, n_classes, grain) in [(50, 400, 4, 1e6), (331, 30, 3, 0.6), (900, 9, 2, 300.0)] {
        let samples = mapped(&planted(n_rows, n_columns, n_classes, 0.4, 1), |value| (value * grain).round());
        let folds = random_folds(n_rows, 4, 2, 1, 2);
        for spec in specs {
            let model = model(spec);
            let validator = model.validator(&samples, &folds, Seed(1));
            let (mut scorer, mut labels) = (validator.scorer(), vec![0; folds.n_held_out()]);
            for gap in [2, 3, 7] {
                let columns = Vec::from_iter((0..n_columns).filter(|column| column % gap != 0));
                let plain = refitted(&*model, &samples, &folds, &columns);
                scorer.predict(&columns, OutOfFold { labels: &mut labels, probabilities: None }).unwrap();
                assert_eq!(labels, plain.labels, "{spec}, {n_rows} rows");
                assert_eq!(scored(&mut *scorer, &samples, &folds, &columns), plain, "{spec}, {n_rows} rows");
            }
        }
    }
}

#[test]
fn a_forest_finds_the_one_column_that_is_not_constant() {
    let labels = Vec::from_iter((0..40).map(|row| row % 2));
    let mut matrix = Matrix::zeros(40, 100);
    matrix
        .columns_mut()
        .nth(63)
        .unwrap()
        .iter_mut()
        .zip(&labels)
        .for_each(|(value, &label)| *value = label as f32);
    let train = Samples::new(matrix, labels, 2);
    let fitted = model("rf").fit(&train, Seed(1)).unwrap();
    assert_eq!(fitted.importances().unwrap()[63], 1.0);
    assert!(fitted.predict(train.matrix()).probabilities.iter().all(|share| [0.0, 1.0].contains(share)));
}

#[test]
fn neighbouring_floats_are_told_apart_and_signed_zeros_are_not() {
    let low = 1_f32.next_up();
    for copies in [1, 100] {
        let rows = [low.into(), low.next_up().into(), 0.0, -0.0].map(|value| [value]).repeat(copies);
        let train = samples(&rows, &[0, 1, 0, 1].repeat(copies));
        let prediction = model("dt").fit(&train, Seed(1)).unwrap().predict(train.matrix());
        assert_eq!(prediction.probabilities.column(1).to_vec()[..4], [0.0, 1.0, 0.5, 0.5]);
    }
}

#[test]
fn a_tree_thousands_of_levels_deep_is_saved_and_loaded() {
    // Alternating classes make each split peel off one row.
    let rows = Vec::from_iter((0..3000).map(|row| [f64::from(row)]));
    let train = samples(&rows, &[0, 1].repeat(1500));
    let text = model("dt").fit(&train, Seed(1)).unwrap().save().to_string();
    let loaded = model("dt").load(&text.parse().unwrap()).unwrap();
    assert_eq!(loaded.predict(train.matrix()).labels, train.labels());
}

#[test]
fn a_damaged_tree_is_refused() {
    let load = |split: Value| {
        let tree = json!({"root": 0, "splits": [split], "leaves": [1.0, 0.0, 0.0, 1.0]});
        model("dt").load(&json!({"n_classes": 2, "importances": [1.0], "trees": [tree]})).is_ok()
    };
    assert!(load(json!([0, 0.5, [-1, -2]])));
    for damaged in [
        json!([1, 0.5, [-1, -2]]),
        json!([0, 0.5, [0, -2]]),
        json!([0, 0.5, [1, -2]]),
        json!([0, 0.5, [-1, -3]]),
    ] {
        assert!(!load(damaged.clone()), "{damaged}");
    }
}

/// One column that counts the rows, whose class changes at `step`.
fn staircase(n_rows: usize, step: usize) -> Samples {
    let values = ndarray::Array2::from_shape_fn((n_rows, 1), |(row, _)| row as f64);
    Samples::from_array(values.view(), &Vec::from_iter((0..n_rows).map(|row| usize::from(row >= step))))
        .unwrap()
}

#[test]
fn a_tall_forest_cuts_at_the_nearest_edge_of_a_bin() {
    let threshold = |spec: &str, n_rows: usize| {
        let saved = model(spec).fit(&staircase(n_rows, 5000), Seed(1)).unwrap().save();
        saved["trees"][0]["splits"][0][1].as_f64().unwrap()
    };
    // Of three bins, the first holds two thirds of the lower class, and the last two thirds of the upper. The bootstrap
    // may miss a few rows beside a cut.
    assert!((threshold("rf:trees=1,bins=3", 20_000) - 3333.0).abs() < 5.0);
    assert!((threshold("rf:trees=1,bins=all", 16_384) - 4999.5).abs() < 5.0);
    assert!((threshold("rf:trees=1,bins=3", 9999) - 4999.5).abs() < 5.0);
}

#[test]
fn a_tall_forest_sets_apart_a_class_that_is_rarer_than_one_bin() {
    for step in [25, 19_975] {
        let train = staircase(20_000, step);
        let called = model("rf:trees=9").fit(&train, Seed(1)).unwrap().predict(train.matrix()).labels;
        assert!(called.iter().zip(train.labels()).filter(|(called, truth)| called != truth).count() <= 1);
    }
}

#[test]
fn a_tall_forest_with_a_bin_for_each_value_is_the_exact_one() {
    // Narrow and wide tables lay out their bins differently.
    for n_columns in [5, 40] {
        let source = crate::support::planted(10_000, n_columns, 3, 1.0, 1);
        let samples = crate::support::mapped(&source, |value| (value * 4.0).round());
        let chances =
            |spec: &str| model(spec).fit(&samples, Seed(1)).unwrap().predict(samples.matrix()).probabilities;
        assert_eq!(chances("rf:trees=2,depth=4"), chances("rf:trees=2,depth=4,bins=all"));
    }
}

#[test]
fn a_tree_that_draws_one_row_is_one_leaf_and_the_forest_gives_the_prevalence() {
    let train = staircase(100, 25);
    let prediction = model("rf:trees=2000,draws=1").fit(&train, Seed(1)).unwrap().predict(train.matrix());
    assert!(prediction.probabilities.column(0).iter().all(|share| (share - 0.25).abs() < 0.03));
}
