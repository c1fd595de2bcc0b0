//! What the genesift crates would otherwise each write: vector dispatch, seeded random streams, and
//! registries of named methods.

mod aligned;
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
