//! Models that give each row linear scores. For classes, the scores' softmax gives the probabilities.

mod algebra;
mod centred;
mod cholesky;
pub(crate) mod cox;
mod cross_entropy;
mod descent;
mod design;
pub(crate) mod elastic_net;
mod gram;
pub(crate) mod hinge;
mod in_place;
pub(crate) mod lda;
pub(crate) mod logistic;
mod loss;
mod newton;
pub(crate) mod pairs;
mod partial_likelihood;
mod penalised;
mod preconditioner;
mod problem;
mod products;
mod quasi_newton;
pub(crate) mod ridge;
pub(crate) mod score_test;
mod single_score;
mod softmax;
mod sparse;
mod squared_error;
mod thin_products;

use fs_core::numeric::add_scaled;
use fs_data::Matrix;
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use self::algebra::{Vectors, dot};
use self::softmax::Softmax;
use crate::present::Present;
use crate::stored::require;
use crate::{Classifier, FitError, Prediction};

/// The score of one class.
#[derive(Serialize, Deserialize)]
struct Score {
    class: usize,
    intercept: f64,
    weights: Vec<f64>,
}

/// A fitted linear model. A class with no score has probability zero.
#[derive(Serialize, Deserialize)]
struct Linear {
    n_classes: usize,
    scores: Vec<Score>,
}

impl Linear {
    /// The model whose scores are `intercepts + weights · (x - centre)`.
    fn fitted(
        present: &Present,
        centre: &[f64],
        weights: &Vectors,
        intercepts: &[f64],
    ) -> Result<Box<dyn Classifier>, FitError> {
        let score = |(index, &class): (usize, &usize)| {
            let weights = weights.get(index)[..centre.len()].to_vec();
            Score { class, intercept: intercepts[index] - dot(&weights, centre), weights }
        };
        let scores: Vec<Score> = present.classes.iter().enumerate().map(score).collect();
        // A weight that is not finite spreads to its intercept.
        if scores.is_empty() || scores.iter().any(|score| !score.intercept.is_finite()) {
            return Err(FitError::NotFinite);
        }
        Ok(Box::new(Self { n_classes: present.n_classes, scores }))
    }

    fn load(saved: &serde_json::Value) -> Result<Box<dyn Classifier>, serde_json::Error> {
        let model = Self::deserialize(saved)?;
        let fits = |score: &Score| {
            score.class < model.n_classes && score.weights.len() == model.scores[0].weights.len()
        };
        require(
            !model.scores.is_empty() && model.scores.iter().all(fits),
            "equally many weights for each class",
        )?;
        Ok(Box::new(model))
    }
}

impl Classifier for Linear {
    fn predict(&self, rows: &Matrix) -> Prediction {
        let mut totals = Vectors::zeros(self.scores.len(), rows.n_rows());
        for (total, score) in totals.iter_mut().zip(&self.scores) {
            total.fill(score.intercept);
            for (column, &weight) in (0..rows.n_columns()).zip(&score.weights) {
                add_scaled(total, weight, rows.column(column));
            }
        }
        let softmax = Softmax::of(&totals);
        let mut probabilities = Array2::zeros((rows.n_rows(), self.n_classes));
        for (score, shares) in self.scores.iter().zip(softmax.probabilities.iter()) {
            let targets = probabilities.column_mut(score.class).into_iter();
            targets.zip(shares).for_each(|(target, &share)| *target = share as f32);
        }
        let labels = (0..rows.n_rows()).map(|row| self.scores[softmax.label(&totals, row)].class).collect();
        Prediction { labels, probabilities }
    }

    fn shape(&self) -> Option<(usize, usize)> {
        Some((self.scores[0].weights.len(), self.n_classes))
    }

    fn save(&self) -> serde_json::Value {
        serde_json::json!(self)
    }

    fn linear_scores(&self) -> Option<Vec<(f64, Vec<f64>)>> {
        let scores = self.scores.iter().map(|score| (score.intercept, score.weights.clone()));
        (self.scores.len() == self.n_classes).then(|| scores.collect())
    }

    fn importances(&self) -> Option<Vec<f64>> {
        let squares = |column: usize| self.scores.iter().map(|score| score.weights[column].powi(2)).sum();
        Some((0..self.scores[0].weights.len()).map(squares).collect())
    }
}
