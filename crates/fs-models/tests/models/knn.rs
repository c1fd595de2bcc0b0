//! Nearest neighbours against a plain sort.

use fs_core::Seed;
use fs_data::{Folds, Samples};
use fs_models::Prediction;

use crate::support::*;

/// The classes of a row's nearest training rows, nearest first.
fn neighbours(samples: &Samples, train: &[usize], row: usize, k: usize) -> Vec<usize> {
    let values = samples.matrix().view();
    let distance =
        |&other: &usize| (&values.row(row) - &values.row(other)).mapv(|gap| (gap * gap) as u64).sum();
    let mut nearest = train.to_vec();
    nearest.sort_by_cached_key(distance);
    nearest.iter().take(k).map(|&other| samples.labels()[other]).collect()
}

/// Exact for whole numbers.
fn by_sorting(samples: &Samples, folds: &Folds, k: usize) -> Prediction {
    let n_classes = samples.n_classes();
    Prediction::from_fn(folds.n_held_out(), n_classes, |out| {
        let rows = (0..folds.n_folds()).flat_map(|fold| folds.test(fold).iter().map(move |&row| (fold, row)));
        let answers = out.labels.iter_mut().zip(out.probabilities.unwrap().chunks_mut(n_classes));
        for ((fold, row), (label, shares)) in rows.zip(answers) {
            let voters = neighbours(samples, &folds.train(fold), row, k);
            let votes = |class: &usize| voters.iter().filter(|&voter| voter == class).count();
            *label = voters.iter().copied().rev().max_by_key(votes).unwrap();
            for (class, share) in shares.iter_mut().enumerate() {
                *share = votes(&class) as f32 / voters.len() as f32;
            }
        }
    })
}

#[test]
fn ties_follow_the_stated_rules_for_any_k_shape_and_folds() {
    for (n_rows, n_columns, n_classes) in [(5, 1, 2), (16, 2, 3), (33, 3, 20), (87, 2, 2), (70, 250, 4)] {
        // Three values a column make many ties, and the offset would defeat a formula that cancels.
        let samples = mapped(&planted(n_rows, n_columns, n_classes, 0.0, 1), |value| value.round() + 1e6);
        for (n_folds, n_used, n_repeats) in [(n_rows, n_rows, 1), (3, 3, 2), (4, 1, 1), (5, 1, 2), (4, 2, 3)]
        {
            let folds = random_folds(n_rows, n_folds, n_used, n_repeats, 2);
            for k in [1, 2, 3, 5, 6, 7, 8, 30, 1000] {
                let ours =
                    validated(&*model(&format!("knn:k={k}")), &samples, &folds, &all_columns(&samples));
                assert_eq!(ours, by_sorting(&samples, &folds, k), "{n_rows} rows, {n_folds} folds, k = {k}");
            }
        }
    }
}

#[test]
fn the_lower_row_and_then_the_nearest_member_break_ties() {
    let train = samples(&[[1.0], [-1.0], [4.0], [-3.0]], &[1, 0, 1, 0]);
    let queries = samples(&[[0.0], [-0.1]], &[0, 0]);
    for spec in ["knn:k=1", "knn:k=2", "knn:k=4"] {
        assert_eq!(
            model(spec).fit(&train, Seed(1)).unwrap().predict(queries.matrix()).labels,
            [1, 0],
            "{spec}"
        );
    }
}

#[test]
fn work_shared_among_threads_finds_the_same_neighbours() {
    for (n_rows, n_columns) in [(5000, 8), (1100, 250)] {
        let samples = mapped(&planted(n_rows, n_columns, 3, 0.3, 3), |value| (2.0 * value).round());
        let (folds, columns) = (random_folds(n_rows, 4, 4, 1, 4), all_columns(&samples));
        let plain = refitted(&*model("knn"), &samples, &folds, &columns);
        assert_eq!(validated(&*model("knn"), &samples, &folds, &columns), plain);
    }
}
