//! What every model promises, and each model against an outside witness.

mod conformance;
mod support;
