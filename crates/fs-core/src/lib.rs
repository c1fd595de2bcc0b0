#![doc = include_str!("../README.md")]

mod aligned;
mod error;
pub mod lanes;
pub mod math;
pub mod numeric;
mod outcome;
mod random;
mod registry;
mod remedy;
mod settings;
pub mod simd;
mod spec;
mod word;
pub mod wording;

pub use aligned::Aligned;
pub use error::SpecError;
pub use outcome::OutcomeKind;
pub use random::{Seed, Stream};
pub use registry::{Entry, Param, Params, Registry};
pub use remedy::{Advised, AdvisedValue, Explain, Remedy, Spelling};
pub use settings::{Domain, FLAG, Settings, WordOr};
pub use spec::Spec;
