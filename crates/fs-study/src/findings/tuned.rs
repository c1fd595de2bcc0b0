//! The table of the parameters that searches chose.

use fs_eval::Protocol;

use super::exhibit::Exhibit;
use super::lens::Lens;
use crate::distinct;
use crate::document::{Origin, Table, Value};
use crate::record::Entrant;

/// The value that the searches chose most often for each tuned parameter.
pub(super) fn tuned(exhibit: &Exhibit<'_>) -> Option<Table> {
    let origins = exhibit.origins();
    let mut rows = Vec::new();
    for lens in exhibit.lens.each_data() {
        let arms = lens.arms(&exhibit.item.methods).into_iter();
        let searched = distinct(arms.flat_map(|arm| arm.tuned.iter().map(|name| (&arm.entrant, name))));
        for (entrant, parameter) in searched {
            let printed_name = exhibit.item.published_as.get(parameter).unwrap_or(parameter);
            let chosen = |origin: &Origin| match *origin {
                Origin::Published => lens.printed_of_data(printed_name).map(|printed| printed.value.clone()),
                Origin::Ours(protocol) => commonest(&lens, entrant, protocol, parameter),
            };
            let keys = [&lens.data[0].label(), &entrant.method, parameter].map(Value::text);
            let cells = origins.iter().map(|origin| chosen(origin).map_or(Value::Missing, Value::Text));
            rows.push(keys.into_iter().chain(cells).collect());
        }
    }
    let caption = "The value chosen most often, and in how many runs; a tie goes to the earlier run.";
    let headings = origins.iter().map(|origin| origin.label().to_owned());
    exhibit.table(caption, &["data", "method", "parameter"], headings.collect(), rows)
}

fn commonest(lens: &Lens<'_>, entrant: &Entrant, protocol: Protocol, parameter: &str) -> Option<String> {
    let runs = lens.results.runs(lens.data[0], entrant, protocol)?.runs;
    let chosen = Vec::from_iter(runs.iter().filter_map(|run| run.model.param(parameter)));
    let count = |value: &str| chosen.iter().filter(|other| **other == value).count();
    let value = chosen.iter().rev().max_by_key(|value| count(value))?;
    Some(format!("{value} ({} of {})", count(value), runs.len()))
}
