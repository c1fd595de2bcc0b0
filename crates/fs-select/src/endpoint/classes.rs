//! Classes as an endpoint.

use fs_core::{OutcomeKind, Seed};
use fs_data::{Matrix, Samples};
use fs_eval::{Confusion, Grader};
use fs_models::{FitError, Model, OutOfFold, Prediction, Scorer, Validator};

use super::decider::{Decider, Decision, divide_by_prevalence, shares};
use super::{Endpoint, Estimate, Headline, Summary};
use crate::cohort::Calls;
use crate::error::Result;
use crate::subsets::{ColumnScorer, Splits, Validation};
use crate::{Assessment, Performance, ResolvedRecipe};

/// One of a few classes, such as a diagnosis.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Classes;

impl Endpoint for Classes {
    const KIND: OutcomeKind = OutcomeKind::Classes;
    type Fitted = Decider;
    type Prediction = Prediction;
    type Scores = Performance;

    fn fit(model: &dyn Model, train: &Samples, recipe: &ResolvedRecipe, seed: Seed) -> Result<Decider> {
        Decider::fit(model, train, recipe, seed)
    }

    fn predict(fitted: &Decider, rows: &Matrix) -> Prediction {
        fitted.predict(rows)
    }

    fn calls(Prediction { labels, probabilities }: Prediction) -> Calls {
        Calls {
            calls: labels.into_iter().map(|label| label as u64).collect(),
            probabilities: Some(probabilities),
        }
    }

    fn with_scores_of(own: Prediction, other: Prediction) -> Prediction {
        Prediction { probabilities: other.probabilities, ..own }
    }

    fn history(fitted: &Decider) -> &[(f32, f32)] {
        fitted.classifier.history()
    }

    fn validation<'a>(splits: &'a Splits<'a>, model: &'a dyn Model) -> Result<Box<dyn Validation + 'a>> {
        let Splits { samples, folds, recipe, positive, seed, .. } = splits;
        let truth = folds.held_out().map(|row| samples.labels()[row]).collect();
        let divides = Decision::new(recipe, model) == Decision::OverPrevalence;
        let parts = splits.parts().enumerate();
        Ok(Box::new(ClassValidation {
            validators: parts
                .map(|(part, (samples, folds))| {
                    (model.validator(samples, folds, seed.child(part)), folds.n_held_out())
                })
                .collect(),
            grader: Grader::new(recipe.metric(), truth, samples.n_classes(), *positive),
            per_row: if divides || recipe.metric().needs_probabilities() { samples.n_classes() } else { 0 },
            prevalence: divides.then(|| shares(&samples.class_counts())),
        }))
    }

    fn estimate(assessment: &Assessment) -> Estimate {
        assessment.balanced_accuracy()
    }

    fn loss(assessment: &Assessment, recipe: &ResolvedRecipe) -> f64 {
        let score = recipe.metric().of(&assessment.credited_confusion(), assessment.positive);
        recipe.measure.loss(score.or_else(|| assessment.auc()).unwrap_or(0.5))
    }

    fn confusion(assessment: &Assessment) -> Confusion {
        assessment.confusion()
    }

    fn summary(assessment: &Assessment, _: &ResolvedRecipe) -> Result<Performance> {
        Ok(assessment.performance())
    }
}

impl Summary for Performance {
    fn headline(&self) -> Headline {
        Headline {
            name: "balanced accuracy",
            value: self.balanced_accuracy,
            interval: self.interval,
            chance: self.chance,
        }
    }
}

struct ClassValidation<'a> {
    /// Each part's validator, and the number of rows that it predicts.
    validators: Vec<(Box<dyn Validator + 'a>, usize)>,
    grader: Grader,
    /// Probabilities kept for each row: none unless they are needed.
    per_row: usize,
    /// The class shares, if the decision rule divides by them.
    prevalence: Option<Vec<f32>>,
}

impl Validation for ClassValidation<'_> {
    fn scorer(&self) -> Box<dyn ColumnScorer + '_> {
        let predictions: usize = self.validators.iter().map(|(_, rows)| rows).sum();
        Box::new(ClassScorer {
            shared: self,
            scorers: self.validators.iter().map(|(validator, rows)| (validator.scorer(), *rows)).collect(),
            grader: self.grader.clone(),
            labels: vec![0; predictions],
            probabilities: vec![0.0; predictions * self.per_row],
        })
    }
}

struct ClassScorer<'a> {
    shared: &'a ClassValidation<'a>,
    scorers: Vec<(Box<dyn Scorer + 'a>, usize)>,
    grader: Grader,
    labels: Vec<usize>,
    probabilities: Vec<f32>,
}

impl ColumnScorer for ClassScorer<'_> {
    fn loss(&mut self, columns: &[usize]) -> std::result::Result<f64, FitError> {
        let (per_row, mut start) = (self.shared.per_row, 0);
        for (scorer, rows) in &mut self.scorers {
            let end = start + *rows;
            let probabilities =
                (per_row > 0).then(|| &mut self.probabilities[start * per_row..end * per_row]);
            scorer.predict(columns, OutOfFold { labels: &mut self.labels[start..end], probabilities })?;
            start = end;
        }
        if let Some(prevalence) = &self.shared.prevalence {
            divide_by_prevalence(&mut self.probabilities, prevalence, &mut self.labels);
        }
        Ok(self.grader.loss(&self.labels, &self.probabilities))
    }

    fn confusion(&self) -> Confusion {
        self.grader.confusion().clone()
    }
}
