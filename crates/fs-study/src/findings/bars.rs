//! Bar charts of means.

use fs_eval::Protocol;

use super::exhibit::Exhibit;
use super::lens::Lens;
use crate::distinct;
use crate::document::{BarSeries, Figure, Origin, Plot};
use crate::experiment::layout::Names;
use crate::measure::Aggregate;
use crate::record::Entrant;

fn column(exhibit: &Exhibit<'_>) -> Aggregate {
    exhibit.item.columns.first().copied().unwrap_or(Aggregate::mean(exhibit.measure()))
}

/// A group of bars for each method: one bar for each origin or, if methods come with several classifiers,
/// one for each classifier and a figure for each protocol.
pub(super) fn bars(exhibit: &Exhibit<'_>) -> Vec<Figure> {
    let (lens, column) = (&exhibit.lens, column(exhibit));
    let methods = lens.methods(&exhibit.item.methods);
    let categories = || methods.iter().map(|(name, _)| (*name).to_owned()).collect();
    let caption = if lens.data.len() > 1 { lens.data_in_words() } else { String::new() };
    let values = |origin, classifier: Option<&str>| {
        let value = |(_, entrants): &(_, Vec<&Entrant>)| {
            let entrant =
                entrants.iter().find(|entrant| classifier.is_none_or(|name| entrant.classifier == name))?;
            lens.value(&[entrant], column, origin)
        };
        methods.iter().map(value).collect()
    };
    if methods.iter().all(|(_, entrants)| entrants.len() == 1) {
        let series = exhibit.origins().into_iter().map(|origin| of_origin(origin, values(origin, None)));
        return Vec::from_iter(chart(exhibit, &caption, categories(), series.collect()));
    }
    let classifiers = distinct(exhibit.entrants().into_iter().map(|entrant| entrant.classifier.as_str()));
    exhibit.figure_per_protocol(|exhibit, protocol| {
        let series = classifiers.iter().map(|&name| BarSeries {
            name: name.to_owned(),
            origin: None,
            values: values(Origin::Ours(protocol), Some(name)),
        });
        chart(exhibit, &caption, categories(), series.collect())
    })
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
    let sides = [("best rival", &exhibit.item.rivals), ("best method", &exhibit.item.methods)];
    let groups =
        Vec::from_iter(exhibit.lens.each_data().flat_map(|lens| sides.map(|side| (lens.clone(), side))));
    let categories = groups.iter().map(|(lens, (side, _))| format!("{}: {side}", lens.data[0].label()));
    let values = |origin| groups.iter().map(|(lens, (_, names))| best(lens, names, origin)).collect();
    let series = exhibit.origins().into_iter().map(|origin| of_origin(origin, values(origin)));
    let caption = "Nested bars show the method that was best as published.";
    chart(exhibit, caption, categories.collect(), series.collect())
}

fn of_origin(origin: Origin, values: Vec<Option<f64>>) -> BarSeries {
    BarSeries { name: origin.label().to_owned(), origin: Some(origin), values }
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
