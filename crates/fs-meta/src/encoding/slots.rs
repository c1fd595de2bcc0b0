//! The index encoding: each coordinate names a feature.

use crate::mask::Mask;
use crate::{Bounds, Random, SearchError, SubsetSpace};

/// The number of slots when neither it nor a size limit is given.
const DEFAULT_SLOTS: usize = 12;

/// Which of `count` equal parts of the box `x` lies in.
pub(super) fn pick(x: f32, bounds: Bounds, count: usize) -> usize {
    ((bounds.share(x) * count as f32) as usize).min(count - 1)
}

pub(super) struct Slots {
    count: usize,
    /// Scratch: the features named so far, all off between calls.
    named: Mask,
    /// Scratch: the slots that are empty, or repeat an earlier one.
    idle: Vec<usize>,
}

impl Slots {
    pub fn new(space: &SubsetSpace, wanted: Option<usize>) -> Result<Self, SearchError> {
        let least = space.min_size();
        let count = match wanted {
            Some(slots) if slots < least => {
                return Err(SearchError::Refused {
                    cause: format!("{slots} slots cannot name {least} features"),
                    remedy: Some("raise `slots`, or leave it out".into()),
                });
            }
            Some(slots) => slots.min(space.max_size()),
            None if space.max_size() < space.n_features() => space.max_size(),
            None => space.nearest_size(DEFAULT_SLOTS),
        };
        Ok(Self { count, named: Mask::zeros(space.n_features()), idle: Vec::new() })
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Lists the features that `position` names. If they are too few, idle slots are moved to random ones.
    pub fn read(
        &mut self,
        position: &mut [f32],
        bounds: Bounds,
        space: &SubsetSpace,
        features: &mut Vec<usize>,
        rng: &mut Random,
    ) {
        features.clear();
        self.idle.clear();
        for (slot, &x) in position[..self.count].iter().enumerate() {
            let feature = pick(x, bounds, space.n_features());
            if x == bounds.lower || self.named.get(feature) {
                self.idle.push(slot);
            } else {
                self.named.flip(feature);
                features.push(feature);
            }
        }
        for &slot in rng.sample(&mut self.idle, space.min_size().saturating_sub(features.len())) {
            let feature = self.named.draw_off(rng);
            self.named.flip(feature);
            position[slot] = bounds.at((feature as f32 + 0.5) / space.n_features() as f32);
            features.push(feature);
        }
        features.iter().for_each(|&feature| self.named.flip(feature));
        features.sort_unstable();
    }
}
