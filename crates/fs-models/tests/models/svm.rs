//! The SVM by hand, and each of its solvers against the conditions of optimality or another solver.

use approx::assert_relative_eq;
use fs_core::Seed;
use fs_data::{Matrix, Samples};
use fs_models::{Classifier, Prediction};

use crate::support::*;

fn fitted(spec: &str, train: &Samples) -> Box<dyn Classifier> {
    model(spec).fit(train, Seed(1)).unwrap()
}

/// Of two classes, positive for the first.
fn decisions(classifier: &dyn Classifier, rows: &Matrix) -> Vec<f32> {
    classifier
        .predict(rows)
        .probabilities
        .rows()
        .into_iter()
        .map(|row| 0.5 * (row[0] / row[1]).ln())
        .collect()
}

fn largest_gap(a: &Prediction, b: &Prediction) -> f32 {
    (&a.probabilities - &b.probabilities).iter().fold(0.0, |largest, gap| gap.abs().max(largest))
}

#[test]
fn the_widest_margin_is_found_even_far_from_zero() {
    for origin in [0.0, 1e6] {
        let at = |rows: &[[f64; 2]], labels| mapped(&samples(rows, labels), |value| value + origin);
        let svm = fitted(
            "svm:kernel=linear",
            &at(&[[4.0, 0.0], [7.0, 5.0], [0.0, 0.0], [-1.0, 3.0]], &[0, 0, 1, 1]),
        );
        let values = decisions(&*svm, at(&[[2.0, 9.0], [5.0, 0.0]], &[0, 0]).matrix());
        assert_relative_eq!(values[..], [0.0, 1.5], epsilon = 1e-3);
        assert_relative_eq!(svm.importances().unwrap()[..], [0.25, 0.0], epsilon = 1e-3);
    }
}

#[test]
fn with_no_row_on_the_margin_the_bias_is_the_middle_of_its_interval() {
    // Both coefficients are 0.1, so the slope is 0.2, and any bias from -1 to 0.6 has the same loss.
    let train = samples(&[[2.0], [0.0]], &[0, 1]);
    let values = decisions(&*fitted("svm:kernel=linear,c=0.1", &train), train.matrix());
    assert_relative_eq!(values[..], [0.2, -0.2], epsilon = 1e-5);
}

#[test]
fn copies_of_the_rows_at_a_share_of_the_cost_give_the_same_machine() {
    // The copies make the table tall, which takes the primal solver or the blocks.
    let small = planted(300, 5, 3, 0.8, 1);
    let tall = small.select(&Vec::from_iter((0..7500).map(|row| row % 300)), &all_columns(&small));
    for kernel in ["kernel=linear", "gamma=0.5"] {
        let predict = |c, train| fitted(&format!("svm:{kernel},c={c}"), train).predict(small.matrix());
        assert!(largest_gap(&predict(1.0, &small), &predict(0.04, &tall)) < 3e-3, "{kernel}");
    }
}

#[test]
fn a_tall_fit_meets_the_conditions_of_optimality() {
    let train = planted(9000, 4, 2, 0.9, 2);
    let svm = fitted("svm:c=2", &train);
    let sign = |row: usize| 1.0 - 2.0 * train.labels()[row] as f32;
    let values = decisions(&*svm, train.matrix());
    let count = |limit: f32| (0..9000).filter(|&row| sign(row) * values[row] < limit).count();
    let saved = svm.save();
    let terms = saved["machines"]["expansions"]["expansions"][0]["terms"].as_array().unwrap();
    let at_bound = terms.iter().filter(|term| term[1].as_f64().unwrap().abs() == 2.0).count();
    // Rows inside the margin are at their bound, and support vectors are not outside it.
    assert!(500 < count(0.998) && count(0.998) <= at_bound && terms.len() <= count(1.002));
}

