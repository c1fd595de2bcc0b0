//! Validation schemes, as users write them.

use std::fmt;
use std::str::FromStr;

use fs_core::{Explain, Remedy, Seed};
use fs_data::{Folds, View};
use serde::{Deserialize, Serialize};

use crate::cohorts::{self, MIN_COHORT};
use crate::split::Patients;

/// How rows are held out: `5`, `5x10` (5 folds, 10 repeats), `loo`, `holdout:0.3` or `cohorts`.
///
/// ```
/// # use fs_eval::Cv;
/// let labels = [0, 0, 0, 0, 1, 1];
/// let folds = "2x3".parse::<Cv>()?.split(&labels, None, fs_eval::Seed(1))?;
/// assert_eq!((folds.n_folds(), folds.test(0).len()), (6, 3));
/// # Ok::<(), fs_eval::CvError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "String")]
pub enum Cv {
    /// Stratified folds of nearly equal size, drawn afresh for each repeat.
    KFold {
        /// Folds in each repeat; at least 2.
        folds: usize,
        /// Repeats; at least 1.
        repeats: usize,
    },
    /// Each sample in turn, or each patient where patients are named.
    LeaveOneOut,
    /// One stratified set of `ceil(fraction * n)` rows, or as near to that as whole patients allow.
    HoldOut {
        /// The share of rows held out, strictly between 0 and 1.
        fraction: f64,
    },
    /// Each cohort in turn, whole. Only [`split_rows`](Self::split_rows) knows them.
    Cohorts,
}

/// A scheme that cannot be read, or that these samples cannot fill.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CvError {
    /// The text names no scheme, or its numbers are out of range.
    Invalid(String),
    /// There are more folds than samples or patients to put in them.
    TooManyFolds {
        /// The folds asked for.
        folds: usize,
        /// The samples or patients at hand.
        available: usize,
        /// "samples" or "patients".
        unit: &'static str,
    },
    /// Whatever is held out, nothing remains.
    NothingToTrainOn {
        /// The scheme, as written.
        scheme: String,
        /// The samples or patients at hand.
        available: usize,
        /// "samples" or "patients".
        unit: &'static str,
    },
    /// There is no cohort that the others could predict.
    NoCohorts,
    /// Labels and patients differ in number.
    GroupLength {
        /// The number of labels.
        labels: usize,
        /// The number of patient numbers.
        groups: usize,
    },
}

impl Explain for CvError {
    fn cause(&self) -> String {
        match self {
            Self::Invalid(text) => format!("`{text}` is not a validation scheme"),
            Self::TooManyFolds { folds, available, unit } => {
                format!("{folds} folds need at least {folds} {unit}, but there are only {available}")
            }
            Self::NothingToTrainOn { scheme, available, unit } => {
                format!("`{scheme}` leaves nothing to train on: the number of {unit} is {available}")
            }
            Self::NoCohorts => "there is no cohort that can be held out whole".to_owned(),
            Self::GroupLength { labels, groups } => {
                format!("there are {labels} labels but {groups} patient numbers")
            }
        }
    }

    fn remedy(&self) -> Option<Remedy> {
        Some(match self {
            Self::Invalid(_) => format!(
                "write `5` (2 folds or more), `5x10` (5 folds, 10 repeats, at most {MAX_REPEATS}), `loo`, \
                 `holdout:0.3` (a share between 0 and 1) or `cohorts`"
            )
            .into(),
            Self::TooManyFolds { .. } => "ask for fewer folds, or for `loo`".into(),
            Self::NothingToTrainOn { unit, .. } => format!("hold out a smaller share, or add {unit}").into(),
            Self::NoCohorts => {
                format!("give several files, each with {MIN_COHORT} samples or more and several classes")
                    .into()
            }
            Self::GroupLength { .. } => "give one of each for every row".into(),
        })
    }
}

fs_core::explained_error!(CvError);

/// Far more than any estimate gains from; it stops a slip of the finger from exhausting memory.
const MAX_REPEATS: usize = 10_000;

impl Cv {
    /// One repeat of stratified folds.
    pub const fn k_fold(folds: usize) -> Self {
        Self::KFold { folds, repeats: 1 }
    }

