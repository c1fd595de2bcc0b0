//! The cuts of a small node, for sixteen columns at once: one column in each vector lane.
//!
//! A row's rank, class and copies make one key. A sorting network orders the keys of all lanes with no
//! branch, and one sweep then meets every cut.

use fs_core::lanes::sort_lanes;
use fs_core::simd::*;
use fs_core::vectorized;

use super::gini::{Cut, Leaders, Row, Tally};
use super::ranks::{Ranks, Store};
use super::short;

/// The most rows in a node; a byte can index them with no bounds check.
const MAX_ROWS: usize = 256;
/// Columns whose ranks are fetched in one pass over the rows.
const GROUP: usize = 4;

#[repr(align(64))]
pub(super) struct Keys<T>(pub [[T; LANES]; MAX_ROWS]);

impl<T: Copy + Default> Keys<T> {
    fn new() -> Box<Self> {
        Box::new(Self([[T::default(); LANES]; MAX_ROWS]))
    }

    /// Takes the ranks of `rows`. Lanes beyond `columns` keep stale keys, whose cuts nobody reads.
    #[inline(always)]
    fn fetch<U: Copy + Into<T>>(&mut self, (ranks, store): (&Ranks, &[U]), rows: &[Row], columns: &[usize]) {
        for (group, columns) in (0..LANES / GROUP).zip(columns.chunks(GROUP)) {
            let source = |lane: usize| ranks.column(store, columns[lane.min(columns.len() - 1)]);
            let sources: [&[U]; GROUP] = std::array::from_fn(source);
            for (keys, row) in self.0.iter_mut().zip(rows) {
                let row = row.index() as usize;
                for (key, source) in keys[group * GROUP..].iter_mut().zip(sources) {
                    *key = source[row].into();
                }
            }
        }
    }
}

pub(super) struct Lanes {
    keys: Box<Keys<u32>>,
    short_keys: Box<Keys<u16>>,
    /// The bits of a key that lie below the rank.
    tag_bits: u32,
    left: Vec<[f32; LANES]>,
    excesses: Vec<[i16; LANES]>,
}

impl Lanes {
    pub fn new(n_classes: usize) -> Self {
        Self {
            keys: Keys::new(),
            short_keys: Keys::new(),
            tag_bits: Row::COPY_BITS + n_classes.next_power_of_two().ilog2(),
            left: vec![[0.0; LANES]; n_classes],
            excesses: vec![[0; LANES]; n_classes],
        }
    }

    /// Roughly the processor cycles that a node of `n_rows` takes, unless it is too large.
    pub fn cost(&self, ranks: &Ranks, n_rows: usize) -> Option<usize> {
        let fits = n_rows <= MAX_ROWS && (ranks.bound as u64) << self.tag_bits <= 1 << u32::BITS;
        fits.then(|| n_rows * (10 + n_rows.max(1).ilog2() as usize))
    }

    /// Writes the best cut of each of `columns`, of which there are at most [`LANES`].
    pub fn cuts(&mut self, ranks: &Ranks, rows: &[Row], tally: &Tally, columns: &[usize], cuts: &mut [Cut]) {
        let fits = ranks.bound << self.tag_bits <= 1 << u16::BITS && short::suits(tally);
        match &ranks.store {
            Store::Short(all) if fits => {
                self.short_keys.fetch((ranks, all), rows, columns);
                let (keys, spare) = ((&mut *self.short_keys, self.tag_bits), &mut self.excesses);
                return vectorized!(simd => short::sort_and_sweep(simd, keys, (rows, tally), spare, cuts));
            }
            Store::Short(all) => self.keys.fetch((ranks, all), rows, columns),
            Store::Long(all) => self.keys.fetch((ranks, all), rows, columns),
        }
        vectorized!(simd => self.sort_and_sweep(simd, rows, tally, cuts));
    }

    #[inline(always)]
    fn sort_and_sweep<S: Simd>(&mut self, simd: S, rows: &[Row], tally: &Tally, cuts: &mut [Cut]) {
        let (keys, tag_bits) = (&mut self.keys.0, self.tag_bits);
        for (keys, row) in keys.iter_mut().zip(rows) {
            (u32x16::from_slice(simd, keys) << tag_bits | row.tag()).store_slice(keys);
        }
        sort_lanes(keys, rows.len(), u32x16::splat(simd, u32::MAX));
        let keys = &keys[..rows.len()];
        // Counts of a fixed length stay in registers.
        let best = match tally.classes.len() {
            2 => sweep(simd, keys, tag_bits, tally, &mut [[0.0; LANES]; 2]),
            3 => sweep(simd, keys, tag_bits, tally, &mut [[0.0; LANES]; 3]),
            4 => sweep(simd, keys, tag_bits, tally, &mut [[0.0; LANES]; 4]),
            5 => sweep(simd, keys, tag_bits, tally, &mut [[0.0; LANES]; 5]),
            more => sweep(simd, keys, tag_bits, tally, &mut self.left[..more]),
        };
        for (cut, (&gain, &rank)) in cuts.iter_mut().zip(best.gains.iter().zip(best.ranks.iter())) {
            *cut = Cut { gain, rank };
        }
    }
}

/// Moves the rows to the left one by one, in the order of their keys.
#[inline(always)]
fn sweep<S: Simd>(
    simd: S,
    keys: &[[u32; LANES]],
    tag_bits: u32,
    tally: &Tally,
    left: &mut [[f32; LANES]],
) -> Leaders<S> {
    let class_bits = ((1 << tag_bits) - 1) & !Row::MAX_COPIES;
    let classes = &tally.classes[..left.len()];
    let mut best = Leaders::new(simd);
    left.fill([0.0; LANES]);
    for (key, next) in keys.iter().zip(&keys[1..]) {
        let (key, next) = (u32x16::from_slice(simd, key), u32x16::from_slice(simd, next));
        let copies: f32x16<S> = (key & Row::MAX_COPIES).cast_signed().to_float();
        for (left, class) in left.iter_mut().zip(classes) {
            let count = f32x16::from_slice(simd, left);
            let is_member = (key & class_bits).simd_eq((class.number as u32) << Row::COPY_BITS);
            is_member.select(count + copies, count).store_slice(left);
        }
        let rank = key >> tag_bits;
        best.offer(tally.gains(simd, left), rank, rank.simd_ne(next >> tag_bits));
    }
    best
}
