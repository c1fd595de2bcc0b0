//! The held-out estimate beside what it should be compared with.

use fs_eval::Interval;
use fs_select::{Answer, HeldOut};

use crate::page::{Caption, Page};
use crate::svg::Drawing;
use crate::svg::axis::Axis;
use crate::svg::bands::Bands;
use crate::svg::drawing::WIDE;
use crate::svg::ink::{BLACK, BLUE, GREY, Ink};
use crate::svg::shapes::{Anchor, curve, dot, label, line};
use crate::words::{capitalised, count, percent};

const TITLE: &str = "Balanced accuracy of the panel and of simpler procedures";
/// The width of the column of numbers to the right of the plot.
const NUMBERS: f64 = 150.0;

/// The report's first figure as a standalone SVG: the held-out estimate and its interval, beside the
/// baselines and the optimistic search score. `None` if the selection was not assessed.
pub fn estimate_svg(answer: &Answer) -> Option<String> {
    Some(draw(answer, answer.held_out.as_ref()?).element(TITLE).to_string())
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
    page.figure(&caption, &draw(answer, held_out));
}

/// One row of the figure.
struct Row {
    name: String,
    mark: Mark,
}

enum Mark {
    HeldOut { score: f64, interval: Option<Interval>, colour: &'static str },
    Shuffled(Vec<f64>),
    Optimistic(f64),
}

fn rows(answer: &Answer, held_out: &HeldOut) -> Vec<Row> {
    let (score, interval) = (held_out.scores.balanced_accuracy, Some(held_out.scores.interval));
    let mut rows = vec![Row {
        name: "This procedure".to_owned(),
        mark: Mark::HeldOut { score, interval, colour: BLUE },
    }];
    for baseline in answer.details.iter().flat_map(|details| details.baselines.iter().rev()) {
        let mark =
            Mark::HeldOut { score: baseline.balanced_accuracy, interval: baseline.interval, colour: GREY };
        rows.push(Row { name: capitalised(&baseline.name), mark });
    }
    if let Some(test) = &answer.permutation {
        let name = "This procedure on shuffled labels".to_owned();
        rows.push(Row { name, mark: Mark::Shuffled(test.shuffled.clone()) });
    }
    let name = "Search score (optimistic, not held out)".to_owned();
    rows.push(Row { name, mark: Mark::Optimistic(answer.search.balanced_accuracy) });
    rows
}

fn draw(answer: &Answer, held_out: &HeldOut) -> Drawing {
    const PITCH: f64 = 27.0;
    let rows = rows(answer, held_out);
    let names: Vec<&str> = rows.iter().map(|row| row.name.as_str()).collect();
    let mut bands = Bands::new(&names, Axis::percentages("Balanced accuracy"), WIDE - NUMBERS, PITCH);
    let chance = bands.x.at(held_out.scores.chance);
    let (top, bottom) = (bands.middle(0) - PITCH / 2.0, bands.middle(rows.len() - 1) + PITCH / 2.0);
    bands.drawing.add(curve([[chance, top], [chance, bottom]], Ink::GUIDE, 1.0));
    for (index, row) in rows.iter().enumerate() {
        let y = bands.middle(index);
        let numbers = label([WIDE - NUMBERS + 4.0, y], &draw_mark(&mut bands, y, &row.mark), Anchor::Start);
        bands.drawing.add(if index == 0 { numbers.attr("font-weight", "bold") } else { numbers });
    }
    bands.drawing.width = WIDE;
    bands.drawing
}

/// Draws a row's mark, and returns it in words.
fn draw_mark(Bands { drawing, x, .. }: &mut Bands, y: f64, mark: &Mark) -> String {
    match mark {
        &Mark::HeldOut { score, interval, colour } => {
            drawing.add(dot([x.at(score), y], 4.5, colour));
            let Some(Interval { low, high }) = interval else { return percent(score) };
            drawing.add(line([x.at(low), y], [x.at(high), y], colour).attr("stroke-width", 2));
            format!("{} ({:.1} to {:.1})", percent(score), 100.0 * low, 100.0 * high)
        }
        Mark::Shuffled(scores) => {
            let mut pixels: Vec<i32> = scores.iter().map(|&score| x.at(score).round() as i32).collect();
            pixels.sort_unstable();
            pixels.dedup();
            for pixel in pixels.into_iter().map(f64::from) {
                drawing.add(line([pixel, y - 6.0], [pixel, y + 6.0], GREY));
            }
            count(scores.len(), "shuffle")
        }
        &Mark::Optimistic(score) => {
            drawing.add(dot([x.at(score), y], 4.0, "#fff").attr("stroke", BLACK));
            percent(score)
        }
    }
}
