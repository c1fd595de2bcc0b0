//! The held-out estimate beside what it should be compared with.

use fs_eval::Interval;
use fs_select::{Answer, HeldOut};

use crate::page::{Caption, Page};
use crate::plot::forest::{self, Mark, Row};
use crate::plot::{Axis, Drawing};
use crate::words::{capitalised, count};

const TITLE: &str = "Balanced accuracy of the panel and of simpler procedures";

/// The report's first figure as a standalone SVG: the held-out estimate and its interval, beside the
/// baselines and the optimistic search score. `None` if the selection was not assessed.
pub fn estimate_svg(answer: &Answer) -> Option<String> {
    let held_out = answer.held_out.as_ref()?;
    Some(draw(&rows(answer, held_out), held_out).svg())
}

pub(super) fn section(page: &mut Page, answer: &Answer) {
    let Some(held_out) = &answer.held_out else { return };
    page.section("How well it predicts");
    page.paragraph(&format!(
        "The whole procedure, from preparing the data to choosing features and fitting the classifier, was run \
         on part of the samples and tested on the rest, by {}. So the estimate describes the procedure. The \
         panel below comes from one last run on all samples, which leaves none to test it on.",
        held_out.cv.in_words()
    ));
    let caption = Caption::new(
        TITLE,
        "Balanced accuracy is the share of each class that is recognised, averaged over the classes. Lines are \
         95% intervals, and the dashed line is chance. All rows but the last are scored on held-out samples.",
    );
    let rows = rows(answer, held_out);
    let caption = page.with_csv("estimate", caption, &forest::table(&rows, "Balanced accuracy (%)", 1));
    page.figure("estimate", caption, draw(&rows, held_out));
}

fn rows(answer: &Answer, held_out: &HeldOut) -> Vec<Row> {
    let ends = |Interval { low, high }| [100.0 * low, 100.0 * high];
    let scores = &held_out.scores;
    let mut rows = vec![Row::new(
        "This procedure",
        Mark::Main(100.0 * scores.balanced_accuracy, Some(ends(scores.interval))),
    )];
    for baseline in answer.details.iter().flat_map(|details| details.baselines.iter().rev()) {
        let mark = Mark::Other(100.0 * baseline.score, baseline.interval.map(ends));
        rows.push(Row::new(capitalised(&baseline.name), mark));
    }
    if let Some(test) = &answer.permutation {
        let shuffled = test.shuffled.iter().map(|score| 100.0 * score).collect();
        rows.push(Row::new(
            "This procedure on shuffled labels",
            Mark::Rug(shuffled, count(test.shuffled.len(), "shuffle")),
        ));
    }
    rows.push(Row::new(
        "Search score (optimistic, not held out)",
        Mark::Optimistic(100.0 * answer.search.score),
    ));
    rows
}

fn draw(rows: &[Row], held_out: &HeldOut) -> Drawing {
    forest::draw(rows, Axis::percentages("Balanced accuracy"), Some(100.0 * held_out.scores.chance), 1)
}
