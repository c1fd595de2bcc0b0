//! A set of features as bits.

mod list;
mod random;

use fs_core::simd::*;
use fs_core::vectorized;

use crate::Position;

const WORD: usize = u64::BITS as usize;

// Blocks of sixteen bits are read from the words' memory.
const _: () = assert!(cfg!(target_endian = "little"));

/// A fixed number of bits. They are stored in whole vectors, and those beyond the end are off.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Mask {
    words: Vec<u64>,
    len: usize,
}

impl Mask {
    pub fn zeros(len: usize) -> Self {
        Self { words: vec![0; len.div_ceil(WORD).next_multiple_of(8)], len }
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.words.clone_from(&source.words);
        self.len = source.len;
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn words(&self) -> &[u64] {
        &self.words[..self.len.div_ceil(WORD)]
    }

    /// Whoever writes to them leaves the bits beyond the end off.
    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words[..self.len.div_ceil(WORD)]
    }

    /// Copies the bits of `other` from `cut` on.
    pub fn take_tail(&mut self, other: &Self, cut: usize) {
        let (word, head) = (cut / WORD, (1 << (cut % WORD)) - 1);
        self.words[word] = self.words[word] & head | other.words[word] & !head;
        self.words[word + 1..].copy_from_slice(&other.words[word + 1..]);
    }

    #[inline(always)]
    pub fn get(&self, bit: usize) -> bool {
        self.words[bit / WORD] >> (bit % WORD) & 1 == 1
    }

    #[inline(always)]
    pub fn flip(&mut self, bit: usize) {
        self.words[bit / WORD] ^= 1 << (bit % WORD);
    }

    /// The `block`-th sixteen bits.
    #[inline(always)]
    pub fn block(&self, block: usize) -> u16 {
        bytemuck::cast_slice(&self.words).get(block).copied().unwrap_or(0)
    }

    /// Overwrites the `block`-th sixteen bits, which may leave some on beyond the end.
    #[inline(always)]
    pub fn set_block(&mut self, block: usize, bits: u16) {
        if let Some(stored) = bytemuck::cast_slice_mut(&mut self.words).get_mut(block) {
            *stored = bits;
        }
    }

    /// How many bits are on.
    pub fn count(&self) -> usize {
        vectorized!(_simd => {
            let mut count = 0;
            for word in &self.words {
                count += word.count_ones() as usize;
            }
            count
        })
    }

    /// Whether every bit that is on here is on in `other`.
    pub fn is_within(&self, other: &Self) -> bool {
        self.words.iter().zip(&other.words).all(|(word, outer)| word & !outer == 0)
    }

    /// Inverts the bits that are on in `other`.
    pub fn flip_all(&mut self, other: &Self) {
        self.words.iter_mut().zip(&other.words).for_each(|(word, changes)| *word ^= changes);
    }

    /// Turns on the bits that are on in `other`.
    pub fn add_all(&mut self, other: &Self) {
        self.words.iter_mut().zip(&other.words).for_each(|(word, wanted)| *word |= wanted);
    }

    /// Turns off the bits that are on in `other`.
    pub fn remove_all(&mut self, other: &Self) {
        self.words.iter_mut().zip(&other.words).for_each(|(word, unwanted)| *word &= !unwanted);
    }

    /// Turns on exactly the bits whose value exceeds `cut`.
    pub fn set_above(&mut self, values: &Position, cut: f32) {
        vectorized!(simd => {
            for (block, values) in values.blocks().iter().enumerate() {
                self.set_block(block, f32x16::load_array_ref(simd, values).simd_gt(cut).to_bitmask() as u16);
            }
        });
        self.clear_tail();
    }

    /// Turns off the bits beyond the end.
    pub fn clear_tail(&mut self) {
        if let [partial, spare @ ..] = &mut self.words[self.len / WORD..] {
            *partial &= (1 << (self.len % WORD)) - 1;
            spare.fill(0);
        }
    }
}
