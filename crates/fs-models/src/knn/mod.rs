//! k nearest neighbours: Euclidean distance, one vote each.
//!
//! Equal distances go to the lower row, and equal votes to the tied class with the nearest member. With
//! fewer than k training rows, all of them vote.

mod nearest;
mod search;
mod validator;

use fs_core::{Entry, Param, Seed};
use fs_data::{Folds, Matrix, Samples};
use serde::{Deserialize, Serialize};

use self::search::{Neighbours, Roster};
use crate::panels::Panels;
use crate::stored::{columns_of, matrix_of, require};
use crate::{Classifier, FitError, Model, Prediction, Validator};

pub(crate) const ENTRY: Entry<dyn Model> = Entry {
    name: "knn",
    summary: "k nearest neighbours by Euclidean distance",
    citation: "Cover and Hart (1967), IEEE Trans. Information Theory 13(1), 21-27",
    reconstruction: false,
    params: &[Param::new("k", "5", "neighbours that vote")],
    build: |params| Ok(Box::new(Knn { k: params.number("k", 1..=1_000_000)? })),
};

struct Knn {
    k: usize,
}

impl Model for Knn {
    fn fit(&self, train: &Samples, _: Seed) -> Result<Box<dyn Classifier>, FitError> {
        Ok(Box::new(Fitted { k: self.k, train: train.clone() }))
    }

    fn load(&self, saved: &serde_json::Value) -> Result<Box<dyn Classifier>, serde_json::Error> {
        let Saved { k, n_classes, labels, columns } = Saved::deserialize(saved)?;
        require(k > 0 && !labels.is_empty(), "at least one neighbour")?;
        require(labels.iter().all(|&label| label < n_classes), "labels below its number of classes")?;
        let train = Samples::new(matrix_of(&columns, labels.len())?, labels, n_classes);
        Ok(Box::new(Fitted { k, train }))
    }

    fn validator<'a>(&'a self, samples: &'a Samples, folds: &'a Folds, _: Seed) -> Box<dyn Validator + 'a> {
        validator::new(self.k, samples, folds)
    }
}

struct Fitted {
    k: usize,
    train: Samples,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    k: usize,
    n_classes: usize,
    labels: Vec<usize>,
    columns: Vec<Vec<f32>>,
}

impl Classifier for Fitted {
    fn predict(&self, rows: &Matrix) -> Prediction {
        let mut neighbours = Neighbours::new(self.k.min(self.train.n_rows()), self.train.n_classes());
        let (queries, candidates) = (Roster::held_out(rows.n_rows()), Roster::training(self.train.labels()));
        neighbours.search((&Panels::of(rows), &queries), (&Panels::of(self.train.matrix()), &candidates));
        Prediction::from_fn(rows.n_rows(), self.train.n_classes(), |out| neighbours.vote(&queries, out))
    }

    fn save(&self) -> serde_json::Value {
        serde_json::json!(Saved {
            k: self.k,
            n_classes: self.train.n_classes(),
            labels: self.train.labels().to_vec(),
            columns: columns_of(self.train.matrix()),
        })
    }
}
