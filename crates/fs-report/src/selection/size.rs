//! The held-out score against panel size, and the progress of each search.

use fs_select::answer::Details;
use fs_select::{Answer, Headline, Summary};

use super::Shown;
use crate::document::{Series, Table, Value};
use crate::measure::Units;
use crate::page::{Caption, Page};
use crate::plot::{Axis, Chart, Drawing, HALF, Ink, series};
use crate::words::capitalised;

pub(super) fn section<E: Shown>(page: &mut Page, answer: &Answer<E>, details: &Details<E>) {
    let headline = answer.held_out.as_ref().map(|held_out| held_out.scores.headline());
    let headline = headline.filter(|_| details.size_curve.len() > 1);
    page.section(match (headline.is_some(), !details.convergence.is_empty()) {
        (true, true) => "Panel size and search",
        (true, false) => "Panel size",
        (false, true) => "The search",
        (false, false) => return,
    });
    if let Some(headline) = headline {
        let text = "Panels of each size were chosen within the folds and scored on held-out samples. The dashed \
                    line is chance. Quoting the highest point would be optimistic.";
        let name = if answer.data.classes.is_empty() { headline.name } else { "accuracy" };
        let (units, title) = (Units(E::KIND), format!("{} against panel size", capitalised(name)));
        let row = |&(size, score): &(usize, f64)| vec![Value::Count(size), units.value(score)];
        let table =
            Table::of(["features".to_owned(), units.title(&headline)], details.size_curve.iter().map(row));
        let caption = page.with_csv("size", Caption::new(title, text), &table);
        page.figure("size", caption, by_size(&details.size_curve, &headline, units));
    }
    if !details.convergence.is_empty() {
        let text = "The best fitness so far in the last run, on all samples; lower is better. It is measured on \
                    the samples that guide the search, so it falls even where there is nothing to find.";
        let searches: Vec<Series> = details.convergence.iter().zip(1..).map(staircase).collect();
        let drawing = series::lines(&searches, "Subsets scored", "Best fitness");
        page.figure("convergence", Caption::new("Convergence of the search", text), drawing);
    }
}

fn by_size(curve: &[(usize, f64)], headline: &Headline, units: Units) -> Drawing {
    let points = curve.iter().map(|&(size, score)| [size.max(1) as f64, units.scaled(score)]);
    let x = Axis::logarithmic("Features in the panel (log scale)", points.clone().map(|[size, _]| size));
    let scores =
        points.clone().map(|[_, score]| score).chain([headline.chance, 1.0].map(|score| units.scaled(score)));
    let mut chart = Chart::new(x, Axis::covering(&units.title(headline), scores), HALF);
    chart.guide(units.scaled(headline.chance), 0.0);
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
