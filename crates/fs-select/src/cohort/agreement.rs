//! Noticing genes that another platform fails to measure, without labels.
//!
//! The genes of a panel follow one outcome, so each agrees with the others. One that agrees less in a new cohort
//! has lost its signal there, and is drawn towards the centre; those that still work count for more.

use fs_core::numeric::add_scaled;

/// Rounds of judging each gene by the others, as weighted so far.
const ROUNDS: usize = 3;
/// Added to every agreement, so that chance correlations near zero decide little.
const FLOOR: f64 = 0.07;
/// Genes are held to a common standard: this share of their mean agreement in training. A gene that agreed less
/// even there, as a suppressor does, is held to its own.
const STANDARD: f64 = 0.8;
/// No gene counts more than this many times what it did in training.
const MAX_WEIGHT: f64 = 2.0;

/// Each column's correlation with what the other columns predict of it, or 0 if that is negative. The columns
/// are standard scores without gaps, and `effects` has the offset of each stratum from the centre, by column.
pub fn agreements(columns: &[Vec<f64>], effects: &[Vec<f64>], weights: &[f64]) -> Vec<f64> {
    let n_rows = columns.first().map_or(0, Vec::len);
    let mut scores = vec![vec![0.0; n_rows]; effects.len()];
    for (score, effect) in scores.iter_mut().zip(effects) {
        for ((column, effect), weight) in columns.iter().zip(effect).zip(weights) {
            add_scaled(score, effect * weight, column);
        }
    }
    let agreement = |(place, column): (usize, &Vec<f64>)| {
        let mut expected = vec![0.0; n_rows];
        for (score, effect) in scores.iter().zip(effects) {
            add_scaled(&mut expected, effect[place], score);
            add_scaled(&mut expected, -effect[place] * effect[place] * weights[place], column);
        }
        if columns.len() > 1 { correlation(column, &expected).max(0.0) } else { 0.0 }
    };
    columns.iter().enumerate().map(agreement).collect()
}

/// A factor for each of a new cohort's `columns`, given their [`agreements`] in training. They average about 1.
pub fn weights(columns: &[Vec<f64>], effects: &[Vec<f64>], in_training: &[f64]) -> Vec<f64> {
    let standard = STANDARD * mean(in_training);
    let mut weights = vec![1.0; columns.len()];
    for _ in 0..ROUNDS {
        let now = agreements(columns, effects, &weights).into_iter().zip(in_training);
        weights = now.map(|(now, before)| (now + FLOOR) / (before.min(standard) + FLOOR)).collect();
        let typical = mean(&weights);
        weights.iter_mut().for_each(|weight| *weight = (*weight / typical).min(MAX_WEIGHT));
    }
    weights
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

/// Pearson's, or 0 if either side is constant.
fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let (mean_a, mean_b) = (mean(a), mean(b));
    let (mut both, mut of_a, mut of_b) = (0.0, 0.0, 0.0);
    for (a, b) in a.iter().zip(b).map(|(a, b)| (a - mean_a, b - mean_b)) {
        (both, of_a, of_b) = (both + a * b, of_a + a * a, of_b + b * b);
    }
    if of_a * of_b > 0.0 { both / (of_a * of_b).sqrt() } else { 0.0 }
}
