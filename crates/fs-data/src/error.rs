//! Data that cannot be used as they are.

use fs_core::{Explain, Remedy};

/// The kinds of [`DataError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DataErrorKind {
    /// The parts do not fit together, as when there are more labels than rows.
    Shape,
    /// A value is out of range.
    Value,
    /// A name is unknown, or stands for two things.
    Name,
    /// The outcome leaves nothing to learn.
    Outcome,
    /// New samples cannot be put on the scale of training.
    Scale,
}

impl DataErrorKind {
    /// An error of this kind.
    pub fn because(self, problem: impl Into<String>) -> DataError {
        DataError { kind: self, problem: problem.into(), help: None }
    }
}

/// A table, outcome or split that is unusable.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DataError {
    /// What kind of fault it is.
    pub kind: DataErrorKind,
    /// What is wrong.
    pub problem: String,
    /// What to do next.
    pub help: Option<Remedy>,
}

impl DataError {
    /// Adds what to do next.
    #[must_use]
    pub fn help(self, help: impl Into<Remedy>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl Explain for DataError {
    fn cause(&self) -> String {
        self.problem.clone()
    }

    fn remedy(&self) -> Option<Remedy> {
        self.help.clone()
    }
}

fs_core::explained_error!(DataError);
