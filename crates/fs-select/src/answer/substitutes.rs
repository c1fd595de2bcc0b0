//! Features that could stand in for those of a panel.

use fs_core::numeric::dot_in_lanes;
use fs_core::simd::*;
use fs_data::{Dataset, Matrix, Preparation};
use rayon::prelude::*;

/// Substitutes are sought for this many of a panel's features, from its start.
const MAX_FEATURES: usize = 100;
const MAX_SUBSTITUTES: usize = 3;
const LEAST_CORRELATION: f32 = 0.7;
/// Cells prepared at a time, so that no copy of the whole table is made.
const CELLS_PER_BLOCK: usize = 1 << 16;

/// For each of the panel's first features, the closest numeric features outside it, with Pearson's r.
pub fn find(data: &Dataset, panel: &[usize]) -> Vec<Vec<(String, f64)>> {
    let (rows, features) = (data.all_rows(), data.table().features());
    let standardised = |block: &[usize]| Preparation::default().samples(&rows, block);
    let mut is_candidate: Vec<bool> = features.iter().map(|feature| !feature.is_category()).collect();
    let wanted: Vec<usize> =
        (0..panel.len().min(MAX_FEATURES)).filter(|&at| is_candidate[panel[at]]).collect();
    let own = standardised(&Vec::from_iter(wanted.iter().map(|&at| panel[at])));
    panel.iter().chain(data.covariates()).for_each(|&feature| is_candidate[feature] = false);
    let candidates: Vec<usize> = (0..features.len()).filter(|&feature| is_candidate[feature]).collect();

    let blocks = candidates.par_chunks(CELLS_PER_BLOCK.div_ceil(rows.n_samples()));
    let close = blocks.flat_map_iter(|block| {
        let others = standardised(block);
        let pairs = fs_core::vectorized!(simd => close_pairs(simd, own.matrix(), others.matrix()));
        pairs.into_iter().map(|(own, other, r)| (wanted[own], &features[block[other]].name, r))
    });
    let mut close: Vec<_> = close.collect();
    close.sort_by(|a, b| b.2.abs().total_cmp(&a.2.abs()).then_with(|| a.1.cmp(b.1)));
    let mut found = vec![Vec::new(); panel.len().min(MAX_FEATURES)];
    for (at, name, r) in close {
        if found[at].len() < MAX_SUBSTITUTES {
            found[at].push((name.clone(), (f64::from(r) * 1000.0).round() / 1000.0));
        }
    }
    found
}

#[inline(always)]
fn close_pairs<S: Simd>(simd: S, own: &Matrix, others: &Matrix) -> Vec<(usize, usize, f32)> {
    let mut pairs = Vec::new();
    for other in 0..others.n_columns() {
        for column in 0..own.n_columns() {
            let r = dot_in_lanes(simd, own.padded_column(column), others.padded_column(other))
                / own.n_rows() as f32;
            if r.abs() >= LEAST_CORRELATION {
                pairs.push((column, other, r));
            }
        }
    }
    pairs
}
