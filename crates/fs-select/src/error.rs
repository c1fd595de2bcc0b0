//! Why a selection could not be made.

/// A failure to select, assess or predict.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SelectError {
    /// The recipe is inconsistent, or does not suit the data.
    #[error("{0}")]
    Recipe(String),
    /// A method or parameter is unknown.
    #[error(transparent)]
    Spec(#[from] fs_core::SpecError),
    /// The rows cannot be split as asked.
    #[error(transparent)]
    Cv(#[from] fs_eval::CvError),
    /// The data cannot be used.
    #[error(transparent)]
    Data(#[from] fs_data::DataError),
    /// The search declined the problem.
    #[error(transparent)]
    Search(#[from] fs_meta::SearchError),
    /// A model could not be fitted.
    #[error(transparent)]
    Fit(#[from] fs_models::FitError),
    /// A panel file is damaged or too new, or new data lack its features.
    #[error("{0}")]
    Panel(String),
    /// The [`Watcher`](crate::Watcher) asked to stop.
    #[error("interrupted")]
    Interrupted,
}

pub(crate) type Result<T> = std::result::Result<T, SelectError>;
