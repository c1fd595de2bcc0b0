//! Kernels as gaps: `gap(a, b) = (k(a, a) + k(b, b)) / 2 - k(a, b)`.
//!
//! An SVM's signed coefficients add up to zero, so `-gap` gives the same machine as the kernel `k`. Both
//! gaps here depend on the distance alone: the linear one needs no centring, and the diagonal is zero.

use fs_core::simd::*;
use fs_core::{Aligned, math};
use fs_data::Matrix;
use serde::{Deserialize, Serialize};

use crate::strips::{Lanes, Tile};
use crate::triangle::{Triangle, Visitor};

/// The most rows whose whole kernel matrix is kept: 64 MiB.
pub(super) const MAX_GRAM_ROWS: usize = 4096;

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

    /// Turns squared distances into gaps.
    #[inline(always)]
    pub fn apply<S: Simd>(self, simd: S, tile: &mut Tile) {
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
    n_strips: usize,
    triangle: Triangle,
}

impl Gram {
    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// Row after row, each padded to whole strips.
    #[inline(always)]
    pub fn rows(&self) -> Rows<'_> {
        Rows { values: &self.values, n_strips: self.n_strips }
    }

    /// Makes room for `n_rows` rows, and returns each of them to fill.
    pub fn reshape(&mut self, kernel: Kernel, n_rows: usize) -> impl Iterator<Item = &mut [f32]> {
        (self.kernel, self.n_strips) = (kernel, n_rows.div_ceil(LANES));
        self.values.resize(self.n_strips * self.n_strips * LANES);
        self.values.chunks_exact_mut(self.n_strips).map(<[Lanes]>::as_flattened_mut).take(n_rows)
    }

    pub fn fill(&mut self, kernel: Kernel, matrix: &Matrix, columns: &[usize]) {
        drop(self.reshape(kernel, matrix.stride()));
        self.triangle.visit(
            matrix,
            columns,
            Mirror { kernel, values: &mut self.values, n_strips: self.n_strips },
        );
    }
}

/// Gaps from some rows to several strips of others.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub values: &'a [Lanes],
    pub n_strips: usize,
}

impl<'a> Rows<'a> {
    #[inline(always)]
    pub fn get(self, row: usize) -> &'a [Lanes] {
        &self.values[row * self.n_strips..][..self.n_strips]
    }
}

/// Writes each tile on both sides of the diagonal.
struct Mirror<'a> {
    kernel: Kernel,
    values: &'a mut [Lanes],
    n_strips: usize,
}

impl Mirror<'_> {
    #[inline(always)]
    fn write(&mut self, tile: &Tile, top: usize, left: usize) {
        for (row, lanes) in tile.0.iter().enumerate() {
            self.values[(top * LANES + row) * self.n_strips + left] = *lanes;
        }
    }
}

impl Visitor for Mirror<'_> {
    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, tile: &mut Tile, earlier: usize, later: usize) {
        self.kernel.apply(simd, tile);
        self.write(tile, later, earlier);
        if earlier < later {
            tile.transpose(simd);
            self.write(tile, earlier, later);
        }
    }
}
