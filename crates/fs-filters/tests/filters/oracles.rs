//! The fast filters against their plain versions, on shapes that reach each of their paths.

use fs_data::Samples;

use crate::plain::{self, Split};
use crate::{assert_close, columns, from_columns, order, random, rank, scores};

/// Short and tall, narrow and wide, with few and many classes and ties.
fn shapes() -> Vec<Samples> {
    let shapes =
        [(2, 3, 2, 1), (17, 101, 9, 1), (33, 130, 3, 40), (64, 17, 2, 3), (300, 20, 4, 8), (20, 2100, 2, 5)];
    shapes.map(|(rows, features, classes, spread)| random(rows, features, classes, spread)).into()
}

fn check_best_splits(spec: &str, samples: &Samples, score: impl Fn(&Split) -> f64) {
    let best =
        |values: &Vec<f64>| plain::splits(values, samples.labels()).iter().map(&score).fold(0.0, f64::max);
    let expected: Vec<f64> = columns(samples).iter().map(best).collect();
    assert_close(spec, &scores(spec, samples), &expected, 1e-9);
}

#[test]
fn split_filters_find_the_best_of_all_thresholds() {
    for samples in shapes() {
        check_best_splits("ig", &samples, |split| split.gain(plain::entropy));
        check_best_splits("igr", &samples, Split::gain_ratio);
        check_best_splits("gini", &samples, |split| split.gain(plain::gini));
    }
}

#[test]
fn the_sorting_network_agrees_with_a_plain_sort_at_every_length() {
    for n_rows in (1..=140).chain([1000]) {
        let wide = random(n_rows, 100, 2 + n_rows % 5, 1 + n_rows as i32 % 7 * 20);
        let narrow = wide.select_features(&Vec::from_iter(0..50));
        assert_eq!(scores("gini", &wide)[..50], scores("gini", &narrow), "{n_rows} rows");
    }
}

#[test]
fn relief_finds_the_nearest_rows_and_prefers_earlier_ones() {
    for samples in shapes() {
        for k in [1, 10] {
            let expected = plain::relief(&columns(&samples), samples.labels(), k);
            assert_close("relief", &scores(&format!("relief:k={k}"), &samples), &expected, 1e-9);
        }
    }
}

#[test]
fn relief_from_some_probes_estimates_relief_from_all() {
    let samples = random(3000, 6, 3, 50);
    assert_close("relief", &scores("relief:probes=700", &samples), &scores("relief", &samples), 0.006);
}

#[test]
fn lazy_mrmr_takes_what_a_full_search_would() {
    for samples in [random(50, 1500, 3, 1000), random(300, 40, 2, 1000)] {
        let expected = plain::mrmr(&columns(&samples), &scores("anova", &samples), 40);
        assert_eq!(Vec::from_iter(rank("mrmr", &samples, 40).iter().map(|ranked| ranked.feature)), expected);
        assert_eq!(order("mrmr:steps=20", &samples)[..21], expected[..21]);
    }
}

#[test]
fn mrmr_does_not_follow_a_feature_with_its_copy() {
    let strong = vec![1., 2., 3., 11., 12., 13.];
    let copy = strong.iter().map(|value| 5.0 - 3.0 * value).collect();
    let samples = from_columns(&[strong, copy, vec![1., 5., 3., 2., 6., 4.]], &[0, 0, 0, 1, 1, 1]);
    assert_eq!(order("mrmr", &samples), [0, 2, 1]);
}

/// Twelve classes that each of a few features nearly orders, so that they get many intervals.
fn staircases() -> Samples {
    let noise = random(400, 6, 12, 2);
    let climb = |values: &Vec<f64>| {
        values.iter().zip(noise.labels()).map(|(value, &label)| value + 4.0 * label as f64).collect()
    };
    from_columns(&Vec::from_iter(columns(&noise).iter().map(climb)), noise.labels())
}

#[test]
fn fcbf_keeps_exactly_the_features_that_no_better_one_covers() {
    for samples in [random(80, 150, 3, 10), random(300, 20, 4, 8), staircases()] {
        let labels = samples.labels();
        let levels: Vec<_> =
            columns(&samples).iter().map(|values| plain::discretised(values, labels)).collect();
        let relevance = |feature: usize| plain::uncertainty(&levels[feature], labels);
        let mut relevant: Vec<usize> =
            (0..levels.len()).filter(|&feature| relevance(feature) > 1e-9).collect();
        relevant.sort_by_key(|&feature| (relevance(feature) * -1e9) as i64);
        let mut expected = vec![0.0; levels.len()];
        for feature in relevant {
            let covers = |kept: usize| {
                expected[kept] > 0.0
                    && plain::uncertainty(&levels[kept], &levels[feature]) > relevance(feature) - 1e-8
            };
            if !(0..levels.len()).any(covers) {
                expected[feature] = relevance(feature);
            }
        }
        assert_close("fcbf", &scores("fcbf", &samples), &expected, 1e-9);
    }
}

#[test]
fn cfs_takes_complementary_features_and_leaves_copies_and_noise() {
    let bit = |place: usize| (0..64).map(|row| f64::from(row >> place & 1)).collect::<Vec<_>>();
    let labels: Vec<usize> = (0..64).map(|row| row % 4).collect();
    let samples = from_columns(&[bit(4), bit(0), bit(0), bit(5), bit(1)], &labels);
    assert_eq!(order("cfs", &samples), [1, 4]);
}
