//! Marks between two axes, in the house style.

use std::collections::BTreeSet;

use kuva::plot::legend::{LegendEntry, LegendPosition, LegendShape};
use kuva::plot::line::LineStyle;
use kuva::plot::{BandPlot, LinePlot, ScatterPlot};
use kuva::render::layout::{AxisLabelOverlap, ComputedLayout, Layout};
use kuva::render::plots::Plot;
use kuva::render::render::render_multiple;
use kuva::render::theme::Theme;

use super::axis::{Axis, Ticks, shortened};
use super::drawing::{Drawing, FONT_SIZE, LETTER_WIDTH};
use super::ink::{BLACK, GREY, GRID, Ink};

/// The width of a figure that has a row of the page to itself.
pub(crate) const WIDE: f64 = 880.0;
/// The width of one of two figures in a row.
pub(crate) const HALF: f64 = 424.0;
/// The width of one of three figures in a row.
pub(crate) const THIRD: f64 = 272.0;
const USUAL_HEIGHT: f64 = 210.0;
const CURVE_WIDTH: f64 = 1.8;

pub(crate) type Point = [f64; 2];
/// The sample that stands for a series in a legend.
pub(crate) type Swatch = LegendShape;

/// A plot under construction. Points are in the units of its axes, and later marks lie on top.
pub(crate) struct Chart {
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    width: f64,
    /// Of the plot area alone.
    height: f64,
    /// The least room to the left and right of the plot area.
    sides: [f64; 2],
    marks: Vec<Plot>,
    legend: Vec<LegendEntry>,
}

impl Chart {
    pub(crate) fn new(x: Axis, y: Axis, width: f64) -> Self {
        Self { x, y, width, height: USUAL_HEIGHT, sides: [0.0; 2], marks: Vec::new(), legend: Vec::new() }
    }

    /// One named [row](Self::row) for each item, `pitch` pixels apart, so that names read across.
    pub(crate) fn of_rows(names: &[impl AsRef<str>], x: Axis, width: f64, pitch: f64) -> Self {
        let most_letters = (width / 2.0 / LETTER_WIDTH) as usize;
        let y = Axis::names("", names.iter().rev().map(|name| shortened(name.as_ref(), most_letters)));
        Self::new(x, y, width).with_height(pitch * names.len().max(1) as f64)
    }

    /// The level of a named row, counted from the top.
    pub(crate) fn row(&self, index: usize) -> f64 {
        self.y.high - 0.5 - index as f64
    }

    pub(crate) fn with_height(self, height: f64) -> Self {
        Self { height, ..self }
    }

    /// Leaves at least so many pixels to the left and right of the plot area, for labels.
    pub(crate) fn with_sides(self, sides: [f64; 2]) -> Self {
        Self { sides, ..self }
    }

    /// The line of a series.
    pub(crate) fn curve(&mut self, points: impl IntoIterator<Item = Point>, ink: Ink) {
        self.line(points, ink, CURVE_WIDTH);
    }

    /// A line through the points. Those that would not move the pen by a pixel are left out.
    pub(crate) fn line(&mut self, points: impl IntoIterator<Item = Point>, ink: Ink, width: f64) {
        let mut points = Vec::from_iter(points);
        let last = points.pop();
        points.dedup_by_key(|point| self.pixel(*point));
        let line = LinePlot::new().with_data(points.into_iter().chain(last).map(|[x, y]| (x, y)));
        let style = ink.dashes.map_or(LineStyle::Solid, |dashes| LineStyle::Custom(dashes.to_owned()));
        self.marks
            .push(Plot::Line(line.with_color(ink.stroke()).with_stroke_width(width).with_line_style(style)));
    }

    /// The part of a straight guide line that is in view.
    pub(crate) fn guide(&mut self, intercept: f64, slope: f64) {
        let (mut from, mut to) = (self.x.low, self.x.high);
        if slope != 0.0 {
            let [first, second] = [self.y.low, self.y.high].map(|edge| (edge - intercept) / slope);
            (from, to) = (from.max(first.min(second)), to.min(first.max(second)));
        } else if !(self.y.low..=self.y.high).contains(&intercept) {
            return;
        }
        if from < to {
            self.line([from, to].map(|x| [x, intercept + slope * x]), Ink::GUIDE, 1.0);
        }
    }

    pub(crate) fn upright_guide(&mut self, x: f64) {
        self.line([[x, self.y.low], [x, self.y.high]], Ink::GUIDE, 1.0);
    }

