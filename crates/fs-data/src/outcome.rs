//! What is to be predicted: a class, a number, or the time to an event.

use fs_core::OutcomeKind;

use crate::{DataError, DataErrorKind, Table};

/// Numbers and times are cut into at most this many strata, each of at least this many rows.
const MAX_STRATA: usize = 5;
const ROWS_PER_STRATUM: usize = 10;
/// With fewer events than this, some training fold would have next to none.
const MIN_EVENTS: usize = 5;
/// With fewer numbers than this, no fold could be both fitted and scored.
const MIN_NUMBERS: usize = 6;

/// Each row's outcome.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// Classes, numbered from 0. A class may have no rows.
    Classes {
        /// Each row's class.
        labels: Vec<usize>,
        /// The number of classes.
        n_classes: usize,
    },
    /// Continuous numbers.
    Numbers(Vec<f64>),
    /// Times to an event.
    Survival(Survival),
}

/// Right-censored times to an event.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Survival {
    /// How long each row was followed.
    pub time: Vec<f64>,
    /// Whether that time ended in the event, rather than in censoring.
    pub event: Vec<bool>,
}

impl Survival {
    /// The number of rows that had the event.
    pub fn n_events(&self) -> usize {
        self.event.iter().filter(|&&event| event).count()
    }

    /// These rows, in this order.
    #[must_use]
    pub fn select(&self, rows: &[usize]) -> Self {
        Self { time: pick(&self.time, rows), event: pick(&self.event, rows) }
    }
}

impl Outcome {
    /// Which kind it is.
    pub fn kind(&self) -> OutcomeKind {
        match self {
            Self::Classes { .. } => OutcomeKind::Classes,
            Self::Numbers(_) => OutcomeKind::Number,
            Self::Survival(_) => OutcomeKind::Survival,
        }
    }

    /// The number of rows.
    #[inline(always)]
    pub fn n_rows(&self) -> usize {
        match self {
            Self::Classes { labels, .. } => labels.len(),
            Self::Numbers(numbers) => numbers.len(),
            Self::Survival(survival) => survival.time.len(),
        }
    }

    /// Each row's class; empty for other kinds.
    #[inline(always)]
    pub fn labels(&self) -> &[usize] {
        if let Self::Classes { labels, .. } = self { labels } else { &[] }
    }

    /// The number of classes; 0 for other kinds.
    #[inline(always)]
    pub fn n_classes(&self) -> usize {
        if let Self::Classes { n_classes, .. } = self { *n_classes } else { 0 }
    }

    /// The number of rows in each class.
    pub fn class_counts(&self) -> Vec<usize> {
        crate::dataset::class_counts(self.labels(), self.n_classes())
    }

    /// The numbers, if it is of that kind.
    pub fn numbers(&self) -> Option<&[f64]> {
        if let Self::Numbers(numbers) = self { Some(numbers) } else { None }
    }

    /// The times and events, if it is of that kind.
    pub fn survival(&self) -> Option<&Survival> {
        if let Self::Survival(survival) = self { Some(survival) } else { None }
    }

    /// These rows, in this order. Rows may repeat.
    #[must_use]
    pub fn select(&self, rows: &[usize]) -> Self {
        match self {
            Self::Classes { labels, n_classes } => {
                Self::Classes { labels: pick(labels, rows), n_classes: *n_classes }
            }
            Self::Numbers(numbers) => Self::Numbers(pick(numbers, rows)),
            Self::Survival(survival) => Self::Survival(survival.select(rows)),
        }
    }

    /// Each row's stratum, numbered from 0, for folds that resemble the whole: its class, its quantile among
    /// the numbers, or its quantile among the events or among the censored times.
    pub fn strata(&self) -> Vec<usize> {
        let mut strata = vec![0; self.n_rows()];
        match self {
            Self::Classes { labels, .. } => strata.clone_from(labels),
            Self::Numbers(numbers) => {
                cut_into_strata(numbers, (0..numbers.len()).collect(), 0, &mut strata);
            }
            Self::Survival(Survival { time, event }) => {
                let (events, censored) = (0..time.len()).partition(|&row| event[row]);
                let used = cut_into_strata(time, events, 0, &mut strata);
                cut_into_strata(time, censored, used, &mut strata);
            }
        }
        strata
    }

    /// Whether two rows have the same outcome.
    pub fn is_same(&self, a: usize, b: usize) -> bool {
        match self {
            Self::Classes { labels, .. } => labels[a] == labels[b],
            Self::Numbers(numbers) => numbers[a] == numbers[b],
            Self::Survival(Survival { time, event }) => time[a] == time[b] && event[a] == event[b],
        }
    }

    /// These rows followed by those of `below`, which is of the same kind.
    pub(crate) fn followed_by(&self, below: &Self) -> Self {
        match (self, below) {
            (Self::Numbers(top), Self::Numbers(below)) => Self::Numbers([&top[..], below].concat()),
            (Self::Survival(top), Self::Survival(below)) => Self::Survival(Survival {
                time: [&top.time[..], &below.time].concat(),
                event: [&top.event[..], &below.event].concat(),
            }),
            _ => Self::Classes {
                labels: [self.labels(), below.labels()].concat(),
                n_classes: self.n_classes(),
            },
        }
    }

    /// Refuses numbers or times from which nothing can be learnt. `table` has as many rows, and names them.
    pub(crate) fn check(&self, table: &Table) -> Result<(), DataError> {
        let refuse_any = |what: &str, values: &[f64], least: f64| {
            let row = values.iter().position(|value| !(least..=Table::MAX_MAGNITUDE).contains(value));
            let Some(row) = row else { return Ok(()) };
            let why = if values[row] < 0.0 && least == 0.0 { "negative" } else { "not a usable number" };
            let (sample, value) = (&table.sample_ids()[row], values[row]);
            Err(DataErrorKind::Value
                .because(format!("the {what} of sample `{sample}` is {value}, which is {why}")))
        };
        let (count, least, what) = match self {
            Self::Classes { .. } => return Ok(()),
            Self::Numbers(numbers) => {
                refuse_any("outcome", numbers, -Table::MAX_MAGNITUDE)?;
                (numbers.len(), MIN_NUMBERS, "samples with an outcome")
            }
            Self::Survival(survival) => {
                crate::dataset::check_length("events", survival.event.len(), table)?;
                refuse_any("time", &survival.time, 0.0)?;
                (survival.n_events(), MIN_EVENTS, "events")
            }
        };
        if count < least {
            let found = if count == 0 { "none".to_owned() } else { format!("only {count}") };
            return Err(DataErrorKind::Outcome
                .because(format!("at least {least} {what} are needed, but the table has {found}")));
        }
        if (1..self.n_rows()).all(|row| self.is_same(0, row)) {
            return Err(DataErrorKind::Outcome
                .because("every sample has the same outcome, so there is nothing to predict"));
        }
        Ok(())
    }
}

/// Gives `rows` strata of equal size, from `first` on, by their `values`. Returns how many strata that took.
fn cut_into_strata(values: &[f64], mut rows: Vec<usize>, first: usize, strata: &mut [usize]) -> usize {
    let count = (rows.len() / ROWS_PER_STRATUM).clamp(1, MAX_STRATA);
    rows.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    rows.iter().enumerate().for_each(|(rank, &row)| strata[row] = first + rank * count / rows.len());
    count.min(rows.len())
}

pub(crate) fn pick<T: Copy>(values: &[T], rows: &[usize]) -> Vec<T> {
    rows.iter().map(|&row| values[row]).collect()
}
