//! Gaussian naive Bayes.
//!
//! Every variance is raised by 1e-9 of its own column's variance, where scikit-learn takes the widest
//! column's: a column's evidence then depends neither on the other columns nor on their units. A column
//! that is constant in training is ignored, and equal scores go to the lower class.

mod gaussian;
mod scores;
mod table;

use fs_core::{Entry, Seed};
use fs_data::{Folds, Matrix, Samples};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::gaussian::{Gaussian, Moments};
use self::scores::Scores;
use crate::model::require_classes;
use crate::stored::require;
use crate::{Classifier, FitError, Model, Prediction, Validator, Workload};

pub(crate) const ENTRY: Entry<dyn Model> = Entry {
    name: "nb",
    summary: "Gaussian naive Bayes",
    citation: "Hand and Yu (2001), International Statistical Review 69(3), 385-398",
    reconstruction: false,
    params: &[],
    build: |_| Ok(Box::new(NaiveBayes)),
};

/// The least number of values that is worth a thread.
const VALUES_A_TASK: usize = 1 << 16;

/// Gaussian naive Bayes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NaiveBayes;

impl Model for NaiveBayes {
    fn cost(&self, work: Workload) -> f64 {
        work.held_out * work.classes * (5.0 + 0.04 * work.columns)
    }

    fn fit(&self, train: &Samples, _: Seed) -> Result<Box<dyn Classifier>, FitError> {
        require_classes(train)?;
        let mut members = vec![Vec::new(); train.n_classes()];
        train.labels().iter().enumerate().for_each(|(row, &label)| members[label].push(row));
        let fit_column = |column| {
            let values = train.matrix().column(column);
            let moments = Vec::from_iter(members.iter().map(|rows| Moments::of(values, rows)));
            gaussian::fit(&moments).collect()
        };
        let columns = (0..train.matrix().n_columns()).into_par_iter();
        let columns =
            columns.with_min_len(VALUES_A_TASK / train.n_rows().max(1) + 1).map(fit_column).collect();
        Ok(Box::new(Fitted { class_counts: train.class_counts(), columns }))
    }

    fn load(&self, saved: &serde_json::Value) -> Result<Box<dyn Classifier>, serde_json::Error> {
        let fitted = Fitted::deserialize(saved)?;
        require(fitted.class_counts.iter().any(|&count| count > 0), "a class with training rows")?;
        let is_whole = |column: &Vec<Option<Gaussian>>| column.len() == fitted.class_counts.len();
        require(fitted.columns.iter().all(is_whole), "an entry for each class in every column")?;
        Ok(Box::new(fitted))
    }

    fn validator<'a>(&'a self, samples: &'a Samples, folds: &'a Folds, _: Seed) -> Box<dyn Validator + 'a> {
        Box::new(table::Table::new(samples, folds))
    }
}

#[derive(Serialize, Deserialize)]
struct Fitted {
    class_counts: Vec<usize>,
    /// By column, then class.
    columns: Vec<Vec<Option<Gaussian>>>,
}

impl Classifier for Fitted {
    fn predict(&self, rows: &Matrix) -> Prediction {
        let (n_rows, n_classes) = (rows.n_rows(), self.class_counts.len());
        let (mut total, mut evidence) = (Scores::new(n_rows, n_classes), Scores::new(n_rows, n_classes));
        total.set_priors(0..n_rows, &self.class_counts);
        for (column, gaussians) in self.columns.iter().enumerate() {
            evidence.set_evidence(0, rows.column(column), gaussians);
            total.add([&evidence]);
        }
        Prediction::from_fn(n_rows, n_classes, |out| total.decide(out))
    }

    fn shape(&self) -> Option<(usize, usize)> {
        Some((self.columns.len(), self.class_counts.len()))
    }

    fn save(&self) -> serde_json::Value {
        serde_json::json!(self)
    }
}
