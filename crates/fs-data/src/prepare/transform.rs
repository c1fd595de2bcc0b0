//! A preparation that has been fitted.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::rule::Rule;
use super::{Magnitude, Term, take_columns, tasks};
use crate::{Feature, Matrix, Samples, Table, View};

/// What a [`Preparation`](super::Preparation) learnt from training rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Rule>", into = "Vec<Rule>")]
pub struct Transform {
    /// Where the features stood in the training table. A stored transform numbers them from 0.
    features: Vec<usize>,
    rules: Vec<Rule>,
}

impl Transform {
    pub(super) fn new(features: Vec<usize>, rules: Vec<Rule>) -> Self {
        Self { features, rules }
    }

    /// What prepares only its first `n` features.
    pub fn first(&self, n: usize) -> Self {
        Self::new(self.features[..n].to_vec(), self.rules[..n].to_vec())
    }

    /// The number of features that it prepares.
    pub fn n_features(&self) -> usize {
        self.rules.len()
    }

    /// The number of columns that it writes; `None` if it was read from a file in which a feature has none.
    pub fn n_columns(&self) -> Option<usize> {
        self.rules.iter().map(|rule| Some(rule.width()).filter(|&width| width > 0)).sum()
    }

    /// The magnitude of each feature's training values, where the [soft scale](super::Scale::Soft) measured it.
    pub fn magnitudes(&self) -> impl Iterator<Item = Option<Magnitude>> {
        self.rules.iter().map(|rule| match rule {
            Rule::Soft { curve, .. } => Some(curve.magnitude),
            _ => None,
        })
    }

    /// The score `intercept + weights · prepared columns`, as an intercept and a term for each of the `features`
    /// that were fitted. `None` unless there is a weight for each column.
    pub fn terms(
        &self,
        features: &[Feature],
        mut intercept: f64,
        mut weights: &[f64],
    ) -> Option<(f64, Vec<Term>)> {
        let mut terms = Vec::new();
        for (rule, feature) in self.rules.iter().zip(features) {
            let (term, constant) = rule.term(feature, weights.split_off(..rule.width())?)?;
            intercept += constant;
            terms.push(term);
        }
        weights.is_empty().then_some((intercept, terms))
    }

    /// Prepares other rows of the data set that it was fitted on.
    pub fn samples(&self, rows: &View<'_>) -> Samples {
        let matrix = self.apply(rows.n_samples(), |place, values| rows.gather(self.features[place], values));
        Samples::of_view(rows, &self.features, matrix, self.rules.iter().map(Rule::width))
    }

    /// Prepares a table of just the fitted features, in their order and with their categories.
    pub fn matrix(&self, table: &Table) -> Matrix {
        self.apply(table.n_samples(), |place, values| values.extend(table.column(place)))
    }

    /// As [`matrix`](Self::matrix), for the same columns on their own.
    pub fn matrix_of_columns(&self, columns: &[Vec<f64>]) -> Matrix {
        self.apply(columns.first().map_or(0, Vec::len), |place, values| values.extend(&columns[place]))
    }

    /// Whether it reads only the order of the numbers within each sample.
    pub fn reads_ranks(&self) -> bool {
        self.rules.contains(&Rule::Rank)
    }

    /// Writes the columns of ranks, which the rules leave empty.
    pub(super) fn fill_ranks(&self, matrix: &mut Matrix, load: impl Fn(usize, &mut Vec<f64>)) {
        if !self.reads_ranks() {
            return;
        }
        let (n_rows, mut values) = (matrix.n_rows(), Vec::new());
        let places = Vec::from_iter((0..self.rules.len()).filter(|&place| self.rules[place] == Rule::Rank));
        places.iter().for_each(|&place| load(place, &mut values));
        let ranks =
            crate::ranks::within_rows(n_rows, places.len(), |row, column| values[column * n_rows + row]);
        let rules = self.rules.iter().flat_map(|rule| std::iter::repeat_n(rule, rule.width()));
        let targets = matrix.columns_mut().zip(rules).filter(|(_, rule)| **rule == Rule::Rank);
        for (column, (target, _)) in targets.enumerate() {
            target
                .iter_mut()
                .zip(ranks.column(column))
                .for_each(|(to, rank)| *to = rank / places.len() as f32);
        }
    }

    fn apply(&self, n_rows: usize, load: impl Fn(usize, &mut Vec<f64>) + Sync) -> Matrix {
        let widths = Vec::from_iter(self.rules.iter().map(Rule::width));
        let mut matrix = Matrix::zeros(n_rows, widths.iter().sum());
        let stride = matrix.stride();
        tasks(&mut matrix, &widths).for_each(|(places, mut out)| {
            let mut values = Vec::new();
            fs_core::vectorized!(_ => for place in places {
                values.clear();
                load(place, &mut values);
                self.rules[place].apply(&values, take_columns(&mut out, widths[place], stride));
            });
        });
        self.fill_ranks(&mut matrix, load);
        matrix
    }
}

impl From<Vec<Rule>> for Transform {
    fn from(rules: Vec<Rule>) -> Self {
        Self::new((0..rules.len()).collect(), rules)
    }
}

impl From<Transform> for Vec<Rule> {
    fn from(transform: Transform) -> Self {
        transform.rules
    }
}
