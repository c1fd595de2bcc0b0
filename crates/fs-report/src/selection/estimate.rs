//! The held-out estimate beside what it should be compared with.

use fs_select::{Answer, Headline, Summary};

use super::{Shown, verdict};
use crate::measure::Units;
use crate::page::{Caption, Page};
use crate::plot::Drawing;
use crate::plot::forest::{self, Mark, Row};
use crate::words::{capitalised, count, some_of};

pub(super) fn svg<E: Shown>(answer: &Answer<E>) -> Option<String> {
    let headline = answer.held_out.as_ref()?.scores.headline();
    Some(draw(&rows(answer, &headline), &headline, Units(E::KIND)).svg())
}

pub(super) fn section<E: Shown>(page: &mut Page, answer: &Answer<E>) {
    let Some(held_out) = &answer.held_out else {
        return page.paragraph(&verdict::search_score(&answer.search));
    };
    page.section("How well it predicts");
    page.paragraph(&format!(
        "The whole procedure, from preparing the data to choosing features and fitting the model, was run \
         on part of the samples and tested on the rest, by {}. So the estimate describes the procedure. The \
         panel below comes from one last run on all samples, which leaves none to test it on.",
        held_out.cv.in_words()
    ));
    let headline = held_out.scores.headline();
    let title = format!("{} of the panel and of simpler procedures", capitalised(headline.name));
    let text = format!(
        "{} Lines are 95% intervals, and the dashed line is chance. All rows but the last are scored on held-out \
         samples.",
        E::MEASURE
    );
    figure(page, "estimate", Caption::new(title, text), &rows(answer, &headline), &headline, Units(E::KIND));
}

/// A forest plot of the headline measure, and its numbers as a file.
pub(crate) fn figure(
    page: &mut Page,
    id: &str,
    caption: Caption,
    rows: &[Row],
    headline: &Headline,
    units: Units,
) {
    let caption = page.with_csv(id, caption, &forest::table(rows, &units.title(headline), units.decimals()));
    page.figure(id, caption, draw(rows, headline, units));
}

fn rows<E: Shown>(answer: &Answer<E>, headline: &Headline) -> Vec<Row> {
    let units = Units(E::KIND);
    let other =
        |score, interval: Option<_>| Mark::Other(units.scaled(score), interval.map(|ends| units.ends(ends)));
    let own = Mark::Main(units.scaled(headline.value), Some(units.ends(headline.interval)));
    let mut rows = vec![Row::new("This procedure", own)];
    if let Some(ordinary) = answer.ordinary.as_ref().map(|ordinary| ordinary.scores.headline()) {
        let name =
            if answer.cohorts.is_empty() { "ignoring the batches" } else { "in cohorts that it knows" };
        rows.push(Row::new(format!("The same, {name}"), other(ordinary.value, Some(ordinary.interval))));
    }
    if let Some(added) = &answer.added_value {
        rows.push(Row::new(
            format!("Only {}", some_of(&added.baseline, 3)),
            other(added.alone, Some(added.alone_interval)),
        ));
    }
    for baseline in answer.details.iter().flat_map(|details| details.baselines.iter().rev()) {
        rows.push(Row::new(capitalised(&baseline.name), other(baseline.score, baseline.interval)));
    }
    if let Some(test) = &answer.permutation {
        let shuffled = test.shuffled.iter().map(|&score| units.scaled(score)).collect();
        rows.push(Row::new(
            "This procedure on shuffled labels",
            Mark::Rug(shuffled, count(test.shuffled.len(), "shuffle")),
        ));
    }
    rows.push(Row::new(
        "Search score (optimistic, not held out)",
        Mark::Optimistic(units.scaled(answer.search.score)),
    ));
    rows
}

fn draw(rows: &[Row], headline: &Headline, units: Units) -> Drawing {
    let axis = units.axis(headline, rows.iter().flat_map(Row::extent));
    forest::draw(rows, axis, Some(units.scaled(headline.chance)), units.decimals())
}
