//! Cox's negative log partial likelihood with Efron's ties, as a function of the rows' scores.
//!
//! A row's hazard is `exp(score)`. At a time with `d` events, whose hazards add up to `T`, among rows at risk
//! whose hazards add up to `R`, event `l` of `0..d` has the denominator `R - T l / d`. Running sums over the
//! times give the value, the gradient and a product with the Hessian in linear time.

use std::ops::{Add, Range};

use fs_core::simd::*;
use fs_core::vectorized;
use fs_data::Survival;

use super::algebra::Vectors;
use super::loss::Loss;
use super::softmax::{LOWEST, exp};
use crate::BaselineHazard;

pub(super) struct PartialLikelihood {
    n_rows: usize,
    /// The rows that are at risk at some event, latest first, and at a tied time the censored first.
    order: Vec<usize>,
    /// Latest first.
    moments: Vec<Moment>,
}

/// A time at which events happened. Its ranges are parts of the order.
struct Moment {
    time: f64,
    /// The rows that were censored at this time, or later but before the next events.
    censored: Range<usize>,
    events: Range<usize>,
}

/// What follows from one set of scores.
pub(super) struct Hazards {
    /// The greatest score, which is subtracted from all so that no hazard overflows.
    top: f64,
    hazards: Vectors,
    /// Each row's expected number of events.
    expected: Vectors,
    /// For each moment, the sums over its events of `(l / d)^k / denominator²`, for `k` from 0 to 2.
    curvatures: Vec<[f64; 3]>,
}

impl PartialLikelihood {
    pub fn new(Survival { time, event }: &Survival) -> Self {
        let mut order = Vec::from_iter(0..time.len());
        // Adding zero turns -0 into 0, so that the two tie.
        order.sort_by(|&a, &b| (time[b] + 0.0).total_cmp(&(time[a] + 0.0)).then(event[a].cmp(&event[b])));
        let (mut moments, mut used, mut passed) = (Vec::new(), 0, 0);
        for tied in order.chunk_by(|&a, &b| time[a] == time[b] && event[a] == event[b]) {
            if event[tied[0]] {
                let events = passed..passed + tied.len();
                moments.push(Moment { time: time[tied[0]], censored: used..passed, events });
                used = passed + tied.len();
            }
            passed += tied.len();
        }
        order.truncate(used);
        Self { n_rows: time.len(), order, moments }
    }

    /// Breslow's cumulative hazard of a row with a score of 0.
    pub fn baseline(&self, scores: &[f64]) -> BaselineHazard {
        let (_, Hazards { top, hazards, .. }) = self.evaluate(&Vectors::one(scores.iter().copied()));
        let sums = self.sums_at_risk(0.0, |row| hazards.get(0)[row]);
        let (scale, mut total) = (libm::exp(-top), 0.0);
        let step = |(moment, (at_risk, _)): (&Moment, (f64, f64))| {
            total += moment.events.len() as f64 / at_risk;
            [moment.time, total * scale]
        };
        BaselineHazard(self.moments.iter().zip(sums).rev().map(step).collect())
    }

    /// `vᵀ Hessian v` for eight vectors at once, one in each lane of `rows`.
    #[inline(always)]
    pub fn curvature_along<S: Simd>(&self, simd: S, state: &Hazards, rows: &[[f64; 8]]) -> f64x8<S> {
        let (hazards, mut total) = (state.hazards.get(0), f64x8::splat(simd, 0.0));
        let sums = self.sums_at_risk(
            total,
            #[inline(always)]
            |row| f64x8::load_array_ref(simd, &rows[row]) * hazards[row],
        );
        for (row, &expected) in rows.iter().zip(state.expected.get(0)) {
            let values = f64x8::load_array_ref(simd, row);
            total += values * values * expected;
        }
        for ((at_risk, tied), &[plain, once, twice]) in sums.into_iter().zip(&state.curvatures) {
            total -= at_risk * (at_risk * plain - tied * (2.0 * once)) + tied * tied * twice;
        }
        total
    }

    /// For each moment, the sum of `term` over the rows at risk, and over those of them with an event.
    #[inline(always)]
    fn sums_at_risk<T>(&self, zero: T, term: impl Fn(usize) -> T) -> Vec<(T, T)>
    where
        T: Copy + Add<Output = T>,
    {
        let (mut sums, mut at_risk) = (Vec::with_capacity(self.moments.len()), zero);
        for moment in &self.moments {
            let mut tied = zero;
            for &row in &self.order[moment.censored.clone()] {
                at_risk = at_risk + term(row);
            }
            for &row in &self.order[moment.events.clone()] {
                tied = tied + term(row);
            }
            at_risk = at_risk + tied;
            sums.push((at_risk, tied));
        }
        sums
    }

