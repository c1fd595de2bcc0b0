//! Why an experiment cannot be read, run or reported.

/// A failure; the text names the place, the cause and, where there is one, the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StudyError {
    /// The experiment file, or a choice made for it, is wrong.
    #[error("{0}")]
    Experiment(String),
    /// The methods or the budget of a [`Comparison`](crate::Comparison) are wrong, whatever its data.
    #[error("{0}")]
    Comparison(String),
    /// A data set cannot be read.
    #[error(transparent)]
    Data(#[from] fs_data::ReadError),
    /// The folder of results cannot be used, read or written.
    #[error("{0}")]
    Store(String),
    /// Slurm is absent, or refused a job.
    #[error("{0}")]
    Slurm(String),
}
