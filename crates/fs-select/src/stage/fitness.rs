//! From a subset of features to the loss of its out-of-fold predictions.

use fs_core::{Seed, Spec};
use fs_data::{Balance, Folds, Samples};
use fs_eval::{Confusion, Grader};
use fs_models::{FitError, Model, OutOfFold, Scorer, Validator};

use super::Task;
use crate::SelectError;
use crate::error::Result;
use crate::predictor::{Decision, divide_by_prevalence, shares};

/// The most cells that the resampled copies of the training rows may take: 4 GB.
const MAX_RESAMPLED_CELLS: usize = 1 << 30;

/// The training rows of a stage, split for scoring.
pub struct Splits {
    /// One part, or with resampling one for each fold, whose training rows alone were resampled.
    parts: Vec<(Samples, Folds)>,
    grader: Grader,
    needs_probabilities: bool,
    /// The class shares, if the decision rule divides by them.
    prevalence: Option<Vec<f32>>,
    seed: Seed,
}

impl Splits {
    pub fn new(task: &Task<'_>, samples: Samples, model: &Spec) -> Result<Self> {
        let (folds, metric) = (task.folds()?, task.recipe.metric());
        let truth = folds.held_out().map(|row| samples.labels()[row]).collect();
        let divides = Decision::new(task.recipe, task.toolbox.models.build(model)?.as_ref())
            == Decision::OverPrevalence;
        Ok(Self {
            grader: Grader::new(metric, truth, samples.n_classes(), task.train.positive()),
            needs_probabilities: divides || metric.needs_probabilities(),
            prevalence: divides.then(|| shares(&samples.class_counts())),
            seed: task.seed.named("inner models"),
            parts: match task.recipe.balance {
                Balance::None => vec![(samples, folds)],
                balance => resample(&samples, &folds, balance, task.seed.named("inner balance"))?,
            },
        })
    }

    /// Does the work that every subset shares.
    pub fn validators<'a>(&'a self, model: &'a dyn Model) -> Vec<Box<dyn Validator + 'a>> {
        let parts = self.parts.iter().enumerate();
        parts.map(|(part, (samples, folds))| model.validator(samples, folds, self.seed.child(part))).collect()
    }

    /// The [verdict](SubsetScorer::verdict) on a single subset.
    pub fn verdict(&self, model: &dyn Model, features: &[usize]) -> Result<(f64, Confusion)> {
        let validators = self.validators(model);
        self.scorer(&validators).verdict(features)
    }

    /// A scorer for one thread.
    pub fn scorer<'a>(&'a self, validators: &'a [Box<dyn Validator + 'a>]) -> SubsetScorer<'a> {
        let predictions: usize = self.parts.iter().map(|(_, folds)| folds.n_held_out()).sum();
        let per_row = if self.needs_probabilities { self.parts[0].0.n_classes() } else { 0 };
        SubsetScorer {
            splits: self,
            scorers: (validators.iter().zip(&self.parts))
                .map(|(validator, (_, folds))| (validator.scorer(), folds.n_held_out()))
                .collect(),
            grader: self.grader.clone(),
            columns: Vec::new(),
            labels: vec![0; predictions],
            probabilities: vec![0.0; predictions * per_row],
            per_row,
        }
    }
}

fn resample(samples: &Samples, folds: &Folds, balance: Balance, seed: Seed) -> Result<Vec<(Samples, Folds)>> {
    if samples.matrix().padded().len().saturating_mul(folds.n_folds()) > MAX_RESAMPLED_CELLS {
        return Err(SelectError::TooManyResampledFolds(folds.n_folds()));
    }
    let features = Vec::from_iter(0..samples.n_features());
    let part = |fold| {
        let train = samples.select(&folds.train(fold), &features);
        let train = balance.apply(&train, seed.child(fold));
        let both = train.stacked_on(&samples.select(folds.test(fold), &features));
        let hold_out = Folds::new(both.n_rows(), vec![vec![(train.n_rows()..both.n_rows()).collect()]])?;
        Ok((both, hold_out))
    };
    (0..folds.n_folds()).map(part).collect()
}

/// Scores subsets with no allocation.
pub struct SubsetScorer<'a> {
    splits: &'a Splits,
    /// Each part's scorer, and the number of rows that it predicts.
    scorers: Vec<(Box<dyn Scorer + 'a>, usize)>,
    grader: Grader,
    columns: Vec<usize>,
    labels: Vec<usize>,
    probabilities: Vec<f32>,
    /// Probabilities kept for each row: none unless they are needed.
    per_row: usize,
}

impl SubsetScorer<'_> {
    /// The loss of these ascending features, from 0 to 1.
    pub fn loss(&mut self, features: &[usize]) -> std::result::Result<f64, FitError> {
        let samples = &self.splits.parts[0].0;
        let columns = if samples.n_features() == samples.matrix().n_columns() {
            features
        } else {
            self.columns.clear();
            self.columns.extend(features.iter().flat_map(|&feature| samples.columns_of(feature)));
            &self.columns
        };
        let mut start = 0;
        for (scorer, rows) in &mut self.scorers {
            let end = start + *rows;
            let probabilities = &mut self.probabilities[start * self.per_row..end * self.per_row];
            let probabilities = (self.per_row > 0).then_some(probabilities);
            scorer.predict(columns, OutOfFold { labels: &mut self.labels[start..end], probabilities })?;
            start = end;
        }
        if let Some(prevalence) = &self.splits.prevalence {
            divide_by_prevalence(&mut self.probabilities, prevalence, &mut self.labels);
        }
        Ok(self.grader.loss(&self.labels, &self.probabilities))
    }

    /// The loss, and the confusion matrix behind it.
    pub fn verdict(&mut self, features: &[usize]) -> Result<(f64, Confusion)> {
        Ok((self.loss(features)?, self.grader.confusion().clone()))
    }
}
