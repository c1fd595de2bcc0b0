//! How much each row counts, so that neither a much-sampled patient nor a batch can earn a method credit.

use foldhash::HashMap;

use crate::View;

impl View<'_> {
    /// A weight for each row in view. A patient's rows of one class share a weight of 1.
    pub fn patient_weights(&self) -> Vec<f64> {
        let Some(groups) = self.groups() else { return vec![1.0; self.n_samples()] };
        let key = |row: usize| (groups[row], self.labels().get(row));
        let mut counts = HashMap::<_, f64>::default();
        (0..groups.len()).for_each(|row| *counts.entry(key(row)).or_default() += 1.0);
        (0..groups.len()).map(|row| counts[&key(row)].recip()).collect()
    }

    /// The [patient weights](Self::patient_weights), evened out so that the classes of a batch weigh the same.
    /// Knowing the batch then says nothing of the class, and a batch of one class weighs nothing.
    ///
    /// ```
    /// # use fs_data::{Dataset, Table};
    /// let table = Table::from_array(ndarray::Array2::zeros((6, 1)))?;
    /// let data = Dataset::new(table, &["a", "a", "a", "b", "b", "b"])?.with_batches(&["1", "1", "1", "1", "2", "2"])?;
    /// // Each class of the first batch weighs the harmonic mean of 3 and 1.
    /// assert_eq!(data.all_rows().credit(), [0.5, 0.5, 0.5, 1.5, 0.0, 0.0]);
    /// # Ok::<(), fs_data::DataError>(())
    /// ```
    pub fn credit(&self) -> &[f64] {
        self.credit.get_or_init(|| self.evened_weights())
    }

    fn evened_weights(&self) -> Vec<f64> {
        let (mut weights, labels) = (self.patient_weights(), self.labels());
        let Some(batches) = self.batches().filter(|_| !labels.is_empty()) else { return weights };
        let mut sizes = vec![vec![0.0; self.classes().len()]; self.batch_names().len()];
        (0..labels.len()).for_each(|row| sizes[batches[row]][labels[row]] += weights[row]);
        // The harmonic mean weighs a batch by the precision of its differences between classes.
        let common_size = |sizes: &Vec<f64>| {
            let present = || sizes.iter().filter(|&&size| size > 0.0);
            let count = present().count() as f64;
            if count > 1.0 { count / present().map(|size| size.recip()).sum::<f64>() } else { 0.0 }
        };
        let common = Vec::from_iter(sizes.iter().map(common_size));
        (0..labels.len())
            .for_each(|row| weights[row] *= common[batches[row]] / sizes[batches[row]][labels[row]]);
        weights
    }

    /// A weight for each row in view, for fitting. They add up to 1, and to the same for every class that has
    /// rows. Within a class they follow its [credit](Self::credit), if it has any.
    pub fn balanced_shares(&self) -> Vec<f64> {
        self.shares
            .get_or_init(|| shares(self.credit().to_vec(), self.labels(), self.classes().len()))
            .clone()
    }
}

fn shares(mut weights: Vec<f64>, labels: &[usize], n_classes: usize) -> Vec<f64> {
    let class = |row: usize| labels.get(row).copied().unwrap_or(0);
    let totals = |weights: &[f64]| {
        let mut totals = vec![0.0; n_classes.max(1)];
        weights.iter().enumerate().for_each(|(row, weight)| totals[class(row)] += weight);
        totals
    };
    let credited = totals(&weights);
    (0..weights.len()).filter(|&row| credited[class(row)] == 0.0).for_each(|row| weights[row] = 1.0);
    let totals = totals(&weights);
    let present = totals.iter().filter(|&&total| total > 0.0).count() as f64;
    weights.iter().enumerate().map(|(row, weight)| weight / (present * totals[class(row)])).collect()
}
