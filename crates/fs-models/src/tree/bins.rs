//! Which of a tall column's values share a bin.
//!
//! Every class gets the same share of the bins. Otherwise a rare class could lie within one bin, among rows of
//! another, and no cut could set it apart.

use fs_data::Samples;

pub(super) struct Bins {
    /// No column has more.
    pub most: usize,
    /// For each row, one over the size of its class.
    weights: Vec<f32>,
}

impl Bins {
    pub fn new(samples: &Samples, most: usize) -> Self {
        let sizes = samples.class_counts();
        Self { most, weights: samples.labels().iter().map(|&class| (sizes[class] as f32).recip()).collect() }
    }

    /// The bin of each distinct value in ascending order, given the rows that hold it; some bins may stay empty.
    /// `None` if each value can have its own.
    pub fn of_each(
        &self,
        values: impl Iterator<Item = impl ExactSizeIterator<Item = u32>>,
    ) -> Option<Vec<u32>> {
        // A value weighs as one row, so that a common one, such as zero, does not use up the bins.
        let weights = Vec::from_iter(values.map(|rows| {
            let count = rows.len() as f64;
            rows.map(|row| f64::from(self.weights[row as usize])).sum::<f64>() / count
        }));
        let (per_weight, mut below) = (self.most as f64 / weights.iter().sum::<f64>(), 0.0);
        let bin = |weight: &f64| {
            below += weight;
            (((below - 0.5 * weight) * per_weight) as u32).min(self.most as u32 - 1)
        };
        (weights.len() > self.most).then(|| weights.iter().map(bin).collect())
    }
}
