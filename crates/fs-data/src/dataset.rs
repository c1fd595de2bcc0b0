//! A table with an outcome for each sample.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;

use crate::depth::Referenced;
use crate::outcome::pick;
use crate::{DataError, DataErrorKind, Outcome, Table, natural_order, positive, shuffle};

/// A [`Table`] with an [`Outcome`] for each sample and, optionally, its patient, its batch and covariates.
/// Clones share the table.
#[derive(Clone, Debug)]
pub struct Dataset {
    pub(crate) table: Arc<Table>,
    classes: Vec<String>,
    outcome: Outcome,
    groups: Option<Vec<usize>>,
    batches: Option<Batches>,
    covariates: Vec<usize>,
    positive: Option<usize>,
}

#[derive(Clone, Debug)]
struct Batches {
    names: Vec<String>,
    of_rows: Vec<usize>,
    are_cohorts: bool,
}

impl Dataset {
    /// Labels a table. Classes are numbered in [natural order](natural_order); there must be at least two.
    pub fn new(table: Table, labels: &[impl AsRef<str>]) -> Result<Self, DataError> {
        let (classes, labels) = number(labels);
        let outcome = Outcome::Classes { labels, n_classes: classes.len() };
        Self::with_class_names(table, outcome, classes)?.with_features()
    }

    /// A table with any kind of outcome. Classes are named by their numbers.
    ///
    /// Numbers must be finite and not all equal. Times must not be negative, and need at least five events.
    pub fn with_outcome(table: Table, outcome: Outcome) -> Result<Self, DataError> {
        if let Outcome::Classes { labels, .. } = &outcome {
            return Self::new(table, &Vec::from_iter(labels.iter().map(usize::to_string)));
        }
        Self::with_class_names(table, outcome, Vec::new())?.with_features()
    }

    /// Fails on a table with no feature, which can be inspected but not learnt from.
    pub(crate) fn with_features(self) -> Result<Self, DataError> {
        if self.table.n_features() == 0 {
            let remedy = fs_core::Remedy::new("if this is a sample sheet, give it with ").setting("labels");
            return Err(DataErrorKind::Shape
                .because("the table has no features beside its label")
                .help(remedy));
        }
        Ok(self)
    }

    /// The `classes` are in natural order and all occur.
    pub(crate) fn with_class_names(
        mut table: Table,
        outcome: Outcome,
        classes: Vec<String>,
    ) -> Result<Self, DataError> {
        check_length("labels", outcome.n_rows(), &table)?;
        outcome.check(&table)?;
        if matches!(outcome, Outcome::Classes { n_classes: ..2, .. }) {
            let found =
                classes.first().map_or("no samples".to_owned(), |only| format!("only one class, `{only}`"));
            return Err(DataErrorKind::Outcome
                .because(format!("the table has {found}"))
                .help("at least two classes are needed; check the label column"));
        }
        let positive = (classes.len() == 2).then(|| positive::likely(&classes, &outcome.class_counts()));
        // Bulk counts are read row by row, to find each sample's depth.
        if table.counts().is_none() {
            table.compact();
        }
        let (table, covariates) = (Arc::new(table), Vec::new());
        Ok(Self { table, classes, outcome, groups: None, batches: None, covariates, positive })
    }

    /// Names each sample's patient, so that no split separates a patient's samples.
    pub fn with_groups(mut self, groups: &[impl AsRef<str>]) -> Result<Self, DataError> {
        check_length("groups", groups.len(), &self.table)?;
        self.groups = Some(number(groups).1);
        Ok(self)
    }

    /// Names each sample's batch, such as its plate or centre. All batches are on one scale.
    pub fn with_batches(self, batches: &[impl AsRef<str>]) -> Result<Self, DataError> {
        self.batched(batches, false)
    }

    /// Names each sample's cohort: a batch that is on a scale of its own.
    pub fn with_cohorts(self, cohorts: &[impl AsRef<str>]) -> Result<Self, DataError> {
        self.batched(cohorts, true)
    }

    fn batched(mut self, batches: &[impl AsRef<str>], are_cohorts: bool) -> Result<Self, DataError> {
        check_length("batches", batches.len(), &self.table)?;
        let (names, of_rows) = number(batches);
        self.batches = Some(Batches { names, of_rows, are_cohorts });
        Ok(self)
    }

    /// The same samples, as if their batches were unknown.
    #[must_use]
    pub fn without_batches(&self) -> Self {
        Self { batches: None, ..self.clone() }
    }

    /// The same samples, with each batch taken for one patient. Batches that share a patient become one.
    #[must_use]
    pub fn with_batches_as_patients(&self) -> Self {
        let Some(batches) = self.batches() else { return self.clone() };
        Self {
            groups: Some(crate::merged(batches, self.groups().unwrap_or(batches))),
            ..self.without_batches()
        }
    }

