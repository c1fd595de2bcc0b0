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
    const START: Self = Self([0x243f_6a88_85a3_08d3, 0x2545_f491_4f6c_dd1d]);

    pub fn of_list(subset: &Subset) -> Self {
        // Four chains, so that a long list does not wait on one multiplication after another.
        let (quads, rest) = subset.features.as_chunks::<4>();
        let mut chains = [Self::START; 4];
        for quad in quads {
            for (chain, &feature) in chains.iter_mut().zip(quad) {
                *chain = chain.absorb(feature as u64);
            }
        }
        let key = chains.iter().flat_map(|chain| chain.0).fold(Self::START, Self::absorb);
        rest.iter().chain(&subset.choices).fold(key, |key, &index| key.absorb(index as u64))
    }

    pub fn of_mask(mask: &Mask, choices: &[usize]) -> Self {
        let key = mask.words().iter().copied().fold(Self::START, Self::absorb);
        choices.iter().fold(key, |key, &index| key.absorb(index as u64))
    }

    /// One round of a Feistel network. It can be undone, so sequences that differ in one word never collide.
    fn absorb(self, word: u64) -> Self {
        let [left, right] = self.0;
        let product = u128::from(right ^ word) * 0x9e37_79b9_7f4a_7c15;
        Self([right ^ word, left ^ product as u64 ^ (product >> 64) as u64])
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

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn different_subsets_have_different_keys_and_the_cache_stays_bounded() {
        let (mut cache, mut keys) = (Cache::default(), HashSet::new());
        for bits in 0..1 << 17 {
            let features = (0..17).filter(|feature| bits >> feature & 1 == 1).collect();
            let key = Key::of_list(&Subset { features, choices: Vec::new() });
            assert!(keys.insert(key));
            cache.insert(key, f64::from(bits));
            assert_eq!(cache.get(key), Some(f64::from(bits)));
            assert!(cache.0.len() <= CAPACITY);
        }
    }
}
