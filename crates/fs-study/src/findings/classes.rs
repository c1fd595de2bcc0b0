//! The table of error rates by class.

use super::exhibit::Exhibit;
use crate::document::{Origin, Table, Value};
use crate::measure::Measure;

/// False-positive and false-negative rates of each class against the rest.
pub(super) fn classes(exhibit: &Exhibit<'_>) -> Option<Table> {
    let (lens, origins) = (&exhibit.lens, exhibit.origins());
    let pairs =
        [Measure::Fpr, Measure::Fnr].map(|measure| origins.iter().map(move |&origin| (measure, origin)));
    let pairs = Vec::from_iter(pairs.into_iter().flatten());
    let mut rows = Vec::new();
    for entrant in exhibit.entrants() {
        for (class, (name, _)) in lens.data[0].classes.iter().enumerate() {
            let printed_name = exhibit.item.published_as.get(name).unwrap_or(name);
            let rate = |measure, origin| match origin {
                Origin::Published => lens.published_of_class(entrant, measure, printed_name),
                Origin::Ours(protocol) => {
                    lens.results.runs(lens.data[0], entrant, protocol)?.of_class(class, measure)
                }
            };
            let keys = [&entrant.method, &entrant.classifier, name].map(Value::text);
            let cells = pairs.iter().map(|&(measure, origin)| measure.cell(rate(measure, origin)));
            rows.push(keys.into_iter().chain(cells).collect());
        }
    }
    let headings = pairs.iter().map(|(measure, origin)| format!("{}, {}", measure.heading(), origin.label()));
    let caption = "Each class against the rest, with the predictions of all our runs pooled.";
    exhibit.table(caption, &["method", "classifier", "class"], headings.collect(), rows)
}
