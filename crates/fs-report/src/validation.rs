//! The report of an external validation.

mod calibration;
mod cohorts;

use fs_select::validate::{Curves, OperatingPoint, TestedClasses, TestedScores, Validation};
use fs_select::{Aim, Headline, Interval, OutcomeKind, Rate, Summary};

use crate::document::{Table, Value};
use crate::measure::Units;
use crate::page::{Caption, Page};
use crate::plot::forest::{Mark, Row};
use crate::selection::classes::{aim_in_words, confusion, curves};
use crate::selection::{estimate, numbers, survival, verdict};
use crate::words::{as_sentences, capitalised, count, p_value, percent, significant, some_of};
use crate::{File, scores};

/// `report.html`, with its figures in `figures/` and its tables in `tables/`.
pub fn validation_files(validation: &Validation) -> Vec<File> {
    let Validation { data, features, covariates, notes, .. } = validation;
    let on = if data.is_empty() { String::new() } else { format!(" on {data}") };
    let title = format!("Validation of a panel of {}{on}", count(features.len() - covariates, "feature"));
    let outcome = if validation.outcome == OutcomeKind::Survival { "the time to " } else { "" };
    let subtitle = format!("{}, predicting {outcome}“{}”", tested(validation), validation.label);
    let mut page = Page::new(&title, Some(&subtitle)).numbered();
    let headline = validation.tested.scores.headline();
    let is_good = headline.is_some_and(|own| own.interval.low > own.chance) && is_external(validation);
    page.callout(if is_good { "lead" } else { "lead caution" }, &validation_verdict(validation));
    page.callout("caution", &as_sentences(&validation_warnings(validation)));

    page.section("Discrimination");
    headline.inspect(|headline| beside_training(&mut page, validation, headline));
    discrimination(&mut page, validation);
    calibration::sections(&mut page, validation);
    cohorts::subgroups(&mut page, validation);
    cohorts::characteristics(&mut page, validation);
    page.section("Methods");
    page.styled("prose", &methods(validation));
    if !notes.is_empty() {
        page.section("How the table was read");
        page.list(&as_sentences(notes));
    }
    page.finish("report.html")
}

/// What a validation found, a sentence or two to a line, and then a line for each subgroup.
pub fn validation_text(validation: &Validation) -> String {
    Vec::from_iter(validation_verdict(validation).into_iter().chain(cohorts::lines(validation))).join("\n")
}

/// Reasons not to trust a validation, with any samples that were in training first.
pub fn validation_warnings(validation: &Validation) -> Vec<String> {
    let overlap = validation.in_training.iter().flat_map(|overlap| overlap.warnings());
    let unknown = "this panel is too old to recognise its training samples, so make sure that none is here";
    let unknown = validation.in_training.is_none().then(|| unknown.to_owned());
    overlap.chain(unknown).chain(validation.warnings.iter().cloned()).collect()
}

/// How the predictions compare with what was observed on average, if there is one thing to compare.
pub fn calibration_in_words(validation: &Validation) -> Option<String> {
    calibration::line(validation)
}

