//! A drawn chart, which can still be labelled.

use kuva::backend::svg::SvgBackend;
use kuva::render::color::Color;
use kuva::render::layout::ComputedLayout;
pub(crate) use kuva::render::render::TextAnchor as Anchor;
use kuva::render::render::{PathData, Primitive, Scene};

use super::chart::Point;

pub(super) const FONT_SIZE: u32 = 12;
/// The pixels that a letter takes on average.
pub(super) const LETTER_WIDTH: f64 = 6.5;

pub(crate) struct Drawing {
    scene: Scene,
    placed: ComputedLayout,
    /// An `svg` element that a narrow screen shows instead.
    pub(crate) narrow: Option<String>,
}

impl Drawing {
    pub(super) fn new(mut scene: Scene, placed: ComputedLayout) -> Self {
        // Clipping would halve the dots on the edges, and its ids come from a counter, so that files would not repeat.
        scene.elements.retain(|mark| !matches!(mark, Primitive::ClipStart { .. } | Primitive::ClipEnd));
        scene.defs.clear();
        Self { scene, placed, narrow: None }
    }

    pub(crate) fn width(&self) -> f64 {
        self.scene.width
    }

    /// The pixel of a point, from the top left.
    pub(crate) fn pixel(&self, [x, y]: Point) -> Point {
        [self.placed.map_x(x), self.placed.map_y(y)]
    }

    /// Lengthens the sheet by a line of text, and returns the level of that line in pixels.
    pub(crate) fn new_line(&mut self) -> f64 {
        const PITCH: f64 = 16.0;
        self.scene.height += PITCH;
        self.scene.height - PITCH / 2.0 - 2.0
    }

    /// Writes a text, centred vertically on a pixel.
    pub(crate) fn label(&mut self, [x, y]: Point, text: &str, anchor: Anchor, colour: &str) {
        self.scene.add(Primitive::Text {
            x,
            y: y + 0.35 * f64::from(FONT_SIZE),
            content: text.to_owned(),
            size: FONT_SIZE,
            anchor,
            rotate: None,
            bold: false,
            color: Some(Color::from(colour)),
        });
    }

    /// Fills cells of one unit square, given by their columns and rows from the point `top_left`. One path for each
    /// colour takes a tenth of the space of one rectangle for each cell.
    pub(crate) fn cells(&mut self, top_left: Point, cells: impl Iterator<Item = [usize; 2]>, colour: &str) {
        let [left, top] = self.pixel(top_left);
        let [right, bottom] = self.pixel([top_left[0] + 1.0, top_left[1] - 1.0]);
        let (width, height) = (right - left, bottom - top);
        self.scene.add(Primitive::GroupStart {
            transform: Some(format!(
                "translate({left:.2} {:.2}) scale({width:.3} {height:.3})",
                top + height / 2.0
            )),
            title: None,
            extra_attrs: Some(r#"shape-rendering="crispEdges""#.to_owned()),
        });
        self.scene.add(Primitive::Path(Box::new(PathData {
            d: cells.map(|[column, row]| format!("M{column} {row}h1")).collect(),
            fill: None,
            stroke: Color::from(colour),
            stroke_width: 1.0,
            opacity: None,
            stroke_dasharray: None,
        })));
        self.scene.add(Primitive::GroupEnd);
    }

    /// The `svg` element, which is also a whole file.
    pub(crate) fn svg(mut self) -> String {
        for mark in &mut self.scene.elements {
            if let Primitive::Text { content, .. } = mark {
                *content = literal(content);
            }
        }
        // Without a view box, a narrow page would crop the picture instead of shrinking it.
        let opening = format!(r#"<svg viewBox="0 0 {:.1} {:.1}""#, self.scene.width, self.scene.height);
        SvgBackend::new().render_scene(&self.scene).replacen("<svg", &opening, 1) + "\n"
    }
}

/// kuva reads text between dollar signs as mathematics, and XML has no way to write a control character.
fn literal(text: &str) -> String {
    text.replace('$', r"\$").replace(|letter| matches!(letter, '\0'..' ' | '\u{fffe}' | '\u{ffff}'), " ")
}
