//! Turns an agent into the candidate that the objective is shown.

use std::ops::RangeInclusive;

use fs_core::Seed;

use super::slots::{self, Slots};
use super::switches::{Source, Switches, clip};
use super::variable::Variable;
use crate::search::{Candidate, Key};
use crate::{Agent, Bounds, Encoding, Random, Repair, Rule, Scheme, SearchError, SubsetSpace};

/// What the coordinates stand for. In a subset problem the choices follow the features.
enum Layout {
    Switches(SubsetSpace, Box<Switches>),
    Slots(SubsetSpace, Slots),
    Variables(Vec<Variable>),
}

pub(crate) struct Decoder {
    layout: Layout,
    encoding: Encoding,
    bounds: Bounds,
    /// Decoding has a stream of its own, so that it does not disturb the optimiser's.
    rng: Random,
}

impl Decoder {
    pub fn for_subsets(space: SubsetSpace, encoding: Encoding, seed: Seed) -> Result<Self, SearchError> {
        let layout = match encoding.scheme {
            Scheme::Index(wanted) => Layout::Slots(space.clone(), Slots::new(&space, wanted)?),
            _ => Layout::Switches(space.clone(), Box::new(Switches::new(&space, encoding))),
        };
        Ok(Self { layout, encoding, bounds: encoding.bounds(), rng: Random::new(seed.named("decoder")) })
    }

    /// Variables that share a range are searched in their own units, as many methods care where zero is,
    /// unless single precision would then be too coarse.
    pub fn for_points(ranges: &[RangeInclusive<f64>], encoding: Encoding) -> Self {
        let own = Bounds { lower: *ranges[0].start() as f32, upper: *ranges[0].end() as f32 };
        let shared = ranges.iter().all(|range| *range == ranges[0]);
        let roomy = (1e-6..1e6).contains(&own.width()) && own.lower.abs() <= 10.0 * own.width();
        let bounds = encoding.bounds.unwrap_or(if shared && roomy { own } else { Bounds::UNIT });
        let layout = Layout::Variables(ranges.iter().map(|range| Variable::new(range, bounds)).collect());
        Self { layout, encoding: Encoding::THRESHOLD, bounds, rng: Random::new(Seed(0)) }
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    pub fn space(&self) -> Option<&SubsetSpace> {
        match &self.layout {
            Layout::Switches(space, _) | Layout::Slots(space, _) => Some(space),
            Layout::Variables(_) => None,
        }
    }

    /// See [`Search::pack_bits`](crate::Search::pack_bits).
    pub fn pack_bits(&mut self) {
        if let Layout::Switches(_, switches) = &mut self.layout {
            switches.packed = self.encoding.scheme == Scheme::Threshold && self.encoding.write_back;
        }
    }

    /// How many features have a coordinate each.
    pub fn n_bits(&self) -> usize {
        match &self.layout {
            Layout::Switches(space, switches) if !switches.packed => space.n_features(),
            _ => 0,
        }
    }

    /// How many features have only a bit of the mask.
    pub fn n_packed(&self) -> usize {
        match &self.layout {
            Layout::Switches(space, switches) if switches.packed => space.n_features(),
            _ => 0,
        }
    }

    /// There is a gene even when every feature is forced in, so that no optimiser needs a special case.
    pub fn dimension(&self) -> usize {
        let used = match &self.layout {
            Layout::Switches(space, _) => self.n_bits() + space.choices().len(),
            Layout::Slots(space, slots) => slots.count() + space.choices().len(),
            Layout::Variables(variables) => variables.len(),
        };
        used.max(usize::from(self.n_packed() == 0))
    }

    /// Binary methods start from fair bits, not from whatever their transfer function makes of the box.
    pub fn source_at_start(&self) -> Source {
        let flips = matches!(self.encoding.scheme, Scheme::Transfer(_, Rule::Flip));
        if self.encoding.write_back || flips { Source::Mask } else { Source::Position }
    }

    /// Takes note of a new best agent.
    pub fn follow(&mut self, best: &Agent) {
        if let (Layout::Switches(_, switches), Repair::Guided) = (&mut self.layout, self.encoding.repair) {
            switches.repairer.follow(&best.mask);
        }
    }

    /// Clips `agent` to the box and writes the legal candidate that it stands for.
    pub fn decode(&mut self, agent: &mut Agent, source: Source, candidate: &mut Candidate) {
        let n_bits = self.n_bits();
        let (bounds, rng, subset) = (self.bounds, &mut self.rng, &mut candidate.subset);
        candidate.key = match &mut self.layout {
            Layout::Switches(space, switches) => {
                switches.set_mask(agent, source, space, rng);
                agent.mask.list(&mut subset.features);
                space.restore_forced(&mut subset.features);
                read_choices(&agent.position[n_bits..], bounds, space, &mut subset.choices);
                Some(Key::of_mask(&agent.mask, subset))
            }
            Layout::Slots(space, slots) => {
                clip(&mut agent.position, bounds, rng);
                slots.read(&mut agent.position, bounds, space, &mut subset.features, rng);
                space.restore_forced(&mut subset.features);
                read_choices(&agent.position[slots.count()..], bounds, space, &mut subset.choices);
                Some(Key::of_list(subset))
            }
            Layout::Variables(variables) => {
                clip(&mut agent.position, bounds, rng);
                let values =
                    variables.iter().zip(agent.position.iter()).map(|(variable, &x)| variable.value(x));
                candidate.point.clear();
                candidate.point.extend(values);
                None
            }
        };
    }
}

fn read_choices(genes: &[f32], bounds: Bounds, space: &SubsetSpace, choices: &mut Vec<usize>) {
    choices.clear();
    choices.extend(genes.iter().zip(space.choices()).map(|(&x, &values)| slots::pick(x, bounds, values)));
}
