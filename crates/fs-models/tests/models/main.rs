//! What every model promises, and each model against an outside witness.

mod conformance;
mod dnn;
mod fits;
mod linear;
mod support;
mod trees;
