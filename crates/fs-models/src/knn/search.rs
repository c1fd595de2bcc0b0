//! Exact neighbours, tile by tile, in memory that is linear in the rows.

use fs_core::simd::*;
use fs_core::{Aligned, vectorized};
use fs_data::{Folds, Matrix};
use rayon::prelude::*;

use super::nearest::{self, NO_CLASS, Offer, Place, Tags, VACANT};
use crate::OutOfFold;
use crate::strips::{STRIPS_A_BAND, Strips, Tile};
use crate::triangle::{Triangle, Visitor};

/// The fold of a row that is never held out.
const NO_FOLD: i32 = -1;

/// What a search knows of some rows, besides their values.
pub(super) struct Roster {
    n_rows: usize,
    n_repeats: usize,
    classes: Aligned<Tags>,
    /// By strip, then repeat: the fold that holds each row out.
    folds: Aligned<Tags>,
    /// The list and the lane of each prediction to make.
    answers: Vec<(usize, usize)>,
}

impl Roster {
    fn new(n_rows: usize, n_repeats: usize, labels: &[usize], fold: i32) -> Self {
        let n_strips = n_rows.max(1).div_ceil(LANES);
        let mut classes = Aligned::<Tags>::zeroed(n_strips);
        classes.as_flattened_mut().iter_mut().zip(labels).for_each(|(tag, &label)| *tag = label as i32);
        let mut folds = Aligned::zeroed(n_strips * n_repeats);
        folds.fill([fold; LANES]);
        Self { n_rows, n_repeats, classes, folds, answers: Vec::new() }
    }

    /// Rows that only vote.
    pub fn training(labels: &[usize]) -> Self {
        Self::new(labels.len(), 1, labels, NO_FOLD)
    }

    /// Rows that are only predicted.
    pub fn held_out(n_rows: usize) -> Self {
        let answers = (0..n_rows).map(|row| (row / LANES, row % LANES)).collect();
        Self { answers, ..Self::new(n_rows, 1, &[], 0) }
    }

    /// Rows that vote outside their own fold.
    pub fn crossed(labels: &[usize], folds: &Folds) -> Self {
        let mut roster = Self::new(labels.len(), folds.repeats().len(), labels, NO_FOLD);
        for (repeat, tests) in folds.repeats().enumerate() {
            for (fold, test) in tests.iter().enumerate() {
                for row in test {
                    let (list, lane) = (row / LANES * roster.n_repeats + repeat, row % LANES);
                    roster.folds[list][lane] = fold as i32;
                    roster.answers.push((list, lane));
                }
            }
        }
        roster
    }

    pub fn n_answers(&self) -> usize {
        self.answers.len()
    }
}

/// Rows, by their values and their roster.
pub(super) type Rows<'a> = (&'a Strips, &'a Roster);

/// The nearest rows to each query, in each repeat.
pub(super) struct Neighbours {
    k: usize,
    n_classes: usize,
    /// By strip of queries, then repeat, then rank.
    lists: Aligned<Place>,
    winners: Vec<Tags>,
}

impl Neighbours {
    pub fn new(k: usize, n_classes: usize) -> Self {
        Self { k, n_classes, lists: Aligned::zeroed(0), winners: Vec::new() }
    }

    /// Empties the lists, and returns the number of places that a strip of queries has.
    fn reset(&mut self, queries: &Roster) -> usize {
        let length = nearest::list_length(self.k);
        self.lists.resize(queries.folds.len() * length);
        self.lists.fill(VACANT);
        queries.n_repeats * length
    }

    /// Finds each query's neighbours among the candidates.
    pub fn search(&mut self, queries: Rows<'_>, candidates: Rows<'_>) {
        let places = self.reset(queries.1);
        let task = |(task, lists): (usize, &mut [Place])| {
            vectorized!(simd => rectangle(simd, lists, places, task * STRIPS_A_BAND, queries, candidates));
        };
        if queries.0.worth_threads(candidates.0) {
            self.lists.par_chunks_mut(places * STRIPS_A_BAND).enumerate().for_each(task);
        } else {
            self.lists.chunks_mut(places * STRIPS_A_BAND).enumerate().for_each(task);
        }
    }

