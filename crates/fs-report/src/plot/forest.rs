//! Forest plots: named estimates with their intervals, and the same in numbers beside them.

use super::drawing::LETTER_WIDTH;
use super::ink::{BLACK, BLUE, GREY};
use super::{Anchor, Axis, Chart, Drawing, Ink, WIDE, shortened};
use crate::document::{Table, Value};

/// The width of the column of numbers.
const NUMBERS: f64 = 170.0;
const PHONE: f64 = 380.0;

/// One row of the plot.
pub(crate) struct Row {
    pub(crate) name: String,
    pub(crate) mark: Mark,
}

pub(crate) enum Mark {
    /// An estimate that the plot is about.
    Main(f64, Option<[f64; 2]>),
    /// One to compare it with.
    Other(f64, Option<[f64; 2]>),
    /// A score that was not held out.
    Optimistic(f64),
    /// Many scores, and what to say beside them.
    Rug(Vec<f64>, String),
}

impl Row {
    pub(crate) fn new(name: impl Into<String>, mark: Mark) -> Self {
        Self { name: name.into(), mark }
    }

    /// Every value that it shows.
    pub(crate) fn extent(&self) -> Vec<f64> {
        match (&self.mark, self.estimate()) {
            (_, Some((value, interval))) => interval.into_iter().flatten().chain([value]).collect(),
            (Mark::Rug(values, _), None) => values.clone(),
            _ => Vec::new(),
        }
    }

    fn colour(&self) -> &'static str {
        if matches!(self.mark, Mark::Main(..)) { BLUE } else { BLACK }
    }

    fn estimate(&self) -> Option<(f64, Option<[f64; 2]>)> {
        match self.mark {
            Mark::Main(value, interval) | Mark::Other(value, interval) => Some((value, interval)),
            Mark::Optimistic(value) => Some((value, None)),
            Mark::Rug(..) => None,
        }
    }
}

/// Draws the rows, with a dashed line at the value that means no effect. Marks beyond the axis stop at its end.
pub(crate) fn draw(rows: &[Row], axis: Axis, no_effect: Option<f64>, decimals: usize) -> Drawing {
    let (names, high) = (Vec::from_iter(rows.iter().map(|row| &row.name)), axis.high);
    let narrow = stacked(rows, axis.clone(), no_effect, decimals);
    let (mut drawing, levels) =
        marks(Chart::of_rows(&names, axis, WIDE, 25.0).with_sides([0.0, NUMBERS]), rows, no_effect);
    for (row, level) in rows.iter().zip(levels) {
        let [x, y] = drawing.pixel([high, level]);
        drawing.label([x + 18.0, y], &in_words(row, decimals), Anchor::Start, row.colour());
    }
    drawing.narrow = Some(narrow.svg());
    drawing
}

/// The same for a phone, with each row's name and numbers above its line.
fn stacked(rows: &[Row], axis: Axis, no_effect: Option<f64>, decimals: usize) -> Drawing {
    let levels = Axis::hidden(0.7, rows.len() as f64 + 0.5);
    let chart = Chart::new(axis, levels, PHONE).with_height(40.0 * rows.len().max(1) as f64);
    let (mut drawing, levels) = marks(chart, rows, no_effect);
    for (row, level) in rows.iter().zip(levels) {
        let (y, numbers) = (drawing.pixel([1.0, level])[1] - 14.0, in_words(row, decimals));
        let room = ((PHONE / LETTER_WIDTH) as usize).saturating_sub(numbers.chars().count());
        drawing.label([0.0, y], &shortened(&row.name, room), Anchor::Start, BLACK);
        drawing.label([PHONE, y], &numbers, Anchor::End, row.colour());
    }
    drawing
}

/// The rows' dots and lines, and the level of each.
fn marks(mut chart: Chart, rows: &[Row], no_effect: Option<f64>) -> (Drawing, Vec<f64>) {
    let (low, high) = (chart.x.low, chart.x.high);
    no_effect.into_iter().for_each(|value| chart.upright_guide(value));
    for (index, row) in rows.iter().enumerate() {
        let y = chart.row(index);
        let at = |value: f64| [value.clamp(low, high), y];
        let (ink, radius) = match row.mark {
            Mark::Main(..) => (Ink::solid(BLUE), 4.5),
            Mark::Other(..) => (Ink::solid(GREY), 4.5),
            Mark::Optimistic(_) => (Ink::solid(BLACK).with_opacity(0.0), 4.0),
            Mark::Rug(..) => (Ink::solid(GREY).with_opacity(0.5), 2.5),
        };
        match row.estimate() {
            Some((value, interval)) => {
                chart.line(interval.into_iter().flatten().map(at), ink, 2.0);
                chart.dots([at(value)], ink, radius);
            }
            None => chart.dots(row.extent().into_iter().map(at), ink, radius),
        }
    }
    let levels = Vec::from_iter((0..rows.len()).map(|index| chart.row(index)));
    (chart.draw(), levels)
}

fn in_words(row: &Row, decimals: usize) -> String {
    let number = |value: f64| Value::number(value, decimals).to_string().replace('-', "−");
    match (&row.mark, row.estimate()) {
        (_, Some((value, Some([low, high])))) => {
            format!("{} ({} to {})", number(value), number(low), number(high))
        }
        (Mark::Rug(_, words), _) => words.clone(),
        (_, estimate) => estimate.map(|(value, _)| number(value)).unwrap_or_default(),
    }
}

/// The plot's estimates as a table.
pub(crate) fn table(rows: &[Row], measure: &str, decimals: usize) -> Table {
    let cells = |row: &Row| {
        let (value, interval) = row.estimate()?;
        let numbers = [Some(value), interval.map(|ends| ends[0]), interval.map(|ends| ends[1])];
        Some(
            [Value::text(&row.name)]
                .into_iter()
                .chain(numbers.map(|number| Value::number(number, decimals)))
                .collect(),
        )
    };
    Table::of(["name", measure, "95% low", "95% high"], rows.iter().filter_map(cells))
}
