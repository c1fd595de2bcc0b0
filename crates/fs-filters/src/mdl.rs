//! Cuts numbers into intervals for as long as a cut shortens the description of the classes.
//!
//! Fayyad and Irani (1993), International Joint Conference on Artificial Intelligence, 1022-1027.
//! As in Weka's evaluators, a cut costs the logarithm of the number of candidate cuts, not of rows.

use std::ops::Range;

use fs_data::Matrix;

use crate::blocks::ClassOrder;
use crate::entropy::Entropy;
use crate::sorting::{map_sorted, tag_of, value_of};

/// For each column, ascending, the greatest value of every interval but the last.
pub(crate) fn cuts(matrix: &Matrix, order: &ClassOrder, entropy: &Entropy) -> Vec<Vec<f32>> {
    let counts = order.counts();
    let class_of_tag: Vec<usize> =
        counts.iter().enumerate().flat_map(|(class, &size)| std::iter::repeat_n(class, size)).collect();
    map_sorted(matrix, order, |sorted| {
        let mut cutter = Cutter { entropy, rows: Vec::new(), low: counts.clone(), high: counts.clone() };
        std::array::from_fn(|lane| {
            let keys = sorted.iter().map(|keys| keys[lane]);
            cutter.rows.clear();
            cutter.rows.extend(keys.map(|key| (value_of(key), class_of_tag[tag_of(key)])));
            cutter.cuts()
        })
    })
}

struct Cutter<'a> {
    entropy: &'a Entropy,
    /// Values with their classes, ascending.
    rows: Vec<(f32, usize)>,
    /// Class counts on either side of a cut.
    low: Vec<usize>,
    high: Vec<usize>,
}

impl Cutter<'_> {
    fn cuts(&mut self) -> Vec<f32> {
        let (mut cuts, mut pending) = (Vec::new(), Vec::new());
        let mut next = Some(0..self.rows.len());
        while let Some(segment) = next {
            if let Some(cut) = self.worthwhile_cut(segment.clone()) {
                cuts.push(self.rows[cut - 1].0);
                pending.extend([segment.start..cut, cut..segment.end]);
            }
            next = pending.pop();
        }
        cuts.sort_unstable_by(f32::total_cmp);
        cuts
    }

    /// The first row above the segment's best cut, if that cut pays for itself.
    fn worthwhile_cut(&mut self, segment: Range<usize>) -> Option<usize> {
        count_classes(&self.rows[segment.clone()], &mut self.high);
        let whole = self.describe(&self.high);
        let (n_low, n_candidates) = self.best_cut(segment.clone())?;
        let cut = segment.start + n_low;
        count_classes(&self.rows[segment.start..cut], &mut self.low);
        count_classes(&self.rows[cut..segment.end], &mut self.high);
        let (low, high) = (self.describe(&self.low), self.describe(&self.high));
        let gain = whole.total_entropy - low.total_entropy - high.total_entropy;
        // log2(3^k - 2), in a form that does not overflow.
        let class_sets =
            whole.n_classes * libm::log2(3.0) + libm::log2(1.0 - 2.0 * libm::pow(3.0, -whole.n_classes));
        let cost =
            libm::log2(n_candidates as f64) + class_sets - whole.code_book + low.code_book + high.code_book;
        (gain > 0.0 && gain > cost).then_some(cut)
    }

    /// The number of rows below the first cut that leaves the least entropy, and the number of candidates.
    /// `high` holds the segment's class counts on entry.
    fn best_cut(&mut self, segment: Range<usize>) -> Option<(usize, usize)> {
        let (rows, term) = (&self.rows[segment], |count| self.entropy.term(count));
        self.low.fill(0);
        let (mut least, mut best, mut n_candidates) = (f64::INFINITY, 0, 0);
        // The change in the sum of both sides' class terms since the start.
        let mut change = 0.0;
        for (n_low, pair) in (1..).zip(rows.windows(2)) {
            let ((value, class), (next, _)) = (pair[0], pair[1]);
            let (low, high) = (self.low[class], self.high[class]);
            change += term(low + 1) - term(low) + (term(high - 1) - term(high));
            (self.low[class], self.high[class]) = (low + 1, high - 1);
            if value < next {
                n_candidates += 1;
                let remaining = term(n_low) + term(rows.len() - n_low) - change;
                (least, best) = if remaining < least { (remaining, n_low) } else { (least, best) };
            }
        }
        (n_candidates > 0).then_some((best, n_candidates))
    }

    fn describe(&self, counts: &[usize]) -> Description {
        let n_classes = counts.iter().filter(|&&count| count > 0).count() as f64;
        let total_entropy = self.entropy.total(counts);
        let code_book = n_classes * total_entropy / counts.iter().sum::<usize>() as f64;
        Description { n_classes, total_entropy, code_book }
    }
}

/// What it takes to write down the classes of some rows, in bits.
struct Description {
    n_classes: f64,
    total_entropy: f64,
    code_book: f64,
}

fn count_classes(rows: &[(f32, usize)], counts: &mut [usize]) {
    counts.fill(0);
    rows.iter().for_each(|&(_, class)| counts[class] += 1);
}
