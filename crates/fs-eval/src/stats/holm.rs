//! Correction for making many tests.

/// Holm's (1979) adjusted p-values, in the order given. Rejecting those below a level keeps the chance of any
/// false finding below that level. A NaN stands for a test that was not made: it stays, and is not counted.
///
/// ```
/// assert_eq!(fs_eval::stats::holm(&[0.04, 0.01, 0.03]), [0.06, 0.03, 0.06]);
/// ```
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).filter(|&test| !p_values[test].is_nan()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut adjusted = p_values.to_vec();
    let mut floor = 0.0_f64;
    for (place, &test) in order.iter().enumerate() {
        floor = floor.max((order.len() - place) as f64 * p_values[test]);
        adjusted[test] = floor.min(1.0);
    }
    adjusted
}
