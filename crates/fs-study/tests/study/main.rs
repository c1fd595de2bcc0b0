//! Experiments from their text to their findings.

mod claims;
mod comparison;
mod findings;
mod format;
mod protocols;
mod rigging;
mod store;
mod support;
mod version;
