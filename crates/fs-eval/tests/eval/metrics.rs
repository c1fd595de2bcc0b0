use approx::assert_abs_diff_eq;
use fs_core::Seed;
use fs_eval::{Average, Confusion, Cv, Grader, Interval, Metric};
use ndarray::{Array2, array};
use rand::Rng;

fn two_columns(positive: &[f32]) -> Array2<f32> {
    positive.iter().map(|&probability| [1.0 - probability, probability]).collect::<Vec<_>>().into()
}

#[test]
fn rates_match_a_hand_calculation() {
    let confusion = Confusion::from_rows(&[[18, 2], [10, 30]]);
    let ill = Average::Class(1);
    assert_eq!((confusion.recall(ill), confusion.specificity(ill)), (0.75, 0.9));
    assert_eq!((confusion.false_negative_rate(ill), confusion.false_positive_rate(ill)), (0.25, 0.1));
    assert_abs_diff_eq!(confusion.false_positive_rate(Average::Macro), 0.175);
    assert_abs_diff_eq!(confusion.false_positive_rate(Average::Weighted), (20.0 * 0.25 + 40.0 * 0.1) / 60.0);
    assert_eq!(confusion.negative_predictive_value(ill), 18.0 / 28.0);
    assert_eq!(Metric::F1.of(&confusion, Some(1)), Some(60.0 / 72.0));
}

#[test]
fn empty_and_absent_classes_give_no_nan() {
    let absent = Confusion::from_rows(&[[3, 0, 0], [0, 0, 0], [0, 0, 1]]);
    assert_eq!((absent.balanced_accuracy(), absent.f1(Average::Macro), absent.mcc()), (1.0, 1.0, 1.0));
    for metric in Metric::ALL {
        assert_eq!(metric.of(&Confusion::new(3), None).unwrap_or_default(), 0.0);
    }
    assert_eq!(fs_eval::auc(&[1, 1], two_columns(&[0.2, 0.7]).view()), None);
}

#[test]
fn pooled_leave_one_out_folds_of_a_perfect_classifier_have_an_f1_of_one() {
    let mut pooled = Confusion::new(2);
    for label in [0, 1, 1, 0, 0] {
        pooled.merge(&Confusion::from_labels(2, &[label], &[label]));
    }
    assert_eq!((pooled.total(), pooled.f1(Average::Class(1))), (5, 1.0));
}

#[test]
fn every_loss_prefers_the_better_prediction_and_accuracy_equals_error() {
    let truth = vec![0, 0, 1, 1, 1, 0, 1];
    let loss = |metric, predicted: [usize; 7]| {
        let probabilities = two_columns(&predicted.map(|label| label as f32));
        Grader::new(metric, truth.clone(), 2, Some(1)).loss(&predicted, probabilities.as_slice().unwrap())
    };
    let flawed = [0, 1, 1, 1, 0, 0, 1];
    for metric in Metric::ALL {
        assert_eq!(loss(metric, [0, 0, 1, 1, 1, 0, 1]), 0.0);
        assert!((0.1..0.5).contains(&loss(metric, flawed)));
        assert_eq!(loss(metric, [1, 1, 0, 0, 0, 1, 0]), 1.0);
        assert_eq!(metric.to_string().parse(), Ok(metric));
    }
    assert_eq!(loss(Metric::Accuracy, flawed).to_bits(), loss(Metric::Error, flawed).to_bits());
}

#[test]
fn probabilities_that_round_to_one_are_still_ranked() {
    assert_eq!(fs_eval::auc(&[0, 1], array![[1e-12, 1.0], [1e-20, 1.0]].view()), Some(1.0));
}

#[test]
fn knowing_only_the_class_shares_scores_one_half_under_leave_one_out() {
    let labels: Vec<usize> = (0..62).map(|row| usize::from(row < 40)).collect();
    let folds = Cv::LeaveOneOut.split(&labels, None, Seed(1)).unwrap();
    let predict =
        |rule: fn(f32) -> f32| two_columns(&labels.iter().map(|&y| rule(y as f32)).collect::<Vec<_>>());
    let shares = predict(|label| (40.0 - label) / 61.0);
    assert_eq!(fs_eval::auc(&labels, shares.view()), Some(0.0));
    assert_eq!(fs_eval::out_of_fold_auc(&labels, shares.view(), &folds), Some(0.5));
    assert_eq!(fs_eval::out_of_fold_auc(&labels, predict(|_| 0.5).view(), &folds), Some(0.5));
    assert_eq!(fs_eval::out_of_fold_auc(&labels, predict(|y| 0.45 + y / 10.0).view(), &folds), Some(1.0));
}

