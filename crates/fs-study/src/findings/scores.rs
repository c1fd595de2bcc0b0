//! Tables of measures, ours beside the published ones.

use fs_eval::Protocol;

use super::exhibit::Exhibit;
use super::lens::Lens;
use crate::distinct;
use crate::document::{Origin, Table, Value};
use crate::experiment::layout::PerData;
use crate::measure::{Aggregate, Measure, Statistic};
use crate::record::Entrant;

/// A table may be printed alone, and these two headings are easily confused.
const BESIDE_PUBLISHED: &str = "Published is the study's figure; as published is our run of its protocol.";

/// One row for each data set and entrant, and one column for each measure and origin.
pub(super) fn scores(exhibit: &Exhibit<'_>) -> Option<Table> {
    let item = exhibit.item;
    let columns =
        if item.columns.is_empty() { vec![Aggregate::mean(exhibit.measure())] } else { item.columns.clone() };
    let origins = exhibit.origins();
    let pairs = Vec::from_iter(
        columns.iter().flat_map(|&column| origins.iter().map(move |&origin| (column, origin))),
    );
    let lenses = match item.per_data {
        PerData::Mean => vec![exhibit.lens.clone()],
        _ => exhibit.lens.each_data().collect(),
    };
    let mut rows = Vec::new();
    for lens in &lenses {
        let data = if item.per_data == PerData::Together {
            Value::Text(lens.data[0].label())
        } else {
            Value::Missing
        };
        for entrant in listed(exhibit, lens) {
            let keys = [data.clone(), Value::text(&entrant.method), Value::text(&entrant.classifier)];
            let cells = pairs.iter().map(|&(column, origin)| match (column.measure, origin) {
                (Measure::Improvement, Origin::Ours(_)) => {
                    column.measure.cell(improvement(lens, &entrant, item.baseline.as_deref(), origin))
                }
                _ => lens.cell(&entrant, column, origin),
            });
            rows.push(keys.into_iter().chain(cells).collect());
        }
    }
    let headings = pairs.iter().map(|(column, origin)| format!("{}, {}", column.heading(), origin.label()));
    exhibit.table(&caption(exhibit, &columns), &["data", "method", "classifier"], headings.collect(), rows)
}

/// The entrants that were run, then, if asked, those that are only quoted.
fn listed(exhibit: &Exhibit<'_>, lens: &Lens<'_>) -> Vec<Entrant> {
    let quoted = lens
        .printed()
        .filter(|printed| {
            exhibit.item.quoted && lens.data.iter().any(|facts| facts.published_as == printed.dataset)
        })
        .filter(|printed| lens.classifiers.picks(&printed.classifier))
        .map(|printed| Entrant { method: printed.method.clone(), classifier: printed.classifier.clone() });
    distinct(lens.entrants(&exhibit.item.methods).into_iter().cloned().chain(quoted))
}

/// The percentage by which accuracy exceeds the baseline's with the same classifier.
fn improvement(lens: &Lens<'_>, entrant: &Entrant, baseline: Option<&str>, origin: Origin) -> Option<f64> {
    let accuracy = |entrant| lens.value(&[entrant], Aggregate::mean(Measure::Accuracy), origin);
    let base = Entrant { method: baseline?.to_owned(), classifier: entrant.classifier.clone() };
    Some(100.0 * (accuracy(entrant)? / accuracy(&base)? - 1.0))
}

fn caption(exhibit: &Exhibit<'_>, columns: &[Aggregate]) -> String {
    let nested = exhibit.protocols().contains(&Protocol::Nested);
    let any = |wanted: fn(&Aggregate) -> bool| columns.iter().any(wanted);
    let averaged = format!("Averaged over the data sets. {}", exhibit.lens.data_in_words());
    let sentences = [
        (exhibit.item.per_data == PerData::Mean, averaged.as_str()),
        (!exhibit.item.published.is_empty(), BESIDE_PUBLISHED),
        (nested && any(|column| column.measure.is_pooled()), "Nested scores pool the folds of each repeat."),
        (
            nested && any(|column| column.statistic != Statistic::Mean),
            "Nested best and worst are those of whole repeats; spreads are those of single folds.",
        ),
        (
            nested && any(|column| column.measure == Measure::Fitness),
            "Nested fitness uses the held-out error.",
        ),
    ];
    Vec::from_iter(sentences.into_iter().filter_map(|(applies, sentence)| applies.then_some(sentence)))
        .join(" ")
}
