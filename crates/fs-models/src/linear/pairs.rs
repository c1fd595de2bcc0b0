//! Votes among comparisons within each sample.
//!
//! Each column belongs to the class in which it ranks highest, and is compared with every column of the other
//! classes. A sample goes to the class that wins the greatest share of its comparisons, relative to its cut.
//! It extends top-scoring pairs (Tan et al. 2005) from disjoint pairs to all pairs of two sets.

use fs_core::wording::count;
use fs_core::{Entry, Seed};
use fs_data::{Matrix, Samples};
use serde::{Deserialize, Serialize};

use super::{Linear, Score};
use crate::present::Present;
use crate::stored::require;
use crate::{Abilities, Classifier, FitError, Model, Prediction, Weights};

pub(crate) const ENTRY: Entry<dyn Model> = Entry {
    name: "pairs",
    summary: "Votes among comparisons of the features within each sample",
    citation: "after Tan et al. (2005), Bioinformatics 21(20), 3896-3904",
    reconstruction: false,
    params: &[],
    build: |_| Ok(Box::new(Pairs)),
};

/// Added to the variance of the shares, so that a perfect rule still gives finite odds.
const VARIANCE_FLOOR: f64 = 0.01;
/// Even a rule that tells nothing needs some slope, to make its calls.
const LEAST_STEEPNESS: f64 = 0.01;

/// Votes among comparisons of the columns within each row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pairs;

#[derive(Serialize, Deserialize)]
struct Rule {
    n_classes: usize,
    n_columns: usize,
    sides: Vec<Side>,
    /// Turns a lead over the cut into log odds.
    steepness: f64,
}

/// The columns that vote for one class.
#[derive(Serialize, Deserialize)]
struct Side {
    class: usize,
    columns: Vec<usize>,
    /// Halfway between the share of comparisons that they win in this class and in the others.
    cut: f64,
}

impl Model for Pairs {
    fn abilities(&self) -> Abilities {
        Abilities { balances_classes: true, ..Abilities::default() }
    }

    fn fit(&self, train: &Samples, _: Seed) -> Result<Box<dyn Classifier>, FitError> {
        let (present, ranks) = (Present::new(train, Weights::Balanced), train.matrix().ranks_within_rows());
        let (n_sides, n_columns) = (present.classes.len(), ranks.n_columns());
        let (mut sides, mut gaps, mut variance) = (Vec::new(), 0.0, 0.0);
        for (side, columns) in share_out(&ranks, &present).into_iter().enumerate() {
            let comparisons = comparisons(columns.len(), n_columns);
            let net_wins =
                |row: usize| columns.iter().map(|&column| f64::from(ranks.column(column)[row])).sum::<f64>();
            let shares =
                Vec::from_iter((0..train.n_rows()).map(|row| 0.5 + 0.5 * net_wins(row) / comparisons));
            let means = class_means(&shares, &present);
            let elsewhere = (means.iter().sum::<f64>() - means[side]) / (n_sides - 1).max(1) as f64;
            let squares =
                shares.iter().zip(&present.labels).map(|(share, &label)| (share - means[label]).powi(2));
            variance += class_means(&Vec::from_iter(squares), &present).iter().sum::<f64>() / n_sides as f64;
            gaps += means[side] - elsewhere;
            sides.push(Side { class: present.classes[side], columns, cut: (means[side] + elsewhere) / 2.0 });
        }
        // With two classes, both sides count the same comparisons.
        let once = (n_sides - 1) as f64 / n_sides as f64;
        let steepness = (once * gaps / (variance + n_sides as f64 * VARIANCE_FLOOR)).max(LEAST_STEEPNESS);
        Ok(Box::new(Rule { n_classes: present.n_classes, n_columns, sides, steepness }))
    }

