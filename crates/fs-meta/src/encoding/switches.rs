//! The encodings that have a coordinate for each feature.

use fs_core::simd::*;

use super::repair::Repairer;
use crate::lanes::update;
use crate::{Agent, Bounds, Encoding, Position, Random, Repair, Rule, Scheme, SubsetSpace, Transfer};

/// Which part of an agent says what features are on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Position,
    Mask,
}

pub(super) struct Switches {
    /// Whether the bits live in the agents' masks alone, and have no coordinates.
    pub packed: bool,
    encoding: Encoding,
    /// Scratch: by how much each feature is on, under a transfer function.
    margins: Position,
    pub repairer: Repairer,
}

impl Switches {
    pub fn new(space: &SubsetSpace, encoding: Encoding) -> Self {
        Self {
            packed: false,
            encoding,
            margins: Position::zeros(space.n_features()),
            repairer: Repairer::new(space),
        }
    }

    /// Clips `agent` and gives it a mask of legal size.
    pub fn set_mask(&mut self, agent: &mut Agent, source: Source, space: &SubsetSpace, rng: &mut Random) {
        if self.packed {
            clip(&mut agent.position, self.encoding.bounds(), rng);
            return match self.encoding.repair {
                Repair::Strongest => self.repairer.resize(&mut agent.mask, space, rng),
                Repair::Guided => self.repairer.guided(&mut agent.mask, space, rng),
            };
        }
        let strengths = match (source, self.encoding.scheme) {
            (Source::Mask, _) => {
                // Only this repair reads the coordinates, which are written again after it.
                if self.encoding.repair == Repair::Strongest {
                    self.write_bits(agent, rng);
                }
                &agent.position
            }
            (Source::Position, Scheme::Transfer(transfer, rule)) => {
                self.read_transfer(agent, transfer, rule, rng);
                &self.margins
            }
            (Source::Position, _) => {
                self.read_threshold(agent, rng);
                &agent.position
            }
        };
        match self.encoding.repair {
            Repair::Strongest => self.repairer.strongest(&mut agent.mask, strengths, space, rng),
            Repair::Guided => {
                self.repairer.guided(&mut agent.mask, space, rng);
                // Features that the repair added are written into the position, so that other agents can inherit them.
                let on = self.encoding.bounds().upper;
                self.repairer.added.iter().for_each(|&feature| agent.position[feature] = on);
            }
        }
        if self.encoding.write_back || source == Source::Mask {
            self.write_bits(agent, rng);
        }
        if matches!(self.encoding.scheme, Scheme::Transfer(_, Rule::Flip)) {
            agent.previous.clone_from(&agent.position);
        }
    }

    /// Clips the position, and turns on the features in the upper half of the box.
    fn read_threshold(&self, agent: &mut Agent, rng: &mut Random) {
        let bounds = self.encoding.bounds();
        let middle = bounds.at(0.5);
        update!(agent.position, rng, |x, at| {
            let x = at.clip(x, bounds);
            at.store_bits(x.simd_gt(middle), &mut agent.mask);
            x
        });
        agent.mask.clear_tail();
    }

    /// Measures the margins, and turns on the features whose margin is positive.
    fn read_transfer(&mut self, agent: &mut Agent, transfer: Transfer, rule: Rule, rng: &mut Random) {
        const JUST_BELOW_HALF: f32 = 0.5f32.next_down();
        const REACH: Bounds = Bounds { lower: -1e9, upper: 1e9 };
        // What is about to be overwritten by bits need not stay in the box.
        if !self.encoding.write_back {
            clip(&mut agent.position, self.encoding.bounds(), rng);
        }
        update!(self.margins, rng, |_, at| {
            let x = at.of(&agent.position);
            let argument = if rule == Rule::Flip { x - at.of(&agent.previous) } else { x };
            let probability = transfer.of(at.clip(argument, REACH));
            let excess = probability - if rule == Rule::Cut { at.all(JUST_BELOW_HALF) } else { at.unit() };
            let margin = match rule {
                Rule::Cut | Rule::Set => excess,
                Rule::Unset => -excess,
                Rule::Flip => at.bits_of(&agent.mask).select(-excess, excess),
            };
            at.store_bits(margin.simd_gt(0.0), &mut agent.mask);
            margin
        });
        agent.mask.clear_tail();
    }

    /// Overwrites the features' coordinates with the mask, and clips the rest.
    fn write_bits(&self, agent: &mut Agent, rng: &mut Random) {
        let (values, bounds, n_bits) =
            (self.encoding.bit_values(), self.encoding.bounds(), self.margins.len());
        update!(agent.position, rng, |x, at| {
            let bit = at.bits_of(&agent.mask).select(at.all(values.upper), at.all(values.lower));
            at.among_first(n_bits).select(bit, at.clip(x, bounds))
        });
    }
}

pub(super) fn clip(position: &mut Position, bounds: Bounds, rng: &mut Random) {
    update!(*position, rng, |x, at| at.clip(x, bounds));
}
