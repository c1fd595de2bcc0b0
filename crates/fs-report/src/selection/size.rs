//! Accuracy against panel size, and the progress of each search.

use crate::document::Series;
use fs_select::Answer;
use fs_select::answer::Details;

use crate::page::{Caption, Page};
use crate::svg::axis::Axis;
use crate::svg::chart::Chart;
use crate::svg::drawing::NARROW;
use crate::svg::ink::{BLUE, Ink};
use crate::svg::shapes::dot;
use crate::svg::{Drawing, series};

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
        page.figure(
            &Caption::new("Accuracy against panel size", text),
            &by_size(&details.size_curve, chance),
        );
    }
    if !details.convergence.is_empty() {
        let text = "The best fitness so far in the last run, on all samples; lower is better. It is measured on \
                    the samples that guide the search, so it falls even where there is nothing to find.";
        let searches: Vec<Series> = details.convergence.iter().zip(1..).map(staircase).collect();
        let drawing = series::lines(&searches, "Subsets scored", "Best fitness");
        page.figure(&Caption::new("Convergence of the search", text), &drawing);
    }
}

fn by_size(curve: &[(usize, f64)], chance: f64) -> Drawing {
    let place = |size: usize| (size.max(1) as f64).ln();
    let range = Axis::covering("", curve.iter().map(|&(size, _)| place(size)));
    let ticks = curve.iter().map(|&(size, _)| (place(size), size.to_string())).collect();
    let x = Axis::with_ticks("Features in the panel (log scale)", range.low - 0.1, range.high, ticks);
    let points = curve.iter().map(|&(size, score)| [place(size), 100.0 * score]);
    let scores = points.clone().map(|[_, score]| score).chain([100.0 * chance, 100.0]);
    let mut chart = Chart::new(x, Axis::covering("Balanced accuracy (%)", scores), NARROW, 220.0);
    chart.guide(100.0 * chance, 0.0);
    chart.curve(points.clone(), Ink::nth(0));
    points.for_each(|point| chart.drawing.add(dot(chart.at(point), 3.0, BLUE)));
    chart.drawing
}

/// The best fitness stays level from one improvement to the next.
fn staircase((trace, number): (&Vec<(usize, f64)>, usize)) -> Series {
    let mut points: Vec<(f64, f64)> = Vec::new();
    for &(evaluations, fitness) in trace {
        points.extend(points.last().map(|&(_, before)| (evaluations as f64, before)));
        points.push((evaluations as f64, fitness));
    }
    Series { name: format!("Search {number}"), points }
}
