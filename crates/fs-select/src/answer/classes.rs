//! The panel and the report of classes: held-out predictions, by threshold and by sample.

use fs_data::Dataset;
use fs_eval::{Average, Confusion};
use ndarray::ArrayView2;
use rayon::prelude::*;

use super::run::{Reportable, Run};
use super::{ClassCurves, ClassDetails, SampleResult, genes};
use crate::endpoint::decider::Decider;
use crate::error::Result;
use crate::panel::Rule;
use crate::{Assessment, Classes};

impl Reportable for Classes {
    type Details = ClassDetails;

    fn rule(decider: Decider, held_out: &Assessment, _: &Run<'_, Self>) -> Result<Rule> {
        let calibration = held_out.calibration(&decider.missing_prior());
        Ok(Rule::Classes(decider, calibration))
    }

    fn details(run: &Run<'_, Self>, rule: &Rule, frequencies: Option<&[f64]>) -> Result<ClassDetails> {
        let genes = genes::describe(run.data, &run.selection.features, frequencies);
        let (Some(assessment), Rule::Classes(decider, _)) = (run.assessment, rule) else {
            return Ok(ClassDetails { genes, ..ClassDetails::default() });
        };
        let probabilities = assessment.cross_calibrated(&decider.missing_prior());
        let (curves, brier) = curves(assessment, probabilities.view());
        Ok(ClassDetails {
            curves,
            brier,
            genes,
            samples: samples(run.data, assessment, probabilities.view()),
        })
    }
}

/// The curves of each class of interest, and the Brier score, given the `calibrated` held-out probabilities.
fn curves(assessment: &Assessment, calibrated: ArrayView2<'_, f64>) -> (Vec<ClassCurves>, Option<f64>) {
    let (truth, evidence, confusion) = (assessment.truth(), assessment.evidence(), assessment.confusion());
    let calibrated = calibrated.mapv(|probability| probability as f32);
    let views = [evidence.view(), calibrated.view()];
    let of_class = |class| ClassCurves::new(class, &truth, views, &confusion, assessment.outcome.n_rows());
    let classes =
        assessment.positive.map_or(0..assessment.outcome.n_classes(), |positive| positive..positive + 1);
    (classes.filter_map(of_class).collect(), fs_eval::brier_score(&truth, calibrated.view()))
}

impl ClassCurves {
    /// The curves of `class` among so many `samples`, which may each have several predictions. `None` unless some
    /// are of that class and some are not.
    pub(crate) fn new(
        class: usize,
        truth: &[usize],
        [evidence, calibrated]: [ArrayView2<'_, f32>; 2],
        calls: &Confusion,
        samples: usize,
    ) -> Option<Self> {
        Some(Self {
            class,
            roc: fs_eval::roc_curve(truth, evidence, class)?,
            precision_recall: fs_eval::precision_recall_curve(truth, evidence, class)?,
            average_precision: fs_eval::average_precision(truth, evidence, class)?,
            calibration: fs_eval::calibration_curve(
                truth,
                calibrated,
                Some(class),
                calibration_bins(samples),
            ),
            sensitivity: calls.recall(Average::Class(class)),
            specificity: calls.specificity(Average::Class(class)),
        })
    }
}

/// About twenty samples a bin, from five bins to ten.
pub(crate) fn calibration_bins(samples: usize) -> usize {
    (samples / 20).clamp(5, 10)
}

/// Each sample's record over the folds that held it out.
fn samples(data: &Dataset, assessment: &Assessment, calibrated: ArrayView2<'_, f64>) -> Vec<SampleResult> {
    let mut occasions = vec![Vec::new(); data.labels().len()];
    assessment.folds.held_out().enumerate().for_each(|(at, row)| occasions[row].push(at));
    let (predicted, evidence) = (assessment.predicted(), assessment.evidence());
    let record = |(row, occasions): (usize, &Vec<usize>)| {
        let votes = |class: usize| occasions.iter().filter(|&&at| predicted[at] == class).count();
        let support = |class: usize| occasions.iter().map(|&at| evidence[[at, class]]).sum::<f32>();
        let mean =
            |class| occasions.iter().map(|&at| calibrated[[at, class]]).sum::<f64>() / occasions.len() as f64;
        let calls = occasions.iter().map(|&at| predicted[at]);
        Some(SampleResult {
            id: data.table().sample_ids()[row].clone(),
            class: data.labels()[row],
            predicted: calls
                .max_by(|&a, &b| votes(a).cmp(&votes(b)).then(support(a).total_cmp(&support(b))))?,
            probabilities: (0..assessment.outcome.n_classes()).map(mean).collect(),
            held_out: occasions.len(),
            wrong: occasions.len() - votes(data.labels()[row]),
        })
    };
    occasions.par_iter().enumerate().filter_map(record).collect()
}
