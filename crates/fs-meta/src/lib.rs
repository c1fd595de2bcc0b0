#![doc = include_str!("../README.md")]

mod agent;
mod blocks;
mod encoding;
mod error;
mod lanes;
mod mask;
mod optimizer;
pub mod optimizers;
mod position;
mod problem;
mod random;
mod search;
mod space;
mod subset;

pub use agent::Agent;
pub use encoding::{Encoding, Repair, Rule, Scheme, Transfer};
pub use error::SearchError;
pub use fs_core::{Entry, Param, Params, Registry, Seed, Settings, Spec, SpecError};
pub use optimizer::{Optimizer, Stop};
pub use optimizers::registry;
pub use position::{Bounds, Position};
pub use problem::{ContinuousProblem, Minimum, Objective, Solution, SubsetProblem, Worker};
pub use random::Random;
pub use search::{Budget, Improvement, Search};
pub use space::SubsetSpace;
pub use subset::Subset;
