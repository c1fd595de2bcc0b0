//! Sorted lists of the nearest rows so far, with one query in each lane.

use fs_core::simd::*;

use crate::strips::Tile;

/// One whole number for each row of a strip.
pub(super) type Tags = [i32; LANES];

/// One place in the lists of a strip of queries: distances, then classes. Distances are kept as their
/// bits, which sort the same way since none is negative, and compare faster.
pub(super) type Place = [Tags; 2];

pub(super) const NO_CLASS: i32 = -1;
const FAR: i32 = i32::MAX;
pub(super) const VACANT: Place = [[FAR; LANES], [NO_CLASS; LANES]];

/// A strip of candidate neighbours.
#[derive(Clone, Copy)]
pub(super) struct Offer<'a> {
    pub distances: &'a Tile,
    /// A bit for each row that exists.
    pub present: u32,
    pub classes: &'a Tags,
    /// A query ignores the candidates of its own fold.
    pub folds: &'a Tags,
    pub query_folds: &'a Tags,
}

/// The length of list to keep for `k` neighbours: short lists are rounded up to one that has a kernel.
pub(super) fn list_length(k: usize) -> usize {
    if k < 7 { k | 1 } else { k }
}

/// Enters the candidates that are near enough. Offered in order of row, the lower row wins a tie.
#[inline(always)]
pub(super) fn consider<S: Simd>(simd: S, list: &mut [Place], offer: Offer<'_>) {
    for lane in (0..LANES).step_by(S::i32s::LEN) {
        let entrants = entrants(simd, load(simd, &list[list.len() - 1][0], lane), offer, lane);
        match list.len() {
            _ if entrants == 0 => {}
            1 => enter_in_registers::<S, 1>(simd, list, offer, lane, entrants),
            3 => enter_in_registers::<S, 3>(simd, list, offer, lane, entrants),
            5 => enter_in_registers::<S, 5>(simd, list, offer, lane, entrants),
            7 => enter_in_registers::<S, 7>(simd, list, offer, lane, entrants),
            _ => enter_in_memory(simd, list, offer, lane, entrants),
        }
    }
}

/// A bit for each candidate that is nearer to some query than the last of its list.
#[inline(always)]
fn entrants<S: Simd>(simd: S, last: S::i32s, offer: Offer<'_>, lane: usize) -> u32 {
    let mut nearest = last;
    for row in 0..LANES {
        nearest = nearest.min(offer.distance(simd, row, lane));
    }
    if !nearest.simd_lt(last).any_true() {
        return 0;
    }
    // Each lane gathers its own bits, which is cheaper than moving sixteen masks to scalar registers.
    let mut bits = S::i32s::splat(simd, 0);
    for row in 0..LANES {
        bits = offer.distance(simd, row, lane).simd_lt(last).select(bits | (1 << row), bits);
    }
    bits.as_slice().iter().fold(0, |all, &lane| all | lane) as u32 & offer.present
}

#[inline(always)]
fn enter_in_registers<S: Simd, const K: usize>(
    simd: S,
    list: &mut [Place],
    offer: Offer<'_>,
    lane: usize,
    mut entrants: u32,
) {
    let mut places = [Neighbour::load(simd, &VACANT, lane); K];
    for (place, stored) in places.iter_mut().zip(&list[..K]) {
        *place = Neighbour::load(simd, stored, lane);
    }
    while entrants != 0 {
        let entrant = offer.take(simd, &mut entrants, lane);
        let mut carried = entrant;
        for place in &mut places {
            place.settle(&mut carried, entrant.distance);
        }
    }
    for (place, stored) in places.iter().zip(&mut list[..K]) {
        place.store(stored, lane);
    }
}

#[inline(always)]
fn enter_in_memory<S: Simd>(simd: S, list: &mut [Place], offer: Offer<'_>, lane: usize, mut entrants: u32) {
    while entrants != 0 {
        let entrant = offer.take(simd, &mut entrants, lane);
        let mut carried = entrant;
        for stored in &mut *list {
            let mut place = Neighbour::load(simd, stored, lane);
            place.settle(&mut carried, entrant.distance);
            place.store(stored, lane);
        }
    }
}

/// The class with the most votes in each lane; of equals, the one that comes first in the list.
#[inline(always)]
pub(super) fn winners<S: Simd>(simd: S, list: &[Place]) -> Tags {
    let zero = i32x16::splat(simd, 0);
    let (mut winner, mut most) = (zero, zero);
    for (rank, [_, classes]) in list.iter().enumerate() {
        let class = i32x16::load_array_ref(simd, classes);
        let mut votes = zero;
        for [_, others] in &list[rank..] {
            votes = class.simd_eq(i32x16::load_array_ref(simd, others)).select(votes + 1, votes);
        }
        let leads = votes.simd_gt(most) & class.simd_gt(NO_CLASS);
        (winner, most) = (leads.select(class, winner), leads.select(votes, most));
    }
    winner.to_array()
}

#[derive(Clone, Copy)]
struct Neighbour<S: Simd> {
    distance: S::i32s,
    class: S::i32s,
}

impl<S: Simd> Neighbour<S> {
    #[inline(always)]
    fn load(simd: S, place: &Place, lane: usize) -> Self {
        Self { distance: load(simd, &place[0], lane), class: load(simd, &place[1], lane) }
    }

    #[inline(always)]
    fn store(self, place: &mut Place, lane: usize) {
        self.distance.store_slice(&mut place[0][lane..][..S::i32s::LEN]);
        self.class.store_slice(&mut place[1][lane..][..S::i32s::LEN]);
    }

    /// One step of an insertion: every place beyond the entrant's distance trades with what is carried.
    #[inline(always)]
    fn settle(&mut self, carried: &mut Self, entrant: S::i32s) {
        let trades = entrant.simd_lt(self.distance);
        let (here, moving) = (*self, *carried);
        self.distance = here.distance.min(moving.distance);
        self.class = trades.select(moving.class, here.class);
        carried.distance = here.distance.max(moving.distance);
        carried.class = trades.select(here.class, moving.class);
    }
}

impl Offer<'_> {
    #[inline(always)]
    fn distance<S: Simd>(self, simd: S, row: usize, lane: usize) -> S::i32s {
        S::f32s::from_slice(simd, &self.distances.0[row][lane..][..S::f32s::LEN]).bitcast()
    }

    /// Removes the lowest row from `entrants`.
    #[inline(always)]
    fn take<S: Simd>(self, simd: S, entrants: &mut u32, lane: usize) -> Neighbour<S> {
        let row = entrants.trailing_zeros() as usize % LANES;
        *entrants &= *entrants - 1;
        let same_fold = load(simd, self.query_folds, lane).simd_eq(self.folds[row]);
        Neighbour {
            distance: same_fold.select(S::i32s::splat(simd, FAR), self.distance(simd, row, lane)),
            class: S::i32s::splat(simd, self.classes[row]),
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, tags: &Tags, lane: usize) -> S::i32s {
    S::i32s::from_slice(simd, &tags[lane..][..S::i32s::LEN])
}
