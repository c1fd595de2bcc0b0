//! Tables of what was run: the data and the recipes.

use super::exhibit::Exhibit;
use crate::distinct;
use crate::document::{Table, Value};
use crate::record::{Arm, DataFacts};

/// Enough of a SHA-256 to tell files apart.
const CHECKSUM_DIGITS: usize = 12;

pub(super) fn data(exhibit: &Exhibit<'_>) -> Option<Table> {
    let row = |facts: &&DataFacts| {
        let classes = facts.classes.iter().map(|(class, count)| format!("{class} {count}"));
        vec![
            Value::Text(facts.label()),
            Value::Count(facts.n_samples()),
            Value::Count(facts.features),
            Value::Count(facts.missing),
            Value::Text(Vec::from_iter(classes).join(", ")),
            facts.events.map_or(Value::Missing, Value::Count),
            Value::text(&facts.file),
            Value::Text(facts.checksum.chars().take(CHECKSUM_DIGITS).collect()),
        ]
    };
    let columns = ["samples", "features", "gaps", "classes", "events", "file", "SHA-256"].map(str::to_owned);
    exhibit.table("", &["data"], columns.into(), exhibit.lens.data.iter().map(row).collect())
}

/// One row for each distinct recipe of an entrant; data sets and protocols are named where recipes differ.
pub(super) fn recipes(exhibit: &Exhibit<'_>) -> Option<Table> {
    let arms = exhibit.lens.arms(&exhibit.item.methods);
    let mut rows = Vec::new();
    for entrant in exhibit.entrants() {
        let own = Vec::from_iter(arms.iter().copied().filter(|arm| arm.entrant == *entrant));
        for recipe in distinct(own.iter().map(|arm| &arm.recipe)) {
            let where_used = |name: fn(&Arm) -> &str| {
                let used = distinct(own.iter().filter(|arm| arm.recipe == *recipe).map(|arm| name(arm)));
                let everywhere = own.iter().all(|arm| used.contains(&name(arm)));
                if everywhere { Value::Missing } else { Value::Text(used.join(", ")) }
            };
            rows.push(vec![
                Value::text(&entrant.method),
                Value::text(&entrant.classifier),
                where_used(|arm| &arm.data),
                where_used(|arm| arm.protocol.label()),
                Value::text(recipe),
            ]);
        }
    }
    let columns = ["data", "protocol", "recipe"].map(str::to_owned);
    exhibit.table("", &["method", "classifier"], columns.into(), rows)
}
