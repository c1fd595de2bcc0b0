//! From the decision values of pairs of classes to labels and probabilities.
//!
//! The class with the most votes wins; of equals, the lower, as in libsvm. A pair's decision value `f`
//! stands for odds of `e^2f`, and the odds are coupled as by Price, Knerr, Personnaz and Dreyfus (1995).

use crate::OutOfFold;

/// The votes of a class that had no training rows.
const ABSENT: i32 = -1;
/// Log-odds are capped here, so that no class is ruled out and no sum overflows.
const SUREST: f32 = 30.0;

/// The count so far, by row and then class.
#[derive(Clone, Default)]
pub(super) struct Ballot {
    n_classes: usize,
    votes: Vec<i32>,
    /// One plus the odds against the class in each of its pairs; empty unless probabilities are wanted.
    odds_against: Vec<f32>,
}

impl Ballot {
    /// A blank ballot for rows whose training classes had these sizes.
    pub fn new<'a>(n_classes: usize, class_counts: impl Iterator<Item = &'a [usize]>) -> Self {
        let votes = class_counts.flatten().map(|&count| if count > 0 { 0 } else { ABSENT }).collect();
        Self { n_classes, votes, odds_against: Vec::new() }
    }

    /// Starts a count on a copy of `blank`.
    pub fn open(&mut self, blank: &Self, with_odds: bool) {
        self.n_classes = blank.n_classes;
        self.votes.clone_from(&blank.votes);
        self.odds_against.clear();
        self.odds_against.resize(if with_odds { blank.votes.len() } else { 0 }, 1.0);
    }

    pub fn wants_odds(&self) -> bool {
        !self.odds_against.is_empty()
    }

    /// Counts a pair's vote for a row, and its odds.
    #[inline]
    pub fn cast(&mut self, row: usize, classes: [usize; 2], decision: f32) {
        self.vote(row, classes, decision);
        self.weigh(row, classes, decision);
    }

    #[inline]
    pub fn vote(&mut self, row: usize, [first, second]: [usize; 2], decision: f32) {
        self.votes[row * self.n_classes + if decision > 0.0 { first } else { second }] += 1;
    }

    #[inline]
    pub fn weigh(&mut self, row: usize, [first, second]: [usize; 2], decision: f32) {
        if self.wants_odds() {
            let odds = libm::expf((2.0 * decision).clamp(-SUREST, SUREST));
            self.odds_against[row * self.n_classes + first] += odds.recip();
            self.odds_against[row * self.n_classes + second] += odds;
        }
    }

    pub fn close(&self, out: OutOfFold<'_>) {
        let rows = || self.votes.chunks_exact(self.n_classes);
        for (label, votes) in out.labels.iter_mut().zip(rows()) {
            *label =
                (1..votes.len()).fold(0, |best, class| if votes[class] > votes[best] { class } else { best });
        }
        let Some(probabilities) = out.probabilities else { return };
        let odds = self.odds_against.chunks_exact(self.n_classes);
        for ((shares, votes), odds) in probabilities.chunks_exact_mut(self.n_classes).zip(rows()).zip(odds) {
            for ((share, &votes), odds) in shares.iter_mut().zip(votes).zip(odds) {
                *share = if votes == ABSENT { 0.0 } else { odds.recip() };
            }
            let total: f32 = shares.iter().sum();
            shares.iter_mut().for_each(|share| *share /= total);
        }
    }
}
