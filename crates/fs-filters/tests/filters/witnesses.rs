//! Hand calculations, and the output of other programs.

use std::collections::BTreeMap;

use fs_data::{Preparation, ReadOptions, Samples, Scale};
use ndarray::Array2;

use crate::{assert_close, from_columns, order, scores};

/// 45 rows of 8 features from the MINSTD generator, of which the first four carry the class.
fn fixture() -> Samples {
    let labels: Vec<usize> = (0..45).map(|row| row % 3).collect();
    let mut state = 1_u64;
    let mut values = Array2::from_shape_fn((45, 8), |(_, column)| {
        state = 48_271 * state % 2_147_483_647;
        state as f64 / 2_147_483_647.0 * (1 + column % 4) as f64
    });
    for (mut row, &label) in values.rows_mut().into_iter().zip(&labels) {
        row[0] += 0.8 * label as f64;
        row[1] += if label == 1 { 1.5 } else { 0.0 };
        row[2] += if label == 2 { 2.5 } else { 0.0 };
        row[3] = row[0] + 0.3 * row[3];
    }
    Samples::from_array(values.view(), &labels).unwrap()
}

#[test]
fn scores_on_real_data_match_scikit_learn_and_scipy() {
    let recorded: BTreeMap<String, BTreeMap<String, Vec<f64>>> =
        serde_json::from_str(include_str!("../witness/scores.json")).unwrap();
    for (name, by_filter) in recorded {
        let path = format!("{}/../../data/{name}.csv.gz", env!("CARGO_MANIFEST_DIR"));
        let data = fs_data::read(path, &ReadOptions::default()).unwrap().data;
        let unscaled = Preparation { scale: Scale::None, ..Preparation::default() };
        for (spec, expected) in by_filter {
            let samples = unscaled.samples(&data.all_rows(), &Vec::from_iter(0..expected.len()));
            assert_close(&format!("{spec} on {name}"), &scores(&spec, &samples), &expected, 1e-7);
        }
    }
}

#[test]
fn moderated_f_matches_limma() {
    let limma = [115.8433, 26.9742, 42.5443, 56.3206];
    assert_close("moderated-f", &scores("moderated-f", &fixture())[..4], &limma, 5e-6);
}

#[test]
fn equal_variances_leave_nothing_to_moderate() {
    let samples = from_columns(&[vec![0., 2., 5., 7.], vec![0., 2., 1., 3.]], &[0, 0, 1, 1]);
    assert_eq!(scores("moderated-f", &samples), [12.5, 0.5]);
}

#[test]
fn mrmr_matches_the_mrmr_selection_package() {
    assert_eq!(order("mrmr", &fixture()), [0, 1, 3, 2, 5, 4, 6, 7]);
}

#[test]
fn fcbf_and_cfs_match_weka() {
    let uncertainties = [0.92496, 0.49223, 0.51984, 0.63636, 0.0, 0.0, 0.0, 0.0];
    for name in ["fcbf", "cfs"] {
        assert_eq!(order(name, &fixture()), [0, 3, 2, 1], "{name}");
        assert_close(name, &scores(name, &fixture()), &uncertainties, 1e-5);
    }
}

#[test]
fn gain_ratio_picks_its_own_split() {
    // Of a a a b a b b a b b, the gain is greatest after three rows: 1 - 0.7 H(2/7), over H(0.3) for the ratio.
    let values = vec![(0..10).map(f64::from).collect()];
    let samples = from_columns(&values, &[0, 0, 0, 1, 0, 1, 1, 0, 1, 1]);
    assert_close("ig", &scores("ig", &samples), &[0.395_815_6], 1e-7);
    assert_close("igr", &scores("igr", &samples), &[0.449_131_6], 1e-6);
    // Setting one class of one row apart gains little, but all that so lopsided a split could.
    let samples = from_columns(&values, &[2, 0, 0, 0, 0, 1, 1, 1, 1, 0]);
    assert_eq!(scores("igr", &samples), [1.0]);
}

#[test]
fn relief_averages_over_the_neighbours_that_small_classes_have() {
    // Classes {0, 1, 2}, {4, 6} and {10}. Miss less hit, probe by probe:
    // 20/3 - 3/2, 17/3 - 1, 14/3 - 3/2, 15/4 - 2, 19/4 - 2 and 37/5; the range is 10.
    let samples = from_columns(&[vec![0., 1., 2., 4., 6., 10.]], &[0, 0, 0, 1, 1, 2]);
    assert_close("relief", &scores("relief", &samples), &[24.9 / 60.0], 1e-9);
}

#[test]
fn relief_sees_an_interaction_that_anova_cannot() {
    let bit = |place: usize| (0..64).map(|row| f64::from(row >> place & 1)).collect::<Vec<_>>();
    let labels: Vec<usize> = (0..64).map(|row| (row >> 2 ^ row >> 3) & 1).collect();
    let samples = from_columns(&[bit(0), bit(1), bit(2), bit(3)], &labels);
    assert_eq!(order("relief", &samples)[..2], [2, 3]);
    assert_eq!(scores("anova", &samples), [0.0; 4]);
}
