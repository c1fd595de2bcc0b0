//! A table with a class for each sample.

use std::sync::Arc;

use indexmap::IndexSet;
use rand::seq::SliceRandom;

use crate::{DataError, Table, natural_order};

/// Class names that mean "without the condition"; the other class of two is then the positive one.
const NEGATIVE_NAMES: &str = "0 -1 absent alive b benign censored control ctrl false healthy live n neg \
                              negative no non none nonrecurrent normal not survived untreated";

/// A [`Table`] with a class for each sample and, optionally, the patient that each belongs to.
/// Clones share the table.
#[derive(Clone, Debug)]
pub struct Dataset {
    table: Arc<Table>,
    classes: Vec<String>,
    labels: Vec<usize>,
    groups: Option<Vec<usize>>,
    positive: Option<usize>,
}

impl Dataset {
    /// Labels a table. Classes are numbered in [natural order](natural_order); there must be at least two.
    pub fn new(table: Table, labels: &[impl AsRef<str>]) -> Result<Self, DataError> {
        let (classes, labels) = number(labels);
        Self::from_codes(table, classes, labels)
    }

    /// Labels a table with indices into `classes`, which are in natural order and all occur.
    pub(crate) fn from_codes(
        table: Table,
        classes: Vec<String>,
        labels: Vec<usize>,
    ) -> Result<Self, DataError> {
        check_length("labels", labels.len(), &table)?;
        if table.n_features() == 0 {
            return Err(DataError("the table has no features beside its label".to_owned()));
        }
        if classes.len() < 2 {
            let found =
                classes.first().map_or("no samples".to_owned(), |only| format!("only one class, `{only}`"));
            return Err(DataError(format!(
                "the table has {found}\nhelp: at least two classes are needed; check the label column"
            )));
        }
        let positive = (classes.len() == 2).then(|| likely_positive(&classes, &labels));
        Ok(Self { table: Arc::new(table), classes, labels, groups: None, positive })
    }

    /// Names each sample's patient, so that no split separates a patient's samples.
    pub fn with_groups(mut self, groups: &[impl AsRef<str>]) -> Result<Self, DataError> {
        check_length("groups", groups.len(), &self.table)?;
        self.groups = Some(number(groups).1);
        Ok(self)
    }

    /// Sets the class that sensitivity refers to. Letter case does not matter.
    pub fn with_positive(mut self, class: &str) -> Result<Self, DataError> {
        let exact = self.classes.iter().position(|name| name == class);
        let loose =
            || self.classes.iter().position(|name| name.to_lowercase() == class.trim().to_lowercase());
        self.positive = Some(exact.or_else(loose).ok_or_else(|| {
            DataError(format!(
                "there is no class `{class}`\nhelp: the classes are {}",
                self.classes.join(", ")
            ))
        })?);
        Ok(self)
    }

    /// The same table with its labels shuffled: a control in which there is nothing to find.
    /// Where each patient has one class, patients swap classes; otherwise samples swap within a patient.
    #[must_use]
    pub fn with_shuffled_labels(&self, seed: fs_core::Seed) -> Self {
        let mut members = vec![Vec::new(); self.labels.len()];
        for row in 0..self.labels.len() {
            members[self.groups.as_ref().map_or(row, |groups| groups[row])].push(row);
        }
        members.retain(|rows| !rows.is_empty());
        let (mut stream, mut labels) = (seed.stream(), self.labels.clone());
        if members.iter().all(|rows| rows.iter().all(|&row| labels[row] == labels[rows[0]])) {
            let mut drawn: Vec<usize> = members.iter().map(|rows| labels[rows[0]]).collect();
            drawn.shuffle(&mut stream);
            for (rows, label) in members.iter().zip(drawn) {
                rows.iter().for_each(|&row| labels[row] = label);
            }
        } else {
            for rows in &members {
                let mut drawn: Vec<usize> = rows.iter().map(|&row| labels[row]).collect();
                drawn.shuffle(&mut stream);
                rows.iter().zip(drawn).for_each(|(&row, label)| labels[row] = label);
            }
        }
        Self { labels, ..self.clone() }
    }

