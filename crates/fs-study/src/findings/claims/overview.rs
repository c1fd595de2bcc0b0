//! Two sentences and one figure that sum up a study's claims.

use fs_eval::Protocol;

use crate::document::{BarSeries, Claim, Figure, Origin, Plot, Support, Value, Verdict};
use crate::experiment::claim::{ClaimKind, ClaimSpec};
use crate::measure::Measure;
use crate::record::Outline;

/// A claim that the figure shows.
struct Headline<'a> {
    label: &'a str,
    claim: &'a Claim,
    measure: Measure,
    is_on_stand_in: bool,
}

pub(super) fn of(outline: &Outline, claims: &[Claim]) -> (Vec<String>, Option<Figure>) {
    let has_figure = |(spec, claim): &(&ClaimSpec, &Claim)| {
        spec.kind == ClaimKind::Reaches && number(&claim.as_published).is_some()
    };
    let mut headlines =
        Vec::from_iter(outline.claims.iter().zip(claims).filter(has_figure).filter_map(|(spec, claim)| {
            Some(Headline {
                label: spec.headline.as_ref()?,
                claim,
                measure: spec.column.measure,
                is_on_stand_in: outline
                    .data
                    .iter()
                    .any(|facts| facts.stand_in.is_some() && spec.data.picks(&facts.name)),
            })
        }));
    let Some(&Headline { measure, .. }) = headlines.first() else { return (vec![tally(claims)], None) };
    headlines.retain(|headline| headline.measure == measure);
    (vec![figures(&headlines, measure), tally(claims)], Some(bars(&headlines, measure)))
}

fn number(value: &Value) -> Option<f64> {
    if let Value::Number { value, .. } = value { Some(*value) } else { None }
}

fn figure_of(claim: &Claim, origin: Origin) -> &Value {
    match origin {
        Origin::Published => &claim.published,
        Origin::Ours(Protocol::AsPublished) => &claim.as_published,
        Origin::Ours(Protocol::Nested) => &claim.nested,
        Origin::Ours(Protocol::Shuffled) => &claim.shuffled,
    }
}

/// The span of the headline figures from each origin; on the study's own data, if we have any.
fn figures(headlines: &[Headline<'_>], measure: Measure) -> String {
    let has_own_data = headlines.iter().any(|headline| !headline.is_on_stand_in);
    let counted = Vec::from_iter(headlines.iter().filter(|headline| headline.is_on_stand_in != has_own_data));
    let span = |figure: &dyn Fn(&Claim) -> &Value| {
        let values = Vec::from_iter(counted.iter().filter_map(|headline| number(figure(headline.claim))));
        let end =
            |pick: fn(f64, f64) -> f64| Some(measure.cell(values.iter().copied().reduce(pick)?).to_string());
        let (low, high, unit) =
            (end(f64::min)?, end(f64::max)?, if measure.is_percentage() { "%" } else { "" });
        Some(if low == high { format!("{low}{unit}") } else { format!("{low} to {high}{unit}") })
    };
    let ours = |protocol, setting: &str| {
        Some(format!("{} {setting}", span(&|claim| figure_of(claim, Origin::Ours(protocol)))?))
    };
    let has_controls = counted.iter().all(|headline| number(&headline.claim.control).is_some());
    let control = span(&|claim| &claim.control).filter(|_| has_controls);
    let control = control.map(|control| format!(" (the control gets {control})")).unwrap_or_default();
    let ours = [
        ours(Protocol::AsPublished, &format!("by its protocol{control}")),
        ours(Protocol::Nested, "on samples that the selection never saw"),
        ours(Protocol::Shuffled, "by its protocol on shuffled labels"),
    ];
    let place = if has_own_data { "" } else { "on stand-in data " };
    let has_readings = counted.iter().any(|headline| !headline.claim.readings.is_empty());
    format!(
        "The study's headline {} is {}; {place}{}we get {}.",
        measure.in_words(),
        span(&|claim| &claim.published).unwrap_or_default(),
        if has_readings { "under the most favourable reading " } else { "" },
        listed(ours.into_iter().flatten().collect())
    )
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
    let turns_on_reading = |claim: &&Claim| {
        matches!(claim.verdict, Holds | AsPublishedOnly)
            && claim.readings.iter().any(|reading| reading.support != Some(Support::Met))
    };
    let provisos = match claims.iter().filter(turns_on_reading).count() {
        0 => holding,
        count => format!("{count} under some readings only; {holding}"),
    };
    let clause = |parts: &[Option<String>]| {
        Some(listed(parts.iter().flatten().cloned().collect())).filter(|clause| !clause.is_empty())
    };
    let inconclusive = |verdict| part(&[verdict], "is inconclusive", "are inconclusive");
    let clauses = [
        clause(&[
            part(&[Holds, AsPublishedOnly], "reproduces", "reproduce")
                .map(|part| format!("{part} ({provisos} on unseen samples)")),
            inconclusive(Inconclusive),
            part(&[NotReproduced], "is not reproduced", "are not reproduced"),
        ]),
        clause(&[
            part(&[MetOnStandIn], "is met", "are met"),
            inconclusive(InconclusiveOnStandIn),
            part(&[UnmetOnStandIn], "is not met", "are not met"),
        ])
        .map(|clause| format!("on stand-in data {clause}")),
        clause(&[
            part(&[NotComparable], "cannot be compared", "cannot be compared"),
            part(&[NotRun], "lacks data or results", "lack data or results"),
        ]),
    ];
    let noun = if claims.len() == 1 { "claim" } else { "claims" };
    format!("Of its {} {noun}, {}.", claims.len(), Vec::from_iter(clauses.into_iter().flatten()).join("; "))
}

fn listed(mut parts: Vec<String>) -> String {
    let last = parts.pop().unwrap_or_default();
    if parts.is_empty() { last } else { format!("{}, and {last}", parts.join(", ")) }
}

fn bars(headlines: &[Headline<'_>], measure: Measure) -> Figure {
    let series = |origin: Origin| BarSeries {
        name: origin.label().to_owned(),
        origin: Some(origin),
        values: headlines.iter().map(|headline| number(figure_of(headline.claim, origin))).collect(),
    };
    let labelled = |headline: &Headline<'_>| {
        format!("{}{}", headline.label, if headline.is_on_stand_in { " (stand-in)" } else { "" })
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
            categories: headlines.iter().map(labelled).collect(),
            series: origins.map(series).collect(),
        },
    }
}
