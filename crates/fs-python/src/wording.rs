//! Messages that were written for the command line, as a Python user should read them.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// Each flag that a message may name, and its keyword. `--labels` must come before `--label`, which starts it.
const KEYWORDS: [(&str, &str); 18] = [
    ("--as-feature", "read(as_feature=...)"),
    ("--categorical", "read(categorical=...)"),
    ("--decimal .", "read(decimal='.')"),
    ("--decimal ,", "read(decimal=',')"),
    ("--drop", "read(drop=...)"),
    ("--evaluations", "`evaluations`"),
    ("--force", "force=True"),
    ("--group", "read(group=...) or select(groups=...)"),
    ("--id", "read(id=...)"),
    ("--labels", "read(labels=...)"),
    ("--label", "read(label=...)"),
    ("--missing LABEL", "read(missing=...)"),
    ("--missing", "read(missing=...) with"),
    ("--no-header", "read(no_header=True)"),
    ("--normalize cpm", "read(normalize='cpm')"),
    ("--normalize none", "read(normalize='none')"),
    ("--sheet", "read(sheet=...)"),
    ("--transpose", "read(transpose=True)"),
];

/// The message and its causes, with keywords in place of flags.
pub fn with_keywords(message: impl std::fmt::Display) -> String {
    KEYWORDS.iter().fold(format!("{message:#}"), |text, (flag, keyword)| text.replace(flag, keyword))
}

pub fn value_error(error: impl std::fmt::Display) -> PyErr {
    PyValueError::new_err(with_keywords(error))
}
