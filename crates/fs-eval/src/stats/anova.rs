//! One-way analysis of variance.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, FisherSnedecor};

use super::describe::centre_and_squares;
use super::noise::{denoised, noise_floor};
use super::{Better, Undefined, mean, ranks};

/// One row of an ANOVA table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variation {
    /// The sum of squares.
    pub sum_of_squares: f64,
    /// Its degrees of freedom.
    pub degrees_of_freedom: usize,
}

impl Variation {
    /// The sum of squares for each degree of freedom.
    pub fn mean_square(&self) -> f64 {
        self.sum_of_squares / self.degrees_of_freedom as f64
    }
}

/// A one-way ANOVA table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anova {
    /// Variation between the groups' means.
    pub between: Variation,
    /// Variation within groups.
    pub within: Variation,
    /// The ratio of the two mean squares.
    pub f: f64,
    /// The chance of so large an F if all means are equal.
    pub p_value: f64,
    /// Each group's mean.
    pub means: Vec<f64>,
}

impl Anova {
    /// The table's last row.
    pub fn total(&self) -> Variation {
        Variation {
            sum_of_squares: self.between.sum_of_squares + self.within.sum_of_squares,
            degrees_of_freedom: self.between.degrees_of_freedom + self.within.degrees_of_freedom,
        }
    }

    /// The group with the best mean, or all that share it.
    pub fn leaders(&self, better: Better) -> Vec<usize> {
        let ranks = ranks(&self.means, better).unwrap_or_default();
        (0..ranks.len()).filter(|&group| ranks.iter().all(|&other| ranks[group] <= other)).collect()
    }
}

/// Tests whether independent groups have the same mean.
///
/// ```
/// let table = fs_eval::stats::anova(&[[1., 2., 3.], [4., 5., 6.]])?;
/// assert_eq!((table.between.sum_of_squares, table.within.sum_of_squares, table.f), (13.5, 4.0, 13.5));
/// # Ok::<(), fs_eval::stats::Undefined>(())
/// ```
pub fn anova(groups: &[impl AsRef<[f64]>]) -> Result<Anova, Undefined> {
    let groups: Vec<&[f64]> = groups.iter().map(AsRef::as_ref).collect();
    let pooled = groups.concat();
    if groups.len() < 2 || pooled.len() <= groups.len() || groups.iter().any(|group| group.is_empty()) {
        return Err(Undefined::TooFew);
    }
    let noise = noise_floor(&pooled)?;
    let (grand_mean, _) = centre_and_squares(&pooled, noise)?;
    let mut between = Variation { sum_of_squares: 0.0, degrees_of_freedom: groups.len() - 1 };
    let mut within = Variation { sum_of_squares: 0.0, degrees_of_freedom: pooled.len() - groups.len() };
    let mut means = Vec::with_capacity(groups.len());
    for group in groups {
        let (mean, squares) = centre_and_squares(group, noise)?;
        let offset = denoised(mean - grand_mean, noise);
        between.sum_of_squares += group.len() as f64 * offset * offset;
        within.sum_of_squares += squares;
        means.push(mean);
    }
    if within.sum_of_squares == 0.0 {
        return Err(if between.sum_of_squares == 0.0 { Undefined::AllTied } else { Undefined::NoVariance });
    }
    let f = between.mean_square() / within.mean_square();
    let distribution =
        FisherSnedecor::new(between.degrees_of_freedom as f64, within.degrees_of_freedom as f64);
    let p_value = distribution.map_err(|_| Undefined::TooFew)?.sf(f);
    Ok(Anova { between, within, f, p_value, means })
}

/// Each value as `[its group's mean, its distance from that mean]`: the points of a residual plot.
pub fn residuals(groups: &[impl AsRef<[f64]>]) -> Vec<[f64; 2]> {
    let mut points = Vec::new();
    for group in groups.iter().map(AsRef::as_ref) {
        if let (Some(fitted), Ok(noise)) = (mean(group), noise_floor(group)) {
            points.extend(group.iter().map(|value| [fitted, denoised(value - fitted, noise)]));
        }
    }
    points
}
