//! What every filter promises.

use fs_data::{Matrix, Samples};
use fs_filters::registry;

use crate::{assert_close, columns, filter_names, from_columns, order, random, rank, scores};

fn chooses_size(name: &str) -> bool {
    registry().parse(name).unwrap().chooses_size()
}

#[test]
fn a_separator_comes_first_and_a_constant_last() {
    let labels: Vec<usize> = (0..40).map(|row| row % 2).collect();
    let useless = (0..40).map(|row| f64::from(row / 2 % 5) / 5.0).collect();
    let noise = (0..40).map(|row| f64::from(row * 17 % 23) / 23.0).collect();
    let separator = labels.iter().map(|&label| 0.1 + 0.7 * label as f64).collect();
    let samples = from_columns(&[vec![0.3; 40], useless, noise, separator], &labels);
    for name in filter_names() {
        let order = order(name, &samples);
        assert_eq!(order[0], 3, "{name}");
        assert_eq!(order.last(), Some(if chooses_size(name) { &3 } else { &0 }), "{name}");
    }
}

#[test]
fn rankings_are_finite_descending_and_of_the_size_asked_for() {
    let extreme = [vec![1e15, -1e15, 1e15, 0.0], vec![1e-44, 0.0, -0.0, 1e-40], vec![1e-30, 1e15, 0.0, 1e15]];
    let awkward = [
        random(1, 3, 1, 2),
        random(9, 4, 1, 2),
        random(6, 1, 2, 2),
        random(12, 5, 2, 0),
        random(30, 120, 40, 1),
        from_columns(&[vec![1., 2., 3.], vec![2., 2., 1.]], &[0, 1, 2]),
        from_columns(&extreme, &[0, 1, 0, 1]),
        from_columns(&[], &[0, 1]),
        Samples::new(Matrix::zeros(0, 3), Vec::new(), 2),
    ];
    for (name, samples) in
        filter_names().into_iter().flat_map(|name| awkward.iter().map(move |each| (name, each)))
    {
        let all = rank(name, samples, usize::MAX);
        assert!(all.iter().all(|ranked| ranked.score.is_finite()), "{name}: {all:?}");
        assert!(all.is_sorted_by(|a, b| a.score >= b.score), "{name}: {all:?}");
        let mut features = order(name, samples);
        features.sort_unstable();
        features.dedup();
        let fewest = if chooses_size(name) { samples.n_features().min(1) } else { samples.n_features() };
        assert!(features.len() == all.len() && all.len() >= fewest, "{name}: {all:?}");
        for keep in [0, 1, 3] {
            assert_eq!(rank(name, samples, keep), all[..keep.min(all.len())], "{name}");
        }
    }
}

#[test]
fn class_numbers_and_empty_classes_change_nothing() {
    let samples = random(60, 30, 3, 20);
    let renamed = samples.labels().iter().map(|&label| [5, 0, 3][label]).collect();
    let renamed = Samples::new(samples.matrix().clone(), renamed, 8);
    for name in filter_names() {
        assert_eq!(rank(name, &samples, 30), rank(name, &renamed, 30), "{name}");
    }
}

#[test]
fn a_mirror_image_ties_and_the_lower_index_wins() {
    // A range of 13 keeps every value off the edges of the bins.
    let labels: Vec<usize> = (0..42).map(|row| row % 3).collect();
    let values: Vec<f64> = (0..42).map(|row| f64::from(row * 5 % 4 + row % 3 * 5)).collect();
    let mirrored: Vec<f64> = values.iter().map(|value| 100.0 - value).collect();
    for pair in [[values.clone(), mirrored.clone()], [mirrored, values]] {
        for name in filter_names() {
            let ranking = rank(name, &from_columns(&pair, &labels), 2);
            assert_eq!(ranking[0].feature, 0, "{name}");
            assert!(
                name == "mrmr" || ranking.iter().all(|ranked| ranked.score == ranking[0].score),
                "{name}"
            );
        }
    }
}

#[test]
fn scores_of_single_features_ignore_units_and_offsets() {
    // Ranges of 10 and 15 put many values on the edges of the bins.
    let samples = random(80, 40, 3, 5);
    for (factor, offset) in [(1000.0, 0.0), (0.001, 0.0), (0.3, -7.0), (1.0, 1e6)] {
        let convert = |values: &Vec<f64>| values.iter().map(|value| value * factor + offset).collect();
        let converted =
            from_columns(&Vec::from_iter(columns(&samples).iter().map(convert)), samples.labels());
        for name in ["anova", "correlation", "ig", "igr", "gini", "chi2", "fcbf", "cfs"] {
            assert_close(name, &scores(name, &converted), &scores(name, &samples), 1e-5);
        }
    }
}

#[test]
fn the_number_of_threads_changes_no_bit() {
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let (one, three) = (pool(1), pool(3));
    for samples in [random(40, 5000, 2, 100_000), random(600, 20, 3, 100_000)] {
        for name in filter_names() {
            let ranking = || rank(name, &samples, 100);
            assert_eq!(one.install(ranking), three.install(ranking), "{name}");
        }
    }
}
