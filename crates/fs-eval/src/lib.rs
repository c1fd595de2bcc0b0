//! Splits, classification metrics, statistical tests, intervals and stability.

mod auc;
mod confusion;
mod cv;
mod interval;
mod metric;
mod split;
mod stability;

pub use auc::{auc, class_auc, out_of_fold_auc};
pub use confusion::{Average, Confusion};
pub use cv::{Cv, CvError};
pub use interval::{
    Interval, balanced_accuracy_interval, external_balanced_accuracy_interval, patients_per_class,
};
pub use metric::{Grader, Metric, UnknownMetric};
pub use stability::{Stability, stability};
