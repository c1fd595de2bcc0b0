//! The panel's values, sample by sample.

use std::ops::Range;

use fs_select::answer::{DataSummary, HeatMap};

use crate::page::{Caption, Page};
use crate::plot::ink::BLACK;
use crate::plot::{Anchor, Axis, Chart, Drawing, Ink, Swatch, WIDE};
use crate::words::grouped;

/// Brewer's red-blue scale, in steps of half a standard deviation from -2 to 2, and then the colour of a gap.
const COLOURS: [&str; 10] = [
    "#2166ac", "#4393c3", "#92c5de", "#d1e5f0", "#f7f7f7", "#fddbc7", "#f4a582", "#d6604d", "#b2182b",
    "#8a8a8a",
];
const GAP: usize = COLOURS.len() - 1;
const SCALE: [(usize, &str); 6] =
    [(0, "−2 SD"), (2, "−1 SD"), (4, "mean"), (6, "+1 SD"), (8, "+2 SD"), (GAP, "missing")];
/// About how many letters fit across all columns.
const LETTERS_ACROSS: usize = 85;

const CAPTION: &str = "Colours show how far a value lies from the feature's mean, in \
    standard deviations. The features were chosen on these very samples, so the picture flatters them.";

pub(super) fn figure(page: &mut Page, data: &DataSummary, panel_size: usize, map: &HeatMap) {
    if map.features.is_empty() || map.samples.is_empty() {
        return;
    }
    let order = match (data.events, map.classes.is_empty()) {
        (Some(_), _) => ", from the shortest follow-up to the longest",
        (None, true) => ", from the lowest outcome to the highest",
        (None, false) => "",
    };
    let mut text = format!("Each column is a sample{order}. {CAPTION}");
    if map.samples.len() < data.samples {
        text += &format!(" It shows {} of the {} samples.", map.samples.len(), grouped(data.samples));
    }
    if map.features.len() < panel_size {
        text += " Only the panel's first features fit.";
    }
    page.figure("heat-map", Caption::new("Heat map of the panel", text), draw(map, &data.classes));
}

fn draw(map: &HeatMap, groups: &[String]) -> Drawing {
    let blocks = blocks(&map.classes);
    let mut rows = Vec::from_iter(map.features.iter().zip(&map.values));
    rows.sort_by_cached_key(|(_, values)| highest_block(values, &blocks));
    let names = Vec::from_iter(rows.iter().map(|(name, _)| name));
    let mut chart = Chart::of_rows(&names, Axis::hidden(0.0, map.samples.len() as f64), WIDE, 15.0);
    let (top, bottom) = (chart.y.high, chart.y.low);
    SCALE.iter().for_each(|&(shade, name)| chart.key(name, Ink::solid(COLOURS[shade]), Swatch::Rect));

    let name_of = |group: usize| groups.get(group).map_or("?", String::as_str);
    let names_fit = blocks.iter().all(|(group, columns)| {
        name_of(*group).chars().count() * map.samples.len() <= LETTERS_ACROSS * columns.len()
    });
    for (group, columns) in &blocks {
        let [left, right] = [columns.start, columns.end].map(|column| column as f64);
        chart.block([left, bottom - 0.55], [right, bottom - 0.15], Ink::nth(*group));
        if !names_fit {
            chart.key(name_of(*group), Ink::nth(*group), Swatch::Circle);
        }
    }

    let mut drawing = chart.draw();
    for (shade, colour) in COLOURS.iter().enumerate() {
        let cells = rows.iter().enumerate().flat_map(|(row, (_, values))| {
            (0..values.len())
                .filter(move |&column| shade_of(values[column]) == shade)
                .map(move |column| [column, row])
        });
        drawing.cells([0.0, top], cells, colour);
    }
    for (group, columns) in blocks.iter().filter(|_| names_fit) {
        let middle = (columns.start + columns.end) as f64 / 2.0;
        drawing.label(drawing.pixel([middle, bottom - 1.15]), name_of(*group), Anchor::Middle, BLACK);
    }
    drawing
}

fn shade_of(value: Option<f32>) -> usize {
    value.map_or(GAP, |value| (value.clamp(-2.0, 2.0) * 2.0 + 4.0).round() as usize)
}

/// Each group of samples, with its columns.
fn blocks(groups: &[usize]) -> Vec<(usize, Range<usize>)> {
    let mut end = 0;
    let block = |run: &[usize]| {
        end += run.len();
        (run[0], end - run.len()..end)
    };
    groups.chunk_by(|a, b| a == b).map(block).collect()
}

/// Rows are gathered by the group in which they are highest, which makes the pattern visible.
fn highest_block(values: &[Option<f32>], blocks: &[(usize, Range<usize>)]) -> Option<usize> {
    let level = |(_, columns): &(usize, Range<usize>)| {
        values.get(columns.clone()).into_iter().flatten().flatten().sum::<f32>() / columns.len() as f32
    };
    (0..blocks.len()).max_by(|&a, &b| level(&blocks[a]).total_cmp(&level(&blocks[b])))
}
