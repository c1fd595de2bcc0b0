//! Fitnesses that were already paid for.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hash, Hasher};

use crate::Subset;
use crate::mask::Mask;

/// The most fitnesses held, in about 3 MB.
const CAPACITY: usize = 100_000;

/// A 128-bit digest that stands for a subset, so that an entry's size does not grow with the subset's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key([u64; 2]);

impl Key {
    pub fn of_list(subset: &Subset) -> Self {
        Self::digest(1, subset.features.iter().chain(&subset.choices).map(|&index| index as u64))
    }

    pub fn of_mask(mask: &Mask, choices: &[usize]) -> Self {
        Self::digest(2, mask.words().iter().copied().chain(choices.iter().map(|&index| index as u64)))
    }

    /// A Feistel network that takes in one word a round. A round can be undone, so sequences that differ in
    /// one word never collide.
    fn digest(kind: u64, words: impl Iterator<Item = u64>) -> Self {
        let round = |[left, right]: [u64; 2], word: u64| {
            let product = u128::from(right ^ word) * 0x9e37_79b9_7f4a_7c15;
            [right ^ word, left ^ product as u64 ^ (product >> 64) as u64]
        };
        Self(round(words.fold([kind, 0x2545_f491_4f6c_dd1d], round), 0))
    }
}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0[1]);
    }
}

/// Passes on a key, which is a hash already.
#[derive(Default)]
struct Unchanged(u64);

impl Hasher for Unchanged {
    fn write(&mut self, _: &[u8]) {
        unreachable!("a key hashes as one u64");
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// Fitnesses by subset. When full it starts afresh, as a search returns mostly to recent subsets.
#[derive(Default)]
pub(crate) struct Cache(HashMap<Key, f64, BuildHasherDefault<Unchanged>>);

impl Cache {
    pub fn get(&self, key: Key) -> Option<f64> {
        self.0.get(&key).copied()
    }

    pub fn insert(&mut self, key: Key, fitness: f64) {
        if self.0.len() == CAPACITY {
            self.0.clear();
        }
        self.0.insert(key, fitness);
    }
}
