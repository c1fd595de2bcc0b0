//! Putting cohorts on one scale, without letting their class mixes into it.

use std::borrow::Cow;
use std::sync::Arc;

use rayon::prelude::*;

use super::Ruler;
use crate::outcome::pick;
use crate::{Dataset, View};

/// Columns that are worth a thread.
const COLUMNS_PER_TASK: usize = 64;

/// The cohorts among some rows. Without any, all rows are one.
pub struct Cohorts<'a> {
    cohorts: Vec<Cohort<'a>>,
    n_classes: usize,
}

struct Cohort<'a> {
    name: &'a str,
    rows: Vec<usize>,
    /// For each of the rows; every class that is present weighs the same.
    weights: Vec<f64>,
    /// Each row's class, if the outcome has classes.
    labels: Vec<usize>,
    has_class: Vec<bool>,
}

impl<'a> View<'a> {
    /// The cohorts that have rows in view.
    pub fn cohorts(&self) -> Cohorts<'a> {
        let of_rows = self.batches().filter(|_| self.has_cohorts());
        let mut members = vec![Vec::new(); of_rows.map_or(1, |_| self.batch_names().len())];
        (0..self.n_samples()).for_each(|row| members[of_rows.map_or(0, |cohorts| cohorts[row])].push(row));
        let cohort = |(index, rows): (usize, Vec<usize>)| {
            let outcome = self.outcome().select(&rows);
            let (labels, counts) = (outcome.labels().to_vec(), outcome.class_counts());
            let weight = |row: usize| labels.get(row).map_or(1.0, |&label| (counts[label] as f64).recip());
            Cohort {
                name: of_rows.map_or("", |_| &self.batch_names()[index]),
                weights: (0..rows.len()).map(weight).collect(),
                has_class: counts.iter().map(|&count| count > 0).collect(),
                labels,
                rows,
            }
        };
        let cohorts =
            members.into_iter().enumerate().filter(|(_, rows)| !rows.is_empty()).map(cohort).collect();
        Cohorts { cohorts, n_classes: self.class_counts().iter().filter(|&&count| count > 0).count() }
    }

    /// The same rows with each cohort's values as they were measured.
    #[must_use]
    pub fn on_own_scales(&self) -> Self {
        let mut view = self.clone();
        view.common = None;
        view
    }

    /// The whole data set, on the common scale if it has cohorts.
    pub fn comparable_data(&self) -> Cow<'a, Dataset> {
        let Some(common) = &self.common else { return Cow::Borrowed(self.data) };
        let mut data = self.data.clone();
        data.table = Arc::clone(common);
        Cow::Owned(data)
    }

    /// These rows, with each cohort on the scale that its rows among `train` give; those index into the data set.
    /// A cohort that has none is scaled by its rows in view, without their outcomes.
    pub(crate) fn on_common_scale(mut self, train: &[usize]) -> Self {
        let Some(of_rows) = self.data.batches().filter(|_| self.has_cohorts()) else { return self };
        let _span = tracing::debug_span!("common scale").entered();
        let known = self.data.rows(train.to_vec()).cohorts();
        let mut members = vec![Vec::new(); self.batch_names().len()];
        self.rows.iter().for_each(|&row| members[of_rows[row]].push(row));
        let place_in_known = |name: &String| known.members().position(|(known, _)| known == name);
        let members = Vec::from_iter(self.batch_names().iter().map(place_in_known).zip(members));
        let mut table = self.data.table().clone();
        table.par_columns_mut().with_min_len(COLUMNS_PER_TASK).enumerate().for_each(|(feature, column)| {
            if !self.is_measured(feature) {
                return;
            }
            if let Some(depths) = self.depths_for(feature) {
                column.iter_mut().zip(depths).for_each(|(count, depth)| *count /= depth);
            }
            let rulers = known.rulers(&pick(column, train));
            for (place, rows) in &members {
                let mut values = pick(column, rows);
                let unlabelled = || Ruler::fit(&values, &vec![1.0; rows.len()]);
                place.map_or_else(unlabelled, |place| rulers[place]).to_common(&mut values);
                rows.iter().zip(values).for_each(|(&row, score)| column[row] = score);
            }
        });
        self.common = Some(Arc::new(table));
        self
    }

    /// Whether a feature has a scale that differs between cohorts. Categories and covariates have none.
    pub fn is_measured(&self, feature: usize) -> bool {
        !self.features()[feature].is_category() && self.covariates().binary_search(&feature).is_err()
    }
}

impl<'a> Cohorts<'a> {
    /// Each cohort's name and rows.
    pub fn members(&self) -> impl Iterator<Item = (&'a str, &[usize])> {
        self.cohorts.iter().map(|cohort| (cohort.name, &cohort.rows[..]))
    }

    /// Each cohort's ruler for one feature's `values`. Every class weighs the same, so a cohort's mix of classes
    /// moves neither its centre nor its unit.
    pub fn rulers(&self, values: &[f64]) -> Vec<Ruler> {
        let fit = |cohort: &Cohort<'_>| Ruler::fit(&pick(values, &cohort.rows), &cohort.weights);
        let mut rulers = Vec::from_iter(self.cohorts.iter().map(fit));
        let is_complete =
            |index: usize| self.cohorts[index].has_class.iter().filter(|&&has| has).count() == self.n_classes;
        // A cohort that lacks a class is not centred on zero, but where its classes lie in the complete ones.
        for index in (0..rulers.len()).filter(|&index| !is_complete(index)) {
            let (mut total, mut sum, mut squares) = (0.0, 0.0, 0.0);
            for other in (0..rulers.len()).filter(|&other| is_complete(other)) {
                let (cohort, mut scores) = (&self.cohorts[other], pick(values, &self.cohorts[other].rows));
                rulers[other].to_common(&mut scores);
                for ((score, weight), &label) in scores.into_iter().zip(&cohort.weights).zip(&cohort.labels) {
                    if self.cohorts[index].has_class[label] && !score.is_nan() {
                        (total, sum, squares) =
                            (total + weight, sum + weight * score, squares + weight * score * score);
                    }
                }
            }
            if total > 0.0 {
                let mean = sum / total;
                rulers[index] = rulers[index].placed(mean, (squares / total - mean * mean).max(0.0).sqrt());
            }
        }
        rulers
    }
}
