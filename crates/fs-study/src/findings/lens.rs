//! The part of the results that one table, figure or claim looks at.

use fs_eval::stats::mean;

use crate::document::{Origin, Value};
use crate::experiment::layout::Names;
use crate::measure::{Aggregate, Measure};
use crate::published::Printed;
use crate::record::{Arm, DataFacts, Entrant};
use crate::{Results, distinct};

/// More data sets than this are counted, not listed.
const MOST_LISTED: usize = 6;

#[derive(Clone)]
pub(super) struct Lens<'a> {
    pub results: &'a Results,
    pub data: Vec<&'a DataFacts>,
    pub classifiers: &'a Names,
    /// The published tables to look in; all of them if empty.
    pub tables: &'a [String],
}

impl<'a> Lens<'a> {
    pub fn new(results: &'a Results, data: &Names, classifiers: &'a Names, tables: &'a [String]) -> Self {
        let data = results.outline.data.iter().filter(|facts| data.picks(&facts.name)).collect();
        Self { results, data, classifiers, tables }
    }

    /// The same lens on each data set alone.
    pub fn each_data(&self) -> impl Iterator<Item = Self> {
        self.data.iter().map(|&facts| Self { data: vec![facts], ..self.clone() })
    }

    /// What a mean over the data sets rests on, as a sentence.
    pub fn data_in_words(&self) -> String {
        if self.data.len() <= MOST_LISTED {
            let labels = Vec::from_iter(self.data.iter().map(|facts| facts.label()));
            return format!("Data: {}.", labels.join(", "));
        }
        let stand_ins = self.data.iter().filter(|facts| facts.stand_in.is_some()).count();
        let among = match stand_ins {
            0 => String::new(),
            _ if stand_ins == self.data.len() => ", all stand-ins".to_owned(),
            _ => format!(", with stand-ins for {stand_ins}"),
        };
        format!("Data: {} sets{among}.", self.data.len())
    }

