//! How positions become subsets.

mod decoder;
mod highest;
mod params;
mod repair;
mod slots;
mod switches;
mod transfer;
mod variable;

pub(crate) use decoder::Decoder;
pub use repair::Repair;
pub(crate) use switches::Source;
pub use transfer::{Rule, Transfer};

use crate::{Bounds, Optimizer, Random, Search, Stop, SubsetProblem};

/// What the coordinates of a position stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    /// A coordinate for each feature, which is on in the upper half of the box.
    Threshold,
    /// A coordinate for each feature, which a function and a rule turn into a bit.
    Transfer(Transfer, Rule),
    /// Each coordinate is a slot that names one feature, or none at the lower bound. Unless their number is
    /// given, there are as many slots as the size limit, or 12 if there is no limit.
    Index(Option<usize>),
}

/// How positions become subsets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Encoding {
    /// What the coordinates stand for.
    pub scheme: Scheme,
    /// Whether the bits that were scored overwrite the position, which makes any method a binary one.
    pub write_back: bool,
    /// The box. If not given it is -6 to 6 for the S and V functions, and otherwise 0 to 1.
    pub bounds: Option<Bounds>,
    /// How size limits are met when there is a coordinate for each feature.
    pub repair: Repair,
}

impl Encoding {
    /// Real positions, with a feature on where its coordinate exceeds 0.5.
    pub const THRESHOLD: Self =
        Self { scheme: Scheme::Threshold, write_back: false, bounds: None, repair: Repair::Guided };

    /// Positions that are strings of bits.
    pub const BITS: Self = Self { write_back: true, ..Self::THRESHOLD };

    /// Positions that are strings of bits, each drawn with the probability that `transfer` gives.
    pub const fn drawn_bits(transfer: Transfer) -> Self {
        Self { scheme: Scheme::Transfer(transfer, Rule::Set), ..Self::BITS }
    }

    /// `optimizer` with this encoding in place of its own.
    pub fn apply_to(self, optimizer: Box<dyn Optimizer>) -> Box<dyn Optimizer> {
        Box::new(Encoded { optimizer, encoding: self })
    }

    /// The box that positions move in.
    pub(crate) fn bounds(self) -> Bounds {
        self.bounds.unwrap_or(match self.scheme {
            // On 0 to 1 the S functions never fall below one half.
            Scheme::Transfer(transfer, _) if transfer != Transfer::Steep => {
                Bounds { lower: -6.0, upper: 6.0 }
            }
            _ => Bounds::UNIT,
        })
    }

    /// The coordinates that stand for off and on, where bits are written back.
    pub(crate) fn bit_values(self) -> Bounds {
        if self.scheme == Scheme::Threshold { self.bounds() } else { Bounds::UNIT }
    }
}

struct Encoded {
    optimizer: Box<dyn Optimizer>,
    encoding: Encoding,
}

impl Optimizer for Encoded {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.optimizer.run(search, rng)
    }

    fn encoding(&self) -> Encoding {
        self.encoding
    }

    fn natural_budget(&self, problem: &SubsetProblem) -> Option<usize> {
        self.optimizer.natural_budget(problem)
    }
}