    /// The values.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The class names; labels index into them.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// Each sample's class.
    pub fn labels(&self) -> &[usize] {
        &self.labels
    }

    /// Each sample's patient, numbered from 0, if patients were named.
    pub fn groups(&self) -> Option<&[usize]> {
        self.groups.as_deref()
    }

    /// The class that sensitivity refers to. Unless set, it is the one of two that is not named like
    /// "normal" or "0", or else the rarer; with more classes there is none.
    pub fn positive(&self) -> Option<usize> {
        self.positive
    }

    /// The number of samples in each class.
    pub fn class_counts(&self) -> Vec<usize> {
        class_counts(&self.labels, self.classes.len())
    }

    /// A view of every row.
    pub fn all_rows(&self) -> View<'_> {
        self.rows((0..self.labels.len()).collect())
    }

    /// A view of these rows, in this order.
    pub fn rows(&self, rows: Vec<usize>) -> View<'_> {
        let pick = |values: &[usize]| rows.iter().map(|&row| values[row]).collect();
        View { labels: pick(&self.labels), groups: self.groups().map(pick), data: self, rows }
    }
}

/// Some rows of a [`Dataset`]. Whatever is fitted takes a view, and a view gives no way to reach the
/// other rows.
#[derive(Clone, Debug)]
pub struct View<'a> {
    data: &'a Dataset,
    rows: Vec<usize>,
    labels: Vec<usize>,
    groups: Option<Vec<usize>>,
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

    /// The class of each row in view.
    pub fn labels(&self) -> &[usize] {
        &self.labels
    }

    /// The patient of each row in view.
    pub fn groups(&self) -> Option<&[usize]> {
        self.groups.as_deref()
    }

    /// The number of rows in view of each class.
    pub fn class_counts(&self) -> Vec<usize> {
        class_counts(&self.labels, self.classes().len())
    }

    /// A weight for each row in view. They add up to 1, and to the same for every class that has rows.
    pub fn balanced_shares(&self) -> Vec<f64> {
        let counts = self.class_counts();
        let present = counts.iter().filter(|&&count| count > 0).count();
        self.labels.iter().map(|&label| 1.0 / (present * counts[label]) as f64).collect()
    }

    /// One feature's values for the rows in view.
    #[inline]
    pub fn values(&self, feature: usize) -> impl ExactSizeIterator<Item = f64> + Clone {
        let column = self.data.table.column(feature);
        self.rows.iter().map(move |&row| column[row])
    }

    /// A narrower view; `rows` index into this one.
    pub fn rows(&self, rows: &[usize]) -> View<'a> {
        self.data.rows(rows.iter().map(|&row| self.rows[row]).collect())
    }
}

pub(crate) fn class_counts(labels: &[usize], n_classes: usize) -> Vec<usize> {
    let mut counts = vec![0; n_classes];
    labels.iter().for_each(|&label| counts[label] += 1);
    counts
}

fn check_length(what: &str, len: usize, table: &Table) -> Result<(), DataError> {
    if len == table.n_samples() {
        return Ok(());
    }
    Err(DataError(format!("there are {len} {what} for {} samples", table.n_samples())))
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

fn likely_positive(classes: &[String], labels: &[usize]) -> usize {
    let is_negative = |class: &str| {
        let class = class.to_lowercase();
        let first_word = class.split([' ', '_', '-']).next().unwrap_or_default();
        NEGATIVE_NAMES.split(' ').any(|name| name == class || name == first_word)
    };
    match (is_negative(&classes[0]), is_negative(&classes[1])) {
        (true, false) => 1,
        (false, true) => 0,
        _ => {
            let counts = class_counts(labels, 2);
            usize::from(counts[1] <= counts[0])
        }
    }
}
