//! The answer in a few plain sentences.

use fs_select::answer::{InnerScore, Permutation};
use fs_select::{Answer, Performance};

use super::class_name;
use crate::words::{count, percent, some_of};

/// What a selection found, a sentence or two to a line. The first line is the held-out estimate; unless its
/// interval lies above chance, that line says that there is no evidence of signal.
pub fn verdict(answer: &Answer) -> Vec<String> {
    let mut lines = match &answer.held_out {
        Some(held_out) => vec![headline(&held_out.scores), other_scores(answer, &held_out.scores)],
        None => {
            vec!["The panel was not assessed, so there is no estimate of how it will predict.".to_owned()]
        }
    };
    lines.extend(answer.permutation.as_ref().map(permutation));
    lines.extend(answer.stability.map(stability));
    lines.push(search_score(&answer.search));
    lines
}

/// The [`verdict`] and then the panel, for a terminal.
pub fn selection_text(answer: &Answer) -> String {
    const MOST_NAMED: usize = 100;
    let (size, names) = (answer.features.len(), some_of(&answer.features, MOST_NAMED));
    format!("{}\n\nPanel of {size}, classified by {}:\n{names}", verdict(answer).join("\n"), answer.model)
}

fn search_score(search: &InnerScore) -> String {
    let (accuracy, balanced) = (percent(search.accuracy.unwrap_or_default()), percent(search.score));
    let auc = search.auc.map(|auc| format!(", AUC {auc:.2}")).unwrap_or_default();
    format!(
        "The search score (accuracy {accuracy}, balanced {balanced}{auc}) is optimistic, as the same samples \
         chose the panel."
    )
}

fn headline(scores: &Performance) -> String {
    let estimate = format!("balanced accuracy is {}", with_interval(scores));
    let chance = percent(scores.chance);
    if scores.shows_signal() {
        format!("Held-out {estimate}, above the {chance} of chance.")
    } else {
        format!("There is no evidence of signal: held-out {estimate}, and chance is {chance}.")
    }
}

/// As in "84.0% (95% interval 66.1% to 93.4%)".
pub(super) fn with_interval(scores: &Performance) -> String {
    let [value, low, high] =
        [scores.balanced_accuracy, scores.interval.low, scores.interval.high].map(percent);
    format!("{value} (95% interval {low} to {high})")
}

fn other_scores(answer: &Answer, scores: &Performance) -> String {
    let (accuracy, majority) = (percent(scores.accuracy), percent(answer.data.majority_accuracy));
    let auc = scores.auc.map(|auc| format!("; AUC is {auc:.2}")).unwrap_or_default();
    let mut line = format!("Accuracy is {accuracy}, against {majority} for the majority class{auc}.");
    if let Some(positive) = answer.data.positive {
        line += &format!(
            " With “{}” as the positive class, sensitivity is {} and specificity {}.",
            class_name(&answer.data, positive),
            percent(scores.sensitivity),
            percent(scores.specificity)
        );
    }
    line
}

fn permutation(test: &Permutation) -> String {
    let shuffles = test.shuffled.len();
    let is_floor = test.p_value * ((shuffles + 1) as f64) < 1.5;
    format!(
        "Permutation test of the whole procedure: p = {}, {} {} of the labels.",
        p_value(test.p_value),
        if is_floor { "the lowest possible with" } else { "from" },
        count(shuffles, "shuffle")
    )
}

fn stability(index: f64) -> String {
    format!(
        "Stability is {index:.2}, where 1 means that every fold chose the same panel, and 0 is chance agreement."
    )
}

/// A p-value to two significant digits, so that a small one never reads as zero.
pub(super) fn p_value(p: f64) -> String {
    let decimals = (1.0 - p.log10().floor()).clamp(2.0, 9.0) as usize;
    format!("{p:.decimals$}")
}
