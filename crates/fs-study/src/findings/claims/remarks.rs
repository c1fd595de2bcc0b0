//! What a verdict needs said beside its numbers.

use super::finding::{Finding, ordinal};
use super::hearing::Hearing;
use crate::document::Support;
use crate::experiment::claim::ClaimKind;
use crate::measure::Measure;

/// More absent data sets than this are counted, not named.
const MOST_NAMED: usize = 3;

pub(super) const TIMES: &str = "Times are those of our code on one machine, not of the study's.";

impl Hearing<'_> {
    pub fn remark(&self, as_published: Option<&Finding>, nested: Option<&Finding>) -> String {
        let details = |heading: &str, finding: Option<&Finding>| {
            let details = &finding?.details;
            (!details.is_empty()).then(|| format!("{heading}: {}.", details.join("; ")))
        };
        let remarks = [
            self.objection(),
            self.without_verdict(as_published, nested),
            details("As published", as_published),
            details("Nested", nested),
        ];
        Vec::from_iter(remarks.into_iter().flatten()).join(" ")
    }

    /// Why our figures cannot be set against the study's.
    pub fn objection(&self) -> Option<String> {
        let left_out = self.absent_data();
        let absent = if left_out.len() > MOST_NAMED {
            format!("{} data sets", left_out.len())
        } else {
            left_out.join(", ")
        };
        if self.lens.data.is_empty() {
            return Some(format!("No data: {absent}."));
        }
        let times = (self.spec.column.measure == Measure::Time).then(|| TIMES.to_owned());
        let incomplete = (!left_out.is_empty()).then(|| format!("Without {absent}."));
        let reasons = [self.spec.not_comparable.clone(), times, incomplete];
        reasons.into_iter().flatten().reduce(|reasons, next| format!("{reasons} {next}"))
    }

    /// What was found, where the verdict cannot say it.
    fn without_verdict(&self, as_published: Option<&Finding>, nested: Option<&Finding>) -> Option<String> {
        let support = as_published?.support;
        let nested = nested.filter(|_| support == Support::Met).map(|nested| nested.support.label());
        if self.objection().is_none() {
            return nested.filter(|_| self.has_stand_in()).map(|nested| format!("Nested, it is {nested}."));
        }
        let is_target = self.spec.not_comparable.is_none() || !self.spec.kind.is_figure();
        is_target.then(|| format!("In our runs it is {}.", support.label()))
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
                let place =
                    Some(self.printed? as usize).filter(|&place| place > self.spec.place.unwrap_or(1))?;
                Some(format!("By the study's tables for these data it is {}.", ordinal(place)))
            }
            _ => None,
        }
    }
}
