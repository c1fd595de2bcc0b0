//! How the headline measure of each outcome is printed and drawn.

use fs_select::{Headline, Interval, OutcomeKind};

use crate::document::Value;
use crate::plot::Axis;
use crate::words::capitalised;

/// Balanced accuracy is given in per cent; concordance and R² as decimals, as their fields do.
#[derive(Clone, Copy)]
pub(crate) struct Units(pub OutcomeKind);

impl Units {
    /// The units of any score that is given as a decimal.
    pub const DECIMAL: Self = Self(OutcomeKind::Survival);

    fn is_percent(self) -> bool {
        self.0 == OutcomeKind::Classes
    }

    pub fn scaled(self, score: f64) -> f64 {
        if self.is_percent() { 100.0 * score } else { score }
    }

    pub fn ends(self, Interval { low, high }: Interval) -> [f64; 2] {
        [low, high].map(|end| self.scaled(end))
    }

    pub fn decimals(self) -> usize {
        if self.is_percent() { 1 } else { 3 }
    }

    /// A table's cell.
    pub fn value(self, score: impl Into<Option<f64>>) -> Value {
        Value::number(score.into().map(|score| self.scaled(score)), self.decimals())
    }

    /// As in "84.0%" and "0.684".
    pub fn text(self, score: f64) -> String {
        format!("{}{}", self.value(score), if self.is_percent() { "%" } else { "" })
    }

    /// As in "84.0% (95% interval 66.1% to 93.4%)".
    pub fn with_interval(self, score: f64, interval: Interval) -> String {
        format!(
            "{} (95% interval {} to {})",
            self.text(score),
            self.text(interval.low),
            self.text(interval.high)
        )
    }

    /// As in "+3.2 points (95% interval -1.0 to +7.4)".
    pub fn difference(self, difference: f64, interval: Interval) -> String {
        let [value, low, high] = [difference, interval.low, interval.high]
            .map(|value| format!("{:+.*}", self.decimals(), self.scaled(value)));
        format!("{value}{} (95% interval {low} to {high})", if self.is_percent() { " points" } else { "" })
    }

    /// As in "Balanced accuracy (%)".
    pub fn title(self, headline: &Headline) -> String {
        capitalised(headline.name) + if self.is_percent() { " (%)" } else { "" }
    }

    /// An axis from the worst score of interest to the best possible, which reaches down to the `scaled` values.
    pub fn axis(self, headline: &Headline, scaled: impl IntoIterator<Item = f64>) -> Axis {
        /// R² has no floor, but how far a score lies below this does not matter.
        const LOWEST: f64 = -1.0;
        if self.is_percent() {
            return Axis::percentages(&capitalised(headline.name));
        }
        let least = scaled.into_iter().fold(headline.chance - 0.05, f64::min).max(LOWEST);
        Axis::between(&self.title(headline), (10.0 * least).floor() / 10.0, 1.0)
    }
}
