//! Why the name or the settings of a method were refused.

use crate::{Explain, Remedy};

/// A method or parameter that does not exist, or a value that it cannot take.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum SpecError {
    /// No `kind` of thing, such as a model, has this `name`.
    Unknown { kind: &'static str, name: String, known: Vec<String> },
    /// The `method` has no such `param`.
    UnknownParam { method: String, param: String, known: Vec<&'static str> },
    /// The `text` names a `param` without a value.
    NoValue { param: String, text: String },
    /// The `text` sets a `param` twice.
    SetTwice { param: String, text: String },
    /// The `value` of a `param` is not what the `method` `expected`.
    Invalid { method: String, param: String, value: String, expected: String },
    /// A setting with a syntax of its own could not be read.
    Unreadable { cause: String, remedy: Remedy },
}

impl SpecError {
    /// No `kind` of thing has this `name`; those that are `known` do.
    pub fn unknown(kind: &'static str, name: &str, known: impl IntoIterator<Item = impl ToString>) -> Self {
        let known = known.into_iter().map(|name| name.to_string()).collect();
        Self::Unknown { kind, name: name.into(), known }
    }

    /// A setting with a syntax of its own could not be read.
    pub fn unreadable(cause: impl Into<String>, remedy: impl Into<Remedy>) -> Self {
        Self::Unreadable { cause: cause.into(), remedy: remedy.into() }
    }
}

impl Explain for SpecError {
    fn cause(&self) -> String {
        match self {
            Self::Unknown { kind, name, .. } => format!("unknown {kind} `{name}`"),
            Self::UnknownParam { method, param, .. } => format!("`{method}` has no parameter `{param}`"),
            Self::NoValue { param, text } => format!("`{param}` in `{text}` has no value"),
            Self::SetTwice { param, text } => format!("`{text}` sets `{param}` twice"),
            Self::Invalid { method, param, value, expected } => {
                format!("`{param}` of `{method}` is `{value}`, but must be {expected}")
            }
            Self::Unreadable { cause, .. } => cause.clone(),
        }
    }

    fn remedy(&self) -> Option<Remedy> {
        Some(match self {
            Self::Unknown { known, .. } => format!("choose from {}", known.join(", ")).into(),
            Self::UnknownParam { known, .. } if known.is_empty() => "it takes none".into(),
            Self::UnknownParam { known, .. } => format!("it takes {}", known.join(", ")).into(),
            Self::NoValue { .. } => "write parameters as in `svm:kernel=linear,c=1`".into(),
            Self::SetTwice { .. } | Self::Invalid { .. } => return None,
            Self::Unreadable { remedy, .. } => remedy.clone(),
        })
    }
}

crate::explained_error!(SpecError);
