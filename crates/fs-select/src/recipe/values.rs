//! Values in a recipe that may be written as numbers or as text.

use std::fmt;
use std::str::FromStr;

use fs_core::SpecError;
use serde::{Deserialize, Serialize};

/// One value of a model's parameter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a number or a word")]
pub enum Setting {
    /// Such as `32` or `0.01`.
    Number(f64),
    /// Such as `"relu"`.
    Word(String),
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Word(word) => word.fmt(f),
        }
    }
}

/// How many features a filter keeps: `50` or `5%`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Setting", into = "String")]
pub enum Keep {
    /// This many.
    Count(usize),
    /// This percentage, rounded, and at least one.
    Percent(f64),
}

impl Keep {
    /// The number to keep of `available`; a count may exceed it.
    pub fn of(self, available: usize) -> usize {
        match self {
            Self::Count(count) => count,
            Self::Percent(percent) => ((percent * available as f64 / 100.0).round() as usize).max(1),
        }
    }
}

impl FromStr for Keep {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let keep = match text.trim().strip_suffix('%') {
            Some(percent) => {
                percent.trim().parse().ok().filter(|&p| p > 0.0 && p <= 100.0).map(Self::Percent)
            }
            None => text.trim().parse().ok().filter(|&count| count > 0).map(Self::Count),
        };
        keep.ok_or_else(|| {
            SpecError::unreadable(format!("cannot keep `{text}`"), "give a count, as 50, or a share, as 5%")
        })
    }
}

impl fmt::Display for Keep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => write!(f, "{count}"),
            Self::Percent(percent) => write!(f, "{percent}%"),
        }
    }
}

impl TryFrom<Setting> for Keep {
    type Error = SpecError;

    fn try_from(setting: Setting) -> Result<Self, SpecError> {
        setting.to_string().parse()
    }
}

impl From<Keep> for String {
    fn from(keep: Keep) -> Self {
        keep.to_string()
    }
}
