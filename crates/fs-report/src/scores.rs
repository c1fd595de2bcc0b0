//! The scores of classes with their intervals, as both kinds of report give them.

use fs_select::validate::TestedClasses;
use fs_select::{Interval, PredictiveValues, Rate};

use crate::document::{Table, Value};
use crate::page::{Caption, Page};
use crate::words::{percent, significant};

/// How the intervals of AUC, sensitivity and specificity are made, for a methods paragraph or a caption.
pub(crate) const INTERVALS: &str =
    "The 95% intervals are Wilson's for rates and Newcombe's (2006) for AUC, and count patients";

/// As in "85.0% (64.0 to 94.8)".
fn rate(Rate { value, interval: Interval { low, high } }: Rate) -> String {
    format!("{} ({:.0} to {:.0})", percent(value), 100.0 * low, 100.0 * high)
}

/// As in "AUC is 0.88 (0.71 to 0.96)". A stored answer may have no interval.
pub(crate) fn auc_in_words(scores: &TestedClasses) -> Option<String> {
    let interval = scores.intervals.auc.map(|Interval { low, high }| format!(" ({low:.2} to {high:.2})"));
    Some(format!("AUC is {:.2}{}", scores.auc?, interval.unwrap_or_default()))
}

/// A sentence, if there is a positive class.
pub(crate) fn rates_in_words(scores: &TestedClasses) -> Option<String> {
    let part = |name: &str, value: Option<f64>, interval| {
        Some(format!("{name} {}", Rate::within(value?, interval).map_or(percent(value?), rate)))
    };
    let sensitivity = part("sensitivity is", scores.sensitivity, scores.intervals.sensitivity);
    let verb = if sensitivity.is_some() { "specificity" } else { "specificity is" };
    let parts = sensitivity.into_iter().chain(part(verb, scores.specificity, scores.intervals.specificity));
    Some(format!(
        "With “{}” as the positive class, {}.",
        scores.positive.as_ref()?,
        Vec::from_iter(parts).join(" and ")
    ))
}

pub(crate) fn predictive_values_in_words(
    &PredictiveValues { prevalence, ppv, npv }: &PredictiveValues,
) -> String {
    let [ppv, npv] = [ppv, npv].map(|value| value.map_or("undefined".to_owned(), rate));
    let prevalence = significant(100.0 * prevalence, 4);
    format!(
        "At a prevalence of {prevalence}%, the positive predictive value is {ppv} and the negative {npv}."
    )
}

/// Each score with its interval; `caveat` ends the caption's sentence on those.
pub(crate) fn table(
    page: &mut Page,
    scores: &TestedClasses,
    values: Option<&PredictiveValues>,
    caveat: &str,
) {
    let of = scores
        .positive
        .as_ref()
        .map_or("mean over classes".to_owned(), |class| format!("“{class}” is positive"));
    let within = |value: Option<f64>, interval| Rate::within(value?, interval);
    let mut rows = vec![
        ("Balanced accuracy".to_owned(), within(scores.balanced_accuracy, scores.interval)),
        ("AUC".to_owned(), within(scores.auc, scores.intervals.auc)),
        ("Sensitivity".to_owned(), within(scores.sensitivity, scores.intervals.sensitivity)),
        ("Specificity".to_owned(), within(scores.specificity, scores.intervals.specificity)),
    ];
    if let Some(&PredictiveValues { prevalence, ppv, npv }) = values {
        let at = |name: &str| format!("{name} at a prevalence of {}%", significant(100.0 * prevalence, 4));
        rows.extend([(at("PPV"), ppv), (at("NPV"), npv)]);
    }
    let row = |(name, rate): (String, Option<Rate>)| {
        let numbers =
            [rate?.value, rate?.interval.low, rate?.interval.high].map(|share| Value::number(share, 3));
        Some([Value::Text(name)].into_iter().chain(numbers).collect())
    };
    let table = Table::of(["Score", "Estimate", "95% low", "95% high"], rows.into_iter().filter_map(row));
    page.table("scores", Caption::new(format!("Scores ({of})"), format!("{INTERVALS}{caveat}.")), &table);
}