#[test]
fn thinned_curves_are_short_and_keep_their_area() {
    let mut stream = Seed(1).stream();
    let chances: Vec<f32> = (0..137_386).map(|_| stream.random()).collect();
    let truth: Vec<usize> =
        chances.iter().map(|&chance| usize::from(stream.random::<f32>() < chance)).collect();
    let probabilities = two_columns(&chances);
    let roc = fs_eval::roc_curve(&truth, probabilities.view(), 1).unwrap();
    let area: f64 =
        roc.windows(2).map(|step| (step[1][0] - step[0][0]) * (step[0][1] + step[1][1]) / 2.0).sum();
    assert!(roc.len() <= 802 && roc.last() == Some(&[1.0, 1.0]));
    assert_abs_diff_eq!(area, fs_eval::auc(&truth, probabilities.view()).unwrap(), epsilon = 1e-4);
    assert!(fs_eval::precision_recall_curve(&truth, probabilities.view(), 1).unwrap().len() < 1500);
    for bin in fs_eval::calibration_curve(&truth, probabilities.view(), None, 10) {
        assert_abs_diff_eq!(bin.observed, bin.predicted, epsilon = 0.02);
    }
}

#[test]
#[should_panic(expected = "every sample needs one row")]
fn a_score_is_never_taken_from_fewer_rows_than_labels() {
    fs_eval::brier_score(&[0, 1, 1], two_columns(&[0.2, 0.7]).view());
}

#[test]
fn wilson_interval_matches_newcombes_example() {
    // Newcombe (1998), Statistics in Medicine 17, 857-872: 81 of 263.
    let Interval { low, high } = Interval::wilson(81.0 / 263.0, 263.0);
    assert_abs_diff_eq!(&[low, high][..], &[0.2553, 0.3662][..], epsilon = 5e-5);
}

#[test]
fn the_interval_counts_patients_and_a_rare_class_widens_it() {
    let (labels, groups) = ([0, 0, 0, 1, 1], [4, 4, 5, 6, 6]);
    assert_eq!(fs_eval::patients_per_class([0, 1, 2, 3, 4, 0, 1], &labels, Some(&groups), 3), [2, 1, 0]);
    let width = |patients: [usize; 2]| {
        let interval = fs_eval::balanced_accuracy_interval(&[0.7, 0.9], &patients).unwrap();
        assert!(interval.contains(0.8));
        interval.high - interval.low
    };
    assert!(width([300, 300]) < width([30, 30]) && width([30, 30]) < width([55, 5]));
    assert_eq!(fs_eval::balanced_accuracy_interval(&[0.0, 0.0], &[0, 0]), None);
}

#[test]
fn with_three_classes_only_the_upper_end_allows_for_further_learning() {
    // Sixty patients count as 30; halfway from chance to perfection, the upper end counts 30 / 2.5.
    let interval = fs_eval::balanced_accuracy_interval(&[2.0 / 3.0; 3], &[20; 3]).unwrap();
    // Wilson's bounds for 20 of 30 and for 8 of 12.
    assert!((interval.low - 0.4878).abs() < 1e-4 && (interval.high - 0.8619).abs() < 1e-4, "{interval:?}");
}

#[test]
fn stability_is_one_for_equal_panels_and_undefined_without_a_choice() {
    assert_eq!(fs_eval::stability(&[[3, 7], [7, 3]], 2000).unwrap().index, 1.0);
    assert_eq!(fs_eval::stability(&[[0, 1], [0, 1]], 2), None);
    assert_eq!(fs_eval::stability(&[[0, 1]], 9), None);
    assert_eq!(fs_eval::stability(&[[0, 0], [0, 1]], 9), None);
}
