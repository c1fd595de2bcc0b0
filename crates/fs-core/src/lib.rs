#![doc = include_str!("../README.md")]

mod aligned;
pub mod lanes;
pub mod math;
mod outcome;
mod random;
mod registry;
mod remedy;
pub mod simd;
mod spec;
mod word;
pub mod wording;

pub use aligned::Aligned;
pub use outcome::OutcomeKind;
pub use random::{Seed, Stream};
pub use registry::{Entry, Param, Params, Registry};
pub use remedy::{Advised, AdvisedValue, Explain, Remedy, Spelling};
pub use spec::{Spec, SpecError};
