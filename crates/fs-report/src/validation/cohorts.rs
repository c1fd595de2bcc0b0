//! Who was tested: the subgroups of the new cohort, and both cohorts side by side.

use fs_select::validate::{Characteristic, Distribution, Subgroup, Validation};
use fs_select::{Interval, OutcomeKind};

use super::calibration::mean;
use crate::document::{Table, Value};
use crate::measure::Units;
use crate::page::{Caption, Page};
use crate::plot::forest::{Mark, Row};
use crate::selection::estimate;
use crate::words::{capitalised, count, grouped, percent, significant};

/// A category with more levels than this is not listed level by level.
const MOST_LEVELS: usize = 30;

/// A line for each subgroup, for a terminal.
pub(super) fn lines(validation: &Validation) -> impl Iterator<Item = String> {
    validation.subgroups.iter().map(|Subgroup { name, tested, .. }| {
        let score = tested.scores.headline().map_or("one class only".to_owned(), |own| {
            format!("{} {}", own.name, Units(validation.outcome).with_interval(own.value, own.interval))
        });
        let by = validation.by.as_deref().unwrap_or("subgroup");
        format!("  {by} {name}, {}: {score}", count(tested.samples, "sample"))
    })
}

pub(super) fn subgroups(page: &mut Page, validation: &Validation) {
    let (all, units) = (&validation.subgroups, Units(validation.outcome));
    if all.is_empty() {
        return;
    }
    let by = validation.by.as_deref().unwrap_or("subgroup");
    page.section(&format!("By {by}"));
    if let Some(whole) = validation.tested.scores.headline() {
        let row = |Subgroup { name, tested, .. }: &Subgroup| {
            let own = tested.scores.headline()?;
            let mark = Mark::Other(units.scaled(own.value), Some(units.ends(own.interval)));
            Some(Row::new(format!("{name} ({})", count(tested.samples, "sample")), mark))
        };
        let together =
            Row::new("All", Mark::Main(units.scaled(whole.value), Some(units.ends(whole.interval))));
        let rows = Vec::from_iter(all.iter().filter_map(row).chain([together]));
        let text = "Lines are 95% intervals. Small subgroups differ by chance, so read the intervals before the dots.";
        let caption = Caption::new(format!("{} in each subgroup", capitalised(whole.name)), text);
        estimate::figure(page, "subgroups", caption, &rows, &whole, units);
    }
    let row = |Subgroup { name, events, tested, means }: &Subgroup| {
        let rates = tested.scores.classes().map(|own| {
            let ends = own.intervals;
            [(own.auc, ends.auc), (own.sensitivity, ends.sensitivity), (own.specificity, ends.specificity)]
        });
        let means =
            [0, 1].map(|side| means.map_or(Value::Missing, |means| mean(validation.outcome, means[side])));
        let about = [Value::text(name), Value::Count(tested.samples), Value::Count(tested.patients)];
        let rates = rates.into_iter().flatten().map(|(rate, ends)| with_interval(rate, ends));
        about.into_iter().chain(events.map(Value::Count)).chain(rates).chain(means).collect()
    };
    let rates = validation.tested.scores.classes().map(|_| ["AUC", "Sensitivity", "Specificity"]);
    let headings = [by, "Samples", "Patients"]
        .into_iter()
        .chain(all[0].events.map(|_| "Events"))
        .chain(rates.into_iter().flatten())
        .chain(["Predicted", "Observed"]);
    let aside = match validation.outcome {
        OutcomeKind::Classes => " Brackets hold 95% intervals.",
        OutcomeKind::Survival => " They are unknown where nobody was followed until the horizon.",
        OutcomeKind::Number => "",
    };
    let caption = Caption::new(
        "The subgroups",
        format!("Predicted and observed are the means that calibration compares.{aside}"),
    );
    page.table("subgroup-scores", caption, &Table::of(headings, all.iter().map(row)));
}

/// As in "0.85 (0.64 to 0.95)".
fn with_interval(rate: Option<f64>, interval: Option<Interval>) -> Value {
    let ends = interval.map(|Interval { low, high }| format!(" ({low:.2} to {high:.2})")).unwrap_or_default();
    rate.map_or(Value::Missing, |rate| Value::Text(format!("{rate:.2}{ends}")))
}

pub(super) fn characteristics(page: &mut Page, validation: &Validation) {
    page.section("The two cohorts");
    let mut rows = Vec::new();
    for Characteristic { name, training, new } in &validation.characteristics {
        let has_gaps = training.iter().chain([new]).any(|own| own.missing() > 0.0);
        let mut training =
            training.iter().flat_map(|own| cells(own, has_gaps)).map(|(_, text)| Value::Text(text));
        rows.extend(cells(new, has_gaps).into_iter().map(|(part, text)| {
            vec![Value::Text(format!("{name}{part}")), training.next().unwrap_or_default(), Value::Text(text)]
        }));
    }
    let table = Table::of(["Characteristic", "Training", "This cohort"], rows);
    let aligned = if validation.is_aligned { " Values are as measured, before aligning." } else { "" };
    let text = format!(
        "The outcome and the panel's features, as shares or as the median with its quartiles. Any counts of reads are divided by each sample's depth, and several training cohorts are pooled on their own scales.{aligned}"
    );
    page.table("cohorts", Caption::new("Characteristics", text), &table);
}

/// For each row that describes a distribution: what follows the name, and the text.
fn cells(distribution: &Distribution, with_gaps: bool) -> Vec<(String, String)> {
    let mut cells = match distribution {
        Distribution::Count(number) => vec![(String::new(), grouped(*number))],
        Distribution::Categories { shares, .. } => shares
            .iter()
            .take(MOST_LEVELS)
            .map(|(level, share)| (format!(": {level}"), percent(*share)))
            .collect(),
        Distribution::Numbers { quartiles, .. } => {
            let text = quartiles.map(|quartiles| {
                let [low, median, high] = quartiles.map(|value| significant(value, 3));
                format!("{median} ({low} to {high})")
            });
            vec![(String::new(), text.unwrap_or_default())]
        }
    };
    cells.extend(with_gaps.then(|| (" is missing".to_owned(), percent(distribution.missing()))));
    cells
}
