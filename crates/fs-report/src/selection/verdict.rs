//! The answer in a few plain sentences.

use fs_select::answer::{AddedValue, InnerScore, Permutation};
use fs_select::{Answer, Batches, Comparison, Headline, Summary};

use super::Shown;
use crate::measure::Units;
use crate::words::{count, p_value, percent, some_of};

const MOST_NAMED: usize = 4;

/// The lines that open the report.
pub(super) fn lines<E: Shown>(answer: &Answer<E>) -> Vec<String> {
    let Some(held_out) = &answer.held_out else {
        return vec![
            "The panel was not assessed, so there is no estimate of how it will predict.".to_owned(),
        ];
    };
    if let Some(batches @ Batches { comparison: Comparison::Confounded, .. }) = &answer.batches {
        return [confounded(answer, batches)].into_iter().chain(ordinary(answer)).collect();
    }
    let mut lines = vec![headline(answer, &held_out.scores)];
    lines.extend(answer.batches.as_ref().filter(|_| answer.cohorts.is_empty()).map(batches_in_words));
    lines.extend(ordinary(answer));
    lines.extend(
        answer
            .added_value
            .as_ref()
            .map(|added| added_value(added, &held_out.scores.headline(), Units(E::KIND))),
    );
    lines.push(E::other_scores(answer, &held_out.scores));
    lines.extend(answer.permutation.as_ref().map(permutation));
    lines.extend((!answer.data.source.proxies.is_empty()).then(|| {
        format!(
            "The outcome can also be told from the sample sheet, so the panel may be measuring: {}.",
            some_of(&answer.data.source.proxies, 3 * MOST_NAMED)
        )
    }));
    lines
}

/// The lines that follow on a terminal; the page has them beside its figures.
pub(super) fn asides<E: Shown>(answer: &Answer<E>) -> impl Iterator<Item = String> {
    answer.stability.map(stability).into_iter().chain([search_score(&answer.search)])
}

fn headline<E: Shown>(answer: &Answer<E>, scores: &E::Scores) -> String {
    let (headline, units) = (scores.headline(), Units(E::KIND));
    let estimate = format!("{} is {}", headline.name, units.with_interval(headline.value, headline.interval));
    let chance =
        if answer.data.classes.is_empty() { headline.chance.to_string() } else { percent(headline.chance) };
    if answer.signal != Some(true) {
        return format!("There is no evidence of signal: held-out {estimate}, and chance is {chance}.");
    }
    let by_test = if headline.interval.low > headline.chance { "" } else { " by a permutation test" };
    let mut text = format!("Held-out {estimate}, above the {chance} of chance{by_test}.");
    if !answer.telling_gaps.is_empty() {
        let names = some_of(&answer.telling_gaps, MOST_NAMED);
        text += &format!(
            " But the panel may lean on which values are missing, as the gaps follow the outcome in: {names}."
        );
    }
    text
}

fn confounded<E: Shown>(answer: &Answer<E>, batches: &Batches) -> String {
    let outcome = if answer.data.classes.is_empty() { "outcome" } else { "class" };
    format!(
        "There is no evidence of signal: batch and {outcome} cannot be told apart, as each of the {} batches holds \
         only one {outcome}.",
        batches.count
    )
}

/// How an estimate keeps clear of the batches.
pub fn batches_in_words(Batches { count: batches, comparison, unmatched, unscored }: &Batches) -> String {
    let text = match comparison {
        Comparison::Within if *unscored > 0 => format!(
            "Samples were compared only within each of the {batches} batches, which leaves out {} from batches of one class.",
            count(*unscored, "sample")
        ),
        Comparison::Within => format!("Samples were compared only within each of the {batches} batches."),
        Comparison::HeldOutWhole => format!("Each of the {batches} batches was held out whole."),
        Comparison::Confounded => format!("The {batches} batches could not be told from the outcome."),
    };
    if unmatched.is_empty() {
        return text;
    }
    format!(
        "{text} These classes share no batch with another, and are not scored: {}.",
        some_of(unmatched, MOST_NAMED)
    )
}

fn ordinary<E: Shown>(answer: &Answer<E>) -> Option<String> {
    let headline = answer.ordinary.as_ref()?.scores.headline();
    let score = Units(E::KIND).with_interval(headline.value, headline.interval);
    Some(if answer.cohorts.is_empty() {
        format!("An analysis that ignores the batches gives {score}, which batch effects can inflate.")
    } else {
        format!("On new patients from the cohorts that trained it, the score is {score}.")
    })
}

/// What a panel with this `headline` adds to the covariates.
pub(crate) fn added_value(added: &AddedValue, headline: &Headline, units: Units) -> String {
    let (baseline, together) = (some_of(&added.baseline, MOST_NAMED), units.text(headline.value));
    let finding = if added.is_shown() {
        "The panel adds to"
    } else {
        "There is no evidence that the panel adds anything to"
    };
    format!(
        "{finding} {baseline}: the score is {} without it and {together} with it, a difference{} of {}.",
        units.text(added.alone),
        against(added, headline),
        units.difference(added.difference, added.interval)
    )
}

/// What follows the word "difference".
pub(super) fn against(added: &AddedValue, headline: &Headline) -> &'static str {
    if added.alone < headline.chance { " from chance" } else { "" }
}

pub(super) fn search_score(search: &InnerScore) -> String {
    let auc = search.auc.map(|auc| format!(", AUC {auc:.2}")).unwrap_or_default();
    let scores = search.accuracy.map_or_else(
        || Units::DECIMAL.text(search.score),
        |accuracy| format!("accuracy {}, balanced {}{auc}", percent(accuracy), percent(search.score)),
    );
    format!("The search score ({scores}) is optimistic, as the same samples chose the panel.")
}

fn permutation(test: &Permutation) -> String {
    format!("Permutation test of the whole procedure: {}.", p_by_shuffling(test.p_value, test.shuffled.len()))
}

/// As in "p = 0.050, the lowest possible with 19 shuffles of the outcomes".
pub(super) fn p_by_shuffling(p: f64, shuffles: usize) -> String {
    let source = if p * ((shuffles + 1) as f64) < 1.5 { "the lowest possible with" } else { "from" };
    format!("p = {}, {source} {} of the outcomes", p_value(p), count(shuffles, "shuffle"))
}

pub(super) fn stability(index: f64) -> String {
    format!(
        "Stability is {index:.2}, where 1 means that every fold chose the same panel, and 0 is chance agreement."
    )
}
