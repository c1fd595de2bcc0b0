//! Prepared, labelled numbers: what filters and models work on.

use std::ops::Range;

use ndarray::ArrayView2;

use crate::{DataError, DataErrorKind, Matrix, Outcome, Table, View};

/// A [`Matrix`] with an [`Outcome`] for each row.
///
/// A feature is one column, except that a category is a run of adjacent indicator columns. Filters score
/// features; models see columns. A class may have no rows, as when a fold holds out its only sample.
#[derive(Clone, Debug)]
pub struct Samples {
    matrix: Matrix,
    outcome: Outcome,
    /// How many of the first features are covariates.
    n_covariates: usize,
    /// The first column of each feature, and then the number of columns.
    starts: Vec<usize>,
}

impl Samples {
    /// Samples from numbers with no gaps, rows by features, and classes numbered from 0.
    pub fn from_array(values: ArrayView2<'_, f64>, labels: &[usize]) -> Result<Self, DataError> {
        if labels.len() != values.nrows() || labels.is_empty() {
            return Err(DataErrorKind::Shape.because(format!(
                "there are {} labels for {} rows",
                labels.len(),
                values.nrows()
            )));
        }
        let unusable = |value: f64| value.is_nan() || value.abs() > Table::MAX_MAGNITUDE;
        if let Some(((row, column), value)) = values.indexed_iter().find(|&(_, &value)| unusable(value)) {
            return Err(DataErrorKind::Value
                .because(format!("row {row}, column {column} holds {value}"))
                .help("fill gaps and rescale with a `Preparation`"));
        }
        let n_classes = labels.iter().max().map_or(0, |last| last + 1);
        Ok(Self::new(Matrix::from_array(values), labels.to_vec(), n_classes))
    }

    /// Samples in which each column is a feature.
    ///
    /// # Panics
    /// Unless there is one label for each row, below `n_classes`.
    pub fn new(matrix: Matrix, labels: Vec<usize>, n_classes: usize) -> Self {
        assert!(labels.iter().all(|&label| label < n_classes), "labels lie below the number of classes");
        Self::with_outcome(matrix, Outcome::Classes { labels, n_classes })
    }

    /// Samples with any kind of outcome, in which each column is a feature.
    ///
    /// # Panics
    /// Unless there is one outcome for each row.
    pub fn with_outcome(matrix: Matrix, outcome: Outcome) -> Self {
        assert_eq!(outcome.n_rows(), matrix.n_rows(), "one label for each row");
        Self { starts: (0..=matrix.n_columns()).collect(), matrix, outcome, n_covariates: 0 }
    }

    /// The prepared `features` of `rows`, which take these `widths` of `matrix`.
    pub(crate) fn of_view(
        rows: &View<'_>,
        features: &[usize],
        matrix: Matrix,
        widths: impl IntoIterator<Item = usize>,
    ) -> Self {
        let n_covariates = features.iter().take_while(|feature| rows.covariates().contains(feature)).count();
        Self::with_outcome(matrix, rows.outcome().clone())
            .with_feature_widths(widths)
            .with_covariates(n_covariates)
    }

    /// Marks so many of the first features as covariates, which linear models leave unpenalised.
    #[must_use]
    pub fn with_covariates(mut self, n_features: usize) -> Self {
        self.n_covariates = n_features.min(self.n_features());
        self
    }

    /// Joins adjacent columns into features of these widths.
    ///
    /// # Panics
    /// Unless the widths add up to the number of columns.
    #[must_use]
    pub fn with_feature_widths(mut self, widths: impl IntoIterator<Item = usize>) -> Self {
        self.starts.truncate(1);
        for width in widths {
            self.starts.push(self.starts[self.starts.len() - 1] + width);
        }
        assert_eq!(self.starts.last(), Some(&self.matrix.n_columns()), "features cover the columns");
        self
    }

    /// The numbers.
    #[inline(always)]
    pub fn matrix(&self) -> &Matrix {
        &self.matrix
    }

    pub(crate) fn matrix_mut(&mut self) -> &mut Matrix {
        &mut self.matrix
    }

    /// Each row's outcome.
    #[inline(always)]
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// How many of the first features are covariates.
    pub fn n_covariates(&self) -> usize {
        self.n_covariates
    }

    /// How many of the first columns belong to covariates.
    pub fn n_covariate_columns(&self) -> usize {
        self.starts[self.n_covariates]
    }

    /// Each row's class; empty for other kinds of outcome.
    #[inline(always)]
    pub fn labels(&self) -> &[usize] {
        self.outcome.labels()
    }

    /// The number of rows.
    #[inline(always)]
    pub fn n_rows(&self) -> usize {
        self.matrix.n_rows()
    }

    /// The number of classes, including any with no row here.
    #[inline(always)]
    pub fn n_classes(&self) -> usize {
        self.outcome.n_classes()
    }

    /// The number of rows in each class.
    pub fn class_counts(&self) -> Vec<usize> {
        self.outcome.class_counts()
    }

    /// The number of features.
    #[inline(always)]
    pub fn n_features(&self) -> usize {
        self.starts.len() - 1
    }

    /// The columns that make up a feature.
    #[inline(always)]
    pub fn columns_of(&self, feature: usize) -> Range<usize> {
        self.starts[feature]..self.starts[feature + 1]
    }

    /// A copy of these rows and features, in the order given. Rows may repeat.
    #[must_use]
    pub fn select(&self, rows: &[usize], features: &[usize]) -> Self {
        let columns: Vec<usize> = features.iter().flat_map(|&feature| self.columns_of(feature)).collect();
        Self::with_outcome(self.matrix.select(rows, &columns), self.outcome.select(rows))
            .with_feature_widths(features.iter().map(|&feature| self.columns_of(feature).len()))
            .with_covariates(features.iter().take_while(|&&feature| feature < self.n_covariates).count())
    }

    /// A copy of these features, in the order given.
    #[must_use]
    pub fn select_features(&self, features: &[usize]) -> Self {
        self.select(&Vec::from_iter(0..self.n_rows()), features)
    }

    /// These rows followed by those of `below`, which has the same features.
    #[must_use]
    pub fn stacked_on(&self, below: &Self) -> Self {
        let mut matrix = Matrix::zeros(self.n_rows() + below.n_rows(), self.matrix.n_columns());
        for (index, column) in matrix.columns_mut().enumerate() {
            let (top, bottom) = column.split_at_mut(self.n_rows());
            top.copy_from_slice(self.matrix.column(index));
            bottom.copy_from_slice(below.matrix.column(index));
        }
        let outcome = self.outcome.followed_by(&below.outcome);
        Self { matrix, outcome, n_covariates: self.n_covariates, starts: self.starts.clone() }
    }
}
