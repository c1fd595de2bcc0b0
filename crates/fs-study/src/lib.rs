#![doc = include_str!("../README.md")]

mod comparison;
mod error;
mod experiment;
mod findings;
mod measure;
mod plan;
mod procedure;
mod published;
mod record;
mod results;
mod runs;
mod seal;
mod slurm;
mod store;

pub use comparison::Comparison;
pub use error::{Mistake, StudyError};
pub use experiment::Experiment;
pub use fs_report::document;
pub use plan::{Cell, Choices, Plan, RESULTS_VERSION, Shard, Tally};
pub use results::Results;
pub use slurm::{Jobs, Submission};
pub use store::Store;

/// The items without repeats, in their order.
fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}
