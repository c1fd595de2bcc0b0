#![doc = include_str!("../README.md")]

mod auc;
mod calibration;
mod cohorts;
mod confusion;
mod curves;
mod cv;
mod diagnostic;
mod grader;
mod interval;
mod metric;
mod numbers;
mod protocol;
mod ranking;
mod split;
mod stability;
pub mod stats;
pub mod survival;
mod usefulness;
mod weighted;

pub use auc::{auc, class_auc, out_of_fold_auc, weighted_auc, weighted_out_of_fold_auc};
pub use calibration::{CalibrationBin, brier_score, calibration_curve};
pub use cohorts::MIN_COHORT;
pub use confusion::{Average, Confusion};
pub use curves::{average_precision, precision_recall_curve, roc_curve};
pub use cv::{Cv, CvError};
pub use diagnostic::{Intervals, PredictiveValues, Rate, auc_interval, score_with_share_below};
pub use fs_core::Seed;
pub use fs_data::Folds;
pub use grader::Grader;
pub use interval::{
    Interval, balanced_accuracy_interval, external_balanced_accuracy_interval, patients_per_class,
};
pub use metric::{Metric, UnknownMetric};
pub use ndarray;
pub use numbers::{r_squared, rmse};
pub use protocol::Protocol;
pub use stability::{Stability, stability};
pub use usefulness::{CalibrationLine, NetBenefit, decision_curve};
pub use weighted::{effective_patients, weighted_confusion};

const ROW_FOR_EACH: &str = "every sample needs one row of probabilities";
