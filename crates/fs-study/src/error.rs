//! Why an experiment cannot be read, run or reported.

use std::io;
use std::path::PathBuf;

use fs_core::{Explain, Remedy};

/// A failure, with its cause and, where there is one, its remedy.
#[derive(Debug)]
#[non_exhaustive]
pub enum StudyError {
    /// The experiment file, or a choice made for it, is wrong.
    Experiment(Mistake),
    /// The methods or the budget of a [`Comparison`](crate::Comparison) are wrong, whatever its data.
    Comparison(Mistake),
    /// A data set cannot be read.
    Data(fs_data::ReadError),
    /// The folder holds something else, which is described.
    Occupied(PathBuf, String),
    /// The folder's results are in a format that is newer than this genesift.
    NewerResults(PathBuf, u32),
    /// The plan of a folder of results is absent or damaged.
    Unreadable(PathBuf, io::Error),
    /// A result or a script cannot be written.
    Unwritable(io::Error),
    /// Slurm is absent, or refused a job.
    Slurm(Mistake),
}

impl Explain for StudyError {
    fn cause(&self) -> String {
        match self {
            Self::Experiment(mistake) | Self::Comparison(mistake) | Self::Slurm(mistake) => mistake.cause(),
            Self::Data(error) => error.cause(),
            Self::Occupied(folder, contents) => format!("{} holds {contents}", folder.display()),
            Self::NewerResults(folder, format) => {
                format!("{} is in format {format}, which this genesift does not read", folder.display())
            }
            Self::Unreadable(path, error) => format!("cannot read {}: {error}", path.display()),
            Self::Unwritable(error) => error.to_string(),
        }
    }

    fn remedy(&self) -> Option<Remedy> {
        Some(match self {
            Self::Experiment(mistake) | Self::Comparison(mistake) | Self::Slurm(mistake) => {
                mistake.remedy()?
            }
            Self::Data(error) => error.remedy()?,
            Self::Occupied(..) => {
                Remedy::new("choose another folder, or pass ").switch("force").text(" to write over it")
            }
            Self::NewerResults(..) => "upgrade genesift".into(),
            Self::Unreadable(..) => "running the experiment again writes it, and keeps finished cells".into(),
            Self::Unwritable(_) => {
                "finished cells are kept; once that is mended, run the same command".into()
            }
        })
    }
}

fs_core::explained_error!(StudyError);

impl From<fs_data::ReadError> for StudyError {
    fn from(error: fs_data::ReadError) -> Self {
        Self::Data(error)
    }
}

/// Something that a user wrote or chose, and has to change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    pub(crate) cause: String,
    pub(crate) remedy: Option<Remedy>,
}

impl Mistake {
    pub(crate) fn new(cause: impl ToString) -> Self {
        Self { cause: cause.to_string(), remedy: None }
    }

    pub(crate) fn of(error: &impl Explain) -> Self {
        Self { cause: error.cause(), remedy: error.remedy() }
    }

    pub(crate) fn help(self, remedy: impl Into<Remedy>) -> Self {
        Self { remedy: Some(remedy.into()), ..self }
    }
}

impl Explain for Mistake {
    fn cause(&self) -> String {
        self.cause.clone()
    }

    fn remedy(&self) -> Option<Remedy> {
        self.remedy.clone()
    }
}

impl From<Mistake> for StudyError {
    fn from(mistake: Mistake) -> Self {
        Self::Experiment(mistake)
    }
}
