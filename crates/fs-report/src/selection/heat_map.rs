//! The panel's values, sample by sample.

use std::ops::Range;

use fs_select::Answer;
use fs_select::answer::HeatMap;

use crate::element::tag;
use crate::page::{Caption, Page};
use crate::svg::Drawing;
use crate::svg::drawing::{Swatch, WIDE};
use crate::svg::ink::Ink;
use crate::svg::shapes::{Anchor, bar, label, px, rectangle, shortened, text_width, widest};
use crate::words::grouped;

/// Brewer's red-blue scale, in steps of half a standard deviation from -2 to 2, and then the colour of a gap.
const COLOURS: [&str; 10] = [
    "#2166ac", "#4393c3", "#92c5de", "#d1e5f0", "#f7f7f7", "#fddbc7", "#f4a582", "#d6604d", "#b2182b",
    "#8a8a8a",
];
const GAP: usize = COLOURS.len() - 1;
const TOP: f64 = 28.0;
const ROW: f64 = 15.0;
const BETWEEN_CLASSES: f64 = 3.0;

const CAPTION: &str = "Each column is a sample. Colours show how far a value lies from the feature's mean; grey is a \
    missing value. The features were chosen to separate these very samples, so the picture flatters them.";

/// The columns of one class, and where they are drawn.
struct Block {
    class: usize,
    columns: Range<usize>,
    left: f64,
    right: f64,
}

pub(super) fn figure(page: &mut Page, answer: &Answer, map: &HeatMap) {
    if map.features.is_empty() || map.classes.is_empty() {
        return;
    }
    let mut text = CAPTION.to_owned();
    if map.classes.len() < answer.data.samples {
        text += &format!(" It shows {} of the {} samples.", map.classes.len(), grouped(answer.data.samples));
    }
    if map.features.len() < answer.features.len() {
        text += " Only the panel's first features fit.";
    }
    page.figure(&Caption::new("Heat map of the panel", text), &draw(map, &answer.data.classes));
}

fn draw(map: &HeatMap, classes: &[String]) -> Drawing {
    let names = map.features.iter().map(|name| shortened(name, 230.0));
    let mut rows: Vec<(String, &[Option<f32>])> = names.zip(map.values.iter().map(Vec::as_slice)).collect();
    let left = widest(rows.iter().map(|(name, _)| name)) + 8.0;
    let blocks = blocks(&map.classes, left);
    rows.sort_by_cached_key(|(_, values)| highest_block(values, &blocks));

    let mut drawing = Drawing::new(WIDE, TOP + ROW * rows.len() as f64 + 6.0);
    for (row, (name, _)) in rows.iter().enumerate() {
        drawing.add(label([left - 6.0, TOP + ROW * (row as f64 + 0.5)], name, Anchor::End));
    }
    let mut all_named = true;
    for block in &blocks {
        draw_cells(&mut drawing, block, rows.iter().map(|(_, values)| *values));
        drawing.add(bar([block.left, TOP - 9.0], [block.right, TOP - 3.0], Ink::nth(block.class)));
        match classes.get(block.class).filter(|name| text_width(name) <= block.right - block.left) {
            Some(name) => drawing.add(label([block.left.midpoint(block.right), 9.0], name, Anchor::Middle)),
            None => all_named = false,
        }
    }
    if !all_named {
        drawing.legend(classes, Swatch::Area, left);
    }
    draw_scale(&mut drawing);
    drawing
}

fn blocks(classes: &[usize], left: f64) -> Vec<Block> {
    let runs = || classes.chunk_by(|a, b| a == b);
    let cell = (WIDE - left - BETWEEN_CLASSES * (runs().count() - 1) as f64) / classes.len() as f64;
    let mut start = 0;
    let block = |(index, run): (usize, &[usize])| {
        let (columns, left) =
            (start..start + run.len(), left + cell * start as f64 + BETWEEN_CLASSES * index as f64);
        start = columns.end;
        Block { class: run[0], columns, left, right: left + cell * run.len() as f64 }
    };
    runs().enumerate().map(block).collect()
}

/// Rows are gathered by the class in which they are highest, which makes the pattern visible.
fn highest_block(values: &[Option<f32>], blocks: &[Block]) -> Option<usize> {
    let level = |block: &Block| {
        values.get(block.columns.clone()).into_iter().flatten().flatten().sum::<f32>()
            / block.columns.len() as f32
    };
    (0..blocks.len()).max_by(|&a, &b| level(&blocks[a]).total_cmp(&level(&blocks[b])))
}

/// One path for each colour, in units of cells: a tenth of the size of one rectangle for each cell.
fn draw_cells<'a>(drawing: &mut Drawing, block: &Block, rows: impl Iterator<Item = &'a [Option<f32>]>) {
    let mut paths = vec![String::new(); COLOURS.len()];
    for (row, values) in rows.enumerate() {
        for (column, value) in values.get(block.columns.clone()).into_iter().flatten().enumerate() {
            let shade = value.map_or(GAP, |value| (value.clamp(-2.0, 2.0) * 2.0 + 4.0).round() as usize);
            paths[shade] += &format!("M{column} {row}h1");
        }
    }
    let cell = (block.right - block.left) / block.columns.len() as f64;
    let place = format!("translate({} {}) scale({cell:.3} {ROW})", px(block.left), TOP + ROW / 2.0);
    let used = paths.iter().zip(COLOURS).filter(|(path, _)| !path.is_empty());
    let paths = used.map(|(path, colour)| tag("path").attr("d", path).attr("stroke", colour));
    drawing.add(tag("g").attr("transform", place).attr("shape-rendering", "crispEdges").children(paths));
}

fn draw_scale(drawing: &mut Drawing) {
    const STEP: f64 = 22.0;
    let (left, top) = (WIDE - STEP * GAP as f64, drawing.height + 6.0);
    drawing.add(label([left - 8.0, top + 5.0], "Standard deviations from the mean", Anchor::End));
    for (shade, colour) in COLOURS[..GAP].iter().enumerate() {
        let x = left + STEP * shade as f64;
        drawing.add(rectangle([x, top], [x + STEP, top + 10.0], colour));
    }
    for (shade, text) in [(0.5, "−2"), (2.5, "−1"), (4.5, "0"), (6.5, "+1"), (8.5, "+2")] {
        drawing.add(label([left + STEP * shade, top + 20.0], text, Anchor::Middle));
    }
    drawing.height = top + 28.0;
}
