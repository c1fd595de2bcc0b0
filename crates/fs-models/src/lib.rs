#![doc = include_str!("../README.md")]

mod abilities;
mod dnn;
mod error;
mod knn;
mod linear;
mod model;
mod nb;
mod present;
mod refit;
mod regression;
mod stored;
mod strips;
mod svm;
mod tree;
mod triangle;
mod weights;

pub use abilities::{Abilities, Workload};
pub use dnn::{Activation, Divergence, Dnn, StepRule};
pub use error::FitError;
pub use fs_core::{Entry, OutcomeKind, Param, Params, Registry, Seed, Settings, Spec, SpecError};
pub use fs_data::{Folds, Matrix, Outcome, Samples, Survival};
pub use knn::Knn;
pub use linear::cox::{Cox, HazardRatio, hazard_ratios};
pub use linear::elastic_net::{ElasticNet, PathPoint};
pub use linear::lda::Lda;
pub use linear::logistic::Logistic;
pub use linear::pairs::Pairs;
pub use linear::ridge::Ridge;
pub use linear::score_test::{ScoreTest, residuals, score_tests};
pub use model::{Classifier, Model, OutOfFold, Prediction, Scorer, Validator};
pub use nb::NaiveBayes;
use refit::Refit;
pub use regression::{BaselineHazard, Equation, Regression, RegressionValidator};
pub use svm::{Svm, SvmKernel};
pub use tree::dt::DecisionTree;
pub use tree::rf::RandomForest;
pub use weights::Weights;
pub use {ndarray, serde_json};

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
            linear::pairs::ENTRY,
            linear::cox::ENTRY,
            linear::ridge::ENTRY,
        ],
    )
}
