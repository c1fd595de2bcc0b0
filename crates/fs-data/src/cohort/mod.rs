//! Cohorts: batches that were each measured on a scale of their own.

mod common;
mod ruler;

pub use common::Cohorts;
pub use ruler::Ruler;
