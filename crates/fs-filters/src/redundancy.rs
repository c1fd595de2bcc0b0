//! The size of the correlation between two features, whether numbers or categories.
//!
//! Centre each column and give it length 1, or `sqrt(1 - p)` for the indicator of a level with a share `p`
//! of the rows. The squared dot products of two features' columns then add up to `r²` for two numbers, to the
//! squared correlation ratio for a number and a category, and to `χ²/n` for two categories, which is divided
//! by the smaller dimension to give Cramér's V.

use fs_core::Aligned;
use fs_core::simd::*;
use fs_data::Samples;

use crate::blocks::Row;
use crate::levels::is_category;
use crate::moments::Moments;

pub(crate) struct Correlations<'a> {
    samples: &'a Samples,
    columns: Vec<Scaling>,
}

#[derive(Clone, Copy)]
struct Scaling {
    mean: f64,
    factor: f64,
    /// The column's squared length once scaled. A feature's add up to its dimension.
    squared_length: f64,
}

/// One feature's columns, centred, scaled and padded with zeros.
pub(crate) struct Directions {
    columns: Vec<Aligned<Row>>,
    dimension: f64,
}

impl<'a> Correlations<'a> {
    pub fn new(samples: &'a Samples, moments: &[Moments]) -> Self {
        let mut columns = Vec::with_capacity(moments.len());
        for feature in 0..samples.n_features() {
            for column in samples.columns_of(feature) {
                let (mean, total) = (moments[column].mean, moments[column].total());
                let squared_length = match total > 0.0 {
                    true if is_category(samples, feature) => share_off(samples.matrix().column(column)),
                    true => 1.0,
                    false => 0.0,
                };
                let factor = (squared_length / total.max(f64::MIN_POSITIVE)).sqrt();
                columns.push(Scaling { mean, factor, squared_length });
            }
        }
        Self { samples, columns }
    }

    /// Makes a feature ready to be compared with many others.
    pub fn directions(&self, feature: usize) -> Directions {
        let matrix = self.samples.matrix();
        let direction = |column: usize| {
            let Scaling { mean, factor, .. } = self.columns[column];
            let mut direction = Aligned::<Row>::zeroed(matrix.stride() / LANES);
            for (scaled, &value) in direction.as_flattened_mut().iter_mut().zip(matrix.column(column)) {
                *scaled = ((f64::from(value) - mean) * factor) as f32;
            }
            direction
        };
        let columns = self.samples.columns_of(feature);
        let dimension = self.columns[columns.clone()].iter().map(|column| column.squared_length).sum();
        Directions { columns: columns.map(direction).collect(), dimension }
    }

    /// The correlation, from 0 to 1, between two features that are not constant.
    #[inline(always)]
    pub fn between<S: Simd>(&self, simd: S, feature: usize, other: &Directions) -> f64 {
        let columns = self.samples.columns_of(feature);
        if let (1, [direction]) = (columns.len(), other.columns.as_slice()) {
            return self.along(simd, columns.start, direction).abs();
        }
        let (mut squares, mut dimension) = (0.0, 0.0);
        for column in columns {
            dimension += self.columns[column].squared_length;
            for direction in &other.columns {
                let product = self.along(simd, column, direction);
                squares += product * product;
            }
        }
        (squares / other.dimension.min(dimension)).sqrt()
    }

    /// The dot product of a column, centred and scaled on the way, with a direction.
    #[inline(always)]
    fn along<S: Simd>(&self, simd: S, column: usize, direction: &[Row]) -> f64 {
        let Scaling { mean, factor, .. } = self.columns[column];
        let (values, _) = self.samples.matrix().padded_column(column).as_chunks::<LANES>();
        // Two sums take turns, so that one need not wait for the other's last multiplication.
        let (mut sum, mut resting) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
        for (values, direction) in values.iter().zip(direction) {
            let centred = f32x16::load_array_ref(simd, values) - mean as f32;
            (sum, resting) = (resting, centred.mul_add(*direction, sum));
        }
        f64::from((sum + resting).reduce_sum()) * factor
    }
}

/// The share of rows in which an indicator is off.
fn share_off(values: &[f32]) -> f64 {
    let least = values.iter().copied().fold(f32::MAX, f32::min);
    values.iter().filter(|&&value| value == least).count() as f64 / values.len() as f64
}
