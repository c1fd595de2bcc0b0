//! Entropies that add up exactly.

use crate::contingency::Contingency;

/// A table of `n log2 n`. Entropies made from it are totals: bits a row, times the number of rows.
///
/// The logarithm of each prime is rounded to a grid coarse enough that no sum of terms rounds again, and
/// every other logarithm is the sum of its factors'. Entropies that are equal on paper are then equal here,
/// whichever counts they come from, and a gain of nothing is exactly 0.
pub(crate) struct Entropy {
    terms: Vec<f64>,
}

impl Entropy {
    /// A table for counts up to `n_rows`.
    pub fn new(n_rows: usize) -> Self {
        let greatest_sum = 4 * (n_rows + 1) * ((n_rows + 1).ilog2() as usize + 1);
        let grid = (1_u64 << (f64::MANTISSA_DIGITS - 1 - greatest_sum.ilog2())) as f64;
        let mut logs = vec![0.0; n_rows + 1];
        for number in 2..=n_rows {
            if logs[number] == 0.0 {
                logs[number] = (libm::log2(number as f64) * grid).round() / grid;
            }
            for factor in 2..=number.min(n_rows / number) {
                logs[number * factor] = logs[number] + logs[factor];
            }
        }
        Self { terms: logs.iter().enumerate().map(|(count, log)| count as f64 * log).collect() }
    }

    /// `count log2 count`.
    #[inline(always)]
    pub fn term(&self, count: usize) -> f64 {
        self.terms[count]
    }

    /// The total entropy of rows that fall into groups of these sizes.
    #[inline(always)]
    pub fn total(&self, counts: &[usize]) -> f64 {
        self.term(counts.iter().sum()) - counts.iter().map(|&count| self.term(count)).sum::<f64>()
    }

    /// The total information that levels and classes share.
    pub fn shared(&self, table: &Contingency) -> f64 {
        (self.total(table.levels) + self.total(table.classes) - self.total(&table.cells)).max(0.0)
    }
}
