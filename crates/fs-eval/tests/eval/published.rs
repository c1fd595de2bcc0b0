//! Agreement with Hashmi et al. (2024), Cancers 16(23), 3913.

use fs_eval::stats::{Better, PValue, Side, signed_rank};

/// Table 10: percent accuracy of DE after IG, IGR, CHSQR, CR, GIND and RELIEF, for five classifiers on each
/// of Brain, CNS, Lung and Breast.
const ACCURACY: [[u8; 20]; 6] = [
    [92, 100, 92, 92, 92, 94, 100, 94, 89, 94, 97, 97, 97, 93, 98, 80, 53, 87, 70, 73],
    [92, 100, 100, 92, 92, 72, 94, 94, 83, 78, 95, 92, 98, 95, 97, 70, 53, 87, 70, 73],
    [92, 100, 100, 92, 92, 83, 100, 89, 83, 89, 92, 90, 97, 93, 97, 77, 70, 93, 80, 73],
    [85, 100, 85, 85, 85, 94, 100, 94, 83, 94, 95, 93, 93, 93, 97, 83, 70, 87, 70, 73],
    [92, 100, 100, 92, 92, 94, 100, 94, 89, 89, 93, 93, 98, 95, 95, 80, 60, 87, 77, 73],
    [92, 100, 100, 92, 92, 83, 100, 94, 89, 89, 93, 92, 97, 93, 93, 80, 77, 90, 77, 73],
];

/// Table 12: the p-value of each pair in turn, which the paper truncates to hundredths.
const HUNDREDTHS: [u8; 15] = [7, 90, 8, 59, 95, 5, 58, 2, 2, 29, 47, 31, 16, 12, 73];

#[test]
fn signed_rank_reproduces_the_fifteen_published_p_values() {
    for scale in [1.0, 100.0] {
        let rows = ACCURACY.map(|row| row.map(|percent| f64::from(percent) / scale));
        let pairs = (0..6).flat_map(|first| (first + 1..6).map(move |second| (first, second)));
        let tests = pairs.map(|(first, second)| signed_rank(&rows[first], &rows[second], PValue::Normal));
        let ours: Vec<u8> = tests.map(|test| (test.unwrap().p_value * 100.0) as u8).collect();
        assert_eq!(ours, HUNDREDTHS);
    }
}

#[test]
fn the_significant_pairs_go_against_igr() {
    let rows = ACCURACY.map(|row| row.map(f64::from));
    for rival in [4, 5] {
        let test = signed_rank(&rows[1], &rows[rival], PValue::Normal).unwrap();
        assert_eq!(test.winner(Better::Higher, 0.05), Some(Side::Second));
    }
}
