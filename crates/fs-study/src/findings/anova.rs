//! One-way ANOVA over the methods' as-published runs on each data set.

use fs_eval::Protocol;
use fs_eval::stats::{self, Variation};

use super::exhibit::Exhibit;
use super::lens::printed_cell;
use crate::document::{Table, Value};

const HEADINGS: [&str; 8] =
    ["df", "sum of squares", "mean square", "F", "p", "best mean", "F, published", "p, published"];

pub(super) fn anova(exhibit: &Exhibit<'_>) -> Option<Table> {
    let rows = exhibit.each_data().iter().flat_map(rows_of_data).collect();
    let caption = format!("One-way ANOVA of {} over the runs, as published.", exhibit.measure().heading());
    exhibit.table(&caption, &["data", "source"], HEADINGS.map(str::to_owned).into(), rows)
}

fn rows_of_data(exhibit: &Exhibit<'_>) -> Vec<Vec<Value>> {
    let row = |source: &str, cells: &[Value]| {
        let mut row = [&[Value::Text(exhibit.lens.data[0].label()), Value::text(source)], cells].concat();
        row.resize(2 + HEADINGS.len(), Value::Missing);
        row
    };
    let (names, samples) = exhibit.samples(Protocol::AsPublished);
    let table = match stats::anova(&samples) {
        Ok(table) => table,
        Err(reason) => return vec![row("between methods", &[Value::Text(format!("undefined: {reason}"))])],
    };
    let leaders = table.leaders(exhibit.measure().better());
    let leaders = Vec::from_iter(leaders.into_iter().map(|method| names[method].as_str())).join(", ");
    let test = [Value::number(table.f, 3), Value::P(table.p_value), Value::Text(leaders)];
    let published = ["anova_f", "anova_p"].map(|metric| printed_cell(exhibit.lens.printed_of_data(metric)));
    let between = [&variation(table.between)[..], &test, &published].concat();
    vec![row("between methods", &between), row("within methods", &variation(table.within))]
}

fn variation(row: Variation) -> [Value; 3] {
    [
        Value::Count(row.degrees_of_freedom),
        Value::number(row.sum_of_squares, 4),
        Value::number(row.mean_square(), 4),
    ]
}
