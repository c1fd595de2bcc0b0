//! A set of features as bits.

use fs_core::simd::*;
use fs_core::vectorized;

use crate::lanes::Lanes;
use crate::{Position, Random};

const WORD: usize = u64::BITS as usize;

/// For each byte, the places of its set bits.
static PLACES: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < table.len() {
        let (mut rest, mut found) = (byte, 0);
        while rest != 0 {
            table[byte][found] = rest.trailing_zeros() as u8;
            rest &= rest - 1;
            found += 1;
        }
        byte += 1;
    }
    table
};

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
        let first = block * LANES;
        self.words.get(first / WORD).map_or(0, |word| (word >> (first % WORD)) as u16)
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

    /// A random bit that is off. There must be one.
    pub fn draw_off(&self, rng: &mut Random) -> usize {
        loop {
            let bit = rng.below(self.len);
            if !self.get(bit) {
                return bit;
            }
        }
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
            for (word, blocks) in self.words.iter_mut().zip(values.blocks().chunks(WORD / LANES)) {
                let mut bits = 0;
                for (place, block) in blocks.iter().enumerate() {
                    bits |= f32x16::load_array_ref(simd, block).simd_gt(cut).to_bitmask() << (place * LANES);
                }
                *word = bits;
            }
        });
        self.clear_tail();
    }

    /// Turns each bit on with probability `density`.
    pub fn randomize(&mut self, density: f32, rng: &mut Random) {
        self.words.fill(u64::MAX);
        self.clear_tail();
        self.thin(density, rng);
    }

    /// Keeps each bit that is on with probability `chance`.
    ///
    /// Each bit's uniform draw is compared with `chance` one binary digit at a time, for 512 bits at once.
    /// A digit settles half of the bits, so few digits are ever drawn.
    pub fn thin(&mut self, chance: f32, rng: &mut Random) {
        vectorized!(simd => {
            let mut lanes = Lanes::new(simd, rng);
            for words in self.words.as_chunks_mut().0 {
                let mut unsettled: u32x16<_> = u64x8::load_array_ref(simd, words).bitcast();
                let (mut kept, mut digits) = (u32x16::splat(simd, 0), chance);
                while digits > 0.0 && unsettled.simd_ne(0).any_true() {
                    let differs = unsettled & lanes.random_bits();
                    digits *= 2.0;
                    if digits >= 1.0 {
                        digits -= 1.0;
                        kept |= differs;
                    }
                    unsettled ^= differs;
                }
                *words = *kept.bitcast::<u64x8<_>>();
            }
            lanes.finish(rng);
        });
    }

    /// Turns random bits on, or off, until `size` are on. Quick unless the bits to be changed are rare.
    pub fn adjust_to(&mut self, size: usize, rng: &mut Random) {
        let count = self.count();
        let mut changes_left = count.abs_diff(size);
        while changes_left > 0 {
            let bit = rng.below(self.len);
            // No branch, as it could not be predicted.
            let change = self.get(bit) == (count > size);
            self.words[bit / WORD] ^= u64::from(change) << (bit % WORD);
            changes_left -= usize::from(change);
        }
    }

    /// Lists the bits that are on, ascending.
    pub fn list(&self, listed: &mut Vec<usize>) {
        let count = self.count();
        listed.resize(count + 8, 0);
        if count < 2 * self.words().len() {
            vectorized!(_simd => list_sparse(self.words(), listed));
        } else {
            vectorized!(_simd => list_dense(self.words(), listed));
        }
        listed.truncate(count);
    }

    fn clear_tail(&mut self) {
        if let [partial, spare @ ..] = &mut self.words[self.len / WORD..] {
            *partial &= (1 << (self.len % WORD)) - 1;
            spare.fill(0);
        }
    }
}

#[inline(always)]
fn list_sparse(words: &[u64], listed: &mut [usize]) {
    let mut found = 0;
    for (index, &word) in words.iter().enumerate() {
        let mut rest = word;
        while rest != 0 {
            listed[found] = index * WORD + rest.trailing_zeros() as usize;
            rest &= rest - 1;
            found += 1;
        }
    }
}

/// Writes eight places for each byte, with no branch, and lets the next byte overwrite the spare ones.
#[inline(always)]
fn list_dense(words: &[u64], listed: &mut [usize]) {
    let mut found = 0;
    for (index, word) in words.iter().enumerate() {
        for (offset, byte) in word.to_le_bytes().into_iter().enumerate() {
            let places = PLACES[usize::from(byte)];
            for (slot, place) in listed[found..found + 8].iter_mut().zip(places) {
                *slot = index * WORD + offset * 8 + usize::from(place);
            }
            found += byte.count_ones() as usize;
        }
    }
}
