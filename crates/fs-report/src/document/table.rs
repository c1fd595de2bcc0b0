//! Tables with typed cells.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A table with one header row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// Unique in its document and safe as a file name. It contains `time` if [`timing`](Self::timing) is set.
    pub id: String,
    /// A short title.
    pub title: String,
    /// What the numbers are.
    pub caption: String,
    /// The headings.
    pub columns: Vec<String>,
    /// How many of the first columns name the row.
    pub key_columns: usize,
    /// The rows, each as long as `columns`.
    pub rows: Vec<Vec<Value>>,
    /// The row and column of each cell to set in bold.
    pub best: Vec<(usize, usize)>,
    /// Whether it holds timings, which differ from run to run. All other tables repeat byte for byte.
    pub timing: bool,
}

impl Table {
    /// An untitled table whose first column names the row.
    pub fn of(
        columns: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = Vec<Value>>,
    ) -> Self {
        let (columns, rows) = (columns.into_iter().map(Into::into).collect(), rows.into_iter().collect());
        Self { columns, key_columns: 1, rows, ..Self::default() }
    }
}

/// One cell. `Display` gives it as it should be printed.
///
/// ```
/// # use fs_report::document::Value;
/// assert_eq!(Value::number(0.9172, 3).to_string(), "0.917");
/// assert_eq!(Value::P(0.00002).to_string(), "2.0e-5");
/// assert_eq!(Value::number(f64::NAN, 3), Value::Missing);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Value {
    /// Not run, not published or undefined; displays as nothing.
    #[default]
    Missing,
    /// Words, possibly a user's.
    Text(String),
    /// A count.
    Count(usize),
    /// A finite number.
    Number {
        /// The number, in the unit that the caption names.
        value: f64,
        /// How many decimals to print.
        decimals: usize,
    },
    /// A p-value.
    P(f64),
}

impl Value {
    /// Words.
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    /// A number, or [`Missing`](Self::Missing) if there is none or it is not finite.
    pub fn number(value: impl Into<Option<f64>>, decimals: usize) -> Self {
        let finite = value.into().filter(|value| value.is_finite());
        finite.map_or(Self::Missing, |value| Self::Number { value, decimals })
    }

    /// A number with the decimals that so many significant `digits` need.
    pub fn significant(value: f64, digits: usize) -> Self {
        let text = crate::words::significant(value, digits);
        let decimals = text.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        if text.contains('e') { Self::Text(text) } else { Self::number(value, decimals) }
    }

    /// Whether it is a number of any kind, to be aligned right.
    pub fn is_numeric(&self) -> bool {
        matches!(self, Self::Count(_) | Self::Number { .. } | Self::P(_))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => Ok(()),
            Self::Text(text) => f.write_str(text),
            Self::Count(count) => write!(f, "{count}"),
            Self::Number { value, decimals } => {
                let text = format!("{value:.decimals$}");
                let rounds_to_zero = text.chars().all(|symbol| matches!(symbol, '-' | '0' | '.'));
                f.write_str(if rounds_to_zero { text.trim_start_matches('-') } else { &text })
            }
            Self::P(p) if *p > 0.0 && *p < 0.001 => write!(f, "{p:.1e}"),
            Self::P(p) => write!(f, "{p:.3}"),
        }
    }
}
