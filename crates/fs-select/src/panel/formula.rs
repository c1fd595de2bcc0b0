//! A linear panel, restated so that it can be worked out from the measured values alone.

use fs_data::{Curve, Term};
use serde::{Deserialize, Serialize};

use super::{Panel, Rule, SurvivalRule};
use crate::Threshold;
pub use crate::endpoint::calibration::Calibration;
use crate::endpoint::decider::{Decider, Decision};

/// Nobody works out more weights than this by hand or in a sheet.
const MOST_WEIGHTS: usize = 5000;

/// All that [`Panel::predict`] does to one sample, as numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Formula {
    /// The features, in the order of every list of terms.
    pub inputs: Vec<Input>,
    /// What counts are divided by first.
    pub depth: Option<Depth>,
    /// If training had several cohorts, the name of each, and how its values of each input become the standard
    /// scores that the terms take.
    pub cohorts: Vec<(String, Vec<Option<Curve>>)>,
    /// One sum; or among more than two classes, one for each.
    pub sums: Vec<Sum>,
    /// What becomes of them.
    pub ending: Ending,
}

/// A value that has to be measured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// The feature.
    pub name: String,
    /// Its least and greatest number in training, after dividing by any depth.
    pub range: Option<[f64; 2]>,
    /// Whether it is divided by the depth.
    pub is_count: bool,
}

/// How deeply a sample was sequenced.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Depth {
    /// The mean of these genes' counts, each over its usual level.
    Reference(Vec<(String, f64)>),
    /// The sample's total count, in millions.
    PerMillion,
    /// Its total over this one. A panel draws that many counts at random, so dividing only comes close.
    Thinned(u64),
}

/// An intercept, and what each input adds to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Sum {
    pub intercept: f64,
    pub terms: Vec<Term>,
}

/// From the sums to a prediction.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "kebab-case")]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Ending {
    /// The evidence for the `classes` is the softmax of their sums, and the `calibration` makes probabilities of it.
    /// A lone sum is that of the `positive` class, beside 0 for the other. The highest sum is called, unless a
    /// `threshold` decides on the positive class.
    Classes {
        classes: Vec<String>,
        positive: Option<usize>,
        threshold: Option<Threshold>,
        calibration: Calibration,
    },
    /// The sum is the prediction of `label`.
    Number { label: String },
    /// The sum is the risk, which `cuts` part into groups. Survival to the `horizon` is
    /// `baseline ^ exp(slope × risk)`.
    Survival { cuts: [f64; 2], horizon: f64, baseline: f64, slope: f64 },
}

impl Panel {
    /// The panel written out, if its model is linear and has at most 5,000 weights.
    pub fn formula(&self) -> Option<Formula> {
        let (scores, ending) = match &self.rule {
            Rule::Classes(decider, calibration) => {
                let (classes, positive) = (self.about.classes.clone(), self.about.positive);
                let (threshold, calibration) = (decider.threshold, calibration.clone());
                (
                    class_scores(decider, positive)?,
                    Ending::Classes { classes, positive, threshold, calibration },
                )
            }
            Rule::Numbers(equation) => (
                vec![(equation.intercept, equation.weights.clone())],
                Ending::Number { label: self.label().to_owned() },
            ),
            Rule::Survival(SurvivalRule { model, calibration, horizon, .. }) => {
                let (baseline, slope) = (calibration.survival(0.0, *horizon), calibration.slope());
                let ending = Ending::Survival { cuts: model.cuts, horizon: *horizon, baseline, slope };
                (vec![(model.equation.intercept, model.equation.weights.clone())], ending)
            }
        };
        if self.transform.reads_ranks()
            || scores.iter().map(|(_, weights)| weights.len()).sum::<usize>() > MOST_WEIGHTS
        {
            return None;
        }
        let sum = |(intercept, weights): &(f64, Vec<f64>)| {
            let (intercept, terms) = self.transform.terms(self.features(), *intercept, weights)?;
            Some(Sum { intercept, terms })
        };
        let input = |(feature, &range): (&fs_data::Feature, _)| Input {
            name: feature.name.clone(),
            range,
            is_count: self.origin().divides(&feature.name),
        };
        Some(Formula {
            inputs: self.features().iter().zip(&self.about.ranges).map(input).collect(),
            depth: self.depth(),
            cohorts: self.cohort_curves(),
            sums: scores.iter().map(sum).collect::<Option<_>>()?,
            ending,
        })
    }

    fn depth(&self) -> Option<Depth> {
        let (origin, levels) = (self.origin(), self.origin().reference_levels());
        let by_total =
            origin.thinned_to().map(Depth::Thinned).or(origin.is_per_million().then_some(Depth::PerMillion));
        by_total.or((!levels.is_empty()).then_some(Depth::Reference(levels)))
    }

    fn cohort_curves(&self) -> Vec<(String, Vec<Option<Curve>>)> {
        let Some(scales) = self.about.scales.as_ref().filter(|scales| scales.reads_scores) else {
            return Vec::new();
        };
        let curves = |rulers: &[fs_data::Ruler]| {
            let mut curves = vec![None; self.features().len()];
            scales
                .measured
                .iter()
                .zip(rulers)
                .for_each(|(&place, ruler)| curves[place] = Some(ruler.curve()));
            curves
        };
        scales.cohorts.iter().map(|cohort| (cohort.name.clone(), curves(&cohort.rulers))).collect()
    }
}

/// Each class's intercept and weights, with the decision rule folded in; of two classes, only their difference.
fn class_scores(decider: &Decider, positive: Option<usize>) -> Option<Vec<(f64, Vec<f64>)>> {
    let mut scores = decider.classifier.linear_scores()?;
    if decider.decision == Decision::OverPrevalence {
        let shares = scores.iter_mut().zip(&decider.prevalence);
        shares.for_each(|((intercept, _), &share)| *intercept -= libm::log(share.into()));
    }
    let ([_, _], Some(positive)) = (&scores[..], positive) else { return Some(scores) };
    let (own, other) = (&scores[positive], &scores[1 - positive]);
    Some(vec![(own.0 - other.0, own.1.iter().zip(&other.1).map(|(own, other)| own - other).collect())])
}
