//! Bar charts of means.

use super::exhibit::Exhibit;
use super::lens::{Lens, Origin};
use crate::distinct;
use crate::document::{BarSeries, Figure, Plot};
use crate::experiment::layout::Names;
use crate::measure::Column;
use crate::protocol::Protocol;
use crate::record::Entrant;

fn column(exhibit: &Exhibit<'_>) -> Column {
    exhibit.item.columns.first().copied().unwrap_or(Column::mean(exhibit.measure()))
}

/// A group of bars for each method: one bar for each origin or, if methods come with several classifiers,
/// one for each classifier and a figure for each protocol.
pub(super) fn bars(exhibit: &Exhibit<'_>) -> Vec<Figure> {
    let (lens, column) = (&exhibit.lens, column(exhibit));
    let methods = lens.methods(&exhibit.item.methods);
    let categories = || methods.iter().map(|(name, _)| (*name).to_owned()).collect();
    let series = |name: &str, origin, classifier: Option<&str>| {
        let value = |(_, entrants): &(_, Vec<&Entrant>)| {
            let entrant =
                entrants.iter().find(|entrant| classifier.is_none_or(|name| entrant.classifier == name))?;
            lens.value(&[entrant], column, origin)
        };
        BarSeries { name: name.to_owned(), values: methods.iter().map(value).collect() }
    };
    if methods.iter().all(|(_, entrants)| entrants.len() == 1) {
        let series = exhibit.origins().into_iter().map(|origin| series(origin.label(), origin, None));
        return Vec::from_iter(chart(exhibit, "", categories(), series.collect()));
    }
    let classifiers = distinct(exhibit.entrants().into_iter().map(|entrant| entrant.classifier.as_str()));
    let by_classifier = |(exhibit, protocol): (Exhibit<'_>, Protocol)| {
        let series = classifiers.iter().map(|name| series(name, Origin::Ours(protocol), Some(name)));
        chart(&exhibit, "", categories(), series.collect())
    };
    exhibit.each_protocol().into_iter().filter_map(by_classifier).collect()
}

/// For each data set, the best of the methods beside the best of their rivals.
pub(super) fn best_of(exhibit: &Exhibit<'_>) -> Option<Figure> {
    let column = column(exhibit);
    let best = |lens: &Lens<'_>, names: &Names, origin| {
        // Picking by the held-out score would bias it, so ours are picked by the as-published one.
        let picked_by =
            if origin == Origin::Published { origin } else { Origin::Ours(Protocol::AsPublished) };
        let merit = |entrant| Some((entrant, column.merit(lens.value(&[entrant], column, picked_by)?)));
        let (best, _) =
            lens.entrants(names).into_iter().filter_map(merit).max_by(|a, b| a.1.total_cmp(&b.1))?;
        lens.value(&[best], column, origin)
    };
    let mut series = Vec::new();
    for origin in exhibit.origins() {
        for (side, names) in [("rival", &exhibit.item.rivals), ("method", &exhibit.item.methods)] {
            let values = exhibit.lens.each_data().map(|lens| best(&lens, names, origin)).collect();
            series.push(BarSeries { name: format!("best {side}, {}", origin.label()), values });
        }
    }
    let caption = "Nested bars show the method that was best as published.";
    chart(exhibit, caption, exhibit.lens.data.iter().map(|facts| facts.label()).collect(), series)
}

fn chart(
    exhibit: &Exhibit<'_>,
    caption: &str,
    categories: Vec<String>,
    mut series: Vec<BarSeries>,
) -> Option<Figure> {
    series.retain(|series| series.values.iter().any(Option::is_some));
    (!series.is_empty())
        .then(|| exhibit.figure(caption, "", &column(exhibit).heading(), Plot::Bars { categories, series }))
}
