//! Ranks, with ties sharing the mean of their places.

use super::noise::Rounded;
use super::{Better, Undefined};

/// Each value's rank, 1 for the best. Tied values share the mean of their places.
///
/// ```
/// use fs_eval::stats::{Better, ranks};
/// assert_eq!(ranks(&[0.1 + 0.2, 0.9, 0.3], Better::Higher), Ok(vec![2.5, 1.0, 2.5]));
/// ```
pub fn ranks(values: &[f64], better: Better) -> Result<Vec<f64>, Undefined> {
    Ok(MidRanks::new(&Rounded::each(values)?).best_first(better).collect())
}

/// Ascending ranks, doubled so that they are whole numbers.
pub(super) struct MidRanks {
    pub(super) doubled: Vec<usize>,
    /// The sum of `t³ - t` over groups of `t` tied values.
    pub(super) ties: f64,
}

impl MidRanks {
    pub(super) fn new(values: &[Rounded]) -> Self {
        let mut order: Vec<usize> = (0..values.len()).collect();
        order.sort_by(|&a, &b| values[a].value.total_cmp(&values[b].value));
        let mut ranks = Self { doubled: vec![0; values.len()], ties: 0.0 };
        let mut below = 0;
        for tied in order.chunk_by(|&a, &b| values[b].minus(values[a]).value == 0.0) {
            tied.iter().for_each(|&index| ranks.doubled[index] = 2 * below + tied.len() + 1);
            let size = tied.len() as f64;
            ranks.ties += size * size * size - size;
            below += tied.len();
        }
        ranks
    }

    pub(super) fn all_tied(&self) -> bool {
        self.doubled.iter().all(|&rank| rank == self.doubled[0])
    }

    pub(super) fn best_first(&self, better: Better) -> impl Iterator<Item = f64> {
        self.doubled.iter().map(move |&doubled| match better {
            Better::Lower => doubled as f64 / 2.0,
            Better::Higher => (self.doubled.len() + 1) as f64 - doubled as f64 / 2.0,
        })
    }
}
