//! Cohorts: batches that were each measured on a scale of their own.

mod common;
mod ruler;
mod units;

pub use common::Cohorts;
pub use ruler::Ruler;
pub use units::{other_units, quartiles};
