use approx::assert_abs_diff_eq;
use fs_core::Seed;
use ndarray::{Array2, array};
use proptest::prelude::*;

use super::*;
use crate::{Dataset, Feature, Planted, Table};

const GAP: f64 = f64::NAN;

fn one_column(levels: &[&str], values: &[f64]) -> Dataset {
    let feature = Feature { name: "x".into(), levels: levels.iter().map(|&level| level.into()).collect() };
    let ids: Vec<String> = (0..values.len()).map(|row| row.to_string()).collect();
    let labels: Vec<&str> = (0..values.len()).map(|row| ["a", "b"][row % 2]).collect();
    let values = Array2::from_shape_vec((values.len(), 1), values.to_vec()).unwrap();
    Dataset::new(Table::new(vec![feature], ids, values).unwrap(), &labels).unwrap()
}

fn prepared(scale: Scale, impute: Impute, values: &[f64]) -> Vec<f32> {
    let preparation = Preparation { scale, impute, encode: Encode::OneHot };
    preparation.samples(&one_column(&[], values).all_rows(), &[0]).matrix().column(0).to_vec()
}

#[test]
fn scalings_match_a_hand_calculation() {
    // Mean 5, standard deviation 2, quartiles 4, 4.5 and 5.5.
    let values = [2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0];
    for (scale, centre, spread) in [
        (Scale::None, 0.0, 1.0),
        (Scale::Standard, 5.0, 2.0),
        (Scale::MinMax, 2.0, 7.0),
        (Scale::Robust, 4.5, 1.5),
    ] {
        let expected = values.map(|value| ((value - centre) / spread) as f32);
        assert_abs_diff_eq!(prepared(scale, Impute::Mean, &values)[..], expected[..]);
    }
}

#[test]
fn the_soft_scale_follows_its_formula() {
    // The classes alternate, so the three even rows share half the weight and the two odd rows the rest.
    let weighted =
        |values: [f64; 5]| (values[0] + values[2] + values[4]) / 6.0 + (values[1] + values[3]) / 4.0;
    let (positive, signed) = ([0.0, 3.0, 10.0, 40.0, 200.0], [-9.0, -1.0, 0.0, 2.0, 7.0]);
    for (values, bent) in
        [(positive, positive.map(|value| (value / weighted(positive)).asinh())), (signed, signed)]
    {
        let centred = bent.map(|value| value - weighted(bent));
        let clipped = centred.map(|value| (value / (3.0 * weighted(centred.map(f64::abs)))).atan().sin());
        let expected = prepared(Scale::Standard, Impute::Mean, &clipped);
        assert_abs_diff_eq!(prepared(Scale::Soft, Impute::Mean, &values)[..], expected[..], epsilon = 1e-5);
    }
}

#[test]
fn the_soft_scale_keeps_rare_values_and_small_differences() {
    let mut rare = [0.0; 200];
    rare[7] = 1.0;
    for values in [&rare[..], &[1e12, 1e12 + 1.0, 1e12 + 1.0]] {
        let expected = prepared(Scale::Standard, Impute::Mean, values);
        assert_abs_diff_eq!(prepared(Scale::Soft, Impute::Mean, values)[..], expected[..], epsilon = 1e-3);
    }
}

#[test]
fn one_wild_value_does_not_flatten_a_soft_column() {
    let mut values: Vec<f64> = (0..60).map(|row| f64::from(5 + row % 2)).collect();
    values[59] = 1e9;
    let scaled = prepared(Scale::Soft, Impute::Mean, &values);
    assert!(scaled[1] - scaled[0] > 1.5 && scaled[59] < 4.0, "{scaled:?}");
}

#[test]
fn gaps_are_filled_as_asked() {
    let values = [GAP, 1.0, GAP, GAP, 2.0, 9.0, GAP];
    assert_eq!(prepared(Scale::None, Impute::Mean, &values), [4.0, 1.0, 4.0, 4.0, 2.0, 9.0, 4.0]);
    assert_eq!(prepared(Scale::None, Impute::Median, &values), [2.0, 1.0, 2.0, 2.0, 2.0, 9.0, 2.0]);
    assert_eq!(prepared(Scale::None, Impute::Adjacent, &values), [1.0, 1.0, 1.5, 1.5, 2.0, 9.0, 9.0]);
}

#[test]
fn constant_and_empty_columns_become_zero() {
    for scale in [Scale::Standard, Scale::MinMax, Scale::Robust, Scale::Soft] {
        assert_eq!(prepared(scale, Impute::Mean, &[0.1; 11]), [0.0; 11]);
        assert_eq!(prepared(scale, Impute::Adjacent, &[GAP; 3]), [0.0; 3]);
    }
}

#[test]
fn small_differences_survive_a_large_offset() {
    assert_eq!(prepared(Scale::None, Impute::Mean, &[1e12 - 1.0, 1e12, 1e12 + 1.0]), [-1.0, 0.0, 1.0]);
}