    /// Makes these columns of the table covariates: they are always in the model, and are no candidates.
    pub fn with_covariates(mut self, names: &[impl AsRef<str>]) -> Result<Self, DataError> {
        let position = |name: &str| {
            let absent = || {
                DataErrorKind::Name
                    .because(format!("the table has no column `{name}` to take as a covariate"))
            };
            self.table.position(name).ok_or_else(absent)
        };
        self.covariates = names.iter().map(|name| position(name.as_ref())).collect::<Result<_, _>>()?;
        self.covariates.sort_unstable();
        self.covariates.dedup();
        Ok(self)
    }

    /// Sets the class that sensitivity refers to. Letter case does not matter.
    pub fn with_positive(mut self, class: &str) -> Result<Self, DataError> {
        let exact = self.classes.iter().position(|name| name == class);
        let loose =
            || self.classes.iter().position(|name| name.to_lowercase() == class.trim().to_lowercase());
        self.positive = Some(exact.or_else(loose).ok_or_else(|| {
            DataErrorKind::Name
                .because(format!("there is no class `{class}`"))
                .help(format!("the classes are {}", self.classes.join(", ")))
        })?);
        Ok(self)
    }

    /// The same table with its outcomes shuffled: a control in which there is nothing to find. Patients swap
    /// outcomes as a whole, the samples of a patient with several swap too, and nothing leaves its batch.
    #[must_use]
    pub fn with_shuffled_labels(&self, seed: fs_core::Seed) -> Self {
        let donors = shuffle::donors(&self.outcome, self.groups(), self.batches(), seed);
        Self { outcome: self.outcome.select(&donors), ..self.clone() }
    }

    /// The same samples with other values, as after normalising. The covariates are found again by name.
    pub fn with_table(&self, table: Table) -> Result<Self, DataError> {
        check_length("labels", self.outcome.n_rows(), &table)?;
        let names = Vec::from_iter(self.covariates.iter().map(|&place| &self.table.features()[place].name));
        Self { table: Arc::new(table), ..self.clone() }.with_covariates(&names)
    }

    /// The values.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// Each sample's outcome.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// The class names; labels index into them. Other kinds of outcome have none.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// Each sample's class; empty for other kinds of outcome.
    pub fn labels(&self) -> &[usize] {
        self.outcome.labels()
    }

    /// Each sample's patient, numbered from 0, if patients were named.
    pub fn groups(&self) -> Option<&[usize]> {
        self.groups.as_deref()
    }

    /// Each sample's batch or cohort, numbered from 0, if they were named.
    pub fn batches(&self) -> Option<&[usize]> {
        self.batches.as_ref().map(|batches| &batches.of_rows[..])
    }

    /// The names of the batches or cohorts, in natural order.
    pub fn batch_names(&self) -> &[String] {
        self.batches.as_ref().map_or(&[], |batches| &batches.names)
    }

    /// Whether the batches are cohorts, each on a scale of its own.
    pub fn has_cohorts(&self) -> bool {
        self.batches.as_ref().is_some_and(|batches| batches.are_cohorts)
    }

    /// The features that are covariates, ascending.
    pub fn covariates(&self) -> &[usize] {
        &self.covariates
    }

    /// The class that sensitivity refers to. Unless set, it is the one of two that is not named like
    /// "normal" or "0", or else the rarer; with more classes there is none.
    pub fn positive(&self) -> Option<usize> {
        self.positive
    }

    /// The number of samples in each class.
    pub fn class_counts(&self) -> Vec<usize> {
        self.outcome.class_counts()
    }

    /// A view of every row.
    pub fn all_rows(&self) -> View<'_> {
        self.rows((0..self.outcome.n_rows()).collect())
    }

    /// A view of these rows, in this order.
    pub fn rows(&self, rows: Vec<usize>) -> View<'_> {
        let [groups, batches] = [self.groups(), self.batches()].map(|all| all.map(|all| pick(all, &rows)));
        View {
            outcome: self.outcome.select(&rows),
            groups,
            batches,
            data: self,
            rows,
            reference: None,
            common: None,
            shares: OnceLock::new(),
            credit: OnceLock::new(),
        }
    }
}

/// Some rows of a [`Dataset`]. Whatever is fitted takes a view, and a view gives no way to reach the
/// other rows.
#[derive(Clone, Debug)]
pub struct View<'a> {
    pub(crate) data: &'a Dataset,
    pub(crate) rows: Vec<usize>,
    pub(crate) reference: Option<Arc<Referenced>>,
    /// With cohorts, the table on their common scale.
    pub(crate) common: Option<Arc<Table>>,
    pub(crate) shares: OnceLock<Vec<f64>>,
    pub(crate) credit: OnceLock<Vec<f64>>,
    pub(crate) outcome: Outcome,
    pub(crate) groups: Option<Vec<usize>>,
    batches: Option<Vec<usize>>,
}

impl<'a> View<'a> {
    /// The number of rows in view.
    pub fn n_samples(&self) -> usize {
        self.rows.len()
    }

