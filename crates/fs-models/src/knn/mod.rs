//! k nearest neighbours: Euclidean distance, one vote each.
//!
//! Equal distances go to the lower row, and equal votes to the tied class with the nearest member. With
//! fewer than k training rows, all of them vote.

mod nearest;
mod search;
mod validator;

use fs_core::{Entry, Seed, Settings};
use fs_data::{Folds, Matrix, Samples};
use serde::{Deserialize, Serialize};

use self::search::{Neighbours, Roster};
use crate::model::require_classes;
use crate::stored::require;
use crate::strips::Strips;
use crate::{Classifier, FitError, Model, Prediction, Refit, Validator, Workload};

pub(crate) const ENTRY: Entry<dyn Model> = Entry {
    name: "knn",
    summary: "Vote of the k nearest neighbours by Euclidean distance",
    citation: "Cover and Hart (1967), IEEE Trans. Information Theory 13(1), 21-27",
    reconstruction: false,
    params: Knn::PARAMS,
    build: |params| Ok(Box::new(Knn::from_params(params)?)),
};

fs_core::settings! {
    /// The vote of the nearest neighbours.
    pub struct Knn {
        /// neighbours that vote
        k: usize = 5 => 1..=1_000_000,
    }
}

impl Model for Knn {
    fn cost(&self, work: Workload) -> f64 {
        work.held_out * work.trained() * (0.08 + 0.006 * work.columns)
    }

    fn fit(&self, train: &Samples, _: Seed) -> Result<Box<dyn Classifier>, FitError> {
        require_classes(train)?;
        self.check()?;
        let (labels, rows) = (train.labels().to_vec(), train.matrix().clone());
        Ok(Box::new(Fitted { k: self.k, n_classes: train.n_classes(), labels, rows }))
    }

    fn load(&self, saved: &serde_json::Value) -> Result<Box<dyn Classifier>, serde_json::Error> {
        let fitted = Fitted::deserialize(saved)?;
        require(fitted.k > 0 && !fitted.labels.is_empty(), "at least one neighbour")?;
        let are_classes = fitted.labels.iter().all(|&label| label < fitted.n_classes);
        require(are_classes && fitted.labels.len() == fitted.rows.n_rows(), "a class for each row")?;
        Ok(Box::new(fitted))
    }

    fn validator<'a>(
        &'a self,
        samples: &'a Samples,
        folds: &'a Folds,
        seed: Seed,
    ) -> Box<dyn Validator + 'a> {
        if self.check().is_err() {
            // Its first fit reports the fault.
            return Box::new(Refit::new(self, samples, folds, seed));
        }
        validator::new(self.k, samples, folds)
    }
}

#[derive(Serialize, Deserialize)]
struct Fitted {
    k: usize,
    n_classes: usize,
    labels: Vec<usize>,
    #[serde(with = "crate::stored::by_columns")]
    rows: Matrix,
}

impl Classifier for Fitted {
    fn predict(&self, rows: &Matrix) -> Prediction {
        let mut neighbours = Neighbours::new(self.k.min(self.labels.len()), self.n_classes);
        let (queries, candidates) = (Roster::held_out(rows.n_rows()), Roster::training(&self.labels));
        neighbours.search((&Strips::of(rows), &queries), (&Strips::of(&self.rows), &candidates));
        Prediction::from_fn(rows.n_rows(), self.n_classes, |out| neighbours.vote(&queries, out))
    }

    fn shape(&self) -> Option<(usize, usize)> {
        Some((self.rows.n_columns(), self.n_classes))
    }

    fn save(&self) -> serde_json::Value {
        serde_json::json!(self)
    }
}
