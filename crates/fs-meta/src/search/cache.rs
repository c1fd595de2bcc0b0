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
        // Two features fit in a word.
        let (eights, rest) = subset.features.as_chunks::<8>();
        let pack = |eight: &[usize; 8]| {
            std::array::from_fn(|i| eight[i] as u64 ^ (eight[i + 4] as u64).rotate_left(32))
        };
        Self::of_quads(eights.iter().map(pack)).absorb_each(rest).absorb_each(&subset.choices)
    }

    /// The key of a subset whose free features are `mask`, from whichever form is shorter.
    pub fn of_mask(mask: &Mask, subset: &Subset) -> Self {
        if subset.features.len() <= mask.words().len() {
            return Self::of_list(subset);
        }
        let (quads, rest) = mask.words().as_chunks();
        let key = rest.iter().copied().fold(Self::of_quads(quads.iter().copied()), Self::absorb);
        // No list holds this number, so the mask 0b11 is not taken for the list [3].
        key.absorb(u64::MAX).absorb_each(&subset.choices)
    }

    /// Four chains, so that a long input does not wait on one multiplication after another.
    fn of_quads(quads: impl ExactSizeIterator<Item = [u64; 4]>) -> Self {
        if quads.len() == 0 {
            return Self::START;
        }
        let mut chains = [Self::START; 4];
        for quad in quads {
            chains = std::array::from_fn(|i| chains[i].absorb(quad[i]));
        }
        chains.iter().flat_map(|chain| chain.0).fold(Self::START, Self::absorb)
    }

    fn absorb_each(self, indices: &[usize]) -> Self {
        indices.iter().fold(self, |key, &index| key.absorb(index as u64))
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
    pub fn get(&self, key: Option<Key>) -> Option<f64> {
        self.0.get(&key?).copied()
    }

    pub fn insert(&mut self, key: Option<Key>, fitness: f64) {
        let Some(key) = key else { return };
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
            cache.insert(Some(key), f64::from(bits));
            assert_eq!(cache.get(Some(key)), Some(f64::from(bits)));
            assert!(cache.0.len() <= CAPACITY);
        }
    }

    #[test]
    fn keys_from_lists_and_from_masks_never_meet() {
        for width in [2, 64, 100, 270] {
            let mut subsets = HashMap::new();
            let spans = (0..width).flat_map(|first| (first..width).map(move |last| (first, last)));
            for features in spans.flat_map(|(first, last)| [vec![first, last], (first..=last).collect()]) {
                let mut subset = Subset { features, choices: Vec::new() };
                subset.features.dedup();
                let mut mask = Mask::zeros(width);
                subset.features.iter().for_each(|&feature| mask.flip(feature));
                let earlier = subsets.insert(Key::of_mask(&mask, &subset), mask.clone());
                assert!(earlier.is_none_or(|earlier| earlier == mask), "{subset:?}");
            }
        }
    }
}
