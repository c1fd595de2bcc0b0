#![doc = include_str!("../README.md")]

mod agent;
mod blocks;
mod continuous;
mod encoding;
mod error;
mod lanes;
mod mask;
mod optimizer;
mod optimizers;
mod problem;
mod random;
mod search;
mod space;

pub use agent::{Agent, Bounds, Position};
pub use continuous::{ContinuousProblem, Minimum};
pub use encoding::{Encoding, Repair, Rule, Scheme, Transfer};
pub use error::SearchError;
pub use fs_core::{Entry, Param, Params, Registry, Seed, Spec, SpecError};
pub use optimizer::{Optimizer, Stop};
pub use optimizers::registry;
pub use problem::{Objective, Solution, SubsetProblem, Worker};
pub use random::Random;
pub use search::{Budget, Improvement, Search};
pub use space::{Subset, SubsetSpace};
