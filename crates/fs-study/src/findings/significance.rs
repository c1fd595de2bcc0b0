//! The tests that the studies used. Those across the runs of one data set take the runs for independent, so
//! they are applied to as-published results only; nested runs get the corrected t-test.

use fs_eval::Protocol;
use fs_eval::stats::{self, Comparison, PValue, Side, Undefined};

use super::exhibit::Exhibit;
use super::lens::{Lens, label, printed_cell};
use crate::document::{Origin, Table, Value};
use crate::measure::{Aggregate, Measure};
use crate::record::Entrant;
use crate::runs::Runs;

/// Tests two methods' runs on one data set; `None` if they lack the measure.
pub(super) fn test_runs(
    first: Runs<'_>,
    second: Runs<'_>,
    measure: Measure,
) -> Option<Result<Comparison, Undefined>> {
    Some(test_values(&first.each(measure)?, &second.each(measure)?, first.per_repeat))
}

/// Tests the values of runs, of which `per_repeat` hold out every row once.
pub(super) fn test_values(a: &[f64], b: &[f64], per_repeat: usize) -> Result<Comparison, Undefined> {
    if per_repeat == 1 {
        return stats::rank_sum(a, b, PValue::Normal);
    }
    // Run i of every method has the same split, so the shorter list of runs pairs with the start of the longer.
    let shared = a.len().min(b.len());
    stats::corrected_t_test(&a[..shared], &b[..shared], 1.0 / per_repeat as f64)
}

/// A test's p-value, and which side is ahead.
fn outcome_cells(
    outcome: Option<Result<Comparison, Undefined>>,
    measure: Measure,
    names: [&str; 2],
) -> [Value; 2] {
    match outcome {
        None => [Value::Missing, Value::Missing],
        Some(Err(reason)) => [Value::Missing, Value::Text(format!("undefined: {reason}"))],
        Some(Ok(comparison)) => {
            let ahead = match comparison.ahead(measure.better()) {
                Some(Side::First) => names[0],
                Some(Side::Second) => names[1],
                None => "neither",
            };
            [Value::P(comparison.p_value), Value::text(ahead)]
        }
    }
}

fn outcome_headings(protocols: &[Protocol]) -> impl Iterator<Item = String> {
    protocols.iter().flat_map(|protocol| ["p", "ahead"].map(|what| format!("{what}, {}", protocol.label())))
}

/// Each method against each rival, over the runs on each data set.
pub(super) fn rank_sum(exhibit: &Exhibit<'_>) -> Option<Table> {
    let (measure, protocols) = (exhibit.measure(), exhibit.protocols());
    let mut rows = Vec::new();
    for lens in exhibit.lens.each_data() {
        let (methods, rivals) = (lens.entrants(&exhibit.item.methods), lens.entrants(&exhibit.item.rivals));
        for (method, rival) in pairs(&methods, &rivals) {
            let (name, rival_name) = (label(method, &methods), label(rival, &rivals));
            let cells = protocols.iter().flat_map(|&protocol| {
                let runs = |entrant| lens.results.runs(lens.data[0], entrant, protocol);
                let outcome = runs(method).zip(runs(rival)).and_then(|(a, b)| test_runs(a, b, measure));
                outcome_cells(outcome, measure, [&name, &rival_name])
            });
            let keys = [&lens.data[0].label(), &name, &rival_name].map(Value::text);
            rows.push(keys.into_iter().chain(cells).collect());
        }
    }
    let caption = format!(
        "Two-sided tests of {}, unadjusted. As published: Wilcoxon's rank-sum test over the runs. Nested: the \
         corrected resampled t-test, since the folds share rows.",
        measure.in_words()
    );
    exhibit.table(&caption, &["data", "method", "against"], outcome_headings(&protocols).collect(), rows)
}

/// Each method against each rival, paired over data sets and classifiers.
pub(super) fn signed_rank(exhibit: &Exhibit<'_>) -> Option<Table> {
    let (lens, measure, protocols) = (&exhibit.lens, exhibit.measure(), exhibit.protocols());
    let (methods, rivals) = (lens.methods(&exhibit.item.methods), lens.methods(&exhibit.item.rivals));
    let mut rows = Vec::new();
    for ((name, own), (rival, theirs)) in pairs(&methods, &rivals) {
        let pair = format!("{name} vs {rival}");
        let published = printed_cell(lens.printed().find(|printed| printed.method == pair));
        let cells = protocols.iter().flat_map(|&protocol| {
            let (a, b) = paired_means(lens, own, theirs, Aggregate::mean(measure), protocol);
            let outcome = (!a.is_empty()).then(|| stats::signed_rank(&a, &b, PValue::Normal));
            outcome_cells(outcome, measure, [name, rival])
        });
        rows.push([Value::text(*name), Value::text(*rival), published].into_iter().chain(cells).collect());
    }
    let caption = format!(
        "Wilcoxon's signed-rank test of mean {}, paired by data set and classifier; two-sided and unadjusted. \
         Pairs that share a data set are not independent. {}",
        measure.in_words(),
        lens.data_in_words()
    );
    let headings = ["p, published".to_owned()].into_iter().chain(outcome_headings(&protocols));
    exhibit.table(&caption, &["method", "against"], headings.collect(), rows)
}

fn paired_means(
    lens: &Lens<'_>,
    own: &[&Entrant],
    theirs: &[&Entrant],
    column: Aggregate,
    protocol: Protocol,
) -> (Vec<f64>, Vec<f64>) {
    let on_one_set = |lens: Lens<'_>| {
        let value = |entrant| lens.value(&[entrant], column, Origin::Ours(protocol));
        Vec::from_iter(own.iter().filter_map(|&entrant| {
            value(entrant).zip(value(theirs.iter().find(|rival| rival.classifier == entrant.classifier)?))
        }))
    };
    lens.each_data().flat_map(on_one_set).unzip()
}

/// Each method with each rival but itself, and no pair twice.
fn pairs<'a, T: PartialEq>(methods: &'a [T], rivals: &'a [T]) -> Vec<(&'a T, &'a T)> {
    let mut pairs = Vec::new();
    for pair in methods.iter().flat_map(|method| rivals.iter().map(move |rival| (method, rival))) {
        if pair.0 != pair.1 && !pairs.contains(&(pair.1, pair.0)) {
            pairs.push(pair);
        }
    }
    pairs
}
