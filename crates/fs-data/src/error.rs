//! Data that cannot be used as they are.

/// A table, label or split that is unusable; the text names the cause and, where there is one, the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct DataError(pub String);
