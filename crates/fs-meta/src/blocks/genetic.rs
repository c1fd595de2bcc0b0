//! Crossover and mutation.

use std::ops::RangeInclusive;

use super::roulette::Roulette;
use crate::{Agent, Random, Search};

/// Copies the genes of `mate` that follow a cut.
pub fn take_tail(child: &mut Agent, mate: &Agent, cut: usize, search: &Search<'_>) {
    if cut < search.n_packed() {
        child.mask.take_tail(&mate.mask, cut);
    }
    let cut = cut.saturating_sub(search.n_packed());
    child.position[cut..].copy_from_slice(&mate.position[cut..]);
}

/// A cut with a gene on either side; the end, if there is only one gene.
pub fn random_cut(search: &Search<'_>, rng: &mut Random) -> usize {
    1 + rng.below(search.n_genes() - 1)
}

/// Picks each of `len` sites with probability `rate`, at a cost that grows only with the number picked.
#[derive(Clone, Copy)]
pub struct Sites {
    len: usize,
    /// `ln(1 - rate)`, which turns a uniform draw into the gap before the next site.
    log_miss: f32,
    at_least_one: bool,
}

impl Sites {
    pub fn new(len: usize, rate: f32) -> Self {
        Self { len, log_miss: libm::log1pf(-rate), at_least_one: false }
    }

    /// Picks one of `len` sites on average.
    pub fn about_one(len: usize) -> Self {
        Self::new(len, 1.0 / len as f32)
    }

    /// Picks one at random whenever none would be picked.
    pub fn at_least_one(self) -> Self {
        Self { at_least_one: true, ..self }
    }

    /// Visits the sites of one draw, ascending. The gaps between them are geometric.
    pub fn visit(self, rng: &mut Random, mut visit: impl FnMut(usize, &mut Random)) {
        let gap = |rng: &mut Random| (libm::logf(rng.unit()) / self.log_miss).abs() as usize;
        let mut site = gap(rng);
        if site >= self.len && self.at_least_one {
            return visit(rng.below(self.len), rng);
        }
        while site < self.len {
            visit(site, rng);
            site = gap(rng).saturating_add(site + 1);
        }
    }
}

/// Flips the sites that are bits, and redraws those that hold real numbers.
pub fn mutate(agent: &mut Agent, sites: Sites, search: &Search<'_>, rng: &mut Random) {
    let (bounds, bits, n_packed) = (search.bounds(), search.encoding().bit_values(), search.n_packed());
    let n_bits = if search.encoding().write_back { search.n_bits() } else { 0 };
    sites.visit(rng, |site, rng| match site.checked_sub(n_packed) {
        None => agent.mask.flip(site),
        Some(j) if j < n_bits => agent.position[j] = bits.lower + bits.upper - agent.position[j],
        Some(j) => agent.position[j] = bounds.at(rng.unit()),
    });
}

/// The rates of a genetic algorithm.
#[derive(Clone, Copy)]
pub struct Breeding {
    pub crossover: f32,
    pub mutation: f32,
}

impl Breeding {
    /// With no crossover a generation has no children, and a budget would never be spent.
    pub const CROSSOVER: RangeInclusive<f32> = 0.01..=1.0;

    /// Breeds one generation into `brood`. Once for each parent, with the chance of crossover, two parents
    /// drawn by roulette swap tails, and both children mutate.
    pub fn breed(self, parents: &[Agent], brood: &mut Brood, search: &Search<'_>, rng: &mut Random) {
        let (roulette, sites) = (Roulette::new(parents), Sites::new(search.n_genes(), self.mutation));
        brood.slots.resize_with(2 * parents.len(), Agent::default);
        brood.heads.clear();
        for _ in parents {
            if !rng.chance(self.crossover) {
                continue;
            }
            let (mother, father, cut) = (roulette.spin(rng), roulette.spin(rng), random_cut(search, rng));
            for (head, tail) in [(mother, father), (father, mother)] {
                let child = &mut brood.slots[brood.heads.len()];
                child.clone_from(&parents[head]);
                take_tail(child, &parents[tail], cut, search);
                mutate(child, sites, search, rng);
                brood.heads.push(head);
            }
        }
    }
}

/// The children of one generation, in buffers that the next one reuses.
#[derive(Default)]
pub struct Brood {
    slots: Vec<Agent>,
    /// For each child, the parent that gave the coordinates before the cut.
    pub heads: Vec<usize>,
}

impl Brood {
    pub fn children(&mut self) -> &mut [Agent] {
        &mut self.slots[..self.heads.len()]
    }
}
