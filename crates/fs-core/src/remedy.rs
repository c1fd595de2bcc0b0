//! What a user can do about a problem, kept apart from how each front spells its settings.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A setting that a remedy names: `--label Class` on the command line, `label="Class"` in Python.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Advised {
    /// Its name, in kebab case.
    pub name: String,
    /// What it should be set to.
    pub value: AdvisedValue,
}

/// The value that a remedy gives to a setting.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AdvisedValue {
    /// The setting is a switch, to be turned on.
    On,
    /// The user has to choose the value.
    Any,
    /// This one.
    Exactly(String),
}

impl Advised {
    /// As a command-line flag that can be pasted into a shell.
    pub fn as_flag(&self) -> String {
        let AdvisedValue::Exactly(value) = &self.value else { return format!("--{}", self.name) };
        let is_plain = |c: char| c.is_alphanumeric() || "_-.,:/=+@%".contains(c);
        let value = value.replace(char::is_control, " ");
        if !value.is_empty() && value.chars().all(is_plain) {
            format!("--{} {value}", self.name)
        } else {
            format!("--{} '{}'", self.name, value.replace('\'', r"'\''"))
        }
    }
}

/// A sentence that may name settings. It is displayed with command-line flags.
///
/// ```
/// let remedy = fs_core::Remedy::new("pass ").set("label", "Vital status").text(", or ").switch("transpose");
/// assert_eq!(remedy.to_string(), "pass --label 'Vital status', or --transpose");
/// assert_eq!(remedy.worded(&|setting| setting.name.to_uppercase()), "pass LABEL, or TRANSPOSE");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remedy(Vec<Piece>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Piece {
    Text(String),
    Setting(Advised),
}

/// How a front spells a setting.
pub type Spelling<'a> = &'a dyn Fn(&Advised) -> String;

impl Remedy {
    /// Starts with these words.
    pub fn new(text: impl Into<String>) -> Self {
        Self::default().text(text)
    }

    /// Goes on with these words.
    #[must_use]
    pub fn text(mut self, text: impl Into<String>) -> Self {
        self.0.push(Piece::Text(text.into()));
        self
    }

    /// Names a setting whose value the user chooses.
    #[must_use]
    pub fn setting(self, name: &str) -> Self {
        self.advise(name, AdvisedValue::Any)
    }

    /// Names a setting and its value.
    #[must_use]
    pub fn set(self, name: &str, value: impl fmt::Display) -> Self {
        self.advise(name, AdvisedValue::Exactly(value.to_string()))
    }

    /// Names a switch to turn on.
    #[must_use]
    pub fn switch(self, name: &str) -> Self {
        self.advise(name, AdvisedValue::On)
    }

    fn advise(mut self, name: &str, value: AdvisedValue) -> Self {
        self.0.push(Piece::Setting(Advised { name: name.to_owned(), value }));
        self
    }

    /// The sentence, with its settings spelled by a front.
    pub fn worded(&self, spell: Spelling<'_>) -> String {
        let word = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Setting(setting) => spell(setting),
        };
        self.0.iter().map(word).collect()
    }
}

impl From<&str> for Remedy {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<String> for Remedy {
    fn from(text: String) -> Self {
        Self::new(text)
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.worded(&Advised::as_flag))
    }
}

/// An error or a note whose cause and remedy are kept apart, so that each front can word the remedy.
pub trait Explain {
    /// What is wrong, or what was decided. It names no setting.
    fn cause(&self) -> String;

    /// What to do about it.
    fn remedy(&self) -> Option<Remedy>;

    /// Both, as a front shows them.
    fn worded(&self, spell: Spelling<'_>) -> String {
        match self.remedy() {
            Some(remedy) => format!("{}\nhelp: {}", self.cause(), remedy.worded(spell)),
            None => self.cause(),
        }
    }
}

/// Makes a type that can [`Explain`] itself an error, displayed with command-line flags.
#[macro_export]
macro_rules! explained_error {
    ($error:ty) => {
        impl std::fmt::Display for $error {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.write_str(&$crate::Explain::worded(self, &$crate::Advised::as_flag))
            }
        }

        impl std::error::Error for $error {}
    };
}
