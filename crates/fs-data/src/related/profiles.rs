//! Each row as the ranks of its values, and the distances between rows.

use fs_core::simd::*;
use fs_core::{Seed, vectorized};
use rayon::prelude::*;

use crate::{Matrix, Table};

/// A wide table is judged by a sample of its features: as many as fit into this many cells, within these limits.
const MAX_CELLS: usize = 1 << 18;
const MIN_FEATURES: usize = 128;
const MAX_FEATURES: usize = 512;
/// Rows that are mostly zeros agree by chance. So features are drawn until a row lies above the least value in this many on
/// average, up to a limit.
const MIN_RAISED: f64 = 32.0;
const MAX_SPARSE_FEATURES: usize = 2048;
/// From this many features, a row's overall level is taken out: two runs of one sample may differ in depth.
const MIN_FEATURES_TO_CENTRE: usize = 40;
/// A column is ranked against this many of its quantiles, which the order of rows cannot change.
const MAX_RUNGS: usize = 48;
/// A feature with fewer distinct ranks is a flag or a score, on which strangers often agree.
const MIN_GRADES: usize = 8;
/// Rows whose distances to all others are measured in one pass over the table.
pub const AT_ONCE: usize = 8;

/// Ranks, with one column of the matrix for each row of the table. A gap takes the middle rank.
pub struct Profiles {
    matrix: Matrix,
    n_graded: usize,
    has_enough_raised: bool,
}

impl Profiles {
    pub fn of(table: &Table) -> Self {
        let (features, raised) = sample_of_features(table);
        let ranked: Vec<Vec<f32>> =
            features.par_iter().map(|&feature| ranks(table.column(feature))).collect();
        let mut matrix = Matrix::zeros(ranked.len(), table.n_samples());
        matrix.par_columns_mut().enumerate().for_each(|(row, profile)| {
            profile.iter_mut().zip(&ranked).for_each(|(value, column)| *value = column[row]);
            if profile.len() >= MIN_FEATURES_TO_CENTRE {
                let level = profile.iter().sum::<f32>() / profile.len() as f32;
                profile.iter_mut().for_each(|value| *value -= level);
            }
        });
        Self {
            matrix,
            n_graded: ranked.iter().filter(|ranks| is_graded(ranks)).count(),
            has_enough_raised: raised >= MIN_RAISED,
        }
    }

    pub fn n_rows(&self) -> usize {
        self.matrix.n_columns()
    }

    /// The number of features in use, all of which vary.
    pub fn n_features(&self) -> usize {
        self.matrix.n_rows()
    }

    /// How many of those are measured finely.
    pub fn n_graded(&self) -> usize {
        self.n_graded
    }

    /// Whether enough of a typical row is more than zeros to tell it from strangers.
    pub fn has_enough_raised(&self) -> bool {
        self.has_enough_raised
    }

    /// The squared distance between two rows.
    pub fn distance(&self, a: usize, b: usize) -> f32 {
        vectorized!(simd => self.distances(simd, [a], b)[0])
    }

    /// The squared distances from each of `rows` to every row.
    pub fn distances_to_all(&self, rows: [usize; AT_ONCE]) -> [Vec<f32>; AT_ONCE] {
        let mut all = rows.map(|_| vec![0.0; self.n_rows()]);
        vectorized!(simd => for other in 0..self.n_rows() {
            for (distances, distance) in all.iter_mut().zip(self.distances(simd, rows, other)) {
                distances[other] = distance;
            }
        });
        all
    }

    #[inline(always)]
    fn distances<S: Simd, const N: usize>(&self, simd: S, rows: [usize; N], other: usize) -> [f32; N] {
        let profile = |row: usize| self.matrix.padded_column(row).as_chunks::<LANES>().0;
        let (own, mut sums) = (rows.map(profile), [f32x16::splat(simd, 0.0); N]);
        for (place, lanes) in profile(other).iter().enumerate() {
            let theirs = f32x16::load_array_ref(simd, lanes);
            for (sum, own) in sums.iter_mut().zip(own) {
                let difference = f32x16::load_array_ref(simd, &own[place]) - theirs;
                *sum = difference.mul_add(difference, *sum);
            }
        }
        let mut distances = [0.0; N];
        for (distance, sum) in distances.iter_mut().zip(sums) {
            *distance = sum.reduce_sum();
        }
        distances
    }
}

/// Features that vary, drawn by their names so that the order of columns changes nothing; and in how many of
/// them the average row lies above the least value.
fn sample_of_features(table: &Table) -> (Vec<usize>, f64) {
    let lots = table.features().iter().map(|feature| Seed(0).named(&feature.name).0);
    let mut drawn = Vec::from_iter(lots.zip(0..));
    drawn.sort_unstable();
    let most = (MAX_CELLS / table.n_samples().max(1)).clamp(MIN_FEATURES, MAX_FEATURES);
    let (mut features, mut raised) = (Vec::new(), 0.0);
    for (_, feature) in drawn {
        if features.len() >= if raised < MIN_RAISED { MAX_SPARSE_FEATURES } else { most } {
            break;
        }
        let column = table.column(feature);
        let least = column.iter().copied().fold(f64::INFINITY, f64::min);
        let above = column.iter().filter(|&&value| value > least).count();
        features.extend((above > 0).then_some(feature));
        raised += above as f64 / column.len().max(1) as f64;
    }
    (features, raised)
}

/// The share of the column that lies below each value, with ties as halves.
fn ranks(column: &[f64]) -> Vec<f32> {
    let mut sorted = Vec::from_iter(column.iter().copied().filter(|value| !value.is_nan()));
    sorted.sort_unstable_by(f64::total_cmp);
    let count = sorted.len().min(MAX_RUNGS);
    let rungs = Vec::from_iter((0..count).map(|rung| sorted[(2 * rung + 1) * sorted.len() / (2 * count)]));
    // Counting takes more comparisons than searching, but they run in lanes and never branch.
    let mut halves = vec![0_u64; column.len()];
    vectorized!(_ => for &rung in &rungs {
        for (count, &value) in halves.iter_mut().zip(column) {
            *count += u64::from(rung < value) + u64::from(rung <= value);
        }
    });
    let per_half = 0.5 / rungs.len().max(1) as f32;
    let rank = |(&count, value): (&u64, &f64)| if value.is_nan() { 0.5 } else { count as f32 * per_half };
    halves.iter().zip(column).map(rank).collect()
}

fn is_graded(ranks: &[f32]) -> bool {
    let mut seen = Vec::with_capacity(MIN_GRADES);
    ranks.iter().any(|rank| {
        if !seen.contains(rank) {
            seen.push(*rank);
        }
        seen.len() == MIN_GRADES
    })
}
