//! Vector instructions, chosen at run time.
//!
//! A kernel is an `#[inline(always)]` function, generic over [`Simd`], called through [`vectorized!`].
//! It gives the same bits on AVX2, AVX-512 and NEON as long as each sum keeps one order: put lanes across
//! independent results, or reduce a fixed-width vector such as [`f32x16`].
//!
//! [`vectorized!`]: crate::vectorized

use std::sync::LazyLock;

pub use fearless_simd::prelude::*;
pub use fearless_simd::{self, Level, dispatch, f32x16, f64x8, i32x16, mask32x16, u32x16, u64x8};

/// Lanes of `f32` in the widest vector. Columns are padded to a multiple of this.
pub const LANES: usize = 16;

/// The best instruction set of this processor; `GENESIFT_SIMD=avx2` caps it, to compare paths.
#[inline]
pub fn level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(|| {
        let best = Level::new();
        #[cfg(target_arch = "x86_64")]
        if std::env::var("GENESIFT_SIMD").is_ok_and(|cap| cap == "avx2") {
            return best.as_avx2().map_or(best, Level::Avx2);
        }
        best
    });
    *LEVEL
}

/// Whether a register holds a whole [`f32x16`]. Then sixteen such sums stay in registers, and otherwise four.
#[inline(always)]
pub fn has_wide_registers<S: Simd>(_: S) -> bool {
    S::f32s::LEN == LANES
}

/// Asks for `values` to be brought into the cache, without waiting for them. Does nothing except on x86-64.
#[inline(always)]
pub fn prefetch<S: Simd, T>(simd: S, values: &[T]) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn line(sse2: Sse2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        );
        for value in values.iter().step_by(64_usize.div_ceil(size_of::<T>())) {
            line(sse2, std::ptr::from_ref(value).cast());
        }
    }
    _ = (simd, values);
}

/// Runs an expression compiled for the best instruction set of this processor.
///
/// ```
/// use fs_core::simd::*;
///
/// #[inline(always)]
/// fn total<S: Simd>(simd: S, values: &[f32; 16]) -> f32 {
///     f32x16::from_slice(simd, values).reduce_sum()
/// }
/// assert_eq!(fs_core::vectorized!(simd => total(simd, &[0.5; 16])), 8.0);
/// ```
#[macro_export]
macro_rules! vectorized {
    (@with $token:ident, $simd:pat => $kernel:expr) => {{
        let $simd = $token;
        $crate::simd::Simd::vectorize($token, #[inline(always)] || $kernel)
    }};
    ($simd:pat => $kernel:expr) => {{
        let level = $crate::simd::level();
        // Processors older than AVX2 share the baseline: a copy for SSE4.2 adds a third to the build time.
        #[cfg(target_arch = "x86_64")]
        let outcome = match level {
            $crate::simd::Level::Avx512(token) => $crate::vectorized!(@with token, $simd => $kernel),
            $crate::simd::Level::Avx2(token) => $crate::vectorized!(@with token, $simd => $kernel),
            older => {
                let token = older.as_sse2().expect("every x86-64 processor has SSE2");
                $crate::vectorized!(@with token, $simd => $kernel)
            }
        };
        #[cfg(not(target_arch = "x86_64"))]
        let outcome = $crate::simd::dispatch!(level, $simd => $kernel);
        outcome
    }};
}
