//! The F statistic of a one-way analysis of variance.
//!
//! A category gets the F approximation to Pillai's trace of its indicators, which is the ordinary F when
//! there are two levels, and the F of regressing the class on the category when there are two classes.

use fs_core::Entry;
use fs_data::Samples;

use crate::blocks::ClassOrder;
use crate::contingency::{Contingency, feature_scores};
use crate::moments::Moments;
use crate::ranking::{best_first, settled};
use crate::{Filter, Ranked};

pub(crate) const ENTRY: Entry<dyn Filter> = Entry {
    name: "anova",
    summary: "F statistic: variance between classes over variance within them",
    citation: "Fisher (1925), Statistical Methods for Research Workers",
    reconstruction: false,
    params: &[],
    build: |_| Ok(Box::new(Anova)),
};

/// Stands in for the infinite F of a feature that has no spread within classes.
const GREATEST_F: f64 = (1_u64 << 50) as f64;

/// The F statistic of a one-way analysis of variance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Anova;

impl Filter for Anova {
    fn rank(&self, samples: &Samples, keep: usize) -> Vec<Ranked> {
        let order = ClassOrder::new(samples);
        let moments = Moments::of_columns(samples.matrix(), &order);
        best_first(samples, &f_statistics(samples, &order, &moments), keep)
    }
}

/// The F of each feature, from the moments of each column.
pub(crate) fn f_statistics(samples: &Samples, order: &ClassOrder, moments: &[Moments]) -> Vec<f64> {
    let (df_between, df_within) = degrees_of_freedom(order);
    let of_column =
        |column: usize| f_ratio(moments[column].between * df_within, moments[column].within * df_between);
    feature_scores(samples, order, of_column, f_of_category)
}

/// The degrees of freedom between classes and within them, each at least 1.
pub(crate) fn degrees_of_freedom(order: &ClassOrder) -> (f64, f64) {
    let (n_rows, n_classes) = (order.n_rows(), order.n_classes());
    ((n_classes.max(2) - 1) as f64, (n_rows - n_classes).max(1) as f64)
}

/// A quotient of variances, kept finite.
#[inline]
pub(crate) fn f_ratio(signal: f64, noise: f64) -> f64 {
    if signal > 0.0 { (signal / noise).min(GREATEST_F) } else { 0.0 }
}

pub(crate) fn f_of_category(table: &Contingency) -> f64 {
    let (n_levels, n_classes) = (table.levels.len(), table.classes.len());
    let df_effect = n_levels.saturating_sub(1) * n_classes.saturating_sub(1);
    let df_error = table.rank() * (table.n_rows - n_levels.max(n_classes));
    let explained = table.explained();
    let unexplained = if settled(explained) < 1.0 { 1.0 - explained } else { 0.0 };
    f_ratio(explained * df_error as f64, unexplained * df_effect as f64)
}
