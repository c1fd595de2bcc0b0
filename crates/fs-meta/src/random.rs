//! The random numbers of one search.

use std::f32::consts::TAU;

use fs_core::simd::LANES;
use fs_core::{Seed, Stream};
use rand::RngCore;

/// A seeded source of random numbers. It is a [`rand::RngCore`] too, for draws that are not listed here.
#[derive(Clone, Debug)]
pub struct Random {
    stream: Stream,
    /// The state of sixteen further generators, which vector code steps together.
    pub(crate) lanes: [[u32; LANES]; 4],
}

impl Random {
    /// The numbers that `seed` starts.
    pub fn new(seed: Seed) -> Self {
        let mut stream = seed.stream();
        let lanes = std::array::from_fn(|_| std::array::from_fn(|_| stream.next_u32()));
        Self { stream, lanes }
    }

    /// Uniform between 0 and 1, and never either.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        ((self.stream.next_u32() >> 8) | 1) as f32 / (1 << 24) as f32
    }

    /// Uniform between -1 and 1.
    #[inline]
    pub fn signed(&mut self) -> f32 {
        2.0 * self.unit() - 1.0
    }

    /// Standard normal.
    pub fn normal(&mut self) -> f32 {
        (-2.0 * libm::logf(self.unit())).sqrt() * libm::cosf(TAU * self.unit())
    }

    /// `true` with this probability.
    #[inline]
    pub fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }

    /// Uniform on `0..count`.
    #[inline(always)]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.stream.next_u64()) * count as u128) >> 64) as usize
    }

    /// `N` different numbers from `0..count`, none of them `own`.
    ///
    /// # Panics
    /// Unless `count` exceeds `N`.
    pub fn others<const N: usize>(&mut self, own: usize, count: usize) -> [usize; N] {
        assert!(count > N, "{N} others cannot be drawn from a population of {count}");
        let mut drawn = [own; N];
        for slot in 0..N {
            let mut other = own;
            while drawn.contains(&other) {
                other = self.below(count);
            }
            drawn[slot] = other;
        }
        drawn
    }

    /// Moves a uniform sample of `count` items to the front, in random order.
    pub(crate) fn sample<'a, T>(&mut self, items: &'a mut [T], count: usize) -> &'a [T] {
        for slot in 0..count {
            items.swap(slot, slot + self.below(items.len() - slot));
        }
        &items[..count]
    }

    /// Overwrites `drawn` with what [`Self::sample`] would take from the numbers below `limit`, without
    /// listing them.
    pub(crate) fn sample_below(&mut self, limit: usize, count: usize, drawn: &mut Vec<usize>) {
        drawn.clear();
        drawn.extend((0..count).map(|slot| slot + self.below(limit - slot)));
        // Each place is traced back through the earlier swaps, to the number that they would have put there.
        for slot in (0..count).rev() {
            for earlier in (0..slot).rev() {
                if drawn[slot] == drawn[earlier] {
                    drawn[slot] = earlier;
                }
            }
        }
    }
}

impl RngCore for Random {
    fn next_u32(&mut self) -> u32 {
        self.stream.next_u32()
    }

    fn next_u64(&mut self) -> u64 {
        self.stream.next_u64()
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        self.stream.fill_bytes(bytes);
    }
}
