//! Reasons not to trust predictions, in words.

use super::{Drift, Filled};
use crate::{Headline, OutcomeKind};

const FEATURES_SHOWN: usize = 5;
const SAMPLES_SHOWN: usize = 3;

pub fn no_signal(
    Headline { name, value, interval, chance }: Headline,
    signal: Option<bool>,
    outcome: OutcomeKind,
) -> Option<String> {
    (!signal.unwrap_or(interval.low > chance)).then(|| {
        let written = |score: f64| match outcome {
            OutcomeKind::Classes => format!("{:.1}%", 100.0 * score),
            OutcomeKind::Number | OutcomeKind::Survival => format!("{score:.3}"),
        };
        let [score, low, high, chance] = [value, interval.low, interval.high, chance].map(written);
        format!(
            "this panel showed no evidence of signal, so its predictions may be no better than guesses\n  \
             held-out {name} was {score} (95% interval {low} to {high}), and chance is {chance}"
        )
    })
}

pub fn aligned(outcome: OutcomeKind) -> String {
    let mix = match outcome {
        OutcomeKind::Classes => "several classes are present",
        OutcomeKind::Number | OutcomeKind::Survival => "their outcomes are spread like those of training",
    };
    format!(
        "the samples were aligned as one cohort, which assumes that {mix}\n  \
         each prediction depends on the other samples of the file"
    )
}

pub fn needless(changed: usize, samples: usize) -> String {
    format!(
        "aligning changed {changed} of {samples} predictions, although the values already passed for those of training\n\
         help: if they were measured in the same way, predict without aligning"
    )
}

pub fn drift(drift: &[Drift], names: &[String]) -> Option<String> {
    let line = |Drift { feature, training, samples, new }: &Drift| {
        format!(
            "`{feature}` is {} for {}, against {} in training",
            span(*new),
            who(samples, names),
            span(*training)
        )
    };
    Some(format!(
        "some values lie far outside the training range{}\n\
         help: check them for slips, and for other units, normalisation or log transform",
        by_feature(drift, line)?
    ))
}

pub fn filled(filled: &[Filled], names: &[String]) -> Option<String> {
    let line = |Filled { feature, samples }: &Filled| format!("`{feature}` for {}", who(samples, names));
    Some(format!("gaps and unknown categories were filled as in training{}", by_feature(filled, line)?))
}

/// Of the samples for which all `n_features` were filled.
pub fn blank(filled: &[Filled], n_features: usize, names: &[String]) -> Option<String> {
    let lacks_all =
        |sample: &usize| filled.iter().all(|feature| feature.samples.binary_search(sample).is_ok());
    let first = filled.first().filter(|_| filled.len() == n_features)?;
    let blank: Vec<usize> = first.samples.iter().copied().filter(lacks_all).collect();
    (!blank.is_empty())
        .then(|| format!("every feature was filled for {}, so the prediction is a guess", who(&blank, names)))
}

/// An indented line for each of the first few features; `None` if there are none.
fn by_feature<T>(features: &[T], line: impl Fn(&T) -> String) -> Option<String> {
    let mut lines: Vec<String> = features.iter().take(FEATURES_SHOWN).map(line).collect();
    if features.len() > lines.len() {
        lines.push(format!("and {} more", features.len() - lines.len()));
    }
    (!lines.is_empty()).then(|| format!("\n  {}", lines.join("\n  ")))
}

/// The first few `samples` by name, with the row where a name is not unique.
fn who(samples: &[usize], names: &[String]) -> String {
    if samples.len() == names.len() && samples.len() > SAMPLES_SHOWN {
        return "every sample".to_owned();
    }
    let named = |&sample: &usize| {
        let name = &names[sample];
        let is_shared = names.iter().filter(|other| *other == name).count() > 1;
        if is_shared { format!("{name} (row {})", sample + 1) } else { name.clone() }
    };
    let shown: Vec<String> = samples.iter().take(SAMPLES_SHOWN).map(named).collect();
    let noun = if samples.len() == 1 { "sample" } else { "samples" };
    match samples.len() - shown.len() {
        0 => format!("{noun} {}", shown.join(", ")),
        more => format!("{noun} {} and {more} more", shown.join(", ")),
    }
}

/// A range to four significant digits.
fn span(range: [f64; 2]) -> String {
    let [low, high] = range.map(|value| format!("{value:.3e}").parse().unwrap_or(value));
    if low == high { low.to_string() } else { format!("{low} to {high}") }
}
