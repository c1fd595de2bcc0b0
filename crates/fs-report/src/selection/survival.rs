//! What the report shows of a survival outcome.

use fs_select::answer::{Effect, GroupCurve, LogRank, SurvivalDetails};
use fs_select::{Answer, Interval, RiskGroup, Survival, SurvivalScores};

use super::panel::MOST_SHOWN;
use super::sheets::single;
use super::{Shown, effects, verdict};
use crate::document::{Table, Value};
use crate::page::{Caption, Page};
use crate::plot::forest::{self, Mark, Row};
use crate::plot::ink::{BLACK, BLUE, GREY, VERMILION};
use crate::plot::{Anchor, Axis, Chart, Drawing, HALF, Ink, calibration, series};
use crate::table::csv::Csv;
use crate::words::capitalised;

/// Hazard ratios further from 1 than this are drawn at the end of the axis.
const MOST_HAZARD_RATIO: f64 = 50.0;

impl Shown for Survival {
    const MEASURE: &str = "Concordance (Harrell's C) is how often, of two patients, the one with the higher risk has the event first.";
    const INTERVAL: &str =
        "comes from each patient's influence on the score, widened to allow for the overlap between folds";

    fn other_scores(_: &Answer<Self>, scores: &SurvivalScores) -> String {
        scores_in_words(scores)
    }

    fn features(page: &mut Page, answer: &Answer<Self>, own: &SurvivalDetails) {
        let adjusted = if answer.covariates.is_empty() { "" } else { ", adjusted for the covariates" };
        let meaning = format!(
            "The hazard ratio is that of one standard deviation more, or of the named category or value{adjusted}"
        );
        effects::table(page, &own.genes, answer.held_out.is_some(), "Hazard ratio", &meaning);
        let text = "The same, with 95% intervals that do not allow for the selection. Above 1, the event comes sooner.";
        page.figure("hazard-ratios", Caption::new("Hazard ratios", text), hazard_ratios(&own.genes));
    }

    fn predictions(
        page: &mut Page,
        _: &Answer<Self>,
        scores: &SurvivalScores,
        own: Option<&SurvivalDetails>,
    ) {
        let Some(own) = own else { return page.paragraph(&scores_in_words(scores)) };
        let text = "Each patient was put in a group while held out, by cut points that part the training samples into thirds.";
        let test = own.log_rank.as_ref().map(log_rank).unwrap_or_default();
        kaplan_meier(
            page,
            Caption::new("Survival of the held-out risk groups", format!("{text}{test}")),
            &own.risk_groups,
            &own.times,
        );
        let bins = own.calibration.iter().map(|bin| (bin.predicted, bin.observed, bin.interval));
        let text = "Patients are grouped by their held-out prediction; observed survival is Kaplan and Meier's, with \
                    95% intervals. Good calibration follows the diagonal.";
        let caption = Caption::new(format!("Calibration at time {}", own.horizon), text);
        calibration::figure(page, caption, "survival", &Vec::from_iter(bins));
        groups_table(page, &own.risk_groups);
    }

    fn features_csv(_: &Answer<Self>, own: &SurvivalDetails) -> String {
        effects::csv(&own.genes, "hazard_ratio")
    }

    fn predictions_csv(_: &Answer<Self>, own: Option<&SurvivalDetails>) -> String {
        let mut file = Csv::new(["sample", "time", "event", "risk", "risk_group", "survival"]);
        for sample in own.iter().flat_map(|own| &own.samples) {
            let truth = [sample.id.clone(), sample.time.to_string(), u8::from(sample.event).to_string()];
            file.row(truth.into_iter().chain([
                single(Some(sample.risk)),
                sample.group.to_string(),
                single(Some(sample.survival)),
            ]));
        }
        file.finish()
    }
}

pub(crate) fn scores_in_words(scores: &SurvivalScores) -> String {
    let [uno, brier] = [scores.uno, scores.brier]
        .map(|score| score.map_or("undefined".to_owned(), |score| format!("{score:.3}")));
    format!("Up to time {}, Uno's C is {uno} and the integrated Brier score {brier}.", scores.horizon)
}