    fn load(&self, saved: &serde_json::Value) -> Result<Box<dyn Classifier>, serde_json::Error> {
        let rule = Rule::deserialize(saved)?;
        let columns = || rule.sides.iter().flat_map(|side| &side.columns);
        require(
            !rule.sides.is_empty() && rule.sides.iter().all(|side| side.class < rule.n_classes),
            "a class",
        )?;
        let has_all = columns().count() == rule.n_columns && columns().all(|&column| column < rule.n_columns);
        require(has_all, "a class for each column")?;
        Ok(Box::new(rule))
    }
}

/// The columns of each class. Every class gets one, if there are enough; the rest go where they rank highest.
fn share_out(ranks: &Matrix, present: &Present) -> Vec<Vec<usize>> {
    let mut claims = Vec::new();
    for column in 0..ranks.n_columns() {
        let means = class_means(ranks.column(column), present);
        let middle = means.iter().sum::<f64>() / means.len() as f64;
        claims.extend(means.iter().enumerate().map(|(side, mean)| (mean - middle, column, side)));
    }
    claims.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut sides, mut is_taken) = (vec![Vec::new(); present.classes.len()], vec![false; ranks.n_columns()]);
    for most in [1, usize::MAX] {
        for &(_, column, side) in &claims {
            if !is_taken[column] && sides[side].len() < most {
                is_taken[column] = true;
                sides[side].push(column);
            }
        }
    }
    sides
}

fn class_means<T: Copy + Into<f64>>(values: &[T], present: &Present) -> Vec<f64> {
    let mut sums = vec![0.0; present.classes.len()];
    values.iter().zip(&present.labels).for_each(|(&value, &label)| sums[label] += value.into());
    sums.iter().zip(&present.counts).map(|(sum, &count)| sum / count as f64).collect()
}

/// How many comparisons a side with so many of the columns takes part in; 1 if none, to divide by.
fn comparisons(own: usize, n_columns: usize) -> f64 {
    (own * (n_columns - own)).max(1) as f64
}

impl Classifier for Rule {
    fn predict(&self, rows: &Matrix) -> Prediction {
        // Comparisons within a side cancel, so its net wins are the sum of its ranks.
        let score = |side: &Side| {
            let weight = 0.5 * self.steepness / comparisons(side.columns.len(), self.n_columns);
            let mut weights = vec![0.0; self.n_columns];
            side.columns.iter().for_each(|&column| weights[column] = weight);
            Score { class: side.class, intercept: self.steepness * (0.5 - side.cut), weights }
        };
        Linear { n_classes: self.n_classes, scores: self.sides.iter().map(score).collect() }
            .predict(&rows.ranks_within_rows())
    }

    fn shape(&self) -> Option<(usize, usize)> {
        Some((self.n_columns, self.n_classes))
    }

    fn save(&self) -> serde_json::Value {
        serde_json::json!(self)
    }

    fn in_words(&self, columns: &[String], classes: &[String]) -> Option<String> {
        let names = |side: &Side| {
            let names: Option<Vec<&str>> =
                side.columns.iter().map(|&column| Some(&columns.get(column)?[..])).collect();
            Some(names.filter(|names| !names.is_empty())?.join(", "))
        };
        if let [other, own] = &self.sides[..] {
            let all = comparisons(own.columns.len(), self.n_columns);
            return Some(format!(
                "Within one sample, compare each of {} with each of {}: {}. Give a point for each in which the first \
                 is higher, and half a point for a tie. Above {} points, call {}; otherwise call {}.",
                names(own)?,
                names(other)?,
                count(all as usize, "comparison"),
                (2.0 * own.cut * all).floor() / 2.0,
                classes.get(own.class)?,
                classes.get(other.class)?
            ));
        }
        let describe = |side: &Side| {
            let genes = names(side).unwrap_or_else(|| "none, so a share of 0.5".to_owned());
            Some(format!("{} (cut {:.3}): {genes}", classes.get(side.class)?, side.cut))
        };
        Some(format!(
            "Within one sample, compare each feature of a class with each feature of the other classes, and take the \
             share of those comparisons in which it is higher; a tie counts half. Call the class whose share most \
             exceeds its cut. {}.",
            self.sides.iter().map(describe).collect::<Option<Vec<_>>>()?.join("; ")
        ))
    }
}
