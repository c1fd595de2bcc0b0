//! What a verdict needs said beside its numbers.

use fs_eval::Protocol;

use super::Hearing;
use crate::document::{Origin, Verdict};
use crate::experiment::layout::ClaimKind;
use crate::measure::{Aggregate, Measure, Statistic};

/// More absent data sets than this are counted, not named.
const MOST_NAMED: usize = 3;

impl Hearing<'_> {
    /// Why our figures cannot be set against the study's.
    pub fn objection(&self, outcome: Verdict) -> Option<String> {
        let left_out = self.lens.results.outline.left_out.iter().filter(|name| self.spec.data.picks(name));
        let left_out = Vec::from_iter(left_out.map(String::as_str));
        let stand_in = self.lens.data.iter().any(|facts| facts.stand_in.is_some());
        let absent = if left_out.len() > MOST_NAMED {
            format!("{} data sets", left_out.len())
        } else {
            left_out.join(", ")
        };
        let data = match (stand_in, left_out.is_empty()) {
            _ if self.lens.data.is_empty() => return Some(format!("No data: {absent}.")),
            (false, true) => None,
            (true, true) => Some("On stand-in data".to_owned()),
            (true, false) => Some(format!("On stand-in data, without {absent}")),
            (false, false) => Some(format!("Without {absent}")),
        };
        // A comparison of methods still says something on other data; a figure does not.
        let met = match outcome {
            _ if self.spec.kind == ClaimKind::Reaches => "",
            Verdict::Holds => ", it is met as published and nested",
            Verdict::AsPublishedOnly => ", it is met as published only",
            Verdict::NotReproduced => ", it is not met as published",
            _ => "",
        };
        self.spec.not_comparable.clone().or(data.map(|data| format!("{data}{met}.")))
    }

    /// What the figures should be read against: guessing, or the study's own tables where they disagree.
    pub fn context(&self) -> Option<String> {
        match (self.spec.kind, self.spec.column.measure, &self.lens.data[..]) {
            (ClaimKind::Reaches, Measure::Accuracy, [facts]) => {
                let (samples, largest) = (facts.n_samples(), facts.largest_class());
                let share = 100.0 * largest as f64 / samples as f64;
                Some(format!("The largest class is {share:.1}% of {samples} samples."))
            }
            (ClaimKind::First, ..) => {
                let printed = self.first(Origin::Published).filter(|printed| !printed.met)?;
                Some(format!("By the study's tables for these data it is {}.", printed.value))
            }
            _ => None,
        }
    }

    /// The shuffled figure of a best run is a best too, and so is not to be set against a nested mean.
    pub fn shuffled_mean(&self) -> Option<String> {
        let Aggregate { statistic, measure } = self.spec.column;
        let mean = self.lens.value(&self.own, Aggregate::mean(measure), Origin::Ours(Protocol::Shuffled))?;
        (statistic == Statistic::Best).then(|| format!("Shuffled: mean {}.", measure.cell(mean)))
    }
}
