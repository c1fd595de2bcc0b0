//! Accuracy against panel size, and the progress of each search.

use crate::document::{Series, Table, Value};
use fs_select::Answer;
use fs_select::answer::Details;

use crate::page::{Caption, Page};
use crate::plot::{Axis, Chart, Drawing, HALF, Ink, series};

pub(super) fn section(page: &mut Page, answer: &Answer, details: &Details) {
    let chance = answer.held_out.as_ref().map(|held_out| held_out.scores.chance);
    let chance = chance.filter(|_| details.size_curve.len() > 1);
    page.section(match (chance.is_some(), !details.convergence.is_empty()) {
        (true, true) => "Panel size and search",
        (true, false) => "Panel size",
        (false, true) => "The search",
        (false, false) => return,
    });
    if let Some(chance) = chance {
        let text = "Panels of each size were chosen within the folds and scored on held-out samples. The dashed \
                    line is chance. Quoting the highest point would be optimistic.";
        let row = |&(size, score): &(usize, f64)| vec![Value::Count(size), Value::number(100.0 * score, 1)];
        let table = Table::of(["features", "Balanced accuracy (%)"], details.size_curve.iter().map(row));
        let caption = page.with_csv("size", Caption::new("Accuracy against panel size", text), &table);
        page.figure("size", caption, by_size(&details.size_curve, chance));
    }
    if !details.convergence.is_empty() {
        let text = "The best fitness so far in the last run, on all samples; lower is better. It is measured on \
                    the samples that guide the search, so it falls even where there is nothing to find.";
        let searches: Vec<Series> = details.convergence.iter().zip(1..).map(staircase).collect();
        let drawing = series::lines(&searches, "Subsets scored", "Best fitness");
        page.figure("convergence", Caption::new("Convergence of the search", text), drawing);
    }
}

fn by_size(curve: &[(usize, f64)], chance: f64) -> Drawing {
    let points = curve.iter().map(|&(size, score)| [size.max(1) as f64, 100.0 * score]);
    let x = Axis::logarithmic("Features in the panel (log scale)", points.clone().map(|[size, _]| size));
    let scores = points.clone().map(|[_, score]| score).chain([100.0 * chance, 100.0]);
    let mut chart = Chart::new(x, Axis::covering("Balanced accuracy (%)", scores), HALF);
    chart.guide(100.0 * chance, 0.0);
    chart.curve(points.clone(), Ink::nth(0));
    chart.dots(points, Ink::nth(0), 3.0);
    chart.draw()
}

/// The best fitness stays level from one improvement to the next.
fn staircase((trace, number): (&Vec<(usize, f64)>, usize)) -> Series {
    let corners =
        series::staircase(trace.iter().map(|&(evaluations, fitness)| [evaluations as f64, fitness]));
    Series { name: format!("Search {number}"), points: corners.into_iter().map(Into::into).collect() }
}
