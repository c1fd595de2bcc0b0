#![doc = include_str!("../README.md")]

mod dnn;
mod knn;
mod linear;
mod model;
mod nb;
mod panels;
mod present;
mod refit;
mod stored;
mod svm;
mod tree;
mod triangle;
mod weights;

use fs_core::Registry;
pub use model::{Classifier, FitError, Model, OutOfFold, Prediction, Scorer, Validator};
use refit::Refit;

/// Every built-in model, by name.
pub fn registry() -> Registry<dyn Model> {
    Registry::new(
        "model",
        [
            knn::ENTRY,
            nb::ENTRY,
            svm::ENTRY,
            tree::dt::ENTRY,
            tree::rf::ENTRY,
            dnn::ENTRY,
            linear::lda::ENTRY,
            linear::logistic::ENTRY,
        ],
    )
}
