//! Effect sizes of two independent samples. Each is positive when the first is higher.

use super::Undefined;
use super::describe::centre_and_squares;
use super::noise::{denoised, noise_floor};

/// The difference of the means, in pooled standard deviations.
///
/// ```
/// assert_eq!(fs_eval::stats::cohens_d(&[4., 5., 6.], &[1., 2., 3.]), Ok(3.0));
/// ```
pub fn cohens_d(first: &[f64], second: &[f64]) -> Result<f64, Undefined> {
    if first.is_empty() || second.is_empty() || first.len() + second.len() < 3 {
        return Err(Undefined::TooFew);
    }
    let noise = noise_floor(first.iter().chain(second))?;
    let (first_mean, first_squares) = centre_and_squares(first, noise)?;
    let (second_mean, second_squares) = centre_and_squares(second, noise)?;
    let gap = denoised(first_mean - second_mean, noise);
    let variance = (first_squares + second_squares) / (first.len() + second.len() - 2) as f64;
    if variance == 0.0 {
        return Err(if gap == 0.0 { Undefined::AllTied } else { Undefined::NoVariance });
    }
    Ok(gap / variance.sqrt())
}

/// [Cohen's d](cohens_d) without its upward bias in small samples (Hedges 1981).
pub fn hedges_g(first: &[f64], second: &[f64]) -> Result<f64, Undefined> {
    let total = (first.len() + second.len()) as f64;
    Ok(cohens_d(first, second)? * (1.0 - 3.0 / (4.0 * total - 9.0)))
}
