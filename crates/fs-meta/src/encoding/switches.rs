//! The encodings that have a coordinate for each feature.

use fs_core::simd::*;

use super::decoder::{Source, clip};
use super::repair::Repairer;
use crate::lanes::update;
use crate::{Agent, Bounds, Encoding, Position, Random, Repair, Rule, Scheme, SubsetSpace, Transfer};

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
        let bounds = self.encoding.bounds();
        if self.packed {
            clip(&mut agent.position, bounds, rng);
            return match self.encoding.repair {
                Repair::Strongest => self.repairer.resize(&mut agent.mask, space, rng),
                Repair::Guided => self.repairer.guided(&mut agent.mask, space, rng),
            };
        }
        let (strengths, cut) = match (source, self.encoding.scheme) {
            (Source::Mask, _) => {
                self.write_bits(agent, rng);
                (&agent.position, self.bit_values().at(0.5))
            }
            (Source::Position, Scheme::Transfer(transfer, rule)) => {
                // What is about to be overwritten by bits need not stay in the box.
                if !self.encoding.write_back {
                    clip(&mut agent.position, bounds, rng);
                }
                self.measure_margins(agent, transfer, rule, rng);
                (&self.margins, 0.0)
            }
            (Source::Position, _) => {
                clip(&mut agent.position, bounds, rng);
                (&agent.position, bounds.at(0.5))
            }
        };
        agent.mask.set_above(strengths, cut);
        match self.encoding.repair {
            Repair::Strongest => self.repairer.strongest(&mut agent.mask, strengths, space, rng),
            Repair::Guided => {
                self.repairer.guided(&mut agent.mask, space, rng);
                // So that others can inherit them.
                self.repairer.added.iter().for_each(|&feature| agent.position[feature] = bounds.upper);
            }
        }
        if self.encoding.write_back || source == Source::Mask {
            self.write_bits(agent, rng);
        }
        if matches!(self.encoding.scheme, Scheme::Transfer(_, Rule::Flip)) {
            agent.previous.clone_from(&agent.position);
        }
    }

    fn measure_margins(&mut self, agent: &Agent, transfer: Transfer, rule: Rule, rng: &mut Random) {
        const JUST_BELOW_HALF: f32 = 0.5f32.next_down();
        const REACH: Bounds = Bounds { lower: -1e9, upper: 1e9 };
        update!(self.margins, rng, |_, at| {
            let x = at.of(&agent.position);
            let argument = if rule == Rule::Flip { x - at.of(&agent.previous) } else { x };
            let probability = transfer.of(at.clip(argument, REACH));
            let margin = probability - if rule == Rule::Cut { at.all(JUST_BELOW_HALF) } else { at.unit() };
            match rule {
                Rule::Cut | Rule::Set => margin,
                Rule::Unset => -margin,
                Rule::Flip => at.bits_of(&agent.mask).select(-margin, margin),
            }
        });
    }

    /// The coordinates that stand for off and on.
    fn bit_values(&self) -> Bounds {
        if self.encoding.scheme == Scheme::Threshold { self.encoding.bounds() } else { Bounds::UNIT }
    }

    /// Overwrites the features' coordinates with the mask, and clips the rest.
    fn write_bits(&self, agent: &mut Agent, rng: &mut Random) {
        let (values, bounds, n_bits) = (self.bit_values(), self.encoding.bounds(), self.margins.len());
        update!(agent.position, rng, |x, at| {
            let bit = at.bits_of(&agent.mask).select(at.all(values.upper), at.all(values.lower));
            at.among_first(n_bits).select(bit, at.clip(x, bounds))
        });
    }
}
