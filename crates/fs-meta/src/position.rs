//! Where an agent is, and the box that it moves in.

use std::ops::{Deref, DerefMut};

use fs_core::Aligned;
use fs_core::simd::LANES;

/// The interval that every coordinate of a position lies in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least value.
    pub lower: f32,
    /// The greatest value.
    pub upper: f32,
}

impl Bounds {
    /// From 0 to 1.
    pub const UNIT: Self = Self { lower: 0.0, upper: 1.0 };

    /// The distance between the bounds.
    #[inline(always)]
    pub fn width(self) -> f32 {
        self.upper - self.lower
    }

    /// The value that lies `share` of the way from the lower bound to the upper.
    #[inline(always)]
    pub fn at(self, share: f32) -> f32 {
        self.lower + share * self.width()
    }

    /// The inverse of [`at`](Self::at).
    #[inline(always)]
    pub(crate) fn share(self, value: f32) -> f32 {
        (value - self.lower) / self.width()
    }
}

/// An agent's coordinates, read and written as a slice.
#[derive(Debug, Default)]
pub struct Position {
    /// Whole vectors, with zeros after the last coordinate.
    blocks: Aligned<[f32; LANES]>,
    len: usize,
}

impl Position {
    /// The origin of a space with `len` coordinates.
    pub(crate) fn zeros(len: usize) -> Self {
        Self { blocks: Aligned::zeroed(len.div_ceil(LANES)), len }
    }

    #[inline(always)]
    pub(crate) fn blocks(&self) -> &[[f32; LANES]] {
        &self.blocks
    }

    /// Whoever writes to the last block calls [`Self::clear_padding`] afterwards.
    #[inline(always)]
    pub(crate) fn blocks_mut(&mut self) -> &mut [[f32; LANES]] {
        &mut self.blocks
    }

    pub(crate) fn clear_padding(&mut self) {
        self.blocks.as_flattened_mut()[self.len..].fill(0.0);
    }
}

impl Deref for Position {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        &self.blocks.as_flattened()[..self.len]
    }
}

impl DerefMut for Position {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.blocks.as_flattened_mut()[..self.len]
    }
}

impl Clone for Position {
    fn clone(&self) -> Self {
        Self { blocks: self.blocks.clone(), len: self.len }
    }

    fn clone_from(&mut self, source: &Self) {
        self.len = source.len;
        self.blocks.resize(source.blocks.len());
        self.blocks.copy_from_slice(&source.blocks);
    }
}
