//! Why a file cannot be read.

use std::{fmt, io};

use fs_formats::{ErrorKind, FormatError};

use crate::DataError;

pub(super) type Result<T, E = ReadError> = std::result::Result<T, E>;

/// A file that cannot be read: where, why, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadError {
    /// The file at fault, which may be the sample sheet.
    pub file: Option<String>,
    /// The line, or the row of a worksheet, from 1.
    pub line: Option<usize>,
    /// What is wrong.
    pub problem: String,
    /// What to do next.
    pub help: Option<String>,
    /// Set if the operating system would not hand the file over.
    pub io: Option<io::ErrorKind>,
}

impl ReadError {
    pub(super) fn new(problem: impl Into<String>) -> Self {
        Self { file: None, line: None, problem: problem.into(), help: None, io: None }
    }

    pub(super) fn damaged(cause: impl fmt::Display) -> Self {
        Self::new(format!("the file is truncated or damaged: {cause}"))
            .help("copy, download or export it again")
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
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

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(out, "{file}, line {line}: ")?,
            (Some(file), None) => write!(out, "{file}: ")?,
            (None, _) => {}
        }
        out.write_str(&self.problem)?;
        self.help.iter().try_for_each(|help| write!(out, "\nhelp: {help}"))
    }
}

impl std::error::Error for ReadError {}

impl From<DataError> for ReadError {
    fn from(error: DataError) -> Self {
        Self::new(error.0)
    }
}

impl From<FormatError> for ReadError {
    fn from(error: FormatError) -> Self {
        let io = if let ErrorKind::Io(kind) = error.kind { Some(kind) } else { None };
        let help = error.remedy.map(|remedy| remedy.to_string());
        Self { file: None, line: error.line, problem: error.problem, help, io }
    }
}
