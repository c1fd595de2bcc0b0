//! Saving a result in a folder of its own.

use std::io;
use std::path::{Path, PathBuf};

use fs_core::{Explain, Remedy};
use fs_files::FolderLock;
use fs_select::{AnyAnswer, Panel, SelectError, Toolbox};

use crate::{File, selection_files};

/// The file of a saved selection that predicts new samples.
pub const PANEL_FILE: &str = "panel.json";
const SUMMARY_FILE: &str = "summary.json";
const REPORT_FILE: &str = "report.html";

/// What a folder of results holds. Each kind has a `report.html`, so no two may share a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultKind {
    /// A panel and its assessment.
    Selection,
    /// The cells of an experiment.
    Experiment,
}

impl ResultKind {
    const ALL: [Self; 2] = [Self::Selection, Self::Experiment];

    /// Whether a result of this kind was saved in `folder`.
    pub fn is_in(self, folder: &Path) -> bool {
        folder.join(self.marker()).is_file()
    }

    /// Refuses a folder that holds a result of another kind.
    pub fn check_alone_in(self, folder: &Path) -> Result<(), FolderError> {
        match Self::ALL.into_iter().find(|&other| other != self && other.is_in(folder)) {
            Some(found) => Err(FolderError::OtherKind { folder: folder.to_owned(), found, wanted: self }),
            None => Ok(()),
        }
    }

    /// The file that only this kind has.
    fn marker(self) -> &'static str {
        match self {
            Self::Selection => SUMMARY_FILE,
            Self::Experiment => "plan.json",
        }
    }

    fn noun(self) -> [&'static str; 2] {
        match self {
            Self::Selection => ["a", "selection"],
            Self::Experiment => ["an", "experiment"],
        }
    }
}

/// A folder that is held for one result: no other run can write to it meanwhile.
#[derive(Debug)]
pub struct ResultFolder {
    path: PathBuf,
    force: bool,
    _lock: FolderLock,
}

impl ResultFolder {
    /// Holds `path` for a result of this `kind`. Call it before the work, so that a folder that cannot take the
    /// result is refused at once. An earlier result of the same kind is replaced only if `force` is set.
    pub fn claim(path: &Path, kind: ResultKind, force: bool) -> Result<Self, FolderError> {
        if path.exists() && !path.is_dir() {
            return Err(FolderError::IsFile(path.to_owned()));
        }
        let folder = Self { path: path.to_owned(), force, _lock: FolderLock::exclusive(path)? };
        kind.check_alone_in(path)?;
        folder.check_free([PANEL_FILE, kind.marker(), "features.csv", "predictions.csv", REPORT_FILE])?;
        Ok(folder)
    }

    /// Where the report is, once a result is saved.
    pub fn report(&self) -> PathBuf {
        self.path.join(REPORT_FILE)
    }

    /// Writes `panel.json`, `summary.json` and the [files of the report](selection_files).
    pub fn save_selection(
        &self,
        answer: &AnyAnswer,
        panel: &Panel,
        toolbox: &Toolbox,
    ) -> Result<(), FolderError> {
        let _span = tracing::info_span!("save").entered();
        let summary = serde_json::to_string_pretty(answer).map_err(io::Error::from)? + "\n";
        let mut files = vec![File::new(PANEL_FILE, panel.to_json()), File::new(SUMMARY_FILE, summary)];
        files.extend(selection_files(answer, toolbox));
        let earlier = self.stored_answer().map(|earlier| selection_files(&earlier, toolbox));
        self.replace(&earlier.unwrap_or_default(), &files)
    }

    /// Draws a selection's report again, from its summary.
    pub fn redraw_selection(&self, toolbox: &Toolbox) -> Result<AnyAnswer, FolderError> {
        let answer = self.stored_answer()?;
        self.replace(&[], &selection_files(&answer, toolbox))?;
        Ok(answer)
    }

    fn stored_answer(&self) -> Result<AnyAnswer, FolderError> {
        let path = self.path.join(SUMMARY_FILE);
        let text = fs_files::read_text(&path)?;
        AnyAnswer::from_json(&text).map_err(|error| FolderError::Unreadable(path, Box::new(error)))
    }

    fn check_free<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Result<(), FolderError> {
        match names.into_iter().find(|name| !self.force && self.path.join(name).exists()) {
            Some(name) => Err(FolderError::Taken { folder: self.path.clone(), name: name.to_owned() }),
            None => Ok(()),
        }
    }

    /// Writes `files`, and removes those of the `earlier` result that would otherwise pass for this one's.
    fn replace(&self, earlier: &[File], files: &[File]) -> Result<(), FolderError> {
        self.check_free(files.iter().map(|file| file.name.as_str()))?;
        fs_files::write_together(files.iter().map(|file| (self.path.join(&file.name), &file.contents)))?;
        let stale = earlier.iter().filter(|old| files.iter().all(|file| file.name != old.name));
        let mut stale = stale.map(|old| self.path.join(&old.name)).filter(|path| path.is_file());
        Ok(stale.try_for_each(std::fs::remove_file)?)
    }
}

/// Why a result was not saved, or not read back.
#[derive(Debug)]
pub enum FolderError {
    /// The path names a file.
    IsFile(PathBuf),
    /// The folder holds another kind of result.
    OtherKind {
        /// The folder.
        folder: PathBuf,
        /// What it holds.
        found: ResultKind,
        /// What was to be saved.
        wanted: ResultKind,
    },
    /// A file would be replaced unasked.
    Taken {
        /// The folder.
        folder: PathBuf,
        /// The file.
        name: String,
    },
    /// This stored file is damaged or too new.
    Unreadable(PathBuf, Box<SelectError>),
    /// The system refused, or another run holds the folder.
    Io(io::Error),
}

impl From<io::Error> for FolderError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl Explain for FolderError {
    fn cause(&self) -> String {
        match self {
            Self::IsFile(path) => format!("{} is a file", path.display()),
            Self::OtherKind { folder, found, .. } => {
                format!("{} holds {}", folder.display(), found.noun().join(" "))
            }
            Self::Taken { folder, name } => format!("{} already holds {name}", folder.display()),
            Self::Unreadable(path, error) => format!("{}: {}", path.display(), error.cause()),
            Self::Io(error) => error.to_string(),
        }
    }

    fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::IsFile(_) => Some("name a folder".into()),
            Self::OtherKind { wanted, .. } => {
                Some(format!("give the {} a folder of its own", wanted.noun()[1]).into())
            }
            Self::Taken { .. } => {
                Some(Remedy::new("choose another folder, or replace it with ").switch("force"))
            }
            Self::Io(error) if error.kind() == io::ErrorKind::ResourceBusy => {
                Some("wait for it to finish, or choose another folder".into())
            }
            Self::Unreadable(_, error) => error.remedy(),
            Self::Io(_) => None,
        }
    }
}

fs_core::explained_error!(FolderError);
