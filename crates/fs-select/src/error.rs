//! Why a selection could not be made.

use fs_core::wording::quoted;
use fs_core::{Explain, OutcomeKind, Remedy, SpecError};
use fs_data::{DataError, Feature};
use fs_eval::{Cv, CvError, MIN_COHORT};
use fs_meta::SearchError;
use fs_models::FitError;

/// A failure to select, assess or predict.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum SelectError {
    /// A recipe file cannot be read.
    UnreadableRecipe(String),
    /// A recipe file sets nothing.
    EmptyRecipe,
    /// The settings contradict each other, whatever the data.
    Inconsistent(String),
    /// A `part` of the recipe is not made for this kind of `outcome`.
    WrongOutcome { part: String, outcome: OutcomeKind },
    /// A function for the outcome `expected` was `given` another.
    OtherOutcome { expected: OutcomeKind, given: OutcomeKind },
    /// A feature that was named is not in the table.
    NoSuchFeature(String),
    /// More features are `asked` for than the table has `available`.
    TooFewFeatures { asked: usize, available: usize },
    /// The resampled copies of so many inner folds would not fit in memory.
    TooManyResampledFolds(usize),
    /// These folds hold out too little to be scored.
    NothingToScore(Cv, OutcomeKind),
    /// A stored `what` has a `format` past the `newest` that this release reads.
    TooNew { what: &'static str, format: u64, newest: u64 },
    /// A stored `what` cannot be opened, and `why`.
    Damaged { what: &'static str, why: String },
    /// New data lack these features of a panel.
    AbsentFeatures(Vec<String>),
    /// This feature of a panel held numbers in training and holds categories now, or the reverse.
    ChangedKind(Feature),
    /// None of so many new `samples` has a value for a panel's `feature`.
    NoValues { feature: Feature, samples: usize },
    /// So many new `samples` are not on the scale of training. This `feature` moved most, by so many standard
    /// `deviations`.
    OtherScale { feature: String, deviations: f64, samples: usize },
    /// So few samples cannot show their own scale.
    TooFewToAlign(usize),
    /// The panel was saved without the scale of its training cohort, so nothing can be aligned to it.
    NoScales,
    /// A method cannot work on these data, and says why.
    Declined { cause: String, remedy: Option<Remedy> },
    /// A method or parameter is unknown.
    Spec(SpecError),
    /// The rows cannot be split as asked.
    Cv(CvError),
    /// The data cannot be used.
    Data(DataError),
    /// The search declined the problem.
    Search(SearchError),
    /// A model could not be fitted.
    Fit(FitError),
    /// The [`Watcher`](crate::Watcher) asked to stop.
    Interrupted,
}

pub(crate) type Result<T> = std::result::Result<T, SelectError>;

impl SelectError {
    /// A method cannot work on these data.
    pub fn declined(cause: impl Into<String>, remedy: Option<Remedy>) -> Self {
        Self::Declined { cause: cause.into(), remedy }
    }
}

impl Explain for SelectError {
    fn cause(&self) -> String {
        match self {
            Self::UnreadableRecipe(cause) | Self::Inconsistent(cause) | Self::Declined { cause, .. } => {
                cause.clone()
            }
            Self::EmptyRecipe => "the recipe is empty".to_owned(),
            Self::WrongOutcome { part, outcome } => {
                format!("{part} does not work with the outcome `{outcome}`")
            }
            Self::OtherOutcome { expected, given } => {
                format!("this needs the outcome `{expected}`, not `{given}`")
            }
            Self::NoSuchFeature(name) => {
                format!("cannot include {}: the table has no such feature", quoted(name))
            }
            Self::TooFewFeatures { asked, available } => {
                format!("{asked} features were asked for, but the table has {available}")
            }
            Self::TooManyResampledFolds(folds) => {
                format!("resampling {folds} inner folds would take over 4 GB")
            }
            Self::NothingToScore(cv, OutcomeKind::Classes) => {
                format!("`{cv}` holds out samples of one class only")
            }
            Self::NothingToScore(cv, _) => format!("`{cv}` holds out too few samples or events to score"),
            Self::TooNew { what, format, newest } => {
                format!(
                    "the {what} has format version {format}, from a newer genesift; this one reads up to {newest}"
                )
            }
            Self::Damaged { what, why } => format!("the file is damaged, or is not a {what}: {why}"),
            Self::AbsentFeatures(names) => {
                format!("the data lack features of the panel: {}", names.join(", "))
            }
            Self::ChangedKind(feature) => {
                let kind = if feature.is_category() { "categories" } else { "numbers" };
                format!("{} held {kind} in training, but does not now", quoted(&feature.name))
            }
            Self::NoValues { feature, samples } => {
                let name = quoted(&feature.name);
                format!("none of the {samples} samples has a usable value for {name}, which the panel needs")
            }
            Self::OtherScale { feature, deviations, .. } => format!(
                "these samples are not on the scale of the training data, which could change the predictions: no mix \
                 of the training patients has such values, and {} is {:.1} standard deviations too {}",
                quoted(feature),
                deviations.abs(),
                if *deviations > 0.0 { "high" } else { "low" }
            ),
            Self::TooFewToAlign(samples) => {
                format!("aligning a cohort needs at least {MIN_COHORT} samples, but there are only {samples}")
            }
            Self::NoScales => {
                "this panel is of format 1, which does not store the scale of its cohort".to_owned()
            }
            Self::Spec(error) => error.cause(),
            Self::Cv(error) => error.cause(),
            Self::Data(error) => error.cause(),
            Self::Search(error) => error.cause(),
            Self::Fit(error) => error.cause(),
            Self::Interrupted => "interrupted".to_owned(),
        }
    }

    fn remedy(&self) -> Option<Remedy> {
        Some(match self {
            Self::EmptyRecipe => "name a model, or add [[stages]]".into(),
            Self::WrongOutcome { .. } => "leave it out, and the default for this outcome is used".into(),
            Self::TooManyResampledFolds(_) => "use fewer inner folds, or filter first".into(),
            Self::NothingToScore(..) => "hold out a larger share, or use folds".into(),
            Self::TooNew { .. } => "upgrade genesift".into(),
            Self::Damaged { .. } => "restore it, or select and save the panel again".into(),
            Self::NoValues { feature, .. } if feature.is_category() => {
                format!("fill it in with the categories of the training data: {}", feature.levels.join(", "))
                    .into()
            }
            Self::NoValues { .. } => "fill it in, or select a panel without it".into(),
            Self::OtherScale { samples, .. } => {
                let together = if *samples < MIN_COHORT {
                    format!(" of {MIN_COHORT} samples or more")
                } else {
                    String::new()
                };
                Remedy::new(format!("check the units and any log transform. For a cohort{together} from another lab or platform, pass "))
                    .set("align", "cohort")
                    .text("; to classify one patient at a time, select with ")
                    .set("method", "pairs")
                    .text("; to take the values as they are, pass ")
                    .set("align", "none")
            }
            Self::TooFewToAlign(_) => {
                Remedy::new("to classify one patient at a time, select with ").set("method", "pairs")
            }
            Self::NoScales => "select it again from the training data".into(),
            Self::Declined { remedy, .. } => remedy.clone()?,
            Self::Spec(error) => error.remedy()?,
            Self::Cv(error) => error.remedy()?,
            Self::Search(error) => error.remedy()?,
            Self::Fit(error) => error.remedy()?,
            Self::Data(error) => error.remedy()?,
            _ => return None,
        })
    }
}

fs_core::explained_error!(SelectError);

wraps!(SelectError: Spec(SpecError), Cv(CvError), Data(DataError), Search(SearchError), Fit(FitError));
