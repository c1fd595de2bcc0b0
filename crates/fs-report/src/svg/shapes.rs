//! Marks and text, placed in pixels from the top left.

use super::ink::{Ink, SOLID};
use crate::element::{Element, tag};

pub(crate) type Point = [f64; 2];

pub(crate) const FONT_SIZE: f64 = 12.0;

/// Which part of a text sits on its point.
#[derive(Clone, Copy)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

/// A coordinate to a tenth of a pixel, which keeps files small. Adding zero drops the sign of -0.
pub(crate) fn px(value: f64) -> f64 {
    (value * 10.0).round() / 10.0 + 0.0
}

pub(crate) fn line([x1, y1]: Point, [x2, y2]: Point, colour: &str) -> Element {
    let start = tag("line").attr("x1", px(x1)).attr("y1", px(y1));
    start.attr("x2", px(x2)).attr("y2", px(y2)).attr("stroke", colour)
}

/// The rectangle between two opposite corners.
pub(crate) fn rectangle([x1, y1]: Point, [x2, y2]: Point, fill: &str) -> Element {
    let corner = tag("rect").attr("x", px(x1.min(x2))).attr("y", px(y1.min(y2)));
    corner.attr("width", px((x2 - x1).abs())).attr("height", px((y2 - y1).abs())).attr("fill", fill)
}

pub(crate) fn bar(corner: Point, opposite: Point, ink: Ink) -> Element {
    rectangle(corner, opposite, ink.colour).attr("fill-opacity", ink.opacity)
}

pub(crate) fn dot([x, y]: Point, radius: f64, fill: &str) -> Element {
    tag("circle").attr("cx", px(x)).attr("cy", px(y)).attr("r", radius).attr("fill", fill)
}

/// A line through the points. Those that would not move the pen by half a pixel are left out.
pub(crate) fn curve(points: impl IntoIterator<Item = Point>, ink: Ink, width: f64) -> Element {
    let mut points: Vec<Point> = points.into_iter().collect();
    let last = points.pop();
    points.dedup_by(|[x, y], [kept_x, kept_y]| (*x - *kept_x).abs() + (*y - *kept_y).abs() < 0.5);
    points.extend(last);
    let stroke = path(&points).attr("fill", "none").attr("stroke", ink.colour).attr("stroke-width", width);
    // Dashes already lighten a line.
    let opacity = if ink.dashes == SOLID { ink.opacity } else { 1.0 };
    stroke
        .attr("stroke-dasharray", ink.dashes)
        .attr("stroke-opacity", opacity)
        .attr("stroke-linejoin", "round")
}

fn path(points: &[Point]) -> Element {
    let step = |(index, &[x, y]): (usize, &Point)| {
        format!("{}{} {}", if index == 0 { 'M' } else { 'L' }, px(x), px(y))
    };
    tag("path").attr("d", points.iter().enumerate().map(step).collect::<String>())
}

/// Text centred vertically on its point.
pub(crate) fn label([x, y]: Point, text: &str, anchor: Anchor) -> Element {
    let anchor = match anchor {
        Anchor::Start => "start",
        Anchor::Middle => "middle",
        Anchor::End => "end",
    };
    tag("text").attr("x", px(x)).attr("y", px(y + 0.35 * FONT_SIZE)).attr("text-anchor", anchor).text(text)
}

/// A [`label`] turned anticlockwise about its point.
pub(crate) fn turned_label(at: Point, text: &str, anchor: Anchor, degrees: u8) -> Element {
    label(at, text, anchor).attr("transform", format!("rotate(-{degrees} {} {})", px(at[0]), px(at[1])))
}

/// The width of a text in Helvetica, slightly overestimated.
pub(crate) fn text_width(text: &str) -> f64 {
    let ems = |symbol: char| match symbol {
        'i' | 'j' | 'l' | 'f' | 't' | 'I' | ' ' | '.' | ',' | ':' | ';' | '/' | '\'' => 0.29,
        'r' | '-' | '(' | ')' => 0.35,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 0.9,
        'A'..='Z' => 0.73,
        _ if symbol <= 'ӿ' => 0.58,
        _ => 1.0,
    };
    text.chars().map(ems).sum::<f64>() * FONT_SIZE
}

pub(crate) fn widest(texts: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
    texts.into_iter().map(|text| text_width(text.as_ref())).fold(0.0, f64::max)
}

/// The text, cut to fit `width`. The middle goes, because long names often differ only at one end.
pub(crate) fn shortened(text: &str, width: f64) -> String {
    if text_width(text) <= width {
        return text.to_owned();
    }
    let symbols: Vec<char> = text.chars().collect();
    let cut = |kept: usize| -> String {
        symbols[..kept].iter().chain(&['…']).chain(&symbols[symbols.len() - kept..]).collect()
    };
    (1..symbols.len() / 2).map(cut).take_while(|text| text_width(text) <= width).last().unwrap_or(cut(0))
}
