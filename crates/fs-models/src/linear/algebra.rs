//! Dense algebra in double precision, which unscaled columns need. Every sum has one fixed order.

use fs_core::simd::*;
use fs_core::{Aligned, vectorized};

/// Values in a cache line.
pub(super) const WIDTH: usize = 8;

/// Vectors of one length, each padded with zeros to whole cache lines.
#[derive(Clone)]
pub(super) struct Vectors {
    count: usize,
    len: usize,
    values: Aligned<f64>,
}

impl Vectors {
    pub fn zeros(count: usize, len: usize) -> Self {
        Self { count, len, values: Aligned::zeroed(count * len.max(1).next_multiple_of(WIDTH)) }
    }

    /// A single vector.
    pub fn one(values: impl ExactSizeIterator<Item = f64>) -> Self {
        let mut vectors = Self::zeros(1, values.len());
        vectors.get_mut(0).iter_mut().zip(values).for_each(|(to, from)| *to = from);
        vectors
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.count
    }

    /// The length of each vector.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.len.max(1).next_multiple_of(WIDTH)
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> &[f64] {
        &self.values[index * self.stride()..][..self.len]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, index: usize) -> &mut [f64] {
        let start = index * self.stride();
        &mut self.values[start..][..self.len]
    }

    /// The cache lines in each vector.
    #[inline(always)]
    pub fn n_lines(&self) -> usize {
        self.stride() / WIDTH
    }

    #[inline(always)]
    pub fn line<S: Simd>(&self, simd: S, index: usize, line: usize) -> f64x8<S> {
        f64x8::load_array(simd, self.values.as_chunks().0[index * self.n_lines() + line])
    }

    #[inline(always)]
    pub fn set_line<S: Simd>(&mut self, index: usize, line: usize, values: f64x8<S>) {
        let position = index * self.n_lines() + line;
        values.store_array(&mut self.values.as_chunks_mut().0[position]);
    }

    pub fn iter(&self) -> impl Iterator<Item = &[f64]> {
        self.values.chunks_exact(self.stride()).map(|vector| &vector[..self.len])
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut [f64]> {
        let (len, stride) = (self.len, self.stride());
        self.values.chunks_exact_mut(stride).map(move |vector| &mut vector[..len])
    }

    /// All the vectors as one, padding included.
    #[inline(always)]
    pub fn flat(&self) -> &[f64] {
        &self.values
    }

    /// All the vectors as one. The padding must stay zero.
    #[inline(always)]
    pub fn flat_mut(&mut self) -> &mut [f64] {
        &mut self.values
    }
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    vectorized!(simd => dot_kernel(simd, a, b))
}

#[inline(always)]
fn dot_kernel<S: Simd>(simd: S, a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<WIDTH>(), b[..a.len()].as_chunks::<WIDTH>());
    let (mut even, mut odd) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 0.0));
    for (a, b) in a.iter().zip(b) {
        (even, odd) = (odd, f64x8::from_slice(simd, a).mul_add(f64x8::from_slice(simd, b), even));
    }
    let rest: f64 = a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum();
    if a.is_empty() { rest } else { (even + odd).reduce_sum() + rest }
}

/// A value in single precision. One so small that products with it would be slow becomes zero.
#[inline(always)]
pub(super) fn flushed(value: f64) -> f32 {
    if value.abs() < 1e-25 { 0.0 } else { value as f32 }
}
