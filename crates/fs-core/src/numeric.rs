//! Small pieces of arithmetic that several crates need.

use std::ops::{AddAssign, Mul};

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
