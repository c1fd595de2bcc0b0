//! Classes without training rows, left out of a fit.

use fs_data::Samples;

use crate::weights::Weights;

/// The classes that have training rows, numbered afresh without the others.
pub(crate) struct Present {
    pub n_classes: usize,
    /// The original number of each.
    pub classes: Vec<usize>,
    /// The rows in each.
    pub counts: Vec<usize>,
    /// The weight of one row of each.
    pub weights: Vec<f64>,
    /// Each row's class, by its new number.
    pub labels: Vec<usize>,
}

impl Present {
    pub fn new(train: &Samples, weights: Weights) -> Self {
        let mut counts = train.class_counts();
        let classes: Vec<usize> = (0..counts.len()).filter(|&class| counts[class] > 0).collect();
        let mut renumbered = vec![0; counts.len()];
        classes.iter().enumerate().for_each(|(new, &class)| renumbered[class] = new);
        counts.retain(|&count| count > 0);
        let labels = train.labels().iter().map(|&label| renumbered[label]).collect();
        Self { n_classes: train.n_classes(), classes, weights: weights.per_class(&counts), counts, labels }
    }

    /// A class's share of the total weight.
    pub fn prior(&self, class: usize) -> f64 {
        self.weights[class] * self.counts[class] as f64 / self.labels.len() as f64
    }
}
