#![doc = include_str!("../README.md")]

mod claims;
pub mod document;
mod folder;
mod formula;
mod measure;
mod page;
mod plot;
mod scores;
mod selection;
mod study;
mod table;
mod validation;
mod words;

pub use claims::claims_markdown;
pub use folder::{FolderError, PANEL_FILE, ResultFolder, ResultKind};
pub use selection::{
    AnswerRef, batches_in_words, estimate_svg, methods_paragraph, predictions_csv, selection_files,
    selection_text, verdict,
};
pub use study::{index_page, study_files};
pub use validation::{calibration_in_words, validation_files, validation_text, validation_warnings};
pub use words::some_of;

/// A rendered file. Writing it is up to the caller.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Its path within the output folder, with `/` between the parts.
    pub name: String,
    /// Its text.
    pub contents: String,
}

impl File {
    fn new(name: impl Into<String>, contents: String) -> Self {
        Self { name: name.into(), contents }
    }
}
