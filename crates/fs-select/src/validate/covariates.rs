//! Whether a panel adds anything to its covariates in the new cohort.

use fs_core::Seed;
use fs_core::numeric::add_scaled;
use fs_data::{Matrix, Outcome, Samples};
use fs_eval::Rate;
use fs_eval::stats::Summary;
use fs_models::{Cox, Logistic, Model, Regression, Ridge, Weights};

use super::Cases;
use crate::answer::AddedValue;
use crate::answer::survival::curves;
use crate::endpoint::compared::Compared;
use crate::endpoint::numbers::Errors;
use crate::endpoint::survival::concordance;
use crate::{Estimate, Headline, Panel};

/// The panel against a linear model of its covariates alone. That model is fitted to these very patients, which favours
/// it. `None` if there are no covariates.
pub(super) fn added_value(panel: &Panel, cases: &Cases<'_>, headline: Headline) -> Option<AddedValue> {
    let matrix = prepared(panel, cases, &cases.rows)?;
    let n_columns = matrix.n_columns();
    let samples = Samples::with_outcome(matrix, cases.truth.clone()).with_covariates(n_columns);
    let fitted = |model: &dyn Regression| Some(model.fit(&samples).ok()?.predict(samples.matrix()));
    let compared = |values: Vec<f64>| Compared::external(&values, cases.patients.clone());
    let predictions = cases.predictions;
    let values = || Vec::from_iter(cases.rows.iter().map(|&row| predictions.values[row]));
    let [own, alone] = match &cases.truth {
        Outcome::Classes { .. } => {
            let model = Logistic { weights: Weights::Balanced, ..Logistic::default() };
            let alone = model.fit(&samples, Seed::default()).ok()?.predict(samples.matrix()).labels;
            let own = cases.rows.iter().map(|&row| predictions.labels[row]).collect();
            [own, alone].map(|calls| balanced_accuracy(cases, &calls))
        }
        Outcome::Numbers(truth) => [values(), fitted(&Ridge::default())?]
            .map(|values| Errors::new(truth, &compared(values), false).r2()),
        Outcome::Survival(truth) => {
            [values(), fitted(&Cox::default())?].map(|risks| concordance(truth, &compared(risks)))
        }
    };
    let names = panel.covariates().iter().map(|feature| feature.name.clone()).collect();
    let of_alone = Headline { value: alone.value, interval: alone.interval(), ..headline };
    Some(AddedValue::new(names, &own, (&alone, of_alone)))
}

/// The hazard ratio of one standard deviation of what the covariates leave of the risk, in a Cox regression beside them.
pub(super) fn adjusted_hazard_ratio(panel: &Panel, cases: &Cases<'_>) -> Option<Rate> {
    cases.truth.survival()?;
    let (rows, truth) = cases.followed();
    let covariates = prepared(panel, cases, &rows)?;
    let mut risks = Vec::from_iter(rows.iter().map(|&row| cases.predictions.values[row]));
    let samples = Samples::with_outcome(covariates.clone(), Outcome::Numbers(risks.clone()));
    let explained = Regression::fit(&Ridge { penalty: Some(0.0) }, &samples).ok()?.predict(&covariates);
    add_scaled(&mut risks, -1.0, &explained);
    let spread = Summary::of(&risks).ok()?.sd.filter(|&spread| spread > 0.0)?;
    risks.iter_mut().for_each(|risk| *risk /= spread);
    curves::hazard_ratio(&truth, &risks, Some(&covariates)).map(|(value, interval)| Rate { value, interval })
}

/// The covariates of these `rows` as the panel's model reads them, if it has any.
fn prepared(panel: &Panel, cases: &Cases<'_>, rows: &[usize]) -> Option<Matrix> {
    let columns = cases.predictions.measured.0[..panel.covariates().len()].iter();
    let columns = Vec::from_iter(columns.map(|values| Vec::from_iter(rows.iter().map(|&row| values[row]))));
    (!columns.is_empty()).then(|| panel.transform().first(columns.len()).matrix_of_columns(&columns))
}

fn balanced_accuracy(cases: &Cases<'_>, calls: &[usize]) -> Estimate {
    let (truth, weights) = (cases.truth.labels(), cases.weights());
    let mut totals = vec![0.0; cases.truth.n_classes()];
    truth.iter().zip(&weights).for_each(|(&class, weight)| totals[class] += weight);
    let part = |at: usize| {
        let share = weights[at] / totals[truth[at]];
        (cases.patients[at], share * f64::from(calls[at] == truth[at]), share)
    };
    Estimate::ratio((0..truth.len()).map(part), 0.0, false)
}
