//! Samples in the order of their odds, from which areas and curves are read.

use ndarray::{ArrayView1, ArrayView2};

use crate::ROW_FOR_EACH;

/// The odds given to one class, ascending, for the samples inside it and for the rest. Neither is empty.
pub(crate) struct Ranking {
    pub(crate) inside: Vec<f64>,
    pub(crate) outside: Vec<f64>,
}

impl Ranking {
    pub(crate) fn new(truth: &[usize], probabilities: ArrayView2<'_, f32>, class: usize) -> Option<Self> {
        assert_eq!(truth.len(), probabilities.nrows(), "{ROW_FOR_EACH}");
        let (mut inside, mut outside) = (Vec::with_capacity(truth.len()), Vec::with_capacity(truth.len()));
        for (&label, row) in truth.iter().zip(probabilities.rows()) {
            let side = if label == class { &mut inside } else { &mut outside };
            side.push(odds(row, class));
        }
        // No odds are negative, so their bits sort as they do.
        inside.sort_unstable_by_key(|odds| odds.to_bits());
        outside.sort_unstable_by_key(|odds| odds.to_bits());
        (!inside.is_empty() && !outside.is_empty()).then_some(Self { inside, outside })
    }

    /// The share of pairs in the right order; odds within a factor `tie` of each other count a half.
    pub(crate) fn auc(&self, tie: f64) -> f64 {
        let (mut below, mut not_above, mut halves) = (0, 0, 0_u64);
        for &odds in &self.inside {
            below += self.outside[below..].iter().take_while(|&&other| other * tie < odds).count();
            not_above += self.outside[not_above..].iter().take_while(|&&other| other <= odds * tie).count();
            halves += (below + not_above) as u64;
        }
        halves as f64 / (2.0 * self.inside.len() as f64 * self.outside.len() as f64)
    }
}

/// Confident probabilities all round to 1, but what they leave to the other classes still tells them apart.
#[inline]
pub(crate) fn odds(probabilities: ArrayView1<'_, f32>, class: usize) -> f64 {
    /// Below this, the probability itself has all the precision that there is.
    const CONFIDENT: f64 = 0.999;
    let own = f64::from(probabilities[class]);
    if own.is_nan() || own <= 0.0 {
        return 0.0;
    }
    if own < CONFIDENT {
        return own / (1.0 - own);
    }
    let others = probabilities.iter().enumerate().filter(|&(other, _)| other != class);
    own / others.map(|(_, &other)| f64::from(other)).sum::<f64>().abs()
}
