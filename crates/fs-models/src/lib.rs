//! Classifiers that fit, predict, and score feature subsets over folds very fast.

mod model;

use fs_core::Registry;
pub use model::{Classifier, FitError, Model, OutOfFold, Prediction, Scorer, Validator};

/// Every built-in model, by name.
pub fn registry() -> Registry<dyn Model> {
    Registry::new("model", [])
}
