#![doc = include_str!("../README.md")]

mod association;
mod cohort;
mod credit;
mod dataset;
mod dates;
mod depth;
mod error;
mod evened;
mod folds;
mod inspect;
mod matrix;
mod names;
mod origin;
mod outcome;
mod planted;
mod positive;
mod prepare;
mod ranks;
mod read;
mod related;
mod samples;
mod schema;
mod shuffle;
mod table;
mod values;

pub use cohort::{Cohorts, Ruler, other_units, quartiles};
pub use dataset::{Dataset, View};
pub use error::{DataError, DataErrorKind};
pub use folds::Folds;
pub use fs_core::{Explain, OutcomeKind, Remedy, Seed};
pub use fs_formats::{ErrorKind as FormatErrorKind, NonDetect, natural_order};
pub use inspect::{Finding, inspect};
pub use matrix::Matrix;
pub use names::find_name;
pub use ndarray;
pub use origin::Origin;
pub use outcome::{Outcome, Survival};
pub use planted::Planted;
pub use prepare::{Balance, Curve, Encode, Impute, Magnitude, Preparation, Scale, Term, Transform};
pub use read::{
    ColumnValues, EXAMPLE, Memory, NewSamples, Normalize, Note, ReadError, ReadErrorKind, ReadOptions,
    Reading, checksum, example, read, read_bytes, read_cohorts, read_for_inspection, read_for_prediction,
    read_for_validation, read_memory, read_memory_for_validation,
};
pub use related::{Likeness, merged};
pub use samples::Samples;
pub use schema::{
    ColumnSchema, EventCodes, Grouping, Kind, Normalization, Orientation, Reason, Role, Schema,
};
pub use table::{Feature, Table};
