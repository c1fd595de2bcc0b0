//! Experiments from their text to their findings.

mod comparison;
mod findings;
mod format;
mod protocols;
mod store;
mod support;
mod version;
