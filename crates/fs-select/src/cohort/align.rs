//! Mapping a new cohort onto the training scale, from its unlabelled values.

use fs_data::Ruler;
use ndarray::{Array2, Axis};

use super::scales::{Scales, tamed};
use super::{Reader, agreement};

/// With more features than this, the mix is taken to be even: refining it would cost much and change little.
const MAX_REFINED_FEATURES: usize = 500;
/// Rounds of estimating the class mix, and then the scale under that mix.
const ROUNDS: usize = 12;
/// The mix is drawn towards an even one, as if by this many more samples.
const PRIOR_SAMPLES: f64 = 2.0;

impl Scales {
    /// The panel's `columns` of one new cohort, as its `model` reads them.
    ///
    /// Training scales were measured with every class weighing the same. Here the classes are unknown, so the
    /// model's probabilities stand in for them, and the two are refined in turn.
    pub(crate) fn align(&self, columns: &[Vec<f64>], model: &Reader<'_>) -> Vec<Vec<f64>> {
        let scores_under = |weights: &[f64]| {
            let rulers =
                Vec::from_iter(self.measured.iter().map(|&place| Ruler::fit(&columns[place], weights)));
            self.scores(columns, &rulers)
        };
        let plain = scores_under(&vec![1.0; columns[0].len()]);
        if plain.len() > MAX_REFINED_FEATURES {
            return self.for_model(columns, plain);
        }
        let tame = Vec::from_iter(plain.iter().map(|scores| tamed(scores)));
        let factors = agreement::weights(&tame, &self.effects, &self.agreements);
        let weighed = |mut scores: Vec<Vec<f64>>| {
            for (scores, factor) in scores.iter_mut().zip(&factors) {
                scores.iter_mut().for_each(|score| *score *= factor);
            }
            self.for_model(columns, scores)
        };
        let mut aligned = weighed(plain);
        for _ in 0..ROUNDS {
            let Some(probabilities) = model(&aligned).probabilities else { break };
            aligned = weighed(scores_under(&even_weights(&probabilities)));
        }
        aligned
    }
}

/// Weights for the rows, under which every class counts about the same.
fn even_weights(probabilities: &Array2<f32>) -> Vec<f64> {
    let prior = PRIOR_SAMPLES / probabilities.ncols() as f64;
    let sizes = probabilities.fold_axis(Axis(0), prior, |size, &probability| size + f64::from(probability));
    let weight = |row: ndarray::ArrayView1<'_, f32>| {
        row.iter().zip(&sizes).map(|(&p, size)| f64::from(p) / size).sum()
    };
    probabilities.rows().into_iter().map(weight).collect()
}
