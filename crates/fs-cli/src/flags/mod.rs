//! Flags that several commands share.

mod new_samples;
mod parts;
mod reading;
mod recipe;

pub use new_samples::{NewSampleFlags, Predicted};
pub use parts::{FitFlags, LimitFlags, PrepareFlags, StageFlags};
pub use reading::{ReadFlags, name_outcome, outcome_in_words};
pub use recipe::RecipeFlags;

/// Flags that are wrong whatever the data. Like those that cannot be parsed, they end in exit code 2.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
pub struct Misuse(anyhow::Error);

pub fn misuse(error: impl Into<anyhow::Error>) -> Misuse {
    Misuse(error.into())
}
