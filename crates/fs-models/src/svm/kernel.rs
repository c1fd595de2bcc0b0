//! Kernels as gaps: `gap(a, b) = (k(a, a) + k(b, b)) / 2 - k(a, b)`.
//!
//! An SVM's signed coefficients add up to zero, so `-gap` gives the same machine as the kernel `k`. Both
//! gaps here depend on the distance alone: the linear one needs no centring, and the diagonal is zero.

use fs_core::simd::*;
use fs_core::{Aligned, math, vectorized};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::panels::{Lanes, Panels, Tile};

/// Panels that take turns at another while it is in the cache.
const PANELS_A_BAND: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Kernel {
    #[default]
    Linear,
    Rbf {
        gamma: f32,
    },
}

/// The mean and variance of a column.
#[derive(Clone, Copy)]
pub(super) struct Spread {
    mean: f64,
    variance: f64,
}

impl Spread {
    pub fn of(column: &[f32]) -> Self {
        let (values, count) = (column.iter().map(|&value| f64::from(value)), column.len() as f64);
        let mean = values.clone().sum::<f64>() / count;
        Self { mean, variance: values.map(|value| (value - mean) * (value - mean)).sum::<f64>() / count }
    }
}

impl Kernel {
    /// The RBF kernel with scikit-learn's `scale` gamma for these columns.
    pub fn scaled_to(columns: impl Iterator<Item = Spread>) -> Self {
        let (mut origin, mut count, mut sum, mut squares) = (None, 0.0, 0.0, 0.0);
        for Spread { mean, variance } in columns {
            let offset = mean - *origin.get_or_insert(mean);
            (count, sum, squares) = (count + 1.0, sum + offset, squares + (offset * offset + variance));
        }
        let total = squares - sum * sum / count;
        Self::Rbf { gamma: if total > 0.0 { (total.recip() as f32).min(f32::MAX) } else { 1.0 } }
    }

    /// The steps that a dual solver may take. A linear one stops once the primal would have been quicker.
    pub fn budget(self, n_rows: usize, n_columns: usize) -> usize {
        match self {
            Self::Linear => 3000 + 20 * n_rows + 10 * n_rows.min(n_columns).min(500).pow(2),
            Self::Rbf { .. } => 5_000_000 + 100 * n_rows,
        }
    }

    /// The gaps between the rows of two panels.
    #[inline(always)]
    pub fn gaps<S: Simd>(self, simd: S, first: &[Lanes], second: &[Lanes], tile: &mut Tile) {
        tile.fill(simd, first, second);
        for lanes in &mut tile.0 {
            let distance = f32x16::load_array_ref(simd, lanes);
            let gap = match self {
                Self::Linear => distance * 0.5,
                Self::Rbf { gamma } => f32x16::splat(simd, 1.0) - math::exp(distance * -gamma),
            };
            gap.store_array(lanes);
        }
    }
}

/// The gaps between all rows of a table.
#[derive(Default)]
pub(super) struct Gram {
    kernel: Kernel,
    values: Aligned<Lanes>,
    n_panels: usize,
}

impl Gram {
    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// Row after row, each padded to whole panels.
    #[inline(always)]
    pub fn rows(&self) -> Rows<'_> {
        Rows { values: &self.values, n_panels: self.n_panels }
    }

    /// Makes room for `n_rows` rows, and returns each of them to fill.
    pub fn reshape(&mut self, kernel: Kernel, n_rows: usize) -> impl Iterator<Item = &mut [f32]> {
        (self.kernel, self.n_panels) = (kernel, n_rows.div_ceil(LANES));
        self.values.resize(self.n_panels * self.n_panels * LANES);
        self.values.chunks_exact_mut(self.n_panels).map(<[Lanes]>::as_flattened_mut).take(n_rows)
    }

    /// Computes the lower triangle of tiles and mirrors it.
    pub fn fill(&mut self, kernel: Kernel, panels: &Panels) {
        let n_panels = panels.n_panels();
        drop(self.reshape(kernel, n_panels * LANES));
        let band = |(band, rows): (usize, &mut [Lanes])| {
            vectorized!(simd => fill_band(simd, kernel, panels, band * PANELS_A_BAND, rows));
        };
        let band_size = PANELS_A_BAND * LANES * n_panels;
        if panels.worth_threads(panels) {
            self.values.par_chunks_mut(band_size).with_max_len(1).enumerate().for_each(band);
        } else {
            self.values.chunks_mut(band_size).enumerate().for_each(band);
        }
        vectorized!(simd => mirror(simd, &mut self.values, n_panels));
    }
}

/// Gaps from some rows to several panels of others.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub values: &'a [Lanes],
    pub n_panels: usize,
}

impl<'a> Rows<'a> {
    #[inline(always)]
    pub fn get(self, row: usize) -> &'a [Lanes] {
        &self.values[row * self.n_panels..][..self.n_panels]
    }
}

#[inline(always)]
fn fill_band<S: Simd>(simd: S, kernel: Kernel, panels: &Panels, first: usize, rows: &mut [Lanes]) {
    let (n_panels, mut tile) = (panels.n_panels(), Tile::default());
    let end = n_panels.min(first + PANELS_A_BAND);
    for left in 0..end {
        for top in first.max(left)..end {
            kernel.gaps(simd, panels.panel(left), panels.panel(top), &mut tile);
            for (row, lanes) in tile.0.iter().enumerate() {
                rows[((top - first) * LANES + row) * n_panels + left] = *lanes;
            }
        }
    }
}

#[inline(always)]
fn mirror<S: Simd>(simd: S, values: &mut [Lanes], n_panels: usize) {
    let mut tile = Tile::default();
    for top in 0..n_panels {
        for right in top + 1..n_panels {
            for (row, lanes) in tile.0.iter_mut().enumerate() {
                *lanes = values[(right * LANES + row) * n_panels + top];
            }
            tile.transpose(simd);
            for (row, lanes) in tile.0.iter().enumerate() {
                values[(top * LANES + row) * n_panels + right] = *lanes;
            }
        }
    }
}
