//! Naming winners: by the corrected t-test within a data set, and by Friedman's test across data sets.

use fs_eval::Protocol;
use fs_eval::stats::{self, Undefined};
use ndarray::Array2;

use super::ALPHA;
use super::exhibit::Exhibit;
use super::significance::test_runs;
use crate::document::{Figure, Origin, Plot, RankedMethod, Table, Value};
use crate::measure::{Aggregate, Measure};
use crate::runs::Runs;

struct Standing<'a> {
    name: String,
    runs: Runs<'a>,
    score: f64,
}

/// The methods on one data set, best held-out score first.
pub(super) fn within_data(exhibit: &Exhibit<'_>) -> Option<Table> {
    let measure = exhibit.measure();
    let standing = |(name, runs): (String, _)| {
        Some(Standing { name, runs, score: Runs::summary(&runs, Aggregate::mean(measure))? })
    };
    let mut standings = Vec::from_iter(exhibit.named_runs(Protocol::Nested).into_iter().filter_map(standing));
    standings.sort_by(|a, b| measure.merit(b.score).total_cmp(&measure.merit(a.score)));
    let p_values = against_the_first(&standings, measure);
    let row = |(place, Standing { name, runs, score }): (usize, &Standing<'_>)| {
        let mean = |measure: Measure| measure.cell(runs.summary(Aggregate::mean(measure)));
        let p_value = if place == 0 { f64::NAN } else { p_values[place - 1] };
        vec![
            Value::Count(1 + standings.iter().take_while(|other| other.score != *score).count()),
            Value::text(name),
            measure.cell(*score),
            measure.cell(runs.search_score(measure)),
            mean(Measure::Size),
            mean(Measure::Stability),
            if p_value.is_nan() { Value::Missing } else { Value::P(p_value) },
        ]
    };
    let rows = standings.iter().enumerate().map(row).collect();
    let held_out = format!("held-out {}", measure.heading());
    let headings = [&held_out, "search score", "size", "stability", "p against first"].map(str::to_owned);
    let has_search_scores = standings.iter().any(|standing| standing.runs.search_score(measure).is_some());
    let caption = format!(
        "{}{} p is from the corrected resampled t-test on {} shared splits, with Holm's adjustment over all pairs.",
        conclusion(&standings, &p_values)?,
        if has_search_scores { " The search score is optimistic." } else { "" },
        standings[0].runs.runs.len(),
    );
    let table = exhibit.table(&caption, &["rank", "method"], headings.into(), rows)?;
    Some(Table { best: vec![(0, table.key_columns)], ..table })
}

/// The adjusted p-value of each method but the first; NaN where there is none. The first was picked by its
/// score, so the adjustment counts every pair.
fn against_the_first(standings: &[Standing<'_>], measure: Measure) -> Vec<f64> {
    let p_value = |a: &Standing<'_>, b: &Standing<'_>| match test_runs(a.runs, b.runs, measure) {
        Some(Ok(comparison)) => comparison.p_value,
        Some(Err(Undefined::AllTied)) => 1.0,
        _ => f64::NAN,
    };
    let pairs = standings
        .iter()
        .enumerate()
        .flat_map(|(at, a)| standings[at + 1..].iter().map(move |b| p_value(a, b)));
    let mut adjusted = stats::holm(&Vec::from_iter(pairs));
    adjusted.truncate(standings.len().saturating_sub(1));
    adjusted
}

fn conclusion(standings: &[Standing<'_>], p_values: &[f64]) -> Option<String> {
    let (first, others) = standings.split_first()?;
    let close = others.iter().zip(p_values).filter(|(_, p)| p.is_nan() || **p >= ALPHA);
    let close = Vec::from_iter(close.map(|(standing, _)| standing.name.as_str()));
    Some(match close.len() {
        _ if others.is_empty() => "There is no other method to compare.".to_owned(),
        0 => format!("Winner: {}, significantly better than every other method.", first.name),
        count if count == others.len() => {
            format!("No winner: {} cannot be told from any other method.", first.name)
        }
        _ => format!("No single winner: {} cannot be told from {}.", first.name, close.join(", ")),
    })
}

/// Mean ranks over the data sets, of the methods that finished on all of them.
pub(super) fn across_data(exhibit: &Exhibit<'_>, protocol: Protocol) -> Option<(Table, Figure)> {
    let (lens, measure) = (&exhibit.lens, exhibit.measure());
    let (mut names, mut scores) = (Vec::new(), Vec::new());
    for (name, entrants) in lens.methods(&exhibit.item.methods) {
        let each = lens
            .each_data()
            .map(|lens| lens.value(&entrants, Aggregate::mean(measure), Origin::Ours(protocol)));
        if let Some(each) = each.collect::<Option<Vec<_>>>() {
            names.push(name);
            scores.push(each);
        }
    }
    let by_set = Array2::from_shape_fn((lens.data.len(), names.len()), |(set, method)| scores[method][set]);
    let test = stats::friedman(by_set.view(), measure.better()).ok()?;
    let critical_difference = stats::critical_difference(names.len(), test.n_sets, ALPHA).ok()?;
    let order = test.order();
    let row = |&method: &usize| {
        let p = if method == order[0] { Value::Missing } else { Value::P(test.nemenyi_p(order[0], method)) };
        let mean = measure.cell(stats::mean(&scores[method]));
        vec![Value::text(names[method]), Value::number(test.mean_ranks[method], 2), mean, p]
    };
    let caption = format!(
        "Friedman's test of {} over {} data sets: p = {}, so the methods {}. By Nemenyi's test, mean ranks differ \
         if they are more than {critical_difference:.2} apart. {}",
        measure.in_words(),
        test.n_sets,
        Value::P(test.p_value),
        if test.p_value < ALPHA { "differ" } else { "cannot be told apart" },
        lens.data_in_words(),
    );
    let headings = vec!["mean rank".to_owned(), measure.heading(), "p against first".to_owned()];
    let table = exhibit.table(&caption, &["method"], headings, order.iter().map(row).collect())?;
    let ranked =
        |&method: &usize| RankedMethod { name: names[method].to_owned(), mean_rank: test.mean_ranks[method] };
    let methods = Vec::from_iter(order.iter().map(ranked));
    let plot = Plot::CriticalDifference {
        cliques: cliques(&methods, critical_difference),
        methods,
        critical_difference,
    };
    let caption =
        format!("A bar joins methods that Nemenyi's test cannot tell apart. {}", lens.data_in_words());
    let mut figure = exhibit.figure(&caption, "mean rank", "", plot);
    figure.id += "-diagram";
    Some((table, figure))
}

fn cliques(methods: &[RankedMethod], critical_difference: f64) -> Vec<(usize, usize)> {
    let mut cliques: Vec<(usize, usize)> = Vec::new();
    for (first, method) in methods.iter().enumerate() {
        let last =
            methods.partition_point(|other| other.mean_rank - method.mean_rank <= critical_difference) - 1;
        if last > first && cliques.last().is_none_or(|&(_, end)| last > end) {
            cliques.push((first, last));
        }
    }
    cliques
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cliques_are_maximal_and_leave_out_a_method_that_stands_alone() {
        let methods =
            [1.0, 3.0, 3.5, 4.0, 4.75].map(|mean_rank| RankedMethod { name: String::new(), mean_rank });
        assert_eq!(cliques(&methods, 1.0), [(1, 3), (3, 4)]);
    }
}
