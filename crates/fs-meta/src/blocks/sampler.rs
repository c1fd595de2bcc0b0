//! Draws legal subsets at random.

use fs_core::simd::*;
use fs_core::vectorized;

use crate::mask::Mask;
use crate::{Random, Subset, SubsetSpace};

/// The largest sample that [`draw_few`] sorts.
const FEW: usize = 64;

pub struct Sampler<'a> {
    space: &'a SubsetSpace,
    density: f32,
    scratch: Mask,
}

impl<'a> Sampler<'a> {
    pub fn new(space: &'a SubsetSpace, density: f32) -> Self {
        Self { space, density, scratch: Mask::zeros(space.n_features()) }
    }

    /// Draws each feature with the density as its probability, and each choice evenly. If such subsets would
    /// be too large or too small, it draws a legal size evenly and then a subset of that size.
    pub fn draw(&mut self, subset: &mut Subset, rng: &mut Random) {
        let (space, least, most) = (self.space, self.space.min_size(), self.space.max_size());
        let expected = ((self.density * space.n_features() as f32) as usize).max(1);
        if least < most && (least..=most).contains(&expected) {
            self.scratch.randomize(self.density, rng);
            self.scratch.adjust_to(space.nearest_size(self.scratch.count()), rng);
            self.scratch.list(&mut subset.features);
        } else {
            self.draw_of_size(least + rng.below(most - least + 1), &mut subset.features, rng);
        }
        subset.choices.clear();
        subset.choices.extend(space.choices().iter().map(|&values| rng.below(values)));
    }

    fn draw_of_size(&mut self, size: usize, features: &mut Vec<usize>, rng: &mut Random) {
        let n_features = self.space.n_features();
        if size <= FEW && size * size <= n_features {
            features.resize(size, 0);
            vectorized!(simd => draw_few(simd, n_features, features, rng));
        } else {
            // Any density gives a uniform sample once adjusted; one with few binary digits is drawn fastest.
            self.scratch.randomize((size * 256 / n_features) as f32 / 256.0, rng);
            self.scratch.adjust_to(size, rng);
            self.scratch.list(features);
        }
    }
}

/// Fills `sample` with different numbers from `0..count`, ascending, at a cost that does not grow with
/// `count`. Each draw goes straight to its place, which is the number of smaller draws.
#[inline(always)]
fn draw_few<S: Simd>(simd: S, count: usize, sample: &mut [usize], rng: &mut Random) {
    let mut draws = [u32::MAX; FEW];
    let n_blocks = sample.len().div_ceil(LANES);
    loop {
        for draw in &mut draws[..sample.len()] {
            *draw = rng.below(count) as u32;
        }
        let mut places_taken = 0u64;
        for &draw in &draws[..sample.len()] {
            let mut place = 0;
            for block in &draws.as_chunks().0[..n_blocks] {
                place += u32x16::load_array_ref(simd, block).simd_lt(draw).to_bitmask().count_ones();
            }
            sample[place as usize] = draw as usize;
            places_taken |= 1 << place;
        }
        // Equal draws claim the same place.
        if places_taken.count_ones() as usize == sample.len() {
            return;
        }
    }
}
