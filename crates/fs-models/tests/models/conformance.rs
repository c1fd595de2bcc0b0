//! Promises that hold for every model in the registry.

use fs_core::Seed;
use fs_data::{Folds, Matrix, Samples};
use fs_models::{Model, OutOfFold, Prediction};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::*;

/// Settings that take another path than a model's defaults.
const VARIANTS: [&str; 5] = [
    "knn:k=2",
    "knn:k=12",
    "svm:kernel=linear",
    "svm:kernel=linear,c=0.05,weights=balanced",
    "svm:gamma=1,c=20,weights=balanced",
];

/// Every registered classifier, and the variants.
fn models() -> Vec<(&'static str, Box<dyn Model>)> {
    let names = Vec::from_iter(fs_models::registry().entries().iter().map(|entry| entry.name));
    let models = names.into_iter().chain(VARIANTS).map(|spec| (spec, model(spec)));
    models.filter(|(_, model)| model.regression().is_none()).collect()
}

fn assert_sound(spec: &str, prediction: &Prediction) {
    for (&label, shares) in prediction.labels.iter().zip(prediction.probabilities.rows()) {
        assert!(shares.iter().all(|share| (0.0..=1.0).contains(share)), "{spec}: {shares}");
        assert!((shares.sum() - 1.0).abs() < 1e-4, "{spec}: {shares}");
        assert!(shares[label] > 0.0, "{spec} predicts a class that it rules out");
    }
}

/// Equal up to rounding, or to a solver's tolerance: a label may differ only where the call is that close.
fn assert_agree(spec: &str, fast: &Prediction, plain: &Prediction) {
    let tolerance = if spec.starts_with("svm") { 1e-2 } else { 1e-4 };
    assert_sound(spec, fast);
    let rows = fast.probabilities.rows().into_iter().zip(plain.probabilities.rows());
    for (row, (ours, theirs)) in rows.enumerate() {
        let close = ours.iter().zip(theirs).all(|(a, b)| (a - b).abs() <= tolerance);
        assert!(close, "{spec}, row {row}: {ours} against {theirs}");
        let gap = (theirs[fast.labels[row]] - theirs[plain.labels[row]]).abs();
        assert!(gap <= tolerance, "{spec}, row {row}: another label at {theirs}");
    }
}

