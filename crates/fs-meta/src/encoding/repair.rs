//! Brings a mask within the size limits, which none of the papers has.

use super::highest::nth_highest;
use crate::mask::Mask;
use crate::{Position, Random, SubsetSpace};

/// How a position with too many or too few features on becomes a legal subset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repair {
    /// Of too many, those that the best subset also has stay, and the rest are drawn at random; too few are
    /// made up at random. Under a size limit, one feature is also changed in a subset that offers nothing
    /// new: one that repeats the best, or has only tried features while others remain untried.
    Guided,
    /// The features that are most strongly on are taken. It adds nothing to the optimiser's own search, which
    /// suits a comparison, but most swarms are then little better than random on a wide table.
    Strongest,
}

/// The share of repeats that lose a feature and gain none, so that a subset can shrink below the limit.
const DROP_CHANCE: f32 = 0.1;

/// Scratch space for repairs.
pub(super) struct Repairer {
    /// The best subset as of the last batch, if there is one yet.
    best: Option<Mask>,
    /// The features that the last guided repair turned on though the position had them off.
    pub added: Vec<usize>,
    /// The features that have been in some subset.
    tried: Mask,
    /// Whether any feature is not yet among them.
    some_untried: bool,
    spare: Mask,
    listed: Vec<usize>,
}

impl Repairer {
    pub fn new(space: &SubsetSpace) -> Self {
        let none = Mask::zeros(space.n_features());
        Self {
            best: None,
            added: Vec::new(),
            tried: none.clone(),
            some_untried: true,
            spare: none,
            listed: Vec::new(),
        }
    }

    /// Takes note of a new best subset.
    pub fn follow(&mut self, best: &Mask) {
        self.best.get_or_insert_default().copy_from(best);
    }

    /// [`Repair::Strongest`]. Ties are broken at random, as positions pile up on the walls of the box and any
    /// fixed order would always favour the same features.
    pub fn strongest(
        &mut self,
        mask: &mut Mask,
        strengths: &Position,
        space: &SubsetSpace,
        rng: &mut Random,
    ) {
        let count = mask.count();
        let size = space.nearest_size(count);
        if size != count {
            let cut = nth_highest(&strengths[..space.n_features()], size.max(1));
            mask.set_above(strengths, cut);
            self.spare.set_above(strengths, cut.next_down());
            self.spare.remove_all(mask);
            self.fill_from_spare(mask, size, rng);
        }
    }

    /// Meets the limits by random draws, sparing the best subset's features if there is one to follow.
    pub fn resize(&mut self, mask: &mut Mask, space: &SubsetSpace, rng: &mut Random) {
        self.added.clear();
        let count = mask.count();
        if count > space.max_size() {
            self.trim(mask, space, rng);
        }
        for _ in count..space.min_size() {
            self.add(mask.draw_off(rng), mask);
        }
    }

    /// [`Repair::Guided`].
    pub fn guided(&mut self, mask: &mut Mask, space: &SubsetSpace, rng: &mut Random) {
        self.resize(mask, space, rng);
        if space.is_limited() {
            self.some_untried = self.some_untried && self.tried.count() < space.n_features();
            if self.best.as_ref() == Some(mask) || (self.some_untried && mask.is_within(&self.tried)) {
                self.vary(mask, space, rng);
            }
            self.tried.add_all(mask);
        }
    }

    /// Keeps what the mask shares with the best subset, and adds others of its features up to a random legal
    /// size; up to the limit, while there is no best.
    fn trim(&mut self, mask: &mut Mask, space: &SubsetSpace, rng: &mut Random) {
        self.spare.copy_from(mask);
        if let Some(best) = &self.best {
            self.spare.remove_all(best);
        }
        mask.remove_all(&self.spare);
        let least = if self.best.is_some() { space.nearest_size(mask.count()) } else { space.max_size() };
        self.fill_from_spare(mask, least + rng.below(space.max_size() - least + 1), rng);
    }

    /// Adds, swaps or drops one feature, as the limits allow.
    fn vary(&mut self, mask: &mut Mask, space: &SubsetSpace, rng: &mut Random) {
        mask.list(&mut self.listed);
        let size = self.listed.len();
        let can_add = size < space.n_features() && space.max_size() > 0;
        let only_drops = size > space.min_size() && (!can_add || rng.chance(DROP_CHANCE));
        let adds = can_add && !only_drops;
        if adds {
            let feature = if self.some_untried { self.tried.draw_off(rng) } else { mask.draw_off(rng) };
            self.add(feature, mask);
        }
        if only_drops || (adds && size == space.max_size()) {
            mask.flip(self.listed[rng.below(size)]);
        }
    }

    fn add(&mut self, feature: usize, mask: &mut Mask) {
        mask.flip(feature);
        self.added.push(feature);
    }

    fn fill_from_spare(&mut self, mask: &mut Mask, size: usize, rng: &mut Random) {
        self.spare.draw_on(size - mask.count(), &mut self.listed, rng);
        self.listed.iter().for_each(|&feature| mask.flip(feature));
    }
}
