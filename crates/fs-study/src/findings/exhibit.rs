//! One table or figure in the making: its lens, its names, and what its kinds share.

use fs_eval::Protocol;

use super::lens::{Lens, label};
use crate::document::{Figure, Origin, Plot, Table, Value};
use crate::experiment::layout::Item;
use crate::experiment::slug;
use crate::measure::Measure;
use crate::record::Entrant;
use crate::runs::Runs;

#[derive(Clone)]
pub(super) struct Exhibit<'a> {
    pub item: &'a Item,
    pub lens: Lens<'a>,
    id: String,
    title: String,
    protocol: Option<Protocol>,
}

impl<'a> Exhibit<'a> {
    pub fn new(item: &'a Item, lens: Lens<'a>) -> Self {
        Self { item, lens, id: slug(&item.id), title: item.title.clone(), protocol: None }
    }

    /// One exhibit for each data set.
    pub fn each_data(&self) -> Vec<Self> {
        let narrow = |lens: Lens<'a>| Self {
            id: format!("{}-{}", self.id, slug(&lens.data[0].name)),
            title: format!("{}: {}", self.title, lens.data[0].label()),
            item: self.item,
            protocol: self.protocol,
            lens,
        };
        self.lens.each_data().map(narrow).collect()
    }

    /// One exhibit for each protocol, named after it unless nested is the only one.
    pub fn each_protocol(&self) -> Vec<(Self, Protocol)> {
        let protocols = self.protocols();
        let named = |protocol: Protocol| Self {
            id: format!("{}-{}", self.id, slug(protocol.label())),
            title: format!("{}, {}", self.title, protocol.label()),
            ..self.clone()
        };
        let only_nested = protocols == [Protocol::Nested];
        let under = |protocol| {
            let exhibit = if only_nested { self.clone() } else { named(protocol) };
            (Self { protocol: Some(protocol), ..exhibit }, protocol)
        };
        protocols.into_iter().map(under).collect()
    }

    /// A figure for each protocol, all on one scale so that the eye can compare them.
    pub fn figure_per_protocol(&self, make: impl Fn(&Self, Protocol) -> Option<Figure>) -> Vec<Figure> {
        let each = self.each_protocol().into_iter();
        let mut figures = Vec::from_iter(each.filter_map(|(exhibit, protocol)| make(&exhibit, protocol)));
        let values = figures.iter().flat_map(|figure| figure.plot.extent()).map(|value| [value; 2]);
        let range = values.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        figures.iter_mut().for_each(|figure| figure.range = range);
        figures
    }

    /// The protocols asked for; unless asked, those of as-published and nested that were run.
    pub fn protocols(&self) -> Vec<Protocol> {
        if !self.item.protocols.is_empty() {
            return self.item.protocols.clone();
        }
        let arms = &self.lens.results.outline.arms;
        let planned = |protocol: &Protocol| arms.iter().any(|arm| arm.protocol == *protocol);
        [Protocol::AsPublished, Protocol::Nested].into_iter().filter(planned).collect()
    }

    /// The published values if any tables are named, then the protocols.
    pub fn origins(&self) -> Vec<Origin> {
        let published = (!self.item.published.is_empty()).then_some(Origin::Published);
        published.into_iter().chain(self.protocols().into_iter().map(Origin::Ours)).collect()
    }

    pub fn measure(&self) -> Measure {
        self.item.measure.unwrap_or(self.lens.results.outline.metric)
    }

    pub fn entrants(&self) -> Vec<&'a Entrant> {
        self.lens.entrants(&self.item.methods)
    }

    /// The name and runs of each entrant that has finished on the first data set.
    pub fn named_runs(&self, protocol: Protocol) -> Vec<(String, Runs<'a>)> {
        let entrants = self.entrants();
        let runs = |entrant| self.lens.results.runs(self.lens.data.first()?, entrant, protocol);
        entrants.iter().filter_map(|entrant| Some((label(entrant, &entrants), runs(entrant)?))).collect()
    }

    /// The name of each entrant, and the measure in each of its runs.
    pub fn samples(&self, protocol: Protocol) -> (Vec<String>, Vec<Vec<f64>>) {
        let named = self.named_runs(protocol).into_iter();
        named.filter_map(|(name, runs)| Some((name, runs.each(self.measure())?))).unzip()
    }

    /// A table less its empty columns and rows; `None` if nothing is left.
    pub fn table(
        &self,
        caption: &str,
        keys: &[&str],
        values: Vec<String>,
        mut rows: Vec<Vec<Value>>,
    ) -> Option<Table> {
        let is_blank = |cell: &Value| *cell == Value::Missing || *cell == Value::text("");
        rows.retain(|row| !row[keys.len()..].iter().all(is_blank));
        let mut columns = Vec::from_iter(keys.iter().map(|&key| key.to_owned()).chain(values));
        let used =
            Vec::from_iter((0..columns.len()).map(|column| !rows.iter().all(|row| is_blank(&row[column]))));
        keep(&mut columns, &used);
        rows.iter_mut().for_each(|row| keep(row, &used));
        (!rows.is_empty()).then(|| Table {
            id: self.full_id(),
            title: self.title.clone(),
            caption: self.caption(caption),
            columns,
            key_columns: used[..keys.len()].iter().filter(|&&used| used).count(),
            rows,
            best: Vec::new(),
            timing: self.is_timing(),
        })
    }

    pub fn figure(&self, caption: &str, x_label: &str, y_label: &str, plot: Plot) -> Figure {
        Figure {
            id: self.full_id(),
            title: self.title.clone(),
            caption: self.caption(caption),
            x_label: x_label.to_owned(),
            y_label: y_label.to_owned(),
            timing: self.is_timing(),
            origin: self.protocol.map(Origin::Ours),
            range: None,
            plot,
        }
    }

    fn caption(&self, generated: &str) -> String {
        format!("{} {generated}", self.item.caption).trim().to_owned()
    }

    fn is_timing(&self) -> bool {
        let measures = self.item.columns.iter().map(|column| column.measure);
        measures.chain([self.measure()]).any(|measure| measure == Measure::Time)
    }

    fn full_id(&self) -> String {
        let unmarked = self.is_timing() && !self.id.contains("time");
        if unmarked { format!("{}-time", self.id) } else { self.id.clone() }
    }
}

fn keep<T>(items: &mut Vec<T>, used: &[bool]) {
    let mut used = used.iter();
    items.retain(|_| used.next() == Some(&true));
}