fn log_rank(test: &LogRank) -> String {
    format!(
        " The log-rank statistic is {:.1}, with {}; the usual p-value would be too small \
         for cross-validated groups.",
        test.statistic,
        verdict::p_by_shuffling(test.p_value, test.permutations)
    )
}

fn hazard_ratios(effects: &[Effect]) -> Drawing {
    let row = |effect: &Effect| {
        let (ratio, ends) = (effect.effect?, effect.interval.map(|Interval { low, high }| [low, high]));
        Some(Row::new(
            effects::name(effect),
            if effect.is_covariate { Mark::Other(ratio, ends) } else { Mark::Main(ratio, ends) },
        ))
    };
    let rows = Vec::from_iter(effects.iter().take(MOST_SHOWN).filter_map(row));
    let extent = rows
        .iter()
        .flat_map(Row::extent)
        .map(|ratio| ratio.clamp(MOST_HAZARD_RATIO.recip(), MOST_HAZARD_RATIO));
    forest::draw(&rows, Axis::logarithmic("Hazard ratio (log scale)", extent.chain([0.5, 2.0])), Some(1.0), 2)
}

/// The curves of the risk groups, with the patients at risk at some round `times` below them.
pub(crate) fn kaplan_meier(page: &mut Page, caption: Caption, groups: &[GroupCurve], times: &[f64]) {
    let points = |group: &GroupCurve| {
        Vec::from_iter(group.curve.iter().map(|&[time, survival]| [time, 100.0 * survival]))
    };
    let last =
        groups.iter().flat_map(|group| &group.curve).map(|[time, _]| *time).fold(f64::MIN_POSITIVE, f64::max);
    let step = times.get(1).copied().unwrap_or(last);
    let x = Axis::between("Time", 0.0, last).with_ticks_every(step);
    let mut chart = Chart::new(x, Axis::percentages("Free of the event"), HALF).with_sides([104.0, 0.0]);
    for group in groups {
        chart.curve(series::staircase(points(group)), ink(group.name));
        chart.dots(
            group.censored.iter().map(|&[time, survival]| [time, 100.0 * survival]),
            ink(group.name).with_opacity(0.0),
            1.8,
        );
    }
    let mut drawing = chart.draw();
    let y = drawing.new_line();
    drawing.label([4.0, y], "Number at risk", Anchor::Start, BLACK);
    for group in groups {
        let (y, colour) = (drawing.new_line(), ink(group.name).colour);
        drawing.label([4.0, y], &capitalised(&group.name.to_string()), Anchor::Start, colour);
        for (&time, at_risk) in times.iter().zip(&group.at_risk) {
            drawing.label([drawing.pixel([time, 0.0])[0], y], &at_risk.to_string(), Anchor::Middle, colour);
        }
    }
    let row = |name: RiskGroup, [time, survival]: [f64; 2]| {
        vec![Value::text(name.to_string()), Value::text(time.to_string()), Value::number(survival, 2)]
    };
    let rows = groups.iter().flat_map(|group| points(group).into_iter().map(|point| row(group.name, point)));
    let mut caption =
        page.with_csv("kaplan-meier", caption, &Table::of(["group", "time", "free of the event (%)"], rows));
    caption.text += " Rings mark censored patients.";
    page.figure("kaplan-meier", caption, drawing);
}

pub(crate) fn groups_table(page: &mut Page, groups: &[GroupCurve]) {
    let row = |group: &GroupCurve| {
        let ratios =
            group.hazard_ratio.map_or([None; 3], |(ratio, ends)| [ratio, ends.low, ends.high].map(Some));
        let about =
            [Value::text(group.name.to_string()), Value::Count(group.patients), Value::Count(group.events)];
        about.into_iter().chain(ratios.map(|ratio| Value::number(ratio, 2))).collect()
    };
    let table = Table::of(
        ["Risk", "Patients", "Events", "Hazard ratio", "95% low", "95% high"],
        groups.iter().map(row),
    );
    page.table(
        "risk-groups",
        Caption::new("The risk groups", "Hazard ratios are against the lowest group."),
        &table,
    );
}

fn ink(group: RiskGroup) -> Ink {
    Ink::solid(match group {
        RiskGroup::Low => BLUE,
        RiskGroup::Intermediate => GREY,
        RiskGroup::High => VERMILION,
    })
}
