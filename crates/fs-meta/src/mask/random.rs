//! Random bits of a mask, and random masks.

use fs_core::simd::*;
use fs_core::vectorized;

use super::{Mask, WORD};
use crate::Random;
use crate::lanes::Lanes;

impl Mask {
    /// A random bit that is off. There must be one.
    pub fn draw_off(&self, rng: &mut Random) -> usize {
        loop {
            let bit = rng.below(self.len);
            if !self.get(bit) {
                return bit;
            }
        }
    }

    /// Overwrites `drawn` with a uniform sample of `size` of the bits that are on.
    pub fn draw_on(&self, size: usize, drawn: &mut Vec<usize>, rng: &mut Random) {
        let count = self.count();
        // Both ways give the same sample. The first spares a long list, but its cost is quadratic.
        if 2 * size * size <= count {
            rng.sample_below(count, size, drawn);
            drawn.sort_unstable();
            self.look_up(drawn);
        } else {
            self.list(drawn);
            rng.sample(drawn, size);
            drawn.truncate(size);
        }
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
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Seed;

    #[test]
    fn a_small_sample_is_the_one_that_shuffling_the_whole_list_gives() {
        let rng = &mut Random::new(Seed(1));
        for len in 1..700 {
            let (mut mask, mut listed, mut drawn) = (Mask::zeros(len), Vec::new(), Vec::new());
            mask.randomize(rng.unit(), rng);
            mask.list(&mut listed);
            let size = rng.below((listed.len() / 2).isqrt() + 1);
            let mut shuffled = rng.clone().sample(&mut listed, size).to_vec();
            shuffled.sort_unstable();
            mask.draw_on(size, &mut drawn, rng);
            assert_eq!(drawn, shuffled);
        }
    }
}
