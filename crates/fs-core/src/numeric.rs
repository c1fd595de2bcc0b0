//! Small pieces of arithmetic that several crates need.

use std::ops::{AddAssign, Mul};

use crate::simd::*;

/// `target += factor * source`, as far as the shorter slice goes.
#[inline]
pub fn add_scaled<T, U>(target: &mut [T], factor: T, source: &[U])
where
    T: Copy + AddAssign + Mul<Output = T>,
    U: Copy + Into<T>,
{
    crate::vectorized!(_ => for (target, &source) in target.iter_mut().zip(source) {
        *target += factor * source.into();
    });
}

/// The inner product of two slices that are padded to whole vectors.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    crate::vectorized!(simd => dot_in_lanes(simd, a, b))
}

/// [`dot`], from within a kernel.
#[inline(always)]
pub fn dot_in_lanes<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    // Four sums take turns, so that none waits for its last multiply-add.
    let mut sums = [f32x16::splat(simd, 0.0); 4];
    for (a, b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
        let sum = f32x16::load_array_ref(simd, a).mul_add(f32x16::load_array_ref(simd, b), sums[0]);
        sums = [sums[1], sums[2], sums[3], sum];
    }
    (sums[0] + sums[1] + (sums[2] + sums[3])).reduce_sum()
}

/// The value below which `share` of `values` lie, interpolated as in NumPy and R; 0 if there are none.
/// It takes linear time, and reorders `values`.
///
/// ```
/// assert_eq!(fs_core::numeric::quantile(&mut [4.0, 1.0, 2.0, 3.0], 0.25), 1.75);
/// ```
///
/// # Panics
/// If `share` is above 1.
pub fn quantile(values: &mut [f64], share: f64) -> f64 {
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    let place = share * last as f64;
    let (_, &mut below, above) = values.select_nth_unstable_by(place as usize, f64::total_cmp);
    if place.fract() == 0.0 {
        return below;
    }
    let next = above.iter().fold(f64::INFINITY, |least, &value| if value < least { value } else { least });
    below + place.fract() * (next - below)
}