    /// Finds each row's neighbours among the others, from half the distances.
    pub fn search_within(
        &mut self,
        triangle: &mut Triangle,
        matrix: &Matrix,
        columns: &[usize],
        roster: &Roster,
    ) {
        let places = self.reset(roster);
        triangle.visit(matrix, columns, BothWays { lists: &mut self.lists, places, roster });
    }

    /// Counts the votes of the last search.
    pub fn vote(&mut self, queries: &Roster, out: OutOfFold<'_>) {
        let (k, length, lists) = (self.k, nearest::list_length(self.k), &*self.lists);
        self.winners.resize(queries.folds.len(), [0; LANES]);
        vectorized!(simd => {
            for (winners, list) in self.winners.iter_mut().zip(lists.chunks_exact(length)) {
                *winners = nearest::winners(simd, &list[..k]);
            }
        });
        for (label, &(list, lane)) in out.labels.iter_mut().zip(&queries.answers) {
            *label = self.winners[list][lane % LANES] as usize;
        }
        let Some(probabilities) = out.probabilities else { return };
        for (shares, &(list, lane)) in probabilities.chunks_exact_mut(self.n_classes).zip(&queries.answers) {
            shares.fill(0.0);
            let votes = lists[list * length..][..k].iter().map(|[_, classes]| classes[lane]);
            votes.filter(|&class| class != NO_CLASS).for_each(|class| shares[class as usize] += 1.0);
            let total: f32 = shares.iter().sum();
            shares.iter_mut().for_each(|share| *share /= total);
        }
    }
}

/// Offers every candidate to the strips of queries from `first` on, whose lists these are.
#[inline(always)]
fn rectangle<S: Simd>(
    simd: S,
    lists: &mut [Place],
    places: usize,
    first: usize,
    (query_values, queries): Rows<'_>,
    (candidate_values, candidates): Rows<'_>,
) {
    let mut tile = Tile::default();
    for candidate in 0..candidate_values.n_strips() {
        for (query, lists) in (first..).zip(lists.chunks_mut(places)) {
            tile.fill(simd, query_values.strip(query), candidate_values.strip(candidate));
            offer(simd, lists, &tile, (queries, query), (candidates, candidate));
        }
    }
}

/// Offers each strip of a tile to the other.
struct BothWays<'a> {
    lists: &'a mut [Place],
    places: usize,
    roster: &'a Roster,
}

impl Visitor for BothWays<'_> {
    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, tile: &mut Tile, earlier: usize, later: usize) {
        let (places, roster) = (self.places, self.roster);
        offer(simd, &mut self.lists[earlier * places..][..places], tile, (roster, earlier), (roster, later));
        if earlier < later {
            tile.transpose(simd);
            offer(
                simd,
                &mut self.lists[later * places..][..places],
                tile,
                (roster, later),
                (roster, earlier),
            );
        }
    }
}

/// Offers one strip of candidates to one strip of queries, in every repeat.
#[inline(always)]
fn offer<S: Simd>(
    simd: S,
    lists: &mut [Place],
    distances: &Tile,
    (queries, query): (&Roster, usize),
    (candidates, candidate): (&Roster, usize),
) {
    let n_repeats = queries.n_repeats;
    let length = if n_repeats == 1 { lists.len() } else { lists.len() / n_repeats };
    for repeat in 0..n_repeats {
        let offer = Offer {
            distances,
            present: (1 << (candidates.n_rows - candidate * LANES).min(LANES)) - 1,
            classes: &candidates.classes[candidate],
            folds: &candidates.folds[candidate * n_repeats + repeat],
            query_folds: &queries.folds[query * n_repeats + repeat],
        };
        nearest::consider(simd, &mut lists[repeat * length..][..length], offer);
    }
}
