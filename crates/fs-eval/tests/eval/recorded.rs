//! Agreement with SciPy and scikit-learn, as recorded by `witness/record.py`.

use approx::assert_relative_eq;
use fs_eval::stats::{self, Better, Histogram, PValue, Summary};
use fs_eval::{Average, Confusion, Grader};
use ndarray::Array2;
use serde_json::Value;

fn cases(name: &str) -> Vec<Value> {
    let recorded: Value = serde_json::from_str(include_str!("../witness/recorded.json")).unwrap();
    recorded[name].as_array().unwrap().clone()
}

/// Every number in a value, however deeply nested.
fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(items) => items.iter().flat_map(numbers).collect(),
        number => vec![number.as_f64().unwrap()],
    }
}

fn whole_numbers(value: &Value) -> Vec<usize> {
    serde_json::from_value(value.clone()).unwrap()
}

fn matrix(value: &Value) -> Array2<f64> {
    let shape = (value.as_array().unwrap().len(), value[0].as_array().unwrap().len());
    Array2::from_shape_vec(shape, numbers(value)).unwrap()
}

/// SciPy saw whole numbers. Dividing them adds the rounding noise that fractions of patients have.
fn fractions(value: &Value) -> Vec<f64> {
    numbers(value).iter().map(|count| count / 62.0).collect()
}

fn truth_and_probabilities(case: &Value) -> (Vec<usize>, Array2<f32>) {
    (whole_numbers(&case["truth"]), matrix(&case["probabilities"]).mapv(|value| value as f32))
}

#[track_caller]
fn assert_agrees(ours: &[f64], recorded: &Value) {
    assert_relative_eq!(ours, &numbers(recorded)[..], max_relative = 1e-8, epsilon = 1e-60);
}

#[test]
fn scores_agree_with_scikit_learn() {
    for case in cases("classification") {
        let (truth, probabilities) = truth_and_probabilities(&case);
        let (predicted, n_classes) = (whole_numbers(&case["predicted"]), probabilities.ncols());
        for name in ["accuracy", "balanced-accuracy", "mcc", "auc"] {
            let mut grader = Grader::new(name.parse().unwrap(), truth.clone(), n_classes, None);
            assert_agrees(&[grader.score(&predicted, probabilities.as_slice().unwrap())], &case[name]);
        }
        let confusion = Confusion::from_labels(n_classes, &truth, &predicted);
        let scores =
            |average| [confusion.precision(average), confusion.recall(average), confusion.f1(average)];
        assert_agrees(&scores(Average::Macro), &case["macro"]);
        assert_agrees(&scores(Average::Weighted), &case["weighted"]);
        for class in 0..n_classes {
            assert_agrees(&scores(Average::Class(class)), &case["per-class"][class]);
        }
    }
}

#[test]
fn curves_agree_with_scikit_learn() {
    for case in cases("classification") {
        let (truth, probabilities) = truth_and_probabilities(&case);
        let (rows, last) = (probabilities.view(), probabilities.ncols() - 1);
        assert_agrees(fs_eval::roc_curve(&truth, rows, last).unwrap().as_flattened(), &case["roc"]);
        let steps = fs_eval::precision_recall_curve(&truth, rows, last).unwrap();
        assert_agrees(steps.as_flattened(), &case["precision-recall"]);
        assert_agrees(&[fs_eval::average_precision(&truth, rows, last).unwrap()], &case["average-precision"]);
        assert_agrees(&[fs_eval::brier_score(&truth, rows).unwrap()], &case["brier"]);
        if !case["calibration"].is_null() {
            let bins = fs_eval::calibration_curve(&truth, rows, Some(last), 4);
            let points: Vec<f64> = bins.iter().flat_map(|bin| [bin.predicted, bin.observed]).collect();
            assert_agrees(&points, &case["calibration"]);
        }
    }
}

#[test]
fn paired_tests_agree_with_scipy() {
    for case in cases("paired") {
        let (first, second) = (fractions(&case["first"]), fractions(&case["second"]));
        for (method, name) in [(PValue::Exact, "exact"), (PValue::Normal, "normal")] {
            let test = stats::signed_rank(&first, &second, method).unwrap();
            assert_agrees(&[test.statistic], &case["statistic"]);
            assert_agrees(&[test.p_value], &case[name]);
        }
        let test = stats::corrected_t_test(&first, &second, 0.2).unwrap();
        assert_agrees(&[test.statistic, test.p_value], &case["corrected-t"]);
    }
}

#[test]
fn tests_of_independent_samples_agree_with_scipy() {
    for case in cases("independent") {
        let (first, second) = (fractions(&case["first"]), fractions(&case["second"]));
        for (method, name) in [(PValue::Exact, "exact"), (PValue::Normal, "normal")] {
            let test = stats::rank_sum(&first, &second, method).unwrap();
            assert_agrees(&[test.statistic], &case["statistic"]);
            assert_agrees(&[test.p_value], &case[name]);
        }
        assert_agrees(&[stats::cohens_d(&first, &second).unwrap()], &case["cohens-d"]);
    }
}

#[test]
fn anova_agrees_with_scipy() {
    for case in cases("anova") {
        let groups: Vec<Vec<f64>> = case["groups"].as_array().unwrap().iter().map(fractions).collect();
        let table = stats::anova(&groups).unwrap();
        assert_agrees(&[table.f, table.p_value], &case["test"]);
    }
}

#[test]
fn friedman_and_nemenyi_agree_with_scipy() {
    for case in cases("friedman") {
        let scores = matrix(&case["scores"]) / 62.0;
        let test = stats::friedman(scores.view(), Better::Higher).unwrap();
        assert_agrees(&[test.statistic, test.p_value], &case["test"]);
        assert_agrees(&test.mean_ranks, &case["mean-ranks"]);
        assert_agrees(&[test.nemenyi_p(0, 2)], &case["first-against-third"]);
        let gap = stats::critical_difference(scores.ncols(), scores.nrows(), 0.05).unwrap();
        assert_agrees(&[gap], &case["critical-difference"]);
        assert_eq!(stats::friedman((1.0 - scores).view(), Better::Lower), Ok(test));
    }
}

#[test]
fn descriptions_agree_with_numpy_and_scipy() {
    for case in cases("description") {
        let values = numbers(&case["values"]);
        let Summary { mean, sd, min, lower_quartile, median, upper_quartile, max, .. } =
            Summary::of(&values).unwrap();
        assert_agrees(
            &[mean, sd.unwrap(), min, lower_quartile, median, upper_quartile, max],
            &case["summary"],
        );
        assert_eq!(Histogram::of(&values, 7).unwrap().counts, whole_numbers(&case["histogram"]));
        assert_agrees(stats::normal_qq(&values).unwrap().as_flattened(), &case["qq"]);
    }
}
