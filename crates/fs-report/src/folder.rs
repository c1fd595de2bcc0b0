//! Saving a result in a folder of its own.

use std::io;
use std::path::{Path, PathBuf};

use fs_core::{Explain, Remedy};
use fs_files::FolderLock;
use fs_select::validate::Validation;
use fs_select::{AnyAnswer, Panel, Predictions, SelectError, Toolbox, each_answer};

use crate::formula::calculator;
use crate::{File, predictions_csv, selection_files, validation_files};

/// The file of a saved selection that predicts new samples.
pub const PANEL_FILE: &str = "panel.json";
const SUMMARY_FILE: &str = "summary.json";
const VALIDATION_FILE: &str = "validation.json";
const FOLDS_FILE: &str = "folds.csv";
const REPORT_FILE: &str = "report.html";
/// The summary of a larger table leaves its samples to `predictions.csv` and `folds.csv`.
const MOST_SAMPLES_LISTED: usize = 10_000;

/// What a folder of results holds. Each kind has a `report.html`, so no two may share a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultKind {
    /// A panel and its assessment.
    Selection,
    /// A panel's external validation.
    Validation,
    /// The cells of an experiment.
    Experiment,
}

impl ResultKind {
    const ALL: [Self; 3] = [Self::Selection, Self::Validation, Self::Experiment];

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
            Self::Validation => VALIDATION_FILE,
            Self::Experiment => "plan.json",
        }
    }

    fn noun(self) -> [&'static str; 2] {
        match self {
            Self::Selection => ["a", "selection"],
            Self::Validation => ["a", "validation"],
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

    /// Writes `panel.json`, `summary.json`, the [files of the report](selection_files), and for a linear panel
    /// `calculator.xlsx`.
    pub fn save_selection(
        &self,
        answer: &AnyAnswer,
        panel: &Panel,
        toolbox: &Toolbox,
    ) -> Result<(), FolderError> {
        let _span = tracing::info_span!("save").entered();
        let mut files =
            vec![File::new(PANEL_FILE, panel.to_json()), File::new(SUMMARY_FILE, summary(answer)?)];
        files.extend(selection_files(answer, toolbox));
        let formula =
            each_answer!(answer, answer => answer.details.as_ref().and_then(|own| own.formula.as_ref()));
        let workbook = formula.map(calculator::workbook).transpose().map_err(io::Error::other)?;
        self.replace(&files, workbook.as_deref())
    }

    /// Writes `validation.json`, `predictions.csv` and the [files of the report](validation_files).
    pub fn save_validation(
        &self,
        validation: &Validation,
        predictions: &Predictions,
    ) -> Result<(), FolderError> {
        let _span = tracing::info_span!("save").entered();
        let mut files = validation_files(validation);
        files.push(File::new(VALIDATION_FILE, json(validation)?));
        files.push(File::new("predictions.csv", predictions_csv(predictions)));
        self.replace(&files, None)
    }

    /// Draws a selection's report again, from its summary.
    pub fn redraw_selection(&self, toolbox: &Toolbox) -> Result<AnyAnswer, FolderError> {
        let answer = self.stored_answer()?;
        let lacks_samples = each_answer!(&answer, answer => answer.held_out.is_some()
            && answer.data.samples > MOST_SAMPLES_LISTED
            && answer.details.as_ref().is_some_and(|details| details.own.samples.is_empty()));
        if lacks_samples {
            let why = format!(
                "a summary of over {MOST_SAMPLES_LISTED} samples does not list them, so only a new selection can draw its report"
            );
            return Err(FolderError::Unreadable(
                self.path.join(SUMMARY_FILE),
                Box::new(SelectError::Inconsistent(why)),
            ));
        }
        self.replace(&selection_files(&answer, toolbox), None)?;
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

    /// Writes `files` and any `calculator`. Files that only the earlier report linked to would pass for this
    /// result's, and are removed.
    fn replace(&self, files: &[File], calculator: Option<&[u8]>) -> Result<(), FolderError> {
        let files = files.iter().map(|file| (file.name.as_str(), file.contents.as_bytes()));
        let files = Vec::from_iter(files.chain(calculator.map(|contents| (calculator::FILE, contents))));
        self.check_free(files.iter().map(|&(name, _)| name))?;
        let report = || std::fs::read_to_string(self.report()).unwrap_or_default();
        let earlier = report();
        fs_files::write_together(files.iter().map(|(name, contents)| (self.path.join(name), contents)))?;
        let now = report();
        let is_kept =
            |name: &str| files.iter().any(|file| file.0 == name) || links(&now).any(|link| link == name);
        let stale = links(&earlier).chain([FOLDS_FILE]).filter(|name| !earlier.is_empty() && !is_kept(name));
        let mut stale = stale.map(|name| self.path.join(name)).filter(|path| path.is_file());
        Ok(stale.try_for_each(std::fs::remove_file)?)
    }
}

/// The figures, tables and calculator that a page links to.
fn links(page: &str) -> impl Iterator<Item = &str> {
    let is_ours = |link: &&str| {
        let name = link.strip_prefix("figures/").or_else(|| link.strip_prefix("tables/"));
        *link == calculator::FILE || name.is_some_and(|name| crate::page::file_name(name) == name)
    };
    page.split("<a href=\"").skip(1).filter_map(|rest| rest.split('"').next()).filter(is_ours)
}

fn summary(answer: &AnyAnswer) -> io::Result<String> {
    let mut brief = answer.clone();
    each_answer!(&mut brief, brief => {
        if let Some(details) = brief.details.as_mut().filter(|_| brief.data.samples > MOST_SAMPLES_LISTED) {
            details.folds.clear();
            details.own.samples.clear();
        }
    });
    json(&brief)
}

fn json(document: &impl serde::Serialize) -> io::Result<String> {
    Ok(serde_json::to_string_pretty(document)? + "\n")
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