#[test]
fn raw_intensities_are_solved_like_small_numbers_at_a_high_cost() {
    // The wide case has every row twice, under both labels for some, so that no plane separates it.
    let wide = planted(20, 60, 2, 0.2, 4);
    let twice = wide.matrix().select(&Vec::from_iter((0..40).map(|row| row % 20)), &all_columns(&wide));
    let wide = Samples::new(twice, (0..40).map(|row| (row + usize::from(row > 35)) % 2).collect(), 2);
    for small in [planted(80, 4, 2, 0.5, 3), wide] {
        let raw = mapped(&small, |value| 8192.0 * value);
        let loss = |svm: Box<dyn Classifier>, train: &Samples| -> f32 {
            let margins = decisions(&*svm, train.matrix()).into_iter().zip(train.labels());
            margins.map(|(value, &label)| (1.0 - value * (1.0 - 2.0 * label as f32)).max(0.0)).sum()
        };
        let expected = loss(fitted("svm:kernel=linear,c=50", &small), &small);
        assert!(expected > 5.0);
        assert_relative_eq!(loss(fitted("svm:kernel=linear", &raw), &raw), expected, max_relative = 5e-3);
        let (model, folds) = (model("svm:kernel=linear"), random_folds(raw.n_rows(), 4, 4, 1, 5));
        let [fast, plain] = [validated, refitted].map(|way| way(&*model, &raw, &folds, &all_columns(&raw)));
        assert!(largest_gap(&fast, &plain) < 1e-2);
    }
}

#[test]
fn a_hopeless_cost_ends_in_an_error_with_a_remedy() {
    let noise = planted(60, 1, 2, 0.0, 6);
    let error = model("svm:c=1e12").fit(&noise, Seed(1)).err().unwrap();
    assert!(
        error.to_string().contains("did not converge") && error.to_string().contains("help: scale"),
        "{error}"
    );
}

#[test]
fn a_validator_fits_gamma_once_on_all_its_rows() {
    let (samples, folds) = (planted(40, 6, 2, 1.0, 7), random_folds(40, 4, 4, 1, 8));
    let gamma = 1.0 / (2.0 * samples.select_features(&[1, 4]).matrix().view().var(0.0));
    let fixed = refitted(&*model(&format!("svm:gamma={gamma}")), &samples, &folds, &[1, 4]);
    assert!(largest_gap(&validated(&*model("svm"), &samples, &folds, &[1, 4]), &fixed) < 2e-3);
}

#[test]
fn folds_that_start_from_the_full_solution_end_where_a_fresh_fit_does() {
    // Whole numbers repeat rows; the rare class leaves some folds without it.
    let planted = mapped(&planted(70, 40, 3, 0.6, 9), |value| (2.0 * value).round());
    let labels = planted.labels().iter().enumerate().map(|(row, &label)| if row == 5 { 3 } else { label });
    let samples = Samples::new(planted.matrix().clone(), labels.collect(), 4);
    for spec in ["svm:kernel=linear,c=0.3", "svm:kernel=linear,weights=balanced", "svm:gamma=0.05,c=5"] {
        for (n_folds, n_columns) in [(70, 2), (70, 7), (70, 40), (10, 7), (30, 40)] {
            let (folds, columns) = (random_folds(70, n_folds, n_folds, 1, 10), Vec::from_iter(0..n_columns));
            let [fast, plain] =
                [validated, refitted].map(|way| way(&*model(spec), &samples, &folds, &columns));
            assert!(largest_gap(&fast, &plain) < 1e-2, "{spec}, {n_folds} folds, {n_columns} columns");
        }
    }
}

#[test]
fn settings_that_make_no_sense_are_refused() {
    for spec in ["svm:c=0", "svm:c=nan", "svm:gamma=0", "svm:gamma=auto", "svm:kernel=poly"] {
        assert!(
            fs_models::registry().parse(spec).is_err_and(|error| error.to_string().contains("must be")),
            "{spec}"
        );
    }
}
