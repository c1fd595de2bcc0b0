//! The places of the bits that are on.

use fs_core::vectorized;

use super::{Mask, WORD};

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

impl Mask {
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

    /// Replaces each of some ascending ranks by the bit that [`Self::list`] would have at that index.
    pub fn look_up(&self, ranks: &mut [usize]) {
        vectorized!(_simd => {
            let (mut index, mut before) = (0, 0);
            for rank in ranks {
                while before + self.words[index].count_ones() as usize <= *rank {
                    before += self.words[index].count_ones() as usize;
                    index += 1;
                }
                let rest = (before..*rank).fold(self.words[index], |rest, _| rest & (rest - 1));
                *rank = index * WORD + rest.trailing_zeros() as usize;
            }
        });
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
