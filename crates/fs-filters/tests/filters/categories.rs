//! A run of indicator columns is one feature.

use fs_data::Samples;

use crate::{assert_close, columns, filter_names, from_columns, order, random, rank, scores};

/// A column for each of `levels`, in that order.
fn indicators(codes: &[usize], levels: &[usize]) -> Vec<Vec<f64>> {
    levels.iter().map(|level| codes.iter().map(|code| f64::from(code == level)).collect()).collect()
}

fn from_features(features: &[Vec<Vec<f64>>], labels: &[usize]) -> Samples {
    from_columns(&features.concat(), labels).with_feature_widths(features.iter().map(Vec::len))
}

#[test]
fn a_category_matches_a_hand_calculation() {
    // Three levels of four rows, holding 4, 2 and 0 rows of the first class.
    let codes: Vec<usize> = (0..12).map(|row| row / 4).collect();
    let labels: Vec<usize> = (0..12).map(|row| row / 6).collect();
    let samples = from_features(&[indicators(&codes, &[0, 1, 2])], &labels);
    let (gain, level_entropy) = (2.0 / 3.0, 3_f64.log2());
    for (name, expected) in [
        ("chi2", 8.0),
        ("ig", gain),
        ("igr", gain / level_entropy),
        ("gini", 1.0 / 3.0),
        ("correlation", (8.0_f64 / 12.0).sqrt()),
        ("anova", 9.0),
        ("moderated-f", 9.0),
        ("fcbf", 2.0 * gain / (1.0 + level_entropy)),
        // The eight rows of the outer levels score 1 - 2/5 each, and the four of the middle one 4/6 - 4/5.
        ("relief", (8.0 * 0.6 + 4.0 * (4.0 / 6.0 - 0.8)) / 12.0),
    ] {
        assert_close(name, &scores(name, &samples), &[expected], 1e-9);
    }
}

#[test]
fn the_order_of_levels_and_unused_ones_change_nothing() {
    let numbers = random(90, 2, 3, 4);
    let codes: Vec<usize> = numbers.labels().iter().enumerate().map(|(row, label)| label + row % 2).collect();
    let coded = |levels: &[usize]| {
        let [first, second] = columns(&numbers).try_into().unwrap();
        from_features(&[vec![first], indicators(&codes, levels), vec![second]], numbers.labels())
    };
    let (plain, recoded) = (coded(&[0, 1, 2, 3]), coded(&[2, 9, 0, 3, 1]));
    for name in filter_names() {
        assert_eq!(order(name, &plain), order(name, &recoded), "{name}");
        assert_close(name, &scores(name, &plain), &scores(name, &recoded), 1e-9);
    }
}

#[test]
fn two_levels_score_the_same_in_one_column_or_two() {
    let labels: Vec<usize> = (0..60).map(|row| row % 3).collect();
    let codes: Vec<usize> = (0..60).map(|row| usize::from(row % 3 == 0 || row % 7 == 0)).collect();
    let [one, two] = [&[1][..], &[0, 1]].map(|levels| from_features(&[indicators(&codes, levels)], &labels));
    for name in filter_names() {
        assert_close(name, &scores(name, &one), &scores(name, &two), 1e-9);
    }
}

#[test]
fn mrmr_measures_redundancy_between_categories_by_cramers_v() {
    let labels: Vec<usize> = (0..60).map(|row| row % 3).collect();
    let blurred = |step: usize| Vec::from_iter((0..60).map(|row| (row + usize::from(row % step == 0)) % 3));
    let (first, second) = (blurred(10), blurred(4));
    let features = [indicators(&first, &[0, 1, 2]), indicators(&second, &[0, 1, 2])];
    let samples = from_features(&features, &labels);
    let cramers_v = scores("correlation", &from_features(&features[..1], &second))[0];
    let expected = scores("anova", &samples)[1] / cramers_v;
    assert_close("mrmr", &[rank("mrmr", &samples, 2)[1].score], &[expected], 1e-6);
}
