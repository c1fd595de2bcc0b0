//! Taking a panel to samples that may have been measured on another scale.

mod agreement;
mod align;
mod scales;
mod shift;

use ndarray::Array2;
pub(crate) use scales::Scales;
use serde::{Deserialize, Serialize};

/// What is done about the scale of new samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Align {
    /// They are taken as they are, unless they are plainly on another scale; that is an error.
    #[default]
    Check,
    /// They are one cohort with several classes, and are mapped onto the training scale.
    Cohort,
    /// They are taken as they are.
    None,
}

fs_core::words!(Align, "alignment", Check = "check", Cohort = "cohort", None = "none");

/// What a model says of some rows, in a form that every outcome has.
pub struct Calls {
    /// Each row's class, its risk group, or the bits of its number.
    pub(crate) calls: Vec<u64>,
    /// For classes, rows by classes.
    pub(crate) probabilities: Option<Array2<f32>>,
}

/// A fitted model, applied to a panel's columns.
pub(crate) type Reader<'a> = dyn Fn(&[Vec<f64>]) -> Calls + 'a;