    /// The arms in view of these methods, in the order of `methods` and then of the experiment.
    pub fn arms(&self, methods: &Names) -> Vec<&'a Arm> {
        let in_view = |arm: &&Arm| {
            self.data.iter().any(|facts| facts.name == arm.data)
                && self.classifiers.picks(&arm.entrant.classifier)
                && methods.picks(&arm.entrant.method)
        };
        let mut arms = Vec::from_iter(self.results.outline.arms.iter().filter(in_view));
        arms.sort_by_key(|arm| methods.position(&arm.entrant.method));
        arms
    }

    pub fn entrants(&self, methods: &Names) -> Vec<&'a Entrant> {
        distinct(self.arms(methods).into_iter().map(|arm| &arm.entrant))
    }

    /// Each method with its entrants, one for each classifier.
    pub fn methods(&self, methods: &Names) -> Vec<(&'a str, Vec<&'a Entrant>)> {
        let entrants = self.entrants(methods);
        let of = |method: &str| entrants.iter().copied().filter(|entrant| entrant.method == method).collect();
        let names = distinct(entrants.iter().map(|entrant| entrant.method.as_str()));
        names.into_iter().map(|method| (method, of(method))).collect()
    }

    /// The column's mean over the data sets and these entrants; `None` unless every one has a value.
    pub fn value(&self, entrants: &[&Entrant], column: Aggregate, origin: Origin) -> Option<f64> {
        let published = |dataset: &str, entrant| self.published(dataset, entrant, column);
        let of_each = |value: &dyn Fn(&DataFacts, &Entrant) -> Option<f64>| {
            let cells =
                self.data.iter().flat_map(|facts| entrants.iter().map(|entrant| value(facts, entrant)));
            mean(&cells.collect::<Option<Vec<_>>>()?)
        };
        match origin {
            Origin::Ours(protocol) => {
                of_each(&|facts, entrant| self.results.runs(facts, entrant, protocol)?.summary(column))
            }
            Origin::Published => {
                let overall = || published("all", entrants.first()?).filter(|_| self.data.len() > 1);
                of_each(&|facts, entrant| self.published(&facts.published_as, entrant, column))
                    .or_else(overall)
            }
        }
    }

    /// As [`value`](Self::value), for a table; a published bound shows as `< 5`.
    pub fn cell(&self, entrant: &Entrant, column: Aggregate, origin: Origin) -> Value {
        let bound = |(suffix, sign)| {
            let [facts] = self.data[..] else { return None };
            let (printed, _) = self.printed_column(&facts.published_as, entrant, column, suffix)?;
            Some(Value::Text(format!("{sign} {}", printed.value)))
        };
        match self.value(&[entrant], column, origin) {
            None if origin == Origin::Published => {
                [("_lt", '<'), ("_gt", '>')].into_iter().find_map(bound).unwrap_or_default()
            }
            value => column.measure.cell(value),
        }
    }

    /// The printed rows in the tables in view.
    pub fn printed(&self) -> impl Iterator<Item = &'a Printed> {
        let rows = self.results.outline.published.iter();
        rows.filter(|printed| self.tables.is_empty() || self.tables.contains(&printed.table))
    }

    /// What is printed under this name for the first data set, whatever the method.
    pub fn printed_of_data(&self, metric: &str) -> Option<&'a Printed> {
        self.printed()
            .find(|printed| printed.dataset == self.data[0].published_as && printed.metric == metric)
    }

    /// A published value in the unit shown.
    fn published(&self, dataset: &str, entrant: &Entrant, column: Aggregate) -> Option<f64> {
        let (printed, scale) = self.printed_column(dataset, entrant, column, "")?;
        Some(printed.number()? * scale)
    }

    /// The published value for one class of the first data set, by the study's name for the class.
    pub fn published_of_class(&self, entrant: &Entrant, measure: Measure, class: &str) -> Option<f64> {
        let names = [format!("{}:{class}", measure.published_name())];
        let (printed, scale) = self.printed_as(&self.data[0].published_as, entrant, measure, &names, "")?;
        Some(printed.number()? * scale)
    }

    fn printed_column(
        &self,
        dataset: &str,
        entrant: &Entrant,
        column: Aggregate,
        suffix: &str,
    ) -> Option<(&'a Printed, f64)> {
        self.printed_as(dataset, entrant, column.measure, &column.published_names(), suffix)
    }

    /// The value printed under the first of `names`, and what turns it into the unit shown.
    fn printed_as(
        &self,
        dataset: &str,
        entrant: &Entrant,
        measure: Measure,
        names: &[String],
        suffix: &str,
    ) -> Option<(&'a Printed, f64)> {
        let of_entrant = |printed: &&Printed| {
            printed.dataset == dataset
                && printed.method == entrant.method
                && printed.classifier == entrant.classifier
        };
        let rows = Vec::from_iter(self.printed().filter(of_entrant));
        names.iter().find_map(|name| {
            rows.iter().find_map(|&printed| {
                match printed.metric.strip_prefix(name.as_str())?.strip_suffix(suffix)? {
                    "" if measure.is_percentage() => Some((printed, measure.scale())),
                    "" | "_pct" => Some((printed, 1.0)),
                    _ => None,
                }
            })
        })
    }
}

/// A published number, with the decimals that it was printed with.
pub(super) fn printed_cell(printed: Option<&Printed>) -> Value {
    printed.map_or(Value::Missing, |printed| Value::number(printed.number(), printed.decimals()))
}

/// An entrant's name among others: the classifier is named only if the method comes with several.
pub(super) fn label(entrant: &Entrant, among: &[&Entrant]) -> String {
    if among.iter().any(|other| other.method == entrant.method && *other != entrant) {
        format!("{}, {}", entrant.method, entrant.classifier)
    } else {
        entrant.method.clone()
    }
}
