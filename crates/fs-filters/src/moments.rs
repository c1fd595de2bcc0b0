//! Each column's variation, split into that between classes and that within them.

use fs_core::simd::*;
use fs_core::vectorized;
use fs_data::Matrix;

use crate::blocks::{ClassOrder, Row, joined, widened};

/// Sums of squares of one column.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moments {
    pub mean: f64,
    /// The sum of squares of the class means about the mean. Exactly 0 for a constant.
    pub between: f64,
    /// The sum of squares about the class means. Exactly 0 if every class is constant.
    pub within: f64,
    /// The sum of products with the class number, both centred.
    pub trend: f64,
}

impl Moments {
    /// The moments of every column.
    pub fn of_columns(matrix: &Matrix, order: &ClassOrder) -> Vec<Self> {
        order
            .map_blocks_ahead(matrix, |(), rows, next| vectorized!(simd => of_block(simd, rows, next, order)))
    }

    /// The sum of squares about the mean.
    pub fn total(&self) -> f64 {
        self.between + self.within
    }
}

/// Class means that are equal but for rounding explain less than this share of the variation.
const ROUNDING: f64 = 1e-24;

/// Sums are taken about each class's first value, so that a large offset costs no precision, and classes
/// are pooled by the update of Chan, Golub and LeVeque.
#[inline(always)]
fn of_block<S: Simd>(simd: S, rows: &[Row], next: &[Row], order: &ClassOrder) -> [Moments; LANES] {
    let zeros = [f64x8::splat(simd, 0.0); 2];
    let (mut mean, mut between, mut within, mut trend) = (zeros, zeros, zeros, zeros);
    let mut mean_class = 0.0;
    let origin = widened(simd, rows.first().unwrap_or(&[0.0; LANES]));
    for (class, positions) in order.classes.iter().enumerate() {
        let first = widened(simd, &rows[positions.start]);
        let (mut sum, mut squares) = (zeros, zeros);
        for (row, position) in rows[positions.clone()].iter().zip(positions.clone()) {
            prefetch(simd, next.get(position..position + 1).unwrap_or_default());
            let values = widened(simd, row);
            for half in 0..2 {
                let offset = values[half] - first[half];
                sum[half] += offset;
                squares[half] = offset.mul_add(offset, squares[half]);
            }
        }
        let size = positions.len() as f64;
        let share = size / positions.end as f64;
        let weight = share * positions.start as f64;
        let class_gap = class as f64 - mean_class;
        mean_class += class_gap * share;
        for half in 0..2 {
            let offset = sum[half] / size;
            let gap = first[half] - origin[half] + offset - mean[half];
            within[half] += squares[half] - sum[half] * offset;
            between[half] += gap * gap * weight;
            trend[half] += gap * (class_gap * weight);
            mean[half] += gap * share;
        }
    }
    for half in 0..2 {
        let real = between[half].simd_gt(within[half] * ROUNDING);
        between[half] = real.select(between[half], zeros[half]);
        trend[half] = real.select(trend[half], zeros[half]);
        mean[half] += origin[half];
    }
    let (mean, between, within, trend) = (joined(mean), joined(between), joined(within), joined(trend));
    std::array::from_fn(|lane| Moments {
        mean: mean[lane],
        between: between[lane],
        within: within[lane],
        trend: trend[lane],
    })
}
