//! What a panel remembers of the scale of each training cohort.

use fs_data::{Ruler, View};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::agreement::agreements;

/// Standard scores are cut off here wherever they are summarised, so that one wild value decides nothing.
const FARTHEST_SCORE: f64 = 4.0;

/// The scales of a panel's training cohorts. A single table is one cohort.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scales {
    /// The places, among the panel's features, of the numbers that are no covariates. All else is by these.
    pub measured: Vec<usize>,
    pub cohorts: Vec<CohortScale>,
    /// For each class, or other stratum of the outcome, its mean standard scores over all cohorts.
    pub effects: Vec<Vec<f64>>,
    /// How well each feature [agreed](agreements) with the others.
    pub agreements: Vec<f64>,
    /// Whether the model reads standard scores, or else the only cohort's own values.
    pub reads_scores: bool,
}

/// One training cohort.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CohortScale {
    pub name: String,
    pub rulers: Vec<Ruler>,
    /// The mean standard scores of each stratum that has rows here.
    pub means: Vec<Vec<f64>>,
    /// The patients in a stratum, as a harmonic mean.
    pub patients_per_stratum: f64,
}

impl Scales {
    /// Learns the scales of these `features`.
    pub fn learn(train: &View<'_>, features: &[usize]) -> Self {
        let train = &train.on_own_scales();
        let is_measured = |&place: &usize| train.is_measured(features[place]);
        let measured = Vec::from_iter((0..features.len()).filter(is_measured));
        let cohorts = train.cohorts();
        let learn = |&place: &usize| {
            let mut values = Vec::from_iter(train.values(features[place]));
            let of_feature = cohorts.rulers(&values);
            for ((_, rows), ruler) in cohorts.members().zip(&of_feature) {
                let mut own = Vec::from_iter(rows.iter().map(|&row| values[row]));
                ruler.to_common(&mut own);
                rows.iter().zip(own).for_each(|(&row, score)| values[row] = score);
            }
            (of_feature, tamed(&values))
        };
        let (rulers, scores): (Vec<_>, Vec<_>) = measured.par_iter().map(learn).unzip();
        let strata = train.outcome().strata();
        let members = |rows: &[usize]| {
            let mut members = vec![Vec::new(); strata.iter().max().map_or(0, |last| last + 1)];
            rows.iter().for_each(|&row| members[strata[row]].push(row));
            members.retain(|rows| !rows.is_empty());
            members
        };
        let means_of = |rows: &Vec<usize>| {
            let mean =
                |column: &Vec<f64>| rows.iter().map(|&row| column[row]).sum::<f64>() / rows.len() as f64;
            Vec::from_iter(scores.iter().map(mean))
        };
        let describe = |(index, (name, rows)): (usize, (&str, &[usize]))| {
            let members = members(rows);
            let noise: f64 = members.iter().map(|rows| (train.rows(rows).n_patients() as f64).recip()).sum();
            CohortScale {
                name: name.to_owned(),
                rulers: rulers.iter().map(|of_feature| of_feature[index]).collect(),
                means: members.iter().map(means_of).collect(),
                patients_per_stratum: members.len() as f64 / noise,
            }
        };
        let effects = Vec::from_iter(members(&Vec::from_iter(0..strata.len())).iter().map(means_of));
        Self {
            cohorts: cohorts.members().enumerate().map(describe).collect(),
            agreements: agreements(&scores, &effects, &vec![1.0; measured.len()]),
            reads_scores: train.has_cohorts(),
            effects,
            measured,
        }
    }

    /// Whether all parts have the lengths that a panel of so many features needs.
    pub fn is_whole(&self, n_features: usize) -> bool {
        let fits = |values: &Vec<f64>| values.len() == self.measured.len();
        let is_whole = |cohort: &CohortScale| {
            cohort.rulers.len() == self.measured.len()
                && !cohort.means.is_empty()
                && cohort.means.iter().all(fits)
        };
        self.measured.iter().all(|&place| place < n_features)
            && !self.cohorts.is_empty()
            && self.cohorts.iter().all(is_whole)
            && self.effects.iter().chain([&self.agreements]).all(fits)
    }

    /// The standard scores of the measured `columns`, by these `rulers`.
    pub fn scores(&self, columns: &[Vec<f64>], rulers: &[Ruler]) -> Vec<Vec<f64>> {
        let score = |(&place, ruler): (&usize, &Ruler)| {
            let mut values = columns[place].clone();
            ruler.to_common(&mut values);
            values
        };
        self.measured.iter().zip(rulers).map(score).collect()
    }

    /// The panel's `columns` as its model reads them, with these standard `scores` for the measured ones.
    pub fn for_model(&self, columns: &[Vec<f64>], scores: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
        let mut columns = columns.to_vec();
        for ((&place, mut scores), ruler) in self.measured.iter().zip(scores).zip(&self.cohorts[0].rulers) {
            if !self.reads_scores {
                scores.iter_mut().for_each(|score| *score = ruler.to_own(*score));
            }
            columns[place] = scores;
        }
        columns
    }

    /// The panel's `columns` as its model reads them, if they were measured as this `cohort` was.
    pub fn as_measured_in(&self, cohort: &CohortScale, columns: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
        if self.reads_scores {
            self.for_model(&columns, self.scores(&columns, &cohort.rulers))
        } else {
            columns
        }
    }
}

/// A standard score, no farther out than is useful. A gap stays one.
pub(super) fn clipped(score: f64) -> f64 {
    score.clamp(-FARTHEST_SCORE, FARTHEST_SCORE)
}

/// Standard scores [`clipped`], with the centre for a gap.
pub(super) fn tamed(scores: &[f64]) -> Vec<f64> {
    scores.iter().map(|&score| if score.is_nan() { 0.0 } else { clipped(score) }).collect()
}