    /// Gives each row its hazard times the sum of the `rates` of the moments at which it was at risk. A rate
    /// comes with the part of it that the moment's own events are spared.
    fn accumulate(&self, hazards: &Vectors, rates: impl DoubleEndedIterator<Item = (f64, f64)>) -> Vectors {
        let (mut result, mut total) = (Vectors::zeros(1, self.n_rows), 0.0);
        let (out, hazards) = (result.get_mut(0), hazards.get(0));
        for (moment, (rate, spared)) in self.moments.iter().rev().zip(rates.rev()) {
            total += rate;
            self.order[moment.events.clone()]
                .iter()
                .for_each(|&row| out[row] = hazards[row] * (total - spared));
            self.order[moment.censored.clone()].iter().for_each(|&row| out[row] = hazards[row] * total);
        }
        result
    }

    fn event_rows(&self) -> impl Iterator<Item = usize> {
        self.moments.iter().flat_map(|moment| self.order[moment.events.clone()].iter().copied())
    }
}

impl Loss for PartialLikelihood {
    type State = Hazards;

    fn n_scores(&self) -> usize {
        1
    }

    fn is_diagonal(&self) -> bool {
        false
    }

    fn evaluate(&self, scores: &Vectors) -> (f64, Hazards) {
        let by_row = scores.get(0);
        let top = self.order.iter().map(|&row| by_row[row]).reduce(f64::max).unwrap_or_default();
        let mut hazards = scores.clone();
        vectorized!(simd => for line in 0..scores.n_lines() {
            hazards.set_line(0, line, exp((scores.line(simd, 0, line) - top).max(LOWEST).min(0.0)));
        });
        let mut value: f64 = self.event_rows().map(|row| top - by_row[row]).sum();
        let (mut rates, mut curvatures) =
            (Vec::with_capacity(self.moments.len()), Vec::with_capacity(self.moments.len()));
        let (row_hazards, mut product) = (hazards.get(0), 1.0);
        for (moment, (at_risk, tied)) in
            self.moments.iter().zip(self.sums_at_risk(0.0, |row| row_hazards[row]))
        {
            let (mut rate, mut spared, mut squares) = (0.0, 0.0, [0.0; 3]);
            for event in 0..moment.events.len() {
                let gone = event as f64 / moment.events.len() as f64;
                let denominator = at_risk - gone * tied;
                let inverse = denominator.recip();
                (rate, spared) = (rate + inverse, spared + gone * inverse);
                let square = inverse * inverse;
                squares =
                    [squares[0] + square, squares[1] + gone * square, squares[2] + gone * gone * square];
                // One logarithm serves as many denominators as can be multiplied without overflow.
                product *= denominator;
                if !(1e-100..1e100).contains(&product) {
                    value += libm::log(std::mem::replace(&mut product, 1.0));
                }
            }
            rates.push((rate, spared));
            curvatures.push(squares);
        }
        let expected = self.accumulate(&hazards, rates.into_iter());
        (value + libm::log(product), Hazards { top, hazards, expected, curvatures })
    }

    fn is_saturated(&self, state: &Hazards) -> bool {
        self.order.iter().any(|&row| state.hazards.get(0)[row] < libm::exp(LOWEST / 2.0))
    }

    fn gradient(&self, state: &Hazards) -> Vectors {
        let mut gradient = state.expected.clone();
        let by_row = gradient.get_mut(0);
        self.event_rows().for_each(|row| by_row[row] -= 1.0);
        gradient
    }

    fn hessian_times(&self, state: &Hazards, changes: Vectors) -> Vectors {
        let (hazards, changes) = (state.hazards.get(0), changes.get(0));
        let sums = self.sums_at_risk(0.0, |row| hazards[row] * changes[row]);
        let change_of_rate = |((at_risk, tied), [plain, once, twice]): ((f64, f64), &[f64; 3])| {
            (tied * once - at_risk * plain, tied * twice - at_risk * once)
        };
        let mut product =
            self.accumulate(&state.hazards, sums.into_iter().zip(&state.curvatures).map(change_of_rate));
        for ((product, expected), change) in
            product.get_mut(0).iter_mut().zip(state.expected.get(0)).zip(changes)
        {
            *product += expected * change;
        }
        product
    }

    fn curvatures(&self, state: &Hazards, _: usize) -> Option<Vec<f64>> {
        Some(state.expected.get(0).to_vec())
    }

    fn root_curvatures(&self, state: &Hazards) -> Vectors {
        Vectors::one(state.expected.get(0).iter().map(|expected| expected.sqrt()))
    }
}
