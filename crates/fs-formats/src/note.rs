//! Decisions that were taken for the user.

use std::fmt;

use fs_core::{Advised, Explain, Remedy, Spelling};

/// A decision that was taken for the user, and how to take another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// What was decided.
    pub text: String,
    /// How to decide otherwise.
    pub remedy: Option<Remedy>,
}

impl Note {
    /// A note with a remedy.
    pub fn new(text: impl Into<String>, remedy: impl Into<Remedy>) -> Self {
        Self { text: text.into(), remedy: Some(remedy.into()) }
    }
}

impl From<String> for Note {
    fn from(text: String) -> Self {
        Self { text, remedy: None }
    }
}

impl From<&str> for Note {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl Explain for Note {
    fn cause(&self) -> String {
        self.text.clone()
    }

    fn remedy(&self) -> Option<Remedy> {
        self.remedy.clone()
    }

    /// A note is one sentence.
    fn worded(&self, spell: Spelling<'_>) -> String {
        self.remedy.iter().fold(self.cause(), |text, remedy| format!("{text}; {}", remedy.worded(spell)))
    }
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.worded(&Advised::as_flag))
    }
}
