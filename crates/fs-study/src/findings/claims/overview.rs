//! Two sentences and one figure that sum up a study's claims.

use fs_eval::Protocol;

use crate::document::{BarSeries, Claim, Figure, Origin, Plot, Value, Verdict};
use crate::experiment::claim::{ClaimKind, ClaimSpec};
use crate::measure::Measure;

/// A claim that the figure shows, with its label.
type Headline<'a> = (String, &'a Claim);

pub(super) fn of(specs: &[ClaimSpec], claims: &[Claim]) -> (Vec<String>, Option<Figure>) {
    let marked = specs.iter().zip(claims);
    let marked = marked
        .filter(|(spec, claim)| spec.kind == ClaimKind::Reaches && number(&claim.as_published).is_some());
    let marked = Vec::from_iter(
        marked.filter_map(|(spec, claim)| Some((spec.headline.as_ref()?, spec.column.measure, claim))),
    );
    let Some(&(_, measure, _)) = marked.first() else { return (vec![tally(claims)], None) };
    let labelled = |&(label, _, claim): &(&String, _, _)| {
        (if is_on_stand_in(claim) { format!("{label} (stand-in)") } else { label.clone() }, claim)
    };
    let headlines = Vec::from_iter(marked.iter().filter(|(_, other, _)| *other == measure).map(labelled));
    (vec![figures(&headlines, measure), tally(claims)], Some(bars(&headlines, measure)))
}

fn is_on_stand_in(claim: &Claim) -> bool {
    matches!(claim.verdict, Verdict::MetOnStandIn | Verdict::InconclusiveOnStandIn | Verdict::UnmetOnStandIn)
}

fn number(value: &Value) -> Option<f64> {
    if let Value::Number { value, .. } = value { Some(*value) } else { None }
}

fn figure_of(claim: &Claim, origin: Origin) -> Option<f64> {
    number(match origin {
        Origin::Published => &claim.published,
        Origin::Ours(Protocol::AsPublished) => &claim.as_published,
        Origin::Ours(Protocol::Nested) => &claim.nested,
        Origin::Ours(Protocol::Shuffled) => &claim.shuffled,
    })
}

/// The span of the headline figures from each origin; on the study's own data, if we have any.
fn figures(headlines: &[Headline<'_>], measure: Measure) -> String {
    let has_own_data = headlines.iter().any(|(_, claim)| !is_on_stand_in(claim));
    let span = |origin| {
        let claims = headlines.iter().filter(|(_, claim)| !(has_own_data && is_on_stand_in(claim)));
        let values = Vec::from_iter(claims.filter_map(|(_, claim)| figure_of(claim, origin)));
        let end =
            |pick: fn(f64, f64) -> f64| Some(measure.cell(values.iter().copied().reduce(pick)?).to_string());
        let (low, high, unit) =
            (end(f64::min)?, end(f64::max)?, if measure.is_percentage() { "%" } else { "" });
        Some(if low == high { format!("{low}{unit}") } else { format!("{low} to {high}{unit}") })
    };
    let settings =
        ["by its protocol", "on samples that the selection never saw", "by its protocol on shuffled labels"];
    let ours = Protocol::ALL.into_iter().zip(settings);
    let ours =
        ours.filter_map(|(protocol, setting)| Some(format!("{} {setting}", span(Origin::Ours(protocol))?)));
    let published = span(Origin::Published).unwrap_or_default();
    format!("The study's headline {} is {published}; we get {}.", measure.in_words(), listed(ours.collect()))
}

fn tally(claims: &[Claim]) -> String {
    use Verdict::*;
    let count =
        |verdicts: &[Verdict]| claims.iter().filter(|claim| verdicts.contains(&claim.verdict)).count();
    let part = |verdicts: &[Verdict], one: &str, several: &str| match count(verdicts) {
        0 => None,
        1 => Some(format!("1 {one}")),
        count => Some(format!("{count} {several}")),
    };
    let holding = part(&[Holds], "also holds", "also hold").unwrap_or_else(|| "none holds".to_owned());
    let parts = [
        part(&[Holds, AsPublishedOnly], "reproduces", "reproduce")
            .map(|part| format!("{part} ({holding} on unseen samples)")),
        part(&[Inconclusive], "is inconclusive", "are inconclusive"),
        part(&[NotReproduced], "is not reproduced", "are not reproduced"),
        part(&[MetOnStandIn], "is met on stand-in data", "are met on stand-in data"),
        part(
            &[InconclusiveOnStandIn],
            "is inconclusive on stand-in data",
            "are inconclusive on stand-in data",
        ),
        part(&[UnmetOnStandIn], "is not met on stand-in data", "are not met on stand-in data"),
        part(&[NotComparable], "cannot be compared", "cannot be compared"),
        part(&[NotRun], "lacks data or results", "lack data or results"),
    ];
    let noun = if claims.len() == 1 { "claim" } else { "claims" };
    format!("Of its {} {noun}, {}.", claims.len(), listed(parts.into_iter().flatten().collect()))
}

fn listed(mut parts: Vec<String>) -> String {
    let last = parts.pop().unwrap_or_default();
    if parts.is_empty() { last } else { format!("{}, and {last}", parts.join(", ")) }
}

fn bars(headlines: &[Headline<'_>], measure: Measure) -> Figure {
    let series = |origin: Origin| BarSeries {
        name: origin.label().to_owned(),
        origin: Some(origin),
        values: headlines.iter().map(|(_, claim)| figure_of(claim, origin)).collect(),
    };
    let origins = [Origin::Published].into_iter().chain(Protocol::ALL.map(Origin::Ours));
    Figure {
        id: "headline".to_owned(),
        title: "The study's headline figures, and ours".to_owned(),
        caption: "Ours are under the reading that favours each claim most. Where the study gives a best run, so do we, \
                  but nested figures are means."
            .to_owned(),
        x_label: String::new(),
        y_label: measure.heading(),
        timing: false,
        origin: None,
        range: None,
        plot: Plot::Bars {
            categories: headlines.iter().map(|(label, _)| label.clone()).collect(),
            series: origins.map(series).collect(),
        },
    }
}
