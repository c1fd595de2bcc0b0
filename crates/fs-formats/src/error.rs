//! Why a file cannot be parsed.

use std::{fmt, io};

use fs_core::{Explain, Remedy};

pub(crate) type Result<T, E = FormatError> = std::result::Result<T, E>;

/// The kinds of [`FormatError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The operating system would not hand the file over.
    Io(io::ErrorKind),
    /// The file is cut short or corrupt.
    Damaged,
    /// The file passes a limit on size.
    TooLarge,
    /// The file is sound, but holds a format or object that cannot be read.
    Unsupported,
    /// The file breaks the rules of its format.
    Malformed,
    /// The file can be read in two ways that give different results.
    Ambiguous,
    /// The file lacks a table, or the one that was asked for.
    Absent,
}

/// A file that cannot be parsed: where, why, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FormatError {
    /// What kind of fault it is.
    pub kind: ErrorKind,
    /// The line, or the row of a worksheet, from 1.
    pub line: Option<usize>,
    /// What is wrong.
    pub problem: String,
    /// What to do next.
    pub remedy: Option<Remedy>,
}

impl FormatError {
    pub(crate) fn new(kind: ErrorKind, problem: impl Into<String>) -> Self {
        Self { kind, line: None, problem: problem.into(), remedy: None }
    }

    pub(crate) fn malformed(problem: impl Into<String>) -> Self {
        Self::new(ErrorKind::Malformed, problem)
    }

    pub(crate) fn unsupported(problem: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, problem)
    }

    pub(crate) fn ambiguous(problem: impl Into<String>) -> Self {
        Self::new(ErrorKind::Ambiguous, problem)
    }

    pub(crate) fn absent(problem: impl Into<String>) -> Self {
        Self::new(ErrorKind::Absent, problem)
    }

    pub(crate) fn damaged(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Damaged, format!("the file is truncated or damaged: {cause}"))
            .help("copy, download or export it again")
    }

    pub(crate) fn help(self, remedy: impl Into<Remedy>) -> Self {
        Self { remedy: Some(remedy.into()), ..self }
    }

    pub(crate) fn at(self, line: impl Into<Option<usize>>) -> Self {
        Self { line: line.into(), ..self }
    }
}

impl Explain for FormatError {
    fn cause(&self) -> String {
        self.line.map_or_else(String::new, |line| format!("line {line}: ")) + &self.problem
    }

    fn remedy(&self) -> Option<Remedy> {
        self.remedy.clone()
    }
}

fs_core::explained_error!(FormatError);

impl From<io::Error> for FormatError {
    fn from(error: io::Error) -> Self {
        match error.downcast::<Self>() {
            Ok(ours) => ours,
            Err(error) if error.raw_os_error().is_some() => {
                Self::new(ErrorKind::Io(error.kind()), format!("cannot read it: {error}"))
                    .help("check that the path names a file that you may read")
            }
            Err(from_decompressor) => Self::damaged(from_decompressor),
        }
    }
}
