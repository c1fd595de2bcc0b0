//! The members of a population, and the box that they move in.

use std::ops::{Deref, DerefMut};

use fs_core::Aligned;
use fs_core::simd::LANES;

use crate::mask::Mask;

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
    pub fn share(self, value: f32) -> f32 {
        (value - self.lower) / self.width()
    }
}

/// A slice of coordinates, stored with zeros after it up to a whole number of vectors.
#[derive(Debug, Default)]
pub struct Position {
    padded: Aligned<f32>,
    len: usize,
}

impl Position {
    /// The origin of a space with `len` coordinates.
    pub fn zeros(len: usize) -> Self {
        Self { padded: Aligned::zeroed(len.next_multiple_of(LANES)), len }
    }

    #[inline(always)]
    pub(crate) fn blocks(&self) -> &[[f32; LANES]] {
        self.padded.as_chunks().0
    }

    /// Whoever writes to the last block calls [`Self::clear_padding`] afterwards.
    #[inline(always)]
    pub(crate) fn blocks_mut(&mut self) -> &mut [[f32; LANES]] {
        self.padded.as_chunks_mut().0
    }

    pub(crate) fn clear_padding(&mut self) {
        self.padded[self.len..].fill(0.0);
    }
}

impl Deref for Position {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        &self.padded[..self.len]
    }
}

impl DerefMut for Position {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.padded[..self.len]
    }
}

impl Clone for Position {
    fn clone(&self) -> Self {
        Self { padded: self.padded.clone(), len: self.len }
    }

    fn clone_from(&mut self, source: &Self) {
        self.len = source.len;
        self.padded.resize(source.padded.len());
        self.padded.copy_from_slice(&source.padded);
    }
}

/// A position and what it scored. Make a trial by copying an agent and moving the copy, as some encodings
/// depend on where it came from; `clone_from` does so without allocating.
#[derive(Debug, Default)]
pub struct Agent {
    /// Where it is.
    pub position: Position,
    /// Its fitness when last evaluated: lower is better, and never NaN.
    pub fitness: f64,
    /// The features that were scored, under the encodings that have a coordinate for each.
    pub(crate) mask: Mask,
    /// Where it was when last evaluated. Kept only for the flip rule, which reads the step since.
    pub(crate) previous: Position,
}

impl Agent {
    /// Becomes a copy of `trial` if that is strictly better, and says whether it was.
    pub fn keep_if_better(&mut self, trial: &Self) -> bool {
        let better = trial.fitness < self.fitness;
        if better {
            self.clone_from(trial);
        }
        better
    }

    /// Becomes a copy of `trial` unless that is worse.
    pub fn keep_unless_worse(&mut self, trial: &Self) {
        if trial.fitness <= self.fitness {
            self.clone_from(trial);
        }
    }
}

impl Clone for Agent {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.position.clone_from(&source.position);
        self.fitness = source.fitness;
        self.mask.copy_from(&source.mask);
        self.previous.clone_from(&source.previous);
    }
}

#[cfg(test)]
impl Agent {
    /// An agent with one coordinate.
    pub(crate) fn at(x: f32, fitness: f64) -> Self {
        let mut agent = Self { position: Position::zeros(1), fitness, ..Self::default() };
        agent.position[0] = x;
        agent
    }
}
