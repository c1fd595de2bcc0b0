//! The size of the correlation between a feature and the class.
//!
//! With two classes this is Pearson's `|r|`. With more it is the correlation ratio, which does not depend
//! on their order; `classes=index` instead takes the class number for a quantity, as RapidMiner does.
//! A category gets Cramér's V.

use fs_core::{Entry, Settings};
use fs_data::Samples;

use crate::blocks::ClassOrder;
use crate::contingency::feature_scores;
use crate::moments::Moments;
use crate::ranking::best_first;
use crate::{Filter, Ranked};

pub(crate) const ENTRY: Entry<dyn Filter> = Entry {
    name: "correlation",
    summary: "size of the correlation with the class, from 0 to 1",
    citation: "Pearson (1905), On the General Theory of Skew Correlation and Non-linear Regression",
    reconstruction: false,
    params: Correlation::PARAMS,
    build: |params| Ok(Box::new(Correlation::from_params(params)?)),
};

fs_core::settings! {
    /// The size of the correlation with the outcome.
    pub struct Correlation {
        /// `unordered`, or `index` to correlate with class numbers in order of first appearance
        classes: ClassScale = "unordered" => [("unordered", ClassScale::Unordered), ("index", ClassScale::Index)],
    }
}

/// What the numbers of the classes mean to [`Correlation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassScale {
    /// Nothing: they only tell the classes apart.
    Unordered,
    /// A quantity, in order of first appearance.
    Index,
}

impl Filter for Correlation {
    fn rank(&self, samples: &Samples, keep: usize) -> Vec<Ranked> {
        let order = ClassOrder::new(samples);
        let moments = Moments::of_columns(samples.matrix(), &order);
        let class_squares = sum_of_squares(&order.labels);
        let of_column = |column: usize| {
            let column = moments[column];
            let explained = if self.classes == ClassScale::Index {
                column.trend * column.trend / class_squares
            } else {
                column.between
            };
            if explained > 0.0 { (explained / column.total()).sqrt() } else { 0.0 }
        };
        let scores = feature_scores(samples, &order, of_column, |table| table.explained().sqrt());
        best_first(samples, &scores, keep)
    }
}

fn sum_of_squares(labels: &[usize]) -> f64 {
    let mean = labels.iter().sum::<usize>() as f64 / labels.len() as f64;
    labels.iter().map(|&label| label as f64 - mean).map(|gap| gap * gap).sum()
}