    /// A dot at each point. One for each pixel is all that can be seen.
    pub(crate) fn dots(&mut self, points: impl IntoIterator<Item = Point>, ink: Ink, radius: f64) {
        let mut taken = BTreeSet::new();
        let visible = points.into_iter().filter(|&point| taken.insert(self.pixel(point)));
        let dots = ScatterPlot::new().with_data(visible.map(|[x, y]| (x, y))).with_size(radius);
        let dots = dots.with_color(ink.colour).with_marker_opacity(ink.opacity);
        // An outline keeps a dot with no filling visible.
        self.marks.push(Plot::Scatter(if ink.opacity == 0.0 {
            dots.with_marker_stroke_width(1.0)
        } else {
            dots
        }));
    }

    /// Fills the rectangle between two opposite corners.
    pub(crate) fn block(&mut self, [left, bottom]: Point, [right, top]: Point, ink: Ink) {
        let block = BandPlot::new([left, right], [bottom; 2], [top; 2]);
        self.marks.push(Plot::Band(block.with_color(ink.colour).with_opacity(ink.opacity)));
    }

    /// Names a series in the legend. A lone series gets none.
    pub(crate) fn key(&mut self, name: &str, ink: Ink, shape: Swatch) {
        let label = shortened(name, (self.width * 0.7 / LETTER_WIDTH) as usize);
        let color = if matches!(shape, Swatch::Line) { ink.stroke() } else { ink.fill() };
        self.legend.push(LegendEntry { label, color, shape, dasharray: ink.dashes.map(str::to_owned) });
    }

    pub(crate) fn draw(self) -> Drawing {
        let layout = self.layout();
        let usual = ComputedLayout::from_layout(&layout);
        let [left, right] = self.sides;
        let layout = layout
            .with_height(usual.margin_top + self.height + usual.margin_bottom)
            .with_force_margins(usual.margin_left.max(left), usual.margin_right.max(right));
        let placed = ComputedLayout::from_layout(&layout);
        // kuva draws no axes around an empty list of plots.
        let marks = [Plot::Line(LinePlot::new())].into_iter().chain(self.marks).collect();
        Drawing::new(render_multiple(marks, layout), placed)
    }

    fn pixel(&self, [x, y]: Point) -> [i64; 2] {
        [self.x.share(x) * self.width, self.y.share(y) * self.height].map(|place| place.round() as i64)
    }

    fn layout(&self) -> Layout {
        let (x, y) = (&self.x, &self.y);
        let has_hidden_axis = [x, y].iter().any(|axis| matches!(axis.ticks, Ticks::Hidden));
        let mut layout = Layout::new((x.low, x.high), (y.low, y.high))
            .with_theme(theme(if has_hidden_axis { "none" } else { GREY }))
            .with_show_grid(!has_hidden_axis)
            .with_width(self.width)
            .with_font_family("Helvetica, Arial, Liberation Sans, sans-serif")
            .with_label_size(FONT_SIZE)
            .with_tick_size(FONT_SIZE)
            .with_body_size(FONT_SIZE)
            .with_tick_length(4.0)
            .with_x_label_overlap(AxisLabelOverlap::Thin)
            .with_x_axis_min(x.low)
            .with_x_axis_max(x.high)
            .with_y_axis_min(y.low)
            .with_y_axis_max(y.high);
        let title = |axis: &Axis, room: f64| {
            (!axis.title.is_empty()).then(|| shortened(&axis.title, (room / LETTER_WIDTH) as usize))
        };
        (layout.x_label, layout.y_label) = (title(x, self.width), title(y, self.height + 40.0));
        match &x.ticks {
            Ticks::Round => {}
            Ticks::Every(step) => layout.x_tick_step = Some(*step),
            Ticks::Logarithmic => layout.log_x = true,
            Ticks::Names(names) => {
                let longest = names.iter().map(|name| name.chars().count()).max().unwrap_or_default();
                let would_touch = ((longest + 2) * names.len()) as f64 * LETTER_WIDTH > self.width * 0.8;
                layout.x_tick_rotate = would_touch.then_some(-45.0);
                layout.x_label_overlap = AxisLabelOverlap::Allow;
                layout.x_categories = Some(names.clone());
            }
            Ticks::Hidden => layout.suppress_x_ticks = true,
        }
        match &y.ticks {
            Ticks::Round => {}
            Ticks::Every(step) => layout.y_tick_step = Some(*step),
            Ticks::Logarithmic => layout.log_y = true,
            Ticks::Names(names) => layout.y_categories = Some(names.clone()),
            Ticks::Hidden => layout.suppress_y_ticks = true,
        }
        if self.legend.len() < 2 {
            return layout;
        }
        let layout = layout.with_legend_entries(self.legend.clone()).with_legend_box(false);
        layout.with_legend_position(LegendPosition::OutsideBottomColumns)
    }
}

fn theme(axis_colour: &str) -> Theme {
    Theme {
        axis_color: axis_colour.to_owned(),
        tick_color: GREY.to_owned(),
        grid_color: GRID.to_owned(),
        text_color: BLACK.to_owned(),
        ..Theme::light()
    }
}
