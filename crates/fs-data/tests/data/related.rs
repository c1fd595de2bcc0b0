//! Related samples, told from their values alone.

use fs_core::Seed;
use fs_data::{Likeness, Table, merged};
use ndarray::Array2;
use ndarray_rand::RandomExt;
use ndarray_rand::rand_distr::StandardNormal;

fn normal(rows: usize, columns: usize, seed: u64) -> Array2<f64> {
    Array2::random_using((rows, columns), StandardNormal, &mut Seed(seed).stream())
}

/// Each of `patients` is a row of standard normal values, plus `noise`.
fn samples_of(patients: &[usize], n_features: usize, noise: f64) -> Table {
    let own = normal(patients.len(), n_features, 1).select(ndarray::Axis(0), patients);
    Table::from_array(own + noise * normal(patients.len(), n_features, 2)).unwrap()
}

fn in_threes(n_rows: usize) -> Vec<usize> {
    (0..n_rows).map(|row| row % (n_rows / 3)).collect()
}

#[test]
fn replicates_are_twins_even_when_noisy() {
    for (n_rows, n_features, noise) in [(60, 30, 0.3), (60, 300, 0.5), (90, 2000, 1.2), (1200, 150, 0.5)] {
        let patients = in_threes(n_rows);
        let twins = Likeness::of(&samples_of(&patients, n_features, noise)).near_twins();
        assert_eq!(twins, Some(patients), "{n_rows} x {n_features}");
    }
}

#[test]
fn one_repeated_sample_is_found_in_a_wide_table() {
    let patients = Vec::from_iter((0..50).chain([7]));
    assert_eq!(Likeness::of(&samples_of(&patients, 200, 0.3)).near_twins(), Some(patients));
}

#[test]
fn rows_that_are_mostly_zeros_are_twins_only_if_they_are_copies() {
    let sparse = normal(900, 1200, 4).mapv(|value| if value > 1.8 { value } else { 0.0 });
    assert_eq!(Likeness::of(&Table::from_array(sparse.clone()).unwrap()).near_twins(), None);
    let few = sparse.slice(ndarray::s![.., ..120]).to_owned();
    assert_eq!(Likeness::of(&Table::from_array(few).unwrap()).near_twins(), None);
    let patients = in_threes(900);
    let copies = Table::from_array(sparse.select(ndarray::Axis(0), &patients)).unwrap();
    assert_eq!(Likeness::of(&copies).near_twins(), Some(patients));
}

#[test]
fn strangers_and_tight_classes_are_no_twins() {
    for (n_rows, n_features) in [(8, 500), (12, 20), (60, 16), (60, 300), (1500, 100)] {
        let table = Table::from_array(normal(n_rows, n_features, 3)).unwrap();
        assert_eq!(Likeness::of(&table).near_twins(), None, "{n_rows} x {n_features}");
    }
    let flags = Table::from_array(normal(300, 18, 5).mapv(|value| f64::from(value > 1.3))).unwrap();
    assert_eq!(Likeness::of(&flags).near_twins(), None);
    for n_rows in [12, 20, 60] {
        let classes = Vec::from_iter((0..n_rows).map(|row| row % 2));
        assert_eq!(Likeness::of(&samples_of(&classes, 500, 0.3)).near_twins(), None, "{n_rows} rows");
    }
}

#[test]
fn patients_are_told_from_other_sets_in_a_narrow_table() {
    let patients = in_threes(90);
    let table = samples_of(&patients, 5, 0.7);
    assert!(Likeness::of(&table).joins_alike_rows(&patients));
    for others in [Vec::from_iter((0..90).map(|row| row / 3)), Vec::from_iter(0..90), vec![0; 90]] {
        assert!(!Likeness::of(&table).joins_alike_rows(&others));
    }
}

#[test]
fn a_measurement_with_ties_names_no_patients() {
    let ages = Vec::from_iter((0..150).map(|row| row / 3));
    let values = Array2::from_shape_fn((150, 8), |(row, _)| ages[row] as f64) + 5.0 * normal(150, 8, 4);
    assert!(!Likeness::of(&Table::from_array(values).unwrap()).joins_alike_rows(&ages));
}

#[test]
fn merged_sets_keep_both_groupings() {
    assert_eq!(merged(&[9, 9, 4, 5, 6], &[0, 1, 2, 1, 2]), [0, 0, 1, 0, 1]);
}
