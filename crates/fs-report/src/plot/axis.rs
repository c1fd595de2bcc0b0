//! What an axis shows.

/// The share of the values' span that is left free at each end.
const MARGIN: f64 = 0.04;
/// Longer names are shortened, so that they leave room for the plot.
const LONGEST_NAME: usize = 40;

/// A titled range of values.
#[derive(Clone)]
pub(crate) struct Axis {
    pub(super) title: String,
    pub(crate) low: f64,
    pub(crate) high: f64,
    pub(super) ticks: Ticks,
}

#[derive(Clone)]
pub(super) enum Ticks {
    Round,
    Every(f64),
    Logarithmic,
    /// Of the places 1, 2, and so on.
    Names(Vec<String>),
    Hidden,
}

impl Axis {
    /// From `low` to `high` exactly.
    pub(crate) fn between(title: &str, low: f64, high: f64) -> Self {
        Self { title: title.to_owned(), low, high, ticks: Ticks::Round }
    }

    /// Shows every finite value, with a margin except at zero.
    pub(crate) fn covering(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        /// Up to this span, round ticks could fall between whole numbers.
        const SHORT_SPAN: f64 = 20.0;
        let values = Vec::from_iter(values.into_iter().filter(|value| value.is_finite()));
        let low = values.iter().copied().reduce(f64::min).unwrap_or_default();
        let high = values.iter().copied().reduce(f64::max).unwrap_or_default();
        let (size, span) = (low.abs().max(high.abs()), high - low);
        if size == 0.0 {
            return Self::between(title, 0.0, 1.0);
        }
        let margin = if span < size * 1e-9 { size / 10.0 } else { span * MARGIN };
        let beyond = |end: f64, margin: f64| if end == 0.0 { 0.0 } else { end + margin };
        let axis = Self::between(title, beyond(low, -margin), beyond(high, margin));
        let are_counts =
            (2.0..=SHORT_SPAN).contains(&span) && values.iter().all(|value| value.fract() == 0.0);
        if are_counts { axis.with_ticks_every((span / 7.0).ceil()) } else { axis }
    }

    /// Shows every positive value, on a logarithmic scale.
    pub(crate) fn logarithmic(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let Self { title, low, high, .. } = Self::covering(title, values.into_iter().map(f64::ln));
        Self {
            title,
            low: low.exp() * (1.0 - MARGIN),
            high: high.exp() * (1.0 + MARGIN),
            ticks: Ticks::Logarithmic,
        }
    }

    /// From 0 to 100.
    pub(crate) fn percentages(title: &str) -> Self {
        Self::between(&format!("{title} (%)"), 0.0, 100.0).with_ticks_every(20.0)
    }

    /// A place for each name, from 1 on.
    pub(crate) fn names(title: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let names = Vec::from_iter(names.into_iter().map(|name| shortened(name.as_ref(), LONGEST_NAME)));
        let axis = Self::between(title, 0.5, names.len().max(1) as f64 + 0.5);
        Self { ticks: Ticks::Names(names), ..axis }
    }

    /// A range that only places the marks.
    pub(crate) fn hidden(low: f64, high: f64) -> Self {
        Self { ticks: Ticks::Hidden, ..Self::between("", low, high) }
    }

    pub(crate) fn with_ticks_every(self, step: f64) -> Self {
        Self { ticks: Ticks::Every(step), ..self }
    }

    /// How far along the axis a value lies, from 0 to 1.
    pub(super) fn share(&self, value: f64) -> f64 {
        let place = |value: f64| if matches!(self.ticks, Ticks::Logarithmic) { value.ln() } else { value };
        (place(value) - place(self.low)) / (place(self.high) - place(self.low))
    }
}

/// The text, cut to so many letters. The middle goes, because long names often differ only at one end.
pub(crate) fn shortened(text: &str, most: usize) -> String {
    let letters = Vec::from_iter(text.chars());
    if letters.len() <= most {
        return text.to_owned();
    }
    let kept = most.saturating_sub(1) / 2;
    letters[..kept].iter().chain(&['…']).chain(&letters[letters.len() - kept..]).collect()
}
