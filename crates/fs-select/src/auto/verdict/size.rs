//! Choosing one approach's size.
//!
//! Among a few dozen patients the size with the least error is mostly luck, and predicts new patients worse than a
//! fixed size would. So the middle of those that do about as well is taken, unless a few features plainly carry all
//! the signal.

use super::{PRICE_OF_SIZE, Referee, SOFTNESS_FOR_SIZES, smooth_errors};
use crate::Assessment;

/// By how many standard errors the best size must lead the few largest to show that further features only dilute.
const LEAD_TO_STOP: f64 = 2.5;
const LARGEST_SIZES: usize = 3;
/// Luck seldom brings a panel's error below this, so a slighter lead then counts.
const SMALL_ERROR: f64 = 0.15;
const SLIGHT_LEAD_IF_WIDE: f64 = 1.5;
const SLIGHT_LEAD_IF_NARROW: f64 = 0.5;

/// The place of the size to take, and whether a larger one than any might be better.
pub fn choose(referee: &Referee, trials: &[Assessment], sizes: &[usize]) -> (usize, bool) {
    let errors = trials.iter().map(|trial| smooth_errors(trial, SOFTNESS_FOR_SIZES)).collect();
    let curve = Curve { referee, trials, sizes, errors };
    match curve.flawless().or_else(|| curve.clear_markers()).or_else(|| curve.peak()) {
        Some(place) => (place, false),
        None => {
            let middle = curve.middle();
            (middle, middle + 2 >= sizes.len())
        }
    }
}

/// The trials of ascending sizes, which are known by their places.
struct Curve<'a> {
    referee: &'a Referee,
    trials: &'a [Assessment],
    sizes: &'a [usize],
    /// At each size, each row's error.
    errors: Vec<Vec<f64>>,
}

impl Curve<'_> {
    /// The first panel that makes no mistake, which nothing can be shown to beat. Among thousands of genes, luck can
    /// find a few that together make none, so only a single one counts.
    fn flawless(&self) -> Option<usize> {
        let counts = |&place: &usize| !self.referee.is_wide || self.sizes[place] == 1;
        (0..self.sizes.len())
            .filter(counts)
            .find(|&place| self.trials[place].predicted() == self.trials[place].truth())
    }

    /// As many genes as stand out from luck, if they nearly suffice. Any further one may be noise, so the larger sizes
    /// must prove their worth together.
    fn clear_markers(&self) -> Option<usize> {
        let Referee { is_wide, n_clear, .. } = *self.referee;
        let clear = self
            .sizes
            .iter()
            .position(|&size| is_wide && size == n_clear)
            .filter(|&clear| self.errs_little(clear))?;
        (self.referee.cautious_excess(&self.errors_from(clear), &self.errors[clear], SLIGHT_LEAD_IF_WIDE)
            >= 0.0)
            .then_some(clear)
    }

    /// The best size, if the largest ones are clearly worse.
    fn peak(&self) -> Option<usize> {
        let (best, first_large) = (self.best(), self.sizes.len().saturating_sub(LARGEST_SIZES));
        let slight = if self.referee.is_wide { SLIGHT_LEAD_IF_WIDE } else { SLIGHT_LEAD_IF_NARROW };
        let lead = if self.errs_little(best) { slight } else { LEAD_TO_STOP };
        let leads =
            || self.referee.cautious_excess(&self.errors[best], &self.errors_from(first_large), lead) < 0.0;
        (best < first_large && leads()).then_some(best)
    }

    /// The geometric mean of the sizes, each weighted by how near it comes to the best.
    fn middle(&self) -> usize {
        let (best, last) = (self.best(), self.sizes.len() - 1);
        let noise = self.referee.standard_error(&self.errors[best]).max(f64::EPSILON);
        let weight = |place: usize| {
            // A size stands for all those around it that were not tried.
            let (below, above) = (place.saturating_sub(1), last.min(place + 1));
            let span = (self.sizes[above] - self.sizes[below]).max(1) as f64 / (above - below).max(1) as f64;
            span * libm::exp((self.cost(best) - self.cost(place)) / noise)
        };
        let weights = Vec::from_iter((0..=last).map(weight));
        let middle = (0..=last).map(|place| weights[place] * self.log_size(place)).sum::<f64>()
            / weights.iter().sum::<f64>();
        self.place_of_least(|place| (self.log_size(place) - middle).abs())
    }

    fn best(&self) -> usize {
        self.place_of_least(|place| self.cost(place))
    }

    fn place_of_least(&self, measure: impl Fn(usize) -> f64) -> usize {
        (0..self.sizes.len()).min_by(|&a, &b| measure(a).total_cmp(&measure(b))).unwrap_or(0)
    }

    fn cost(&self, place: usize) -> f64 {
        self.referee.mean(&self.errors[place]) + PRICE_OF_SIZE * self.log_size(place)
    }

    fn log_size(&self, place: usize) -> f64 {
        libm::log(self.sizes[place] as f64)
    }

    fn errs_little(&self, place: usize) -> bool {
        self.referee.mean(&self.errors[place]) < SMALL_ERROR
    }

    /// Each row's error, averaged over this size and all larger ones.
    fn errors_from(&self, first: usize) -> Vec<f64> {
        self.referee.mean_errors(&self.trials[first..], SOFTNESS_FOR_SIZES)
    }
}
