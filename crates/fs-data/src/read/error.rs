//! Why a file cannot be read.

use std::io;

use fs_core::{Explain, Remedy};
use fs_formats::{ErrorKind, FormatError};

use crate::DataError;

pub(super) type Result<T, E = ReadError> = std::result::Result<T, E>;

/// The kinds of [`ReadError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReadErrorKind {
    /// The bytes cannot be parsed.
    Format(ErrorKind),
    /// The file lacks a column that was named, or that is needed.
    NoSuchColumn,
    /// Two readings are plausible, and would give different results.
    Ambiguous,
    /// The options contradict each other, or the panel.
    Conflict,
    /// A value does not fit its column.
    BadValue,
    /// The sample sheet does not fit the data.
    Unmatched,
    /// The table was read, but nothing can be learnt from it as it is.
    Unusable,
}

/// A file that cannot be read: where, why, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadError {
    /// What kind of fault it is.
    pub kind: ReadErrorKind,
    /// The file at fault, which may be the sample sheet.
    pub file: Option<String>,
    /// The line, or the row of a worksheet, from 1.
    pub line: Option<usize>,
    /// What is wrong.
    pub problem: String,
    /// What to do next.
    pub help: Option<Remedy>,
    /// Set if the operating system would not hand the file over.
    pub io: Option<io::ErrorKind>,
}

impl ReadErrorKind {
    pub(super) fn because(self, problem: impl Into<String>) -> ReadError {
        ReadError { kind: self, file: None, line: None, problem: problem.into(), help: None, io: None }
    }
}

impl ReadError {
    pub(super) fn help(self, help: impl Into<Remedy>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(super) fn at(self, line: impl Into<Option<usize>>) -> Self {
        Self { line: line.into(), ..self }
    }

    /// Names the file, unless one is named already.
    pub(super) fn in_file(self, name: &str) -> Self {
        Self { file: self.file.or_else(|| Some(name.to_owned())), ..self }
    }
}

impl Explain for ReadError {
    fn cause(&self) -> String {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file}, line {line}: {}", self.problem),
            (Some(file), None) => format!("{file}: {}", self.problem),
            (None, _) => self.problem.clone(),
        }
    }

    fn remedy(&self) -> Option<Remedy> {
        self.help.clone()
    }
}

fs_core::explained_error!(ReadError);

impl From<DataError> for ReadError {
    fn from(error: DataError) -> Self {
        Self { help: error.help, ..ReadErrorKind::Unusable.because(error.problem) }
    }
}

impl From<FormatError> for ReadError {
    fn from(FormatError { kind, line, problem, remedy, .. }: FormatError) -> Self {
        let io = if let ErrorKind::Io(io) = kind { Some(io) } else { None };
        Self { line, help: remedy, io, ..ReadErrorKind::Format(kind).because(problem) }
    }
}