fn validation_verdict(validation: &Validation) -> Vec<String> {
    let (scores, units) = (&validation.tested.scores, Units(validation.outcome));
    let among = match is_external(validation) {
        true if validation.in_training.is_none() => format!("In {}", tested(validation)),
        true => format!("In {} new to the panel", tested(validation)),
        false => {
            format!("This is no external validation: in {} that include training samples", tested(validation))
        }
    };
    let first = match (scores.headline(), scores.classes()) {
        (Some(Headline { name, value, interval, chance }), _) => {
            let held_out = validation.held_out.as_ref().map(|scores| units.text(scores.headline().value));
            let promised =
                held_out.map(|score| format!(", against {score} held out in training")).unwrap_or_default();
            let doubt = if interval.low > chance { "" } else { " That is not clearly above chance." };
            format!("{among}, {name} is {}{promised}.{doubt}", units.with_interval(value, interval))
        }
        (None, classes) => {
            format!(
                "{among}, all of one class, {} are called rightly.",
                percent(classes.map_or(0.0, |own| own.accuracy))
            )
        }
    };
    let others = match scores {
        TestedScores::Classes(own) => {
            let auc = scores::auc_in_words(own).map(|auc| auc + ".");
            let aim = validation.operating_point.as_ref().map(|point| aim_against(point, own));
            Vec::from_iter(auc.into_iter().chain(scores::rates_in_words(own)).chain(aim)).join(" ")
        }
        TestedScores::Numbers(own) => numbers::error_in_words(own),
        TestedScores::Survival(own) => survival::scores_in_words(own),
    };
    let values = validation.predictive_values.as_ref().map(scores::predictive_values_in_words);
    let added = validation.added_value.as_ref().zip(scores.headline()).map(|(added, headline)| {
        verdict::added_value(added, &headline, units)
            + &validation.adjusted_hazard_ratio.map(adjusted).unwrap_or_default()
    });
    let lines = [Some(first), added, Some(others), values, calibration::line(validation)];
    lines.into_iter().flatten().filter(|line| !line.is_empty()).collect()
}

/// What the threshold was set for, and whether these `scores` clearly fall short of that.
fn aim_against(OperatingPoint { aim, positive, .. }: &OperatingPoint, scores: &TestedClasses) -> String {
    let (wanted, interval) = match *aim {
        Aim::Sensitivity(share) => (share, scores.intervals.sensitivity),
        Aim::Specificity(share) => (share, scores.intervals.specificity),
    };
    let is_missed =
        scores.positive.as_ref() == Some(positive) && interval.is_some_and(|ends| ends.high < wanted);
    format!(
        "The threshold was set for a {}{}.",
        aim_in_words(*aim),
        if is_missed { ", which this cohort misses" } else { "" }
    )
}

fn adjusted(Rate { value, interval: Interval { low, high } }: Rate) -> String {
    format!(
        " Beside the covariates, one standard deviation of the rest of the risk has a hazard ratio of {value:.2} ({low:.2} to {high:.2})."
    )
}

fn is_external(validation: &Validation) -> bool {
    validation
        .in_training
        .as_ref()
        .is_none_or(|overlap| overlap.is_left_out || overlap.same_values.is_empty())
}

/// As in "120 samples from 60 patients".
fn tested(Validation { tested, .. }: &Validation) -> String {
    let patients =
        (tested.patients < tested.samples).then(|| format!(" from {}", count(tested.patients, "patient")));
    count(tested.samples, "sample") + &patients.unwrap_or_default()
}

fn beside_training(page: &mut Page, validation: &Validation, headline: &Headline) {
    let units = Units(validation.outcome);
    let own = Row::new(
        "This cohort",
        Mark::Main(units.scaled(headline.value), Some(units.ends(headline.interval))),
    );
    let training = validation.held_out.as_ref().map(Summary::headline).map(|held_out| {
        Row::new(
            "Held out in training",
            Mark::Other(units.scaled(held_out.value), Some(units.ends(held_out.interval))),
        )
    });
    let alone = validation.added_value.as_ref().map(|added| {
        let mark = Mark::Other(units.scaled(added.alone), Some(units.ends(added.alone_interval)));
        Row::new("Only the covariates, fitted here", mark)
    });
    let caption =
        Caption::new(capitalised(headline.name), "Lines are 95% intervals, and the dashed line is chance.");
    estimate::figure(
        page,
        "estimate",
        caption,
        &Vec::from_iter([own].into_iter().chain(alone).chain(training)),
        headline,
        units,
    );
}

