#![doc = include_str!("../README.md")]

mod aligned;
pub mod lanes;
pub mod math;
mod random;
mod registry;
pub mod simd;
mod spec;
mod word;

pub use aligned::Aligned;
pub use random::{Seed, Stream};
pub use registry::{Entry, Param, Params, Registry};
pub use spec::{Spec, SpecError};
