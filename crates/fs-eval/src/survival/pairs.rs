//! Counting the pairs of patients whose order in time is known, and how many of them risks put right.

use std::iter::Sum;
use std::ops::Add;

use fs_core::simd::*;
use fs_core::vectorized;
use fs_data::Survival;

/// Up to this many patients, comparing all pairs in vector lanes is quicker than sorting the risks.
const FEW_PATIENTS: usize = 512;

/// A count of pairs of patients.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Pairs {
    /// Those in which one patient is known to have had the event first.
    pub comparable: f64,
    /// Those of them in which that patient had the higher risk. Equal risks count one half.
    pub concordant: f64,
}

impl Pairs {
    /// The share that is concordant, if any are comparable.
    pub fn concordance(self) -> Option<f64> {
        (self.comparable > 0.0).then(|| self.concordant / self.comparable)
    }
}

impl Add for Pairs {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            comparable: self.comparable + other.comparable,
            concordant: self.concordant + other.concordant,
        }
    }
}

impl Sum for Pairs {
    fn sum<I: Iterator<Item = Self>>(pairs: I) -> Self {
        pairs.fold(Self::default(), Add::add)
    }
}

/// Patients who may be compared with each other, latest first, and at a tied time the censored first.
#[derive(Clone, Debug)]
pub(super) struct Timeline {
    /// Where each one's risk is found among all risks.
    pub positions: Vec<usize>,
    /// How many of the first patients are known to have outlived each one; 0 if that one was censored.
    pub outlived_by: Vec<usize>,
}

impl Timeline {
    /// The timeline of these `rows`, whose risks start at position `first`.
    pub fn new(Survival { time, event }: &Survival, rows: &[usize], first: usize) -> Self {
        let mut order =
            Vec::from_iter(rows.iter().zip(first..).map(|(&row, at)| (time[row] + 0.0, event[row], at)));
        order.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then((a.1, a.2).cmp(&(b.1, b.2))));
        let mut outlived_by = Vec::with_capacity(order.len());
        for tied in order.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let later = if tied[0].1 { outlived_by.len() } else { 0 };
            outlived_by.extend(tied.iter().map(|_| later));
        }
        Self { positions: order.into_iter().map(|(_, _, position)| position).collect(), outlived_by }
    }

    /// All the pairs.
    pub fn total(&self, risks: &[f64]) -> Pairs {
        if self.positions.len() > FEW_PATIENTS {
            return self.as_earlier(risks, |_| 1.0).into_iter().sum();
        }
        let (risks, mut concordant) = (self.gather(risks), 0.0);
        vectorized!(simd => for (&risk, &later) in risks.iter().zip(&self.outlived_by) {
            concordant += count_below(simd, &risks[..later], risk);
        });
        Pairs { comparable: self.outlived_by.iter().sum::<usize>() as f64, concordant }
    }

    /// For each patient, the pairs in which that patient had the event first. Each counts as the other's
    /// `weight`, which is asked for by position.
    pub fn as_earlier(&self, risks: &[f64], weight: impl Fn(usize) -> f64) -> Vec<Pairs> {
        let (mut seen, mut n_seen) = (RiskTally::new(&self.gather(risks)), 0);
        let pairs = |(patient, &later): (usize, &usize)| {
            if later == 0 {
                return Pairs::default();
            }
            (std::mem::replace(&mut n_seen, later)..later)
                .for_each(|other| seen.insert(other, weight(self.positions[other])));
            Pairs { comparable: seen.total, concordant: seen.below(patient) }
        };
        self.outlived_by.iter().enumerate().map(pairs).collect()
    }

    /// The same for the pairs in which the other had the event first.
    pub fn as_later(&self, risks: &[f64], weight: impl Fn(usize) -> f64) -> Vec<Pairs> {
        let mut seen = RiskTally::new(&self.gather(risks));
        let mut events =
            (0..self.positions.len()).rev().filter(|&other| self.outlived_by[other] > 0).peekable();
        let mut pairs = vec![Pairs::default(); self.positions.len()];
        for (patient, pairs) in pairs.iter_mut().enumerate().rev() {
            while let Some(other) = events.next_if(|&other| self.outlived_by[other] > patient) {
                seen.insert(other, weight(self.positions[other]));
            }
            *pairs = Pairs { comparable: seen.total, concordant: seen.total - seen.below(patient) };
        }
        pairs
    }

    fn gather(&self, risks: &[f64]) -> Vec<f64> {
        // Adding zero turns -0 into 0, so that the two tie in a sort.
        self.positions.iter().map(|&position| risks[position] + 0.0).collect()
    }
}

/// How many of `others` are below `risk`, with equal ones as halves.
#[inline(always)]
fn count_below<S: Simd>(simd: S, others: &[f64], risk: f64) -> f64 {
    let (vectors, rest) = others.as_chunks::<8>();
    let mut halves: u32 = rest.iter().map(|&other| u32::from(other < risk) + u32::from(other <= risk)).sum();
    for lanes in vectors {
        let lanes = f64x8::load_array_ref(simd, lanes);
        halves +=
            lanes.simd_lt(risk).to_bitmask().count_ones() + lanes.simd_le(risk).to_bitmask().count_ones();
    }
    f64::from(halves) / 2.0
}

/// A growing set of patients that tells in logarithmic time how many have a lower risk (Fenwick 1994).
struct RiskTally {
    /// Each patient's rank by risk, from 1. Equal risks share a rank.
    ranks: Vec<usize>,
    partial_sums: Vec<f64>,
    total: f64,
}

impl RiskTally {
    fn new(risks: &[f64]) -> Self {
        let mut order = Vec::from_iter(risks.iter().copied().zip(0..));
        order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut ranks = vec![0; risks.len()];
        for (tied, rank) in order.chunk_by(|a, b| a.0 == b.0).zip(1..) {
            tied.iter().for_each(|&(_, patient)| ranks[patient] = rank);
        }
        Self { ranks, partial_sums: vec![0.0; risks.len() + 1], total: 0.0 }
    }

    fn insert(&mut self, patient: usize, weight: f64) {
        let mut node = self.ranks[patient];
        while node < self.partial_sums.len() {
            self.partial_sums[node] += weight;
            node += node & node.wrapping_neg();
        }
        self.total += weight;
    }

    /// The weight of the members with a lower risk than `patient`, with equal ones as halves.
    fn below(&self, patient: usize) -> f64 {
        self.up_to(self.ranks[patient] - 1).midpoint(self.up_to(self.ranks[patient]))
    }

    fn up_to(&self, mut rank: usize) -> f64 {
        let mut sum = 0.0;
        while rank > 0 {
            sum += self.partial_sums[rank];
            rank &= rank - 1;
        }
        sum
    }
}
