//! A range of values, its ticks, and where each value falls on the sheet.

/// The most steps between ticks that an axis has.
const MOST_STEPS: f64 = 7.0;

/// A range of values with labelled ticks.
pub(crate) struct Axis {
    pub(crate) title: String,
    pub(crate) low: f64,
    pub(crate) high: f64,
    pub(crate) ticks: Vec<(f64, String)>,
    /// The pixels of `low` and `high`.
    pub(crate) ends: [f64; 2],
}

impl Axis {
    /// An axis with these ticks.
    pub(crate) fn with_ticks(title: &str, low: f64, high: f64, ticks: Vec<(f64, String)>) -> Self {
        Self { title: title.to_owned(), low, high, ticks, ends: [0.0, 1.0] }
    }

    /// An axis that shows every finite value, with a margin except at zero.
    pub(crate) fn covering(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let (mut low, mut high, mut all_whole) = (f64::INFINITY, f64::NEG_INFINITY, true);
        for value in values.into_iter().filter(|value| value.is_finite()) {
            (low, high) = (low.min(value), high.max(value));
            all_whole &= value.fract() == 0.0;
        }
        let size = low.abs().max(high.abs());
        if low > high || size == 0.0 {
            (low, high) = (0.0, 1.0);
        } else if high - low < size * 1e-9 {
            (low, high) = (low - size / 10.0, high + size / 10.0);
        }
        let margin = |end: f64| if end == 0.0 { 0.0 } else { (high - low) * 0.04 };
        let (low, high) = (low - margin(low), high + margin(high));
        let finest_step = if all_whole && high - low >= 2.0 { 1.0 } else { 0.0 };
        Self::with_ticks(title, low, high, round_ticks(low, high, finest_step))
    }

    /// An axis of percentages from 0 to 100, on which fractions are drawn.
    pub(crate) fn percentages(title: &str) -> Self {
        let ticks = (0..=5).map(|fifth| (f64::from(fifth) / 5.0, (20 * fifth).to_string()));
        Self::with_ticks(&format!("{title} (%)"), 0.0, 1.0, ticks.collect())
    }

    /// The same axis, laid between two pixels.
    pub(crate) fn between(self, start: f64, end: f64) -> Self {
        Self { ends: [start, end], ..self }
    }

    /// The pixel of a value.
    pub(crate) fn at(&self, value: f64) -> f64 {
        let [start, end] = self.ends;
        start + (end - start) * (value - self.low) / (self.high - self.low)
    }

    pub(crate) fn middle(&self) -> f64 {
        f64::midpoint(self.ends[0], self.ends[1])
    }
}

/// Ticks at the multiples of 1, 2 or 5 times a power of ten.
fn round_ticks(low: f64, high: f64, finest_step: f64) -> Vec<(f64, String)> {
    let least = ((high - low) / MOST_STEPS).max(finest_step);
    if !least.is_normal() {
        return Vec::new();
    }
    let power = least.log10().floor() as i32;
    let fitting = [1.0, 2.0, 5.0].into_iter().find(|digit| digit * 10_f64.powi(power) >= least);
    let (digit, power) = fitting.map_or((1.0, power + 1), |digit| (digit, power));
    let step = digit * 10_f64.powi(power);
    let multiples = (low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64;
    let tick = |multiple: i64| {
        let value = multiple as f64 * step;
        let text = match power {
            _ if multiple == 0 && !(-5..0).contains(&power) => "0".to_owned(),
            -5..=5 => format!("{value:.*}", (-power).max(0) as usize),
            _ => format!("{}e{power}", multiple as f64 * digit),
        };
        (value, text.replace('-', "−"))
    };
    multiples.map(tick).collect()
}
