//! The promises of `fs-eval`, checked through its public interface.

mod diagnostic;
mod metrics;
mod published;
mod recorded;
mod splits;
mod stats;
mod survival;
