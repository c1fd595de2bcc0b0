//! The size of the correlation between two features, whether numbers or categories.
//!
//! Centre each column and give it length 1, or `sqrt(1 - p)` for the indicator of a level with a share `p`
//! of the rows. The squared dot products of two features' columns then add up to `r²` for two numbers, to the
//! squared correlation ratio for a number and a category, and to `χ²/n` for two categories, which is divided
//! by the smaller dimension to give Cramér's V.

use std::ops::Range;

use fs_core::Aligned;
use fs_core::simd::*;
use fs_data::Samples;

use crate::blocks::Row;
use crate::levels::is_category;
use crate::moments::Moments;

/// How many correlations one pass over a column gives.
pub(crate) const AT_ONCE: usize = 4;

/// A growing list of features, made ready to be compared with any other.
pub(crate) struct Taken<'a> {
    samples: &'a Samples,
    scalings: Vec<Scaling>,
    /// The columns of those taken, one after another: centred, scaled and padded with zeros.
    directions: Aligned<Row>,
    members: Vec<Member>,
    only_numbers: bool,
}

#[derive(Clone, Copy)]
struct Scaling {
    mean: f64,
    factor: f64,
}

struct Member {
    directions: Range<usize>,
    dimension: f64,
}

impl<'a> Taken<'a> {
    pub fn new(samples: &'a Samples, moments: &[Moments]) -> Self {
        let scaling = |column: &Moments| {
            let factor = if column.total() > 0.0 { column.total().sqrt().recip() } else { 0.0 };
            Scaling { mean: column.mean, factor }
        };
        let mut scalings: Vec<Scaling> = moments.iter().map(scaling).collect();
        let mut only_numbers = true;
        for category in (0..samples.n_features()).filter(|&feature| is_category(samples, feature)) {
            only_numbers = false;
            for column in samples.columns_of(category) {
                scalings[column].factor *= share_off(samples.matrix().column(column)).sqrt();
            }
        }
        Self { samples, scalings, directions: Aligned::zeroed(0), members: Vec::new(), only_numbers }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn push(&mut self, feature: usize) {
        let (matrix, columns) = (self.samples.matrix(), self.samples.columns_of(feature));
        let first = self.members.last().map_or(0, |member| member.directions.end);
        let directions = first..first + columns.len();
        self.directions.resize(directions.end * matrix.stride() / LANES);
        let room = self.directions.as_flattened_mut().chunks_mut(matrix.stride()).skip(first);
        for (direction, column) in room.zip(columns) {
            let Scaling { mean, factor } = self.scalings[column];
            for (scaled, &value) in direction.iter_mut().zip(matrix.column(column)) {
                *scaled = ((f64::from(value) - mean) * factor) as f32;
            }
        }
        self.members.push(Member { directions, dimension: self.dimension(feature) });
    }

    /// The correlations, from 0 to 1, of a feature that is not constant with the members from `first` on.
    /// Places past the last member repeat it.
    #[inline(always)]
    pub fn correlations<S: Simd>(&self, simd: S, feature: usize, first: usize) -> [f64; AT_ONCE] {
        let members = std::array::from_fn(|place| (first + place).min(self.len() - 1));
        if self.only_numbers {
            return self.products(simd, feature, members).map(f64::abs);
        }
        let mut correlations = [0.0; AT_ONCE];
        for (correlation, member) in correlations.iter_mut().zip(members) {
            let Member { directions, dimension } = &self.members[member];
            let mut squares = 0.0;
            for column in self.samples.columns_of(feature) {
                for start in directions.clone().step_by(AT_ONCE) {
                    let some = std::array::from_fn(|place| (start + place).min(directions.end - 1));
                    let products = self.products(simd, column, some).into_iter().take(directions.end - start);
                    squares += products.map(|product| product * product).sum::<f64>();
                }
            }
            *correlation = (squares / dimension.min(self.dimension(feature))).sqrt();
        }
        correlations
    }

    /// Starts to fetch a feature from memory. The processor follows on from its first values.
    #[inline(always)]
    pub fn fetch<S: Simd>(&self, simd: S, feature: usize) {
        let values = self.samples.matrix().padded_column(self.samples.columns_of(feature).start);
        prefetch(simd, &values[..values.len().min(8 * LANES)]);
    }

    /// 1 for a number; for a category, one less than the number of levels that occur.
    fn dimension(&self, feature: usize) -> f64 {
        let varying =
            self.scalings[self.samples.columns_of(feature)].iter().filter(|scaling| scaling.factor > 0.0);
        (varying.count().max(2) - 1) as f64
    }

    /// The dot products of a column, centred and scaled on the way, with some directions.
    #[inline(always)]
    fn products<S: Simd>(&self, simd: S, column: usize, directions: [usize; AT_ONCE]) -> [f64; AT_ONCE] {
        let Scaling { mean, factor } = self.scalings[column];
        let (values, _) = self.samples.matrix().padded_column(column).as_chunks::<LANES>();
        let mut others: [&[Row]; AT_ONCE] = [&self.directions; AT_ONCE];
        for (other, direction) in others.iter_mut().zip(directions) {
            *other = &other[direction * values.len()..][..values.len()];
        }
        let mut sums = [f32x16::splat(simd, 0.0); AT_ONCE];
        for (piece, values) in values.iter().enumerate() {
            let centred = f32x16::load_array_ref(simd, values) - mean as f32;
            for (sum, other) in sums.iter_mut().zip(others) {
                *sum = centred.mul_add(other[piece], *sum);
            }
        }
        let quarters = add_pairs(add_pairs(sums[0], sums[1]), add_pairs(sums[2], sums[3]));
        let halves = add_pairs(quarters, quarters);
        let totals = add_pairs(halves, halves).to_array();
        std::array::from_fn(|place| f64::from(totals[place]) * factor)
    }
}

/// The sums of adjacent lanes of `first`, and then those of `second`.
#[inline(always)]
fn add_pairs<S: Simd>(first: f32x16<S>, second: f32x16<S>) -> f32x16<S> {
    let (evens, odds) = first.deinterleave(second);
    evens + odds
}

/// The share of rows in which an indicator is off.
fn share_off(values: &[f32]) -> f64 {
    let least = values.iter().copied().fold(f32::MAX, f32::min);
    values.iter().filter(|&&value| value == least).count() as f64 / values.len() as f64
}