    /// Splits rows with these class `labels`. Rows that share a number in `groups` are one patient's, and
    /// stay together.
    ///
    /// A class with fewer rows than there are folds is spread over some of them. A hold-out leaves every
    /// class a training row if its size allows. Repeat `r` is the same however many repeats follow it, and
    /// the numbers chosen for classes and patients do not matter.
    pub fn split(&self, labels: &[usize], groups: Option<&[usize]>, seed: Seed) -> Result<Folds, CvError> {
        if !self.is_valid() {
            return Err(CvError::Invalid(self.to_string()));
        }
        if let Some(groups) = groups.filter(|groups| groups.len() != labels.len()) {
            return Err(CvError::GroupLength { labels: labels.len(), groups: groups.len() });
        }
        let patients = Patients::new(labels, groups);
        let (available, unit) = (patients.len(), if groups.is_some() { "patients" } else { "samples" });
        let repeats = match *self {
            Self::KFold { folds, .. } if folds > available => {
                return Err(CvError::TooManyFolds { folds, available, unit });
            }
            Self::KFold { folds, repeats } => {
                (0..repeats).map(|repeat| patients.k_fold(folds, seed.child(repeat))).collect()
            }
            Self::LeaveOneOut => vec![patients.one_by_one()],
            Self::Cohorts => return Err(CvError::NoCohorts),
            Self::HoldOut { fraction } => {
                // 0.1 * 30 is a hair above 3 in binary, and must not round up to 4.
                let rows = (fraction * labels.len() as f64 * (1.0 - 1e-12)).ceil() as usize;
                vec![vec![patients.hold_out(rows, seed.child(0))]]
            }
        };
        Folds::new(labels.len(), repeats).map_err(|_| CvError::NothingToTrainOn {
            scheme: self.to_string(),
            available,
            unit,
        })
    }

    /// Splits `rows` by their outcomes and patients, or by their cohorts.
    pub fn split_rows(&self, rows: &View<'_>, seed: Seed) -> Result<Folds, CvError> {
        match self {
            Self::Cohorts => cohorts::one_by_one(rows).ok_or(CvError::NoCohorts),
            _ => self.split(&rows.outcome().strata(), rows.groups(), seed),
        }
    }

    /// The scheme in words, such as "stratified 5-fold cross-validation repeated 10 times".
    pub fn in_words(&self) -> String {
        match *self {
            Self::KFold { folds, repeats: 1 } => format!("stratified {folds}-fold cross-validation"),
            Self::KFold { folds, repeats: 2 } => {
                format!("stratified {folds}-fold cross-validation repeated twice")
            }
            Self::KFold { folds, repeats } => {
                format!("stratified {folds}-fold cross-validation repeated {repeats} times")
            }
            Self::LeaveOneOut => "leave-one-out cross-validation".to_owned(),
            Self::Cohorts => "holding out each cohort whole".to_owned(),
            Self::HoldOut { fraction } => {
                format!("a stratified hold-out of {}%", (fraction * 1e6).round() / 1e4)
            }
        }
    }

    fn is_valid(&self) -> bool {
        match *self {
            Self::KFold { folds, repeats } => folds >= 2 && (1..=MAX_REPEATS).contains(&repeats),
            Self::LeaveOneOut | Self::Cohorts => true,
            Self::HoldOut { fraction } => 0.0 < fraction && fraction < 1.0,
        }
    }

    fn parse(text: &str) -> Option<Self> {
        if matches!(text, "loo" | "loocv") {
            return Some(Self::LeaveOneOut);
        }
        if text == "cohorts" {
            return Some(Self::Cohorts);
        }
        if let Some(fraction) = text.strip_prefix("holdout:") {
            return Some(Self::HoldOut { fraction: fraction.trim().parse().ok()? });
        }
        let (folds, repeats) = text.split_once('x').unwrap_or((text, "1"));
        Some(Self::KFold { folds: folds.trim().parse().ok()?, repeats: repeats.trim().parse().ok()? })
    }
}

impl FromStr for Cv {
    type Err = CvError;

    fn from_str(text: &str) -> Result<Self, CvError> {
        let scheme = Self::parse(&text.trim().to_lowercase());
        scheme.filter(Self::is_valid).ok_or_else(|| CvError::Invalid(text.to_owned()))
    }
}

impl fmt::Display for Cv {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::KFold { folds, repeats: 1 } => write!(f, "{folds}"),
            Self::KFold { folds, repeats } => write!(f, "{folds}x{repeats}"),
            Self::LeaveOneOut => f.write_str("loo"),
            Self::Cohorts => f.write_str("cohorts"),
            Self::HoldOut { fraction } => write!(f, "holdout:{fraction}"),
        }
    }
}

/// In a file, `5` is as good as `"5"`.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a validation scheme such as 5, \"5x10\", \"loo\" or \"holdout:0.3\"")]
enum Written {
    Folds(usize),
    Text(String),
}

impl TryFrom<Written> for Cv {
    type Error = CvError;

    fn try_from(written: Written) -> Result<Self, CvError> {
        match written {
            Written::Folds(folds) => folds.to_string().parse(),
            Written::Text(text) => text.parse(),
        }
    }
}

impl From<Cv> for String {
    fn from(cv: Cv) -> Self {
        cv.to_string()
    }
}
