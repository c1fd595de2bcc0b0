//! Why a fit failed.

use fs_core::{Explain, OutcomeKind, Remedy, SpecError};

/// Why a fit failed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum FitError {
    /// A field of the model has a value that it cannot take.
    Setting(SpecError),
    /// The model predicts the outcome that it `handles`, but was `given` another.
    WrongOutcome { handles: OutcomeKind, given: OutcomeKind },
    /// The solver of a `model` with the parameter `c` ran out of steps on so many `rows` and `columns`.
    NotConverged { model: &'static str, rows: usize, columns: usize, c: f64 },
    /// A regression did not converge on so many `rows` and `columns`.
    Unsolved { rows: usize, columns: usize },
    /// A network's loss stopped being finite in this `epoch`.
    Diverged { epoch: usize },
    /// The fitted weights are not finite.
    NotFinite,
    /// A model from another crate failed, and says why.
    Other(String),
}

impl Explain for FitError {
    fn cause(&self) -> String {
        match self {
            Self::Setting(error) => error.cause(),
            Self::WrongOutcome { handles, given } => {
                format!("this model predicts the outcome `{handles}`, not `{given}`")
            }
            Self::NotConverged { model, rows, columns, .. } => {
                format!("{model} did not converge on {rows} rows and {columns} columns")
            }
            Self::Unsolved { rows, columns } => {
                format!("the regression did not converge on {rows} rows and {columns} columns")
            }
            Self::Diverged { epoch } => format!("the network diverged in epoch {epoch}"),
            Self::NotFinite => "the model's weights are not finite".into(),
            Self::Other(cause) => cause.clone(),
        }
    }

    fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::Setting(error) => error.remedy(),
            Self::WrongOutcome { .. } => Some(Remedy::new("choose another ").setting("model")),
            Self::NotConverged { c, .. } => Some(format!("scale the features, or lower `c` from {c}").into()),
            Self::Unsolved { .. } => Some("use fewer covariates, or raise `penalty`".into()),
            Self::Diverged { .. } => Some("scale the features, or lower `rate`".into()),
            Self::NotFinite => Some("scale the features".into()),
            Self::Other(_) => None,
        }
    }
}

fs_core::explained_error!(FitError);

impl From<SpecError> for FitError {
    fn from(error: SpecError) -> Self {
        Self::Setting(error)
    }
}
