//! A machine as a sum over its support vectors.

use fs_core::simd::*;
use fs_core::{Aligned, vectorized};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::kernel::{Kernel, Rows};
use crate::strips::{Lanes, Strips, Tile};

/// A solved machine: `bias - Σ coefficient · gap(row, x)`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Expansion {
    pub bias: f64,
    /// Rows and their coefficients.
    pub terms: Vec<(usize, f64)>,
}

impl Expansion {
    /// The decision values of one strip of `gaps`. The two classes' terms nearly cancel, hence `f64`.
    #[inline(always)]
    pub fn decide<S: Simd>(&self, simd: S, gaps: Rows<'_>, strip: usize) -> Lanes {
        let (mut low, mut high) = (f64x8::splat(simd, self.bias), f64x8::splat(simd, self.bias));
        for &(row, coefficient) in &self.terms {
            let wide = f32x16::load_array_ref(simd, &gaps.values[row * gaps.n_strips + strip]).widen();
            (low, high) = (wide.0.mul_add(-coefficient, low), wide.1.mul_add(-coefficient, high));
        }
        low.narrow(high).to_array()
    }
}

/// The decision values of `machines`, whose rows are `support`: by strip of `queries`, then machine.
pub(super) fn decisions(
    kernel: Kernel,
    support: &Strips,
    machines: &[Expansion],
    queries: &Strips,
) -> Vec<Lanes> {
    let mut values = vec![[0.0; LANES]; queries.n_strips() * machines.len()];
    let scratch = || Aligned::<Lanes>::zeroed(support.n_strips() * LANES);
    let decide = |gaps: &mut Aligned<Lanes>, (query, values): (usize, &mut [Lanes])| {
        vectorized!(simd => {
            let mut tile = Tile::default();
            for (strip, gaps) in gaps.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
                tile.fill(simd, queries.strip(query), support.strip(strip));
                kernel.apply(simd, &mut tile);
                *gaps = tile.0;
            }
            for (values, machine) in values.iter_mut().zip(machines) {
                *values = machine.decide(simd, Rows { values: gaps, n_strips: 1 }, 0);
            }
        });
    };
    let per_strip = machines.len().max(1);
    if queries.worth_threads(support) {
        values.par_chunks_mut(per_strip).enumerate().for_each_init(scratch, decide);
    } else {
        let mut gaps = scratch();
        values.chunks_mut(per_strip).enumerate().for_each(|task| decide(&mut gaps, task));
    }
    values
}
