//! Whether the predictions can be taken at their word, and whether acting on them would do good.

use fs_eval::NetBenefit;
use fs_select::validate::{Calibration, TestedScores, Validation};
use fs_select::{OutcomeKind, Rate};

use crate::document::{Table, Value};
use crate::page::{Caption, Page};
use crate::plot::ink::{BLACK, BLUE, GREY};
use crate::plot::{Axis, Chart, HALF, Ink, Swatch, calibration};
use crate::words::{capitalised, percent, significant};

/// With more classes than this, only the table is given.
const MOST_DRAWN: usize = 6;

/// What is predicted, to follow "the mean".
fn subject(validation: &Validation, own: &Calibration) -> String {
    match (&own.class, &validation.tested.scores) {
        (Some(class), _) => format!("probability of “{class}”"),
        (_, TestedScores::Survival(scores)) => format!("probability of the event by time {}", scores.horizon),
        _ => "prediction".to_owned(),
    }
}

/// A share to three decimals, or a number to four digits.
pub(super) fn mean(outcome: OutcomeKind, mean: f64) -> Value {
    if outcome == OutcomeKind::Number { Value::significant(mean, 4) } else { Value::number(mean, 3) }
}

fn mean_in_words(outcome: OutcomeKind, mean: f64) -> String {
    if outcome == OutcomeKind::Number { significant(mean, 3) } else { percent(mean) }
}

pub(super) fn line(validation: &Validation) -> Option<String> {
    let is_above = |rate: Option<Rate>, ideal: f64| rate.is_some_and(|rate| rate.interval.low > ideal);
    let is_below = |rate: Option<Rate>, ideal: f64| rate.is_some_and(|rate| rate.interval.high < ideal);
    let gap = |own: &&Calibration| (own.predicted - own.observed).abs();
    let own = validation.calibration.iter().max_by(|a, b| gap(a).total_cmp(&gap(b)))?;
    let faults = [
        (is_above(own.intercept, 0.0), "too low"),
        (is_below(own.intercept, 0.0), "too high"),
        (is_below(own.slope, 1.0), "too extreme"),
        (is_above(own.slope, 1.0), "too cautious"),
    ];
    let faults = Vec::from_iter(faults.into_iter().filter_map(|(applies, fault)| applies.then_some(fault)));
    let finding = if faults.is_empty() {
        String::new()
    } else {
        format!("the predictions are {}: ", faults.join(" and "))
    };
    let [predicted, observed] =
        [own.predicted, own.observed].map(|mean| mean_in_words(validation.outcome, mean));
    let slope =
        own.slope.map(|slope| format!(", and the calibration slope is {}", Value::number(slope.value, 2)));
    let subject = subject(validation, own);
    Some(capitalised(&format!(
        "{finding}the mean {subject} is {predicted} against {observed} observed{}.",
        slope.unwrap_or_default()
    )))
}

pub(super) fn sections(page: &mut Page, validation: &Validation) {
    let all = &validation.calibration;
    if all.is_empty() {
        return;
    }
    page.section("Calibration");
    table(page, validation);
    let drawn =
        Vec::from_iter(all.iter().filter(|own| all.len() <= MOST_DRAWN && !own.bins.is_empty()).zip(1..));
    let id =
        |name: &str, number: usize| if all.len() > 1 { format!("{name}-{number}") } else { name.to_owned() };
    for &(own, number) in &drawn {
        let text = "Patients are grouped by their prediction, and lines are 95% intervals. Good calibration follows the diagonal.";
        let caption = Caption::new(format!("The {}, predicted and observed", subject(validation, own)), text);
        calibration::figure_as(page, &id("calibration", number), caption, "share", &own.bins);
    }
    if !drawn.is_empty() {
        page.section("Would acting on it do good?");
        page.paragraph(
            "Suppose that a patient is treated once their probability reaches some threshold. Net benefit is the share \
             of patients that is rightly treated, less the share that is needlessly treated times the odds of that \
             threshold. The panel helps at the thresholds where its curve is the highest.",
        );
    }
    for (own, number) in drawn {
        decision_curve(page, &id("decision-curve", number), &subject(validation, own), own);
    }
}

fn table(page: &mut Page, validation: &Validation) {
    let rows = validation.calibration.iter().flat_map(|own| {
        let of = own
            .class
            .as_ref()
            .filter(|_| validation.calibration.len() > 1)
            .map(|class| format!(" of “{class}”"));
        let mean = |value: f64| [mean(validation.outcome, value), Value::Missing, Value::Missing];
        let line = |rate: Option<Rate>| {
            let ends =
                rate.map_or([None; 3], |own| [own.value, own.interval.low, own.interval.high].map(Some));
            ends.map(|value| Value::number(value, 3))
        };
        [
            ("Mean predicted", mean(own.predicted)),
            ("Mean observed", mean(own.observed)),
            ("Intercept", line(own.intercept)),
            ("Slope", line(own.slope)),
        ]
        .map(|(name, cells)| {
            [Value::Text(format!("{name}{}", of.as_deref().unwrap_or_default()))]
                .into_iter()
                .chain(cells)
                .collect()
        })
    });
    let mut text = "The intercept is 0 if predictions are right on average, and above 0 if they are too low. The slope is 1 \
                    if they are as sure as they should be, and below 1 if they are too extreme."
        .to_owned();
    if validation.outcome == OutcomeKind::Classes {
        text +=
            " Probabilities assume the training prevalence, so another mix of classes moves the intercept.";
    }
    let table = Table::of(["Measure", "Estimate", "95% low", "95% high"], rows);
    page.table("calibration-line", Caption::new("Calibration intercept and slope", text), &table);
}

fn decision_curve(page: &mut Page, id: &str, subject: &str, own: &Calibration) {
    /// Harm is shown down to this share of the greatest possible benefit.
    const HARM_SHOWN: f64 = 0.25;
    let top = own.observed.max(0.01);
    let y = Axis::between("Net benefit", -HARM_SHOWN * top, 1.05 * top);
    let floor = y.low;
    let mut chart = Chart::new(Axis::percentages("Threshold"), y, HALF).with_height(240.0);
    for (line, (name, colour)) in
        [("Treat nobody", BLACK), ("Treat all", GREY), ("Panel", BLUE)].into_iter().enumerate()
    {
        let benefit = |point: &NetBenefit| [0.0, point.everybody, point.panel][line];
        let points =
            Vec::from_iter(own.net_benefit.iter().map(|point| [100.0 * point.threshold, benefit(point)]));
        for visible in points.split(|&[_, benefit]| benefit < floor).filter(|run| run.len() > 1) {
            chart.curve(visible.iter().copied(), Ink::solid(colour));
        }
        chart.key(name, Ink::solid(colour), Swatch::Line);
    }
    let row = |point: &NetBenefit| {
        vec![
            Value::number(point.threshold, 2),
            Value::number(point.panel, 4),
            Value::number(point.everybody, 4),
        ]
    };
    let table = Table::of(["threshold", "panel", "treat all"], own.net_benefit.iter().map(row));
    let caption = page.with_csv(id, Caption::new("Decision curve", format!("By the {subject}.")), &table);
    page.figure(id, caption, chart.draw());
}
