//! The exports of assays, read as their makers define them.

mod non_detect;

pub use non_detect::NonDetect;
