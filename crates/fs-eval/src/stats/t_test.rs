//! The corrected resampled t-test.
//!
//! Nadeau and Bengio (2003), Machine Learning 52, 239-281; for repeated folds, Bouckaert and Frank (2004).

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::describe::centre_and_squares;
use super::noise::{denoised, differences};
use super::{Comparison, Undefined};

/// Compares two methods scored on the same overlapping splits, each of which holds out `test_share` of the
/// rows: 0.2 for five folds.
///
/// Such splits are not independent, and a plain paired t-test finds differences that are not there. This one
/// scales the variance by `1/splits + test rows/training rows`. The statistic is t, and the effect is the
/// mean difference.
pub fn corrected_t_test(first: &[f64], second: &[f64], test_share: f64) -> Result<Comparison, Undefined> {
    if !(0.0 < test_share && test_share < 1.0) {
        return Err(Undefined::OutOfRange);
    }
    let gaps = differences(first, second)?;
    let noise = gaps.iter().filter(|gap| gap.value != 0.0).map(|gap| gap.noise).fold(0.0, f64::max);
    let gaps: Vec<f64> = gaps.iter().map(|gap| gap.value).collect();
    let splits = gaps.len() as f64;
    let distribution = StudentsT::new(0.0, 1.0, splits - 1.0).map_err(|_| Undefined::TooFew)?;
    let (mean_gap, squares) = centre_and_squares(&gaps, noise)?;
    let effect = denoised(mean_gap, noise);
    if squares == 0.0 {
        return Err(if effect == 0.0 { Undefined::AllTied } else { Undefined::NoVariance });
    }
    let variance = squares / (splits - 1.0) * (1.0 / splits + test_share / (1.0 - test_share));
    let statistic = effect / variance.sqrt();
    Ok(Comparison { statistic, p_value: 2.0 * distribution.sf(statistic.abs()), effect })
}