#[test]
fn a_category_is_one_feature_and_held_out_rows_add_no_column() {
    let data = one_column(&["a", "b", "c", "d"], &[0.0, 3.0, 3.0, 2.0, GAP, 1.0]);
    let train = data.rows(vec![0, 1, 2, 3, 4]);
    let samples = Preparation::default().fit(&train, &[0]).samples(&data.all_rows());
    assert_eq!(samples.n_features(), 1);
    let expected = array![[1., 0., 0.], [0., 0., 1.], [0., 0., 1.], [0., 1., 0.], [0., 0., 1.], [0., 0., 0.]];
    assert_eq!(samples.matrix().view(), expected);
    let ordinal = Preparation { scale: Scale::MinMax, encode: Encode::Ordinal, ..Preparation::default() };
    assert_eq!(ordinal.samples(&train, &[0]).matrix().column(0), [0.0, 1.0, 1.0, 0.5, 1.0]);
}

#[test]
fn of_very_many_categories_only_the_commonest_get_columns() {
    let names = Vec::from_iter((0..500).map(|level| level.to_string()));
    let names = Vec::from_iter(names.iter().map(String::as_str));
    // Every level has one row, and the last few have twenty more.
    for (common, columns) in [(3_i32, 32), (40, 40), (300, 256)] {
        let levels = (0..500).chain((500 - common..500).cycle().take(20 * common as usize));
        let data = one_column(&names, &Vec::from_iter(levels.map(f64::from)));
        let samples = Preparation::default().samples(&data.all_rows(), &[0]);
        let in_columns = 21 * common.min(columns) + (columns - common).max(0);
        assert_eq!(samples.matrix().n_columns(), columns as usize);
        assert_eq!(samples.matrix().view().sum(), in_columns as f32);
    }
}

#[test]
fn resampling_evens_the_classes() {
    let data =
        Planted { samples: 40, features: 3, informative: 0, ..Planted::default() }.generate(Seed(1)).unwrap();
    let rows = (0..40).filter(|row| row % 2 == 0 || *row < 12).collect();
    let samples = Preparation::default().samples(&data.rows(rows), &[0, 1, 2]);
    for (balance, size) in
        [(Balance::Over, 20), (Balance::Under, 6), (Balance::Both, 13), (Balance::Smote, 20)]
    {
        assert_eq!(balance.apply(&samples, Seed(2)).class_counts(), [size, size], "{balance}");
    }
}

#[test]
fn smote_adds_points_between_members_of_the_class() {
    let mut values = Array2::from_elem((12, 2), -5.0);
    values.slice_mut(ndarray::s![..2, ..]).assign(&array![[0.0, 0.0], [1.0, 2.0]]);
    let samples = Samples::from_array(values.view(), &[1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]).unwrap();
    let balanced = Balance::Smote.apply(&samples, Seed(3));
    assert_eq!(balanced.n_rows(), 20);
    for row in balanced.matrix().view().rows().into_iter().skip(12) {
        assert!(row[0] > 0.0 && row[0] < 1.0);
        assert_abs_diff_eq!(row[1], 2.0 * row[0], epsilon = 1e-6);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_transform_prepares_its_training_rows_as_the_single_pass_does(
        values in prop::collection::vec(prop_oneof![4 => -1e3..1e3, 1 => Just(GAP)], 2..40),
        scale in prop::sample::select(Scale::WORDS),
    ) {
        let preparation = Preparation { scale: scale.parse().unwrap(), ..Preparation::default() };
        let data = one_column(&[], &values);
        let (rows, table) = (data.all_rows(), data.table());
        let (direct, transform) = (preparation.samples(&rows, &[0]), preparation.fit(&rows, &[0]));
        prop_assert_eq!(transform.samples(&rows).matrix().padded().to_vec(), direct.matrix().padded());
        prop_assert_eq!(transform.matrix(table).padded().to_vec(), direct.matrix().padded());
    }
}

#[test]
fn the_soft_scale_gives_indicators_a_deviation_of_one() {
    let soft = Preparation { scale: Scale::Soft, ..Preparation::default() };
    // The gap joins `a`, whose share is then 3/5; the others have 1/5.
    let three = one_column(&["a", "b", "c"], &[0.0, 0.0, GAP, 1.0, 2.0]);
    let matrix = soft.samples(&three.all_rows(), &[0]).matrix().clone();
    let common = 0.24_f32.sqrt().recip();
    assert_abs_diff_eq!(matrix.column(0), &[common, common, common, 0.0, 0.0][..], epsilon = 1e-6);
    assert_abs_diff_eq!(matrix.column(2), &[0.0, 0.0, 0.0, 0.0, 2.5][..], epsilon = 1e-6);
    let two = one_column(&["no", "yes"], &[0.0, 0.0, 0.0, 0.0, 1.0]);
    let samples = soft.samples(&two.all_rows(), &[0]);
    assert_abs_diff_eq!(samples.matrix().column(0), &[-0.5, -0.5, -0.5, -0.5, 2.0][..], epsilon = 1e-6);
}

#[test]
fn a_split_prepares_both_sides_as_the_fitted_transform_does() {
    let data = one_column(&[], &[1.0, 2.0, 9.0, 40.0, GAP, 3.0]);
    for scale in [Scale::Standard, Scale::Robust, Scale::Soft] {
        for held_out in [vec![4, 5], vec![5]] {
            let preparation = Preparation { scale, ..Preparation::default() };
            let (train, held_out) = (data.rows(vec![0, 1, 2, 3]), data.rows(held_out));
            let (transform, (first, second)) =
                (preparation.fit(&train, &[0]), preparation.split(&train, &held_out, &[0]));
            assert_eq!(first.matrix().padded(), transform.samples(&train).matrix().padded());
            assert_eq!(second.matrix().padded(), transform.samples(&held_out).matrix().padded());
        }
    }
}