fn discrimination(page: &mut Page, validation: &Validation) {
    match (&validation.curves, validation.tested.scores.classes()) {
        (Curves::Classes { classes }, Some(own)) => {
            scores::table(page, own, validation.predictive_values.as_ref(), "");
            confusion::matrix(
                page,
                &own.classes,
                &own.confusion,
                "the panel's calls; shading is the share of the row.",
            );
            if own.classes.len() > 2 {
                let sizes = Vec::from_iter((0..own.classes.len()).map(|class| own.confusion.support(class)));
                let caption = Caption::new("Each class against the rest", "These count samples.");
                page.table(
                    "by-class",
                    caption,
                    &confusion::by_class((&own.classes, &sizes), None, &own.confusion),
                );
            }
            curves::discrimination(page, &own.classes, own.auc, classes);
        }
        (Curves::Numbers { points }, _) => {
            let text = "Each dot is a sample, and perfect predictions follow the diagonal.";
            let caption = Caption::new("Predictions against the outcome", text);
            let rows = points.iter().map(|point| point.map(|value| Value::significant(value, 7)).into());
            let caption =
                page.with_csv("predicted-observed", caption, &Table::of(["predicted", "observed"], rows));
            numbers::scatter(page, caption, &validation.label, points);
        }
        (Curves::Survival { risk_groups, times, log_rank_p }, _) => {
            let written = |p: f64| if p < 0.001 { "< 0.001".to_owned() } else { format!("= {}", p_value(p)) };
            let test =
                log_rank_p.map(|p| format!(" The log-rank test gives p {}.", written(p))).unwrap_or_default();
            let text =
                format!("The cut points are those that parted the training samples into thirds.{test}");
            survival::kaplan_meier(
                page,
                Caption::new("Survival of the risk groups", text),
                risk_groups,
                times,
            );
            survival::groups_table(page, risk_groups);
        }
        (Curves::Classes { .. }, None) => {}
    }
}

fn methods(validation: &Validation) -> String {
    const MOST_NAMED: usize = 30;
    let Validation { genesift, features, model, without_outcome, .. } = validation;
    let mut sentences = vec![format!(
        "We used genesift {genesift} to apply a fixed panel ({}; model “{model}”) to {}, with no refitting.",
        some_of(features, MOST_NAMED),
        tested(validation)
    )];
    sentences.extend(validation.operating_point.as_ref().map(
        |OperatingPoint { positive, threshold, .. }| {
            format!(
                "A sample was called “{positive}” if its score was above {}, as set in training.",
                significant(*threshold, 4)
            )
        },
    ));
    if validation.added_value.is_some() {
        sentences.push("For comparison, a linear model of the covariates alone was fitted to this cohort, which favours it.".into());
    }
    if validation.is_aligned {
        sentences.push("The features were first mapped onto the training scale, from this cohort's values but not its outcomes.".into());
    }
    if *without_outcome > 0 {
        sentences.push(format!("We left out {} with no usable outcome.", count(*without_outcome, "sample")));
    }
    sentences.push(match &validation.in_training {
        None => "The panel is too old to tell whether any of them was in training.".to_owned(),
        Some(overlap) if overlap.same_values.is_empty() => {
            "None had the values of a training sample.".to_owned()
        }
        Some(overlap) => {
            let verb = if overlap.is_left_out { "We left out" } else { "The scores include" };
            format!(
                "{verb} {} with the values of a training sample.",
                count(overlap.same_values.len(), "sample")
            )
        }
    });
    sentences.push(match validation.outcome {
        OutcomeKind::Classes => format!(
            "{}. The calibration intercept and slope come from logistic regression on the log odds of the predictions \
             (Cox 1958), and net benefit follows Vickers and Elkin (2006).",
            scores::INTERVALS
        ),
        OutcomeKind::Survival => "The interval of concordance comes from each patient's influence on it. The calibration \
             intercept and slope follow Crowson, Atkinson and Therneau (2016), with follow-up cut at the horizon, and net \
             benefit follows Vickers and Elkin (2006) with Kaplan-Meier estimates."
            .to_owned(),
        OutcomeKind::Number => "Intervals come from each patient's influence on the score, and the calibration \
             intercept and slope from least squares."
            .to_owned(),
    });
    sentences.join(" ")
}
