//! Training rows in which the batch says nothing of the outcome, for methods that take no weights.

use std::borrow::Cow;

use crate::{Outcome, Survival, View};

/// Classes are left as they are if weighting them would cost less than this factor in precision.
const NEARLY_EVEN: f64 = 1.1;
/// There are never more than this many rows for each row in view.
const MAX_GROWTH: f64 = 3.0;

impl View<'_> {
    /// These rows, such that a feature gains nothing by following the batch. Without batches they are unchanged.
    ///
    /// Rows of classes are repeated by their [credit](Self::credit), and the copies of a row are one patient's.
    /// The numbers of each batch move to a common mean. A time becomes the hazard that its batch had run up by then.
    pub fn evened(&self) -> Cow<'_, Self> {
        let Some(batches) = self.batches() else { return Cow::Borrowed(self) };
        let mut members = vec![Vec::new(); self.batch_names().len()];
        batches.iter().enumerate().for_each(|(row, &batch)| members[batch].push(row));
        let mut view = self.clone();
        match &mut view.outcome {
            Outcome::Classes { .. } => {
                return self.repeated_by_credit().map_or(Cow::Borrowed(self), Cow::Owned);
            }
            Outcome::Numbers(numbers) => to_common_mean(numbers, &members),
            Outcome::Survival(survival) => members.into_iter().for_each(|rows| to_hazards(survival, rows)),
        }
        Cow::Owned(view)
    }

    fn repeated_by_credit(&self) -> Option<Self> {
        let (labels, counts, shares) = (self.labels(), self.class_counts(), self.balanced_shares());
        let n_present = counts.iter().filter(|&&count| count > 0).count() as f64;
        // Each class keeps its size.
        let weight = |row: usize| shares[row] * n_present * counts[labels[row]] as f64;
        let unevenness = (0..labels.len()).map(|row| weight(row).powi(2)).sum::<f64>() / labels.len() as f64;
        if unevenness < NEARLY_EVEN {
            return None;
        }
        // Growing by the unevenness leaves room for most rows of low weight. What is rounded off carries over.
        let (mut owed, mut rows) = (vec![0.5; counts.len()], Vec::new());
        for (row, &label) in labels.iter().enumerate() {
            owed[label] += unevenness.min(MAX_GROWTH) * weight(row);
            rows.extend(std::iter::repeat_n(row, owed[label] as usize));
            owed[label] = owed[label].fract();
        }
        let mut view = self.rows(&rows);
        view.groups.get_or_insert(rows);
        Some(view)
    }
}

fn to_common_mean(numbers: &mut [f64], batches: &[Vec<usize>]) {
    let common = numbers.iter().sum::<f64>() / numbers.len() as f64;
    for rows in batches {
        let own = rows.iter().map(|&row| numbers[row]).sum::<f64>() / rows.len() as f64;
        rows.iter().for_each(|&row| numbers[row] += common - own);
    }
}

/// The Nelson-Aalen estimate of the cumulative hazard at each row's time.
fn to_hazards(Survival { time, event }: &mut Survival, mut rows: Vec<usize>) {
    rows.sort_by(|&a, &b| time[a].total_cmp(&time[b]));
    let (mut at_risk, mut hazard) = (rows.len(), 0.0);
    for tied in Vec::from_iter(rows.chunk_by(|&a, &b| time[a] == time[b])) {
        hazard += tied.iter().filter(|&&row| event[row]).count() as f64 / at_risk as f64;
        at_risk -= tied.len();
        tied.iter().for_each(|&row| time[row] = hazard);
    }
}
