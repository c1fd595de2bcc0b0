#![doc = include_str!("../README.md")]

mod auc;
mod confusion;
mod curves;
mod cv;
mod interval;
mod metric;
mod split;
mod stability;
pub mod stats;

pub use auc::{auc, class_auc, out_of_fold_auc};
pub use confusion::{Average, Confusion};
pub use curves::{
    CalibrationBin, average_precision, brier_score, calibration_curve, precision_recall_curve, roc_curve,
};
pub use cv::{Cv, CvError};
pub use interval::{
    Interval, balanced_accuracy_interval, external_balanced_accuracy_interval, patients_per_class,
};
pub use metric::{Grader, Metric, UnknownMetric};
pub use stability::{Stability, stability};