/// Small samples with k-fold, leave-one-out, hold-out or repeated folds, and a subset of their columns.
fn tasks() -> impl Strategy<Value = (Samples, Folds, Vec<usize>)> {
    (8..50_usize, 2..5_usize, 0..5_u8, 1..512_usize, any::<u64>()).prop_map(
        |(n_rows, n_classes, scheme, mask, seed)| {
            let (n_folds, n_used, n_repeats) =
                [(4, 4, 1), (n_rows, n_rows, 1), (4, 1, 1), (3, 3, 2), (5, 1, 4)][usize::from(scheme)];
            let columns = (0..9).filter(|column| mask >> column & 1 == 1).collect();
            let folds = random_folds(n_rows, n_folds, n_used, n_repeats, seed);
            (planted(n_rows, 9, n_classes, 0.8, seed), folds, columns)
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn scoring_a_subset_equals_fitting_then_predicting((samples, folds, columns) in tasks()) {
        for (spec, _) in models() {
            // A validator fits the automatic gamma once, on all its rows; here it is given.
            let model = model(if spec == "svm" { "svm:gamma=0.4" } else { spec });
            let plain = refitted(&*model, &samples, &folds, &columns);
            assert_agree(spec, &validated(&*model, &samples, &folds, &columns), &plain);
        }
    }
}

#[test]
fn an_answer_depends_neither_on_earlier_calls_nor_on_asking_for_probabilities() {
    let samples = planted(37, 8, 3, 0.6, 2);
    for folds in [random_folds(37, 4, 4, 2, 3), random_folds(37, 37, 37, 1, 3)] {
        for (spec, model) in models() {
            let validator = model.validator(&samples, &folds, Seed(1));
            let mut scorer = validator.scorer();
            let first = scored(&mut *scorer, &samples, &folds, &[1, 4, 5]);
            scored(&mut *scorer, &samples, &folds, &all_columns(&samples));
            assert_eq!(scored(&mut *scorer, &samples, &folds, &[1, 4, 5]), first, "{spec}");
            let mut labels = vec![0; folds.n_held_out()];
            scorer.predict(&[1, 4, 5], OutOfFold { labels: &mut labels, probabilities: None }).unwrap();
            assert_eq!(labels, first.labels, "{spec}");
        }
    }
}

#[test]
fn a_clear_signal_is_learnt() {
    let (train, test) = (planted(150, 6, 3, 2.5, 4), planted(60, 6, 3, 2.5, 5));
    for (spec, model) in models() {
        let prediction = model.fit(&train, Seed(1)).unwrap().predict(test.matrix());
        assert_sound(spec, &prediction);
        let correct = prediction.labels.iter().zip(test.labels()).filter(|(a, b)| a == b).count();
        assert!(correct >= 55, "{spec} gets {correct} of 60");
    }
}

#[test]
fn a_saved_model_predicts_the_same() {
    let (train, test) = (planted(40, 5, 3, 1.0, 6), planted(21, 5, 3, 1.0, 7));
    for (spec, model) in models() {
        let fitted = model.fit(&train, Seed(1)).unwrap();
        let loaded = model.load(&fitted.save().to_string().parse().unwrap()).unwrap();
        assert_eq!(loaded.predict(test.matrix()), fitted.predict(test.matrix()), "{spec}");
        assert!(model.load(&serde_json::json!({"unrelated": 1})).is_err(), "{spec}");
    }
}

#[test]
fn a_class_without_training_rows_is_never_predicted() {
    let two = planted(30, 4, 2, 1.0, 8);
    let labels = two.labels().iter().map(|label| 1 + 2 * label).collect();
    let train = Samples::new(two.matrix().clone(), labels, 5);
    for (spec, model) in models() {
        let prediction = model.fit(&train, Seed(1)).unwrap().predict(planted(40, 4, 2, 0.0, 9).matrix());
        assert_sound(spec, &prediction);
        assert!(prediction.labels.iter().all(|label| [1, 3].contains(label)), "{spec}");
    }
}

#[test]
fn a_lone_training_class_is_always_predicted() {
    let train = Samples::new(planted(6, 3, 2, 0.0, 10).matrix().clone(), vec![1; 6], 3);
    for (spec, model) in models() {
        let prediction = model.fit(&train, Seed(1)).unwrap().predict(planted(5, 3, 2, 0.0, 11).matrix());
        assert_sound(spec, &prediction);
        assert_eq!(prediction.labels, [1; 5], "{spec}");
    }
}

#[test]
fn constant_columns_give_sound_answers() {
    let samples = mapped(&planted(20, 3, 2, 0.0, 12), |_| 0.7);
    let folds = random_folds(20, 4, 4, 1, 13);
    for (spec, model) in models() {
        assert_sound(spec, &validated(&*model, &samples, &folds, &[0, 2]));
        assert_sound(
            spec,
            &model.fit(&samples, Seed(1)).unwrap().predict(planted(5, 3, 2, 0.0, 14).matrix()),
        );
    }
}

#[test]
fn extreme_values_give_sound_answers_or_an_error() {
    for scale in [1e-20, 1e4, 4e14] {
        let train = mapped(&planted(30, 4, 2, 1.0, 15), |value| value * scale);
        for (spec, model) in models() {
            if let Ok(fitted) = model.fit(&train, Seed(1)) {
                assert_sound(spec, &fitted.predict(train.matrix()));
                assert_sound(spec, &fitted.predict(mapped(&train, |_| -1e15).matrix()));
            }
        }
    }
}

#[test]
fn no_rows_give_no_predictions() {
    for (spec, model) in models() {
        let prediction =
            model.fit(&planted(12, 3, 2, 1.0, 16), Seed(1)).unwrap().predict(&Matrix::zeros(0, 3));
        assert_eq!((prediction.labels.len(), prediction.probabilities.dim()), (0, (0, 2)), "{spec}");
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let (samples, folds) = (planted(90, 6, 3, 0.7, 17), random_folds(90, 3, 3, 1, 18));
    for (spec, model) in models() {
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| [validated, refitted].map(|way| way(&*model, &samples, &folds, &[0, 1, 2, 5])))
        };
        assert_eq!(on(1), on(3), "{spec}");
    }
}
