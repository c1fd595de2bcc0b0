//! The filters as their definitions read, with no thought for speed.

use std::collections::BTreeMap;

fn shares<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<f64> {
    let mut counts = BTreeMap::new();
    items.into_iter().for_each(|item| *counts.entry(item).or_insert(0.0) += 1.0);
    let total: f64 = counts.values().sum();
    counts.values().map(|count| count / total).collect()
}

pub fn entropy<T: Ord>(items: &[T]) -> f64 {
    shares(items).iter().map(|share| -share * share.log2()).sum()
}

pub fn gini(labels: &[usize]) -> f64 {
    1.0 - shares(labels).iter().map(|share| share * share).sum::<f64>()
}

pub struct Split {
    pub threshold: f64,
    pub sides: [Vec<usize>; 2],
}

impl Split {
    pub fn gain(&self, impurity: fn(&[usize]) -> f64) -> f64 {
        let all = self.sides.concat();
        let left: f64 = self.sides.iter().map(|side| side.len() as f64 * impurity(side)).sum();
        impurity(&all) - left / all.len() as f64
    }

    pub fn gain_ratio(&self) -> f64 {
        let [low, high] = &self.sides;
        self.gain(entropy) / entropy(&[vec![0; low.len()], vec![1; high.len()]].concat())
    }
}

/// Every way to split a column, lowest threshold first.
pub fn splits(values: &[f64], labels: &[usize]) -> Vec<Split> {
    let mut thresholds = values.to_vec();
    thresholds.sort_by(f64::total_cmp);
    thresholds.dedup();
    thresholds.pop();
    let split = |threshold| {
        let mut sides = [Vec::new(), Vec::new()];
        values
            .iter()
            .zip(labels)
            .for_each(|(&value, &label)| sides[usize::from(value > threshold)].push(label));
        Split { threshold, sides }
    };
    thresholds.into_iter().map(split).collect()
}

fn mdl_cuts(values: &[f64], labels: &[usize]) -> Vec<f64> {
    let splits = splits(values, labels);
    let gain = splits.iter().map(|split| split.gain(entropy)).fold(0.0, f64::max);
    let Some(best) = splits.iter().find(|split| split.gain(entropy) > gain - 1e-12) else {
        return Vec::new();
    };
    let code_book = |labels: &[usize]| shares(labels).len() as f64 * entropy(labels);
    let sets = 3_f64.powi(shares(labels).len() as i32) - 2.0;
    let delta = sets.log2() - code_book(labels) + code_book(&best.sides[0]) + code_book(&best.sides[1]);
    if gain < 1e-12 || gain <= ((splits.len() as f64).log2() + delta) / labels.len() as f64 {
        return Vec::new();
    }
    let (low, high): (Vec<f64>, Vec<f64>) = values.iter().partition(|&&value| value <= best.threshold);
    [mdl_cuts(&low, &best.sides[0]), vec![best.threshold], mdl_cuts(&high, &best.sides[1])].concat()
}

pub fn discretised(values: &[f64], labels: &[usize]) -> Vec<usize> {
    let cuts = mdl_cuts(values, labels);
    values.iter().map(|value| cuts.iter().filter(|&cut| cut < value).count()).collect()
}

pub fn uncertainty(a: &[usize], b: &[usize]) -> f64 {
    let apart = entropy(a) + entropy(b);
    if apart == 0.0 { 0.0 } else { 2.0 * (apart - entropy(&Vec::from_iter(a.iter().zip(b)))) / apart }
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len().max(1);
    values.sum::<f64>() / count as f64
}

pub fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let covariance = |a: &[f64], b: &[f64]| {
        mean(a.iter().zip(b).map(|(a, b)| a * b)) - mean(a.iter().copied()) * mean(b.iter().copied())
    };
    covariance(a, b) / (covariance(a, a) * covariance(b, b)).sqrt()
}

/// The order in which FCQ takes the features of positive relevance.
pub fn mrmr(columns: &[Vec<f64>], relevance: &[f64], steps: usize) -> Vec<usize> {
    let mut taken: Vec<usize> = Vec::new();
    let mut redundancy = vec![0.0_f64; columns.len()];
    for _ in 0..steps {
        let quotient = |feature: usize| relevance[feature] / redundancy[feature].max(0.001);
        let rest = (0..columns.len()).filter(|feature| !taken.contains(feature));
        let best = rest.min_by(|&a, &b| quotient(b).total_cmp(&quotient(a))).unwrap();
        taken.push(best);
        for (sum, column) in redundancy.iter_mut().zip(columns) {
            *sum += correlation(column, &columns[best]).abs().max(0.001);
        }
    }
    taken
}

pub fn relief(columns: &[Vec<f64>], labels: &[usize], k: usize) -> Vec<f64> {
    let n_rows = labels.len();
    let size = |class: usize| labels.iter().filter(|&&label| label == class).count() as f64;
    let mut weights = vec![0.0; columns.len()];
    for (probe, &own) in labels.iter().enumerate() {
        let distance = |row: usize| columns.iter().map(|x| (x[row] - x[probe]).powi(2)).sum::<f64>() as u64;
        let mut others: Vec<usize> = (0..n_rows).filter(|&row| row != probe).collect();
        others.sort_by_cached_key(|&row| distance(row));
        for class in 0..=*labels.iter().max().unwrap() {
            let near: Vec<usize> =
                others.iter().copied().filter(|&row| labels[row] == class).take(k).collect();
            let share = if class == own { -1.0 } else { size(class) / (n_rows as f64 - size(own)).max(1.0) };
            for (weight, x) in weights.iter_mut().zip(columns) {
                *weight += share * mean(near.iter().map(|&row| (x[row] - x[probe]).abs())) / n_rows as f64;
            }
        }
    }
    let range =
        |x: &[f64]| x.iter().copied().fold(f64::MIN, f64::max) - x.iter().copied().fold(f64::MAX, f64::min);
    weights
        .iter()
        .zip(columns)
        .map(|(weight, x)| if range(x) > 0.0 { weight / range(x) } else { -1.0 })
        .collect()
}
