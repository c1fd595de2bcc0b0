//! How the procedure did on each cohort, when that was held out.

use fs_data::Scale;
use fs_select::answer::CohortResult;
use fs_select::{Answer, OutcomeKind, Summary};

use super::{Shown, estimate};
use crate::measure::Units;
use crate::page::{Caption, Page};
use crate::plot::forest::{Mark, Row};
use crate::words::{capitalised, count, listed};

/// The scores of the cohorts in a sentence, if any was held out whole.
pub(super) fn line<E: Shown>(answer: &Answer<E>) -> Option<String> {
    let score =
        |cohort: &CohortResult| Some(format!("{} {}", cohort.name, Units(E::KIND).text(cohort.score?)));
    let scores = listed(answer.cohorts.iter().filter_map(score));
    let offsets = match E::KIND {
        OutcomeKind::Number => {
            " Scores are taken within cohorts, so they leave out any offset in the outcome."
        }
        _ => "",
    };
    (!scores.is_empty())
        .then(|| format!("Each cohort was predicted by a panel from the others: {scores}.{offsets}"))
}

pub(super) fn section<E: Shown>(page: &mut Page, answer: &Answer<E>) {
    let Some(held_out) = answer.held_out.as_ref().filter(|_| line(answer).is_some()) else { return };
    let (headline, units) = (held_out.scores.headline(), Units(E::KIND));
    page.section("Cohort by cohort");
    let only_trained = listed(
        answer.cohorts.iter().filter(|cohort| cohort.score.is_none()).map(|cohort| cohort.name.clone()),
    );
    if !only_trained.is_empty() {
        page.paragraph(&format!(
            "Too small or too uniform to test a panel, and used for training only: {only_trained}."
        ));
    }
    let row = |cohort: &CohortResult| {
        let mark = Mark::Other(units.scaled(cohort.score?), cohort.interval.map(|ends| units.ends(ends)));
        Some(Row::new(format!("{} ({})", cohort.name, count(cohort.samples, "sample")), mark))
    };
    let all = Row::new(
        "All cohorts",
        Mark::Main(units.scaled(headline.value), Some(units.ends(headline.interval))),
    );
    let rows = Vec::from_iter(answer.cohorts.iter().filter_map(row).chain([all]));
    let caption = Caption::new(
        format!("{} in each held-out cohort", capitalised(headline.name)),
        "Each cohort was predicted by a panel from the others. The 95% intervals count patients, not cohorts, so \
         the spread of the rows is the better guide to the next cohort.",
    );
    estimate::figure(page, "cohorts", caption, &rows, &headline, units);
}

/// What the methods paragraph says of cohorts.
pub(super) fn methods<E: Shown>(answer: &Answer<E>) -> Option<String> {
    let sizes =
        answer.cohorts.iter().map(|cohort| format!("{} ({})", cohort.name, count(cohort.samples, "sample")));
    let scaling = if answer.resolved.scale == Scale::Ranks {
        ""
    } else {
        " Each feature was standardised within its cohort, after a logarithm where it was skewed, with any classes \
         weighing the same. A held-out cohort was standardised from its own unlabelled values."
    };
    (!answer.cohorts.is_empty())
        .then(|| format!("The cohorts {} were joined on their common features.{scaling}", listed(sizes)))
}
