//! What every model promises, and each model against an outside witness.

mod conformance;
mod dnn;
mod fits;
mod kernels;
mod knn;
mod linear;
mod nb;
mod regressions;
mod support;
mod svm;
mod trees;
