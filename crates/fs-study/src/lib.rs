//! Experiment files run cell by cell into stored results, comparisons and verdicts.

pub mod document;
