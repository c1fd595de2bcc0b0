//! A class's normal distribution in one column, from moments that merge.

use serde::{Deserialize, Serialize};

/// The share of a column's variance that is added to each class's.
const SMOOTHING: f64 = 1e-9;

/// The count, mean and sum of squared deviations of some values.
#[derive(Clone, Copy, Default)]
pub(super) struct Moments {
    count: f64,
    mean: f64,
    squares: f64,
}

impl Moments {
    /// The moments of these rows of a column. Measured from the first, equal values have exactly no spread.
    pub fn of(column: &[f32], rows: &[usize]) -> Self {
        let Some(&first) = rows.first() else { return Self::default() };
        let origin = f64::from(column[first]);
        let (sum, squares) = rows.iter().fold((0.0, 0.0), |(sum, squares), &row| {
            let offset = f64::from(column[row]) - origin;
            (sum + offset, squares + offset * offset)
        });
        let count = rows.len() as f64;
        let shift = sum / count;
        Self { count, mean: origin + shift, squares: (squares - sum * shift).max(0.0) }
    }

    /// The moments of both sets of values (Chan, Golub and LeVeque 1979).
    pub fn merge(self, other: Self) -> Self {
        if self.count == 0.0 || other.count == 0.0 {
            return if self.count == 0.0 { other } else { self };
        }
        let (count, gap) = (self.count + other.count, other.mean - self.mean);
        let share = other.count / count;
        let squares = self.squares + other.squares + gap * gap * self.count * share;
        Self { count, mean: self.mean + gap * share, squares }
    }

    fn variance(self) -> f64 {
        self.squares / self.count
    }
}

/// A normal distribution, in the terms of its log-density.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Gaussian {
    mean: f64,
    half_precision: f64,
    log_peak: f64,
}

impl Gaussian {
    /// The log-density, up to a constant that all classes share.
    #[inline(always)]
    pub fn log_density(&self, value: f32) -> f64 {
        let deviation = f64::from(value) - self.mean;
        self.log_peak - deviation * deviation * self.half_precision
    }
}

/// Each class's distribution; none for a class without rows, or in a constant column.
pub(super) fn fit(classes: &[Moments]) -> impl Iterator<Item = Option<Gaussian>> {
    let floor = SMOOTHING * classes.iter().copied().fold(Moments::default(), Moments::merge).variance();
    classes.iter().map(move |class| {
        (class.count > 0.0 && floor > 0.0).then(|| {
            let variance = class.variance() + floor;
            Gaussian {
                mean: class.mean,
                half_precision: 0.5 / variance,
                log_peak: -0.5 * libm::log(variance),
            }
        })
    })
}