    /// The columns' names and kinds.
    pub fn features(&self) -> &'a [crate::Feature] {
        self.data.table.features()
    }

    /// How the table was made from its file.
    pub fn origin(&self) -> &'a crate::Origin {
        self.data.table.origin()
    }

    /// The class names, including any with no row in view.
    pub fn classes(&self) -> &'a [String] {
        &self.data.classes
    }

    /// The class that sensitivity refers to.
    pub fn positive(&self) -> Option<usize> {
        self.data.positive
    }

    /// The outcome of each row in view.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// The class of each row in view; empty for other kinds of outcome.
    pub fn labels(&self) -> &[usize] {
        self.outcome.labels()
    }

    /// The batch or cohort of each row in view.
    pub fn batches(&self) -> Option<&[usize]> {
        self.batches.as_deref()
    }

    /// The names of the batches or cohorts, including any with no row in view.
    pub fn batch_names(&self) -> &'a [String] {
        self.data.batch_names()
    }

    /// Whether the batches are cohorts, each on a scale of its own.
    pub fn has_cohorts(&self) -> bool {
        self.data.has_cohorts()
    }

    /// The features that are covariates, ascending.
    pub fn covariates(&self) -> &'a [usize] {
        self.data.covariates()
    }

    /// The covariates followed by `features`: the columns of a model, in the order that it expects.
    pub fn after_covariates(&self, features: &[usize]) -> Vec<usize> {
        [self.covariates(), features].concat()
    }

    /// The number of patients in view; each row is one unless patients were named.
    pub fn n_patients(&self) -> usize {
        self.groups().map_or(self.n_samples(), |groups| BTreeSet::from_iter(groups).len())
    }

    /// The patient of each row in view.
    pub fn groups(&self) -> Option<&[usize]> {
        self.groups.as_deref()
    }

    /// The number of rows in view of each class.
    pub fn class_counts(&self) -> Vec<usize> {
        self.outcome.class_counts()
    }

    /// One feature's values for the rows in view.
    #[inline]
    pub fn values(&self, feature: usize) -> impl ExactSizeIterator<Item = f64> + Clone {
        let (column, depths) = self.source(feature);
        self.rows.iter().map(move |&row| depths.map_or(column[row], |depths| column[row] / depths[row]))
    }

    /// Appends the same [values](Self::values) to `out`, in loops that hold no choice.
    #[inline(always)]
    pub(crate) fn gather(&self, feature: usize, out: &mut Vec<f64>) {
        let ((column, depths), start) = (self.source(feature), out.len());
        let column = &column[..];
        out.extend(self.rows.iter().map(|&row| column[row]));
        if let Some(depths) = depths {
            out[start..].iter_mut().zip(&self.rows).for_each(|(count, &row)| *count /= depths[row]);
        }
    }

    /// A feature's value in every row of the table, and what each is to be divided by.
    #[inline]
    fn source(&self, feature: usize) -> (Cow<'_, [f64]>, Option<&[f64]>) {
        match &self.common {
            Some(common) => (common.fetch(feature), None),
            None => (self.data.table.fetch(feature), self.depths_for(feature)),
        }
    }

    /// Each feature's place in the order of their names. Ties go by it, so that the order of columns changes nothing.
    pub fn name_ranks(&self) -> &'a [usize] {
        self.data.table.name_ranks()
    }

    /// A narrower view; `rows` index into this one.
    pub fn rows(&self, rows: &[usize]) -> View<'a> {
        let (reference, common) = (self.reference.clone(), self.common.clone());
        View { reference, common, ..self.data.rows(pick(&self.rows, rows)) }
    }
}

pub(crate) fn class_counts(labels: &[usize], n_classes: usize) -> Vec<usize> {
    let mut counts = vec![0; n_classes];
    labels.iter().for_each(|&label| counts[label] += 1);
    counts
}

pub(crate) fn check_length(what: &str, len: usize, table: &Table) -> Result<(), DataError> {
    if len == table.n_samples() {
        return Ok(());
    }
    Err(DataErrorKind::Shape.because(format!("there are {len} {what} for {} samples", table.n_samples())))
}

/// The distinct words in natural order, and each word's index among them.
fn number(words: &[impl AsRef<str>]) -> (Vec<String>, Vec<usize>) {
    let mut distinct = IndexSet::with_hasher(foldhash::fast::RandomState::default());
    let appearances: Vec<usize> = words.iter().map(|word| distinct.insert_full(word.as_ref()).0).collect();
    let mut order = Vec::from_iter(0..distinct.len());
    order.sort_by(|&a, &b| natural_order(distinct[a], distinct[b]));
    let mut numbers = vec![0; order.len()];
    order.iter().enumerate().for_each(|(number, &appearance)| numbers[appearance] = number);
    let names = order.iter().map(|&appearance| distinct[appearance].to_owned()).collect();
    (names, appearances.into_iter().map(|appearance| numbers[appearance]).collect())
}
