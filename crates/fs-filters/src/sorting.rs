//! Sorts the sixteen columns of a block at once.
//!
//! A sorting network makes the same comparisons whatever the values, so one `min` and one `max` serve every
//! lane. Each class is sorted alone, as bare values; the values are then tagged and the classes merged.
//!
//! Batcher (1968), AFIPS Spring Joint Computer Conference 32, 307-314.

use fs_core::simd::*;
use fs_core::{Aligned, vectorized};
use fs_data::Matrix;
use rayon::prelude::*;

use crate::blocks::{ClassOrder, Row, widened};

/// A network has `n log² n` comparators, and loses to an ordinary sort once a block outgrows the cache.
const MOST_ROWS_FOR_NETWORK: usize = 4096;
/// Building a network takes about as long as sorting this many columns one by one.
const FEWEST_COLUMNS_FOR_NETWORK: usize = 100;

/// Widening an `f32` to an `f64` leaves this many low bits zero. A tag there does not disturb the order.
pub(crate) const TAG_BITS: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;
const TAG_MASK: u64 = (1 << TAG_BITS) - 1;

/// One tagged value for each lane.
pub(crate) type Keys = [f64; LANES];

/// The value in a key.
#[inline(always)]
pub(crate) fn value_of(key: f64) -> f32 {
    f64::from_bits(key.to_bits() & !TAG_MASK) as f32
}

/// The tag in a key: the first position of the value's class, plus the value's rank in that class.
#[inline(always)]
pub(crate) fn tag_of(key: f64) -> usize {
    (key.to_bits() & TAG_MASK) as usize
}

/// A sorted block.
#[derive(Clone, Copy)]
pub(crate) struct Sorted<'a> {
    keys: &'a [Keys],
    ascending: &'a [usize],
}

impl<'a> Sorted<'a> {
    #[inline(always)]
    pub fn n_rows(&self) -> usize {
        self.ascending.len()
    }

    /// The key of this rank in each lane. Equal values come in no particular order.
    #[inline(always)]
    pub fn at(&self, rank: usize) -> &'a Keys {
        &self.keys[self.ascending[rank]]
    }
}

/// The result of `kernel` for every column of `matrix`, from its sorted block.
pub(crate) fn map_sorted<T: Send>(
    matrix: &Matrix,
    order: &ClassOrder,
    kernel: impl Fn(Sorted<'_>) -> [T; LANES] + Sync,
) -> Vec<T> {
    let pays = matrix.n_rows() <= MOST_ROWS_FOR_NETWORK && matrix.n_columns() >= FEWEST_COLUMNS_FOR_NETWORK;
    let network = pays.then(|| Network::new(order));
    let in_place = Vec::from_iter(0..order.n_rows());
    order.map_blocks(matrix, |keys: &mut Aligned<Keys>, rows| {
        keys.resize(rows.len());
        if let Some(network) = &network {
            vectorized!(simd => network.sort(simd, rows, keys));
            kernel(Sorted { keys, ascending: &network.ascending })
        } else {
            sort_each_lane(order, rows, keys);
            kernel(Sorted { keys, ascending: &in_place })
        }
    })
}

/// Two rows, of which the first is to get the lesser value.
type Comparator = [u16; 2];

struct Network {
    within_classes: Vec<Comparator>,
    /// The rows that hold each class's values in ascending order, once those comparators have run.
    by_class: Vec<usize>,
    across_classes: Vec<Comparator>,
    ascending: Vec<usize>,
}

impl Network {
    fn new(order: &ClassOrder) -> Self {
        let (mut within_classes, mut across_classes) = (Vec::new(), Vec::new());
        let (mut by_class, mut classes) = (Vec::new(), Vec::new());
        for positions in &order.classes {
            let singles: Vec<_> = positions.clone().map(|row| vec![row]).collect();
            by_class.extend(merge_all(&singles, &mut within_classes));
            classes.push(positions.clone().collect());
        }
        let ascending = merge_all(&classes, &mut across_classes);
        spread_out(&mut within_classes, order.n_rows());
        spread_out(&mut across_classes, order.n_rows());
        Self { within_classes, by_class, across_classes, ascending }
    }

    #[inline(always)]
    fn sort<S: Simd>(&self, simd: S, rows: &mut [Row], keys: &mut [Keys]) {
        for &comparator in &self.within_classes {
            let [low, high] = comparator.map(usize::from);
            exchange::<S, f32x16<S>>(simd, rows, low, high);
        }
        let (halves, _) = keys.as_flattened_mut().as_chunks_mut::<{ LANES / 2 }>();
        for (tag, &row) in self.by_class.iter().enumerate() {
            for (half, values) in widened(simd, &rows[row]).into_iter().enumerate() {
                // Adding 0 turns -0 into 0, so that equal values have equal bits.
                let tagged = f64x8::from_bits((values + 0.0).to_bits() | tag as u64);
                tagged.store_array(&mut halves[2 * tag + half]);
            }
        }
        for &comparator in &self.across_classes {
            let [low, high] = comparator.map(usize::from);
            exchange::<S, f64x8<S>>(simd, halves, 2 * low, 2 * high);
            exchange::<S, f64x8<S>>(simd, halves, 2 * low + 1, 2 * high + 1);
        }
    }
}

#[inline(always)]
fn exchange<S: Simd, V: SimdBase<S>>(simd: S, rows: &mut [V::Array], low: usize, high: usize) {
    let (a, b) = (V::load_array_ref(simd, &rows[low]), V::load_array_ref(simd, &rows[high]));
    a.min(b).store_array(&mut rows[low]);
    a.max(b).store_array(&mut rows[high]);
}

/// Reorders comparators by depth, so that few wait for the one before. It does so in stretches, whose rows
/// stay in the cache.
fn spread_out(comparators: &mut [Comparator], n_rows: usize) {
    const STRETCH: usize = 512;
    let mut depths = vec![0_u16; n_rows];
    for stretch in comparators.chunks_mut(STRETCH) {
        let mut layers: Vec<Vec<Comparator>> = Vec::new();
        for &comparator in &*stretch {
            let [low, high] = comparator.map(usize::from);
            let depth = depths[low].max(depths[high]);
            (depths[low], depths[high]) = (depth + 1, depth + 1);
            layers.resize(layers.len().max(usize::from(depth) + 1), Vec::new());
            layers[usize::from(depth)].push(comparator);
        }
        stretch.copy_from_slice(&layers.concat());
    }
}

/// Adds the comparators that merge ascending runs of rows, and returns the merged run.
fn merge_all(runs: &[Vec<usize>], comparators: &mut Vec<Comparator>) -> Vec<usize> {
    if runs.len() < 2 {
        return runs.concat();
    }
    let (first, second) = runs.split_at(runs.len() / 2);
    let (first, second) = (merge_all(first, comparators), merge_all(second, comparators));
    merge(&first, &second, comparators)
}

/// The odd-even merge of two runs of any length.
fn merge(first: &[usize], second: &[usize], comparators: &mut Vec<Comparator>) -> Vec<usize> {
    match (first, second) {
        ([], run) | (run, []) => return run.to_vec(),
        (&[low], &[high]) => {
            comparators.push([low as u16, high as u16]);
            return vec![low, high];
        }
        _ => {}
    }
    let alternate = |run: &[usize]| Vec::from_iter(run.iter().copied().step_by(2));
    let evens = merge(&alternate(first), &alternate(second), comparators);
    let odds = merge(&alternate(&first[1..]), &alternate(&second[1..]), comparators);
    let mut merged = Vec::with_capacity(first.len() + second.len());
    for (index, &even) in evens.iter().enumerate() {
        merged.push(even);
        merged.extend(odds.get(index));
    }
    comparators.extend(merged[1..].chunks_exact(2).map(|pair| [pair[0] as u16, pair[1] as u16]));
    merged
}

fn sort_each_lane(order: &ClassOrder, rows: &[Row], keys: &mut [Keys]) {
    let sort = |lane: usize| {
        let mut values = Vec::with_capacity(rows.len());
        for (class, positions) in order.classes.iter().enumerate() {
            values.extend(rows[positions.clone()].iter().map(|row| (row[lane] + 0.0, class as u32)));
        }
        values.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        values
    };
    let sorted: Vec<_> = (0..LANES).into_par_iter().map(sort).collect();
    let mut next_tags: Vec<_> =
        order.classes.iter().map(|positions| [positions.start as u64; LANES]).collect();
    for (rank, keys) in keys.iter_mut().enumerate() {
        for (lane, key) in keys.iter_mut().enumerate() {
            let (value, class) = sorted[lane][rank];
            let tag = &mut next_tags[class as usize][lane];
            *key = f64::from_bits(f64::from(value).to_bits() | *tag);
            *tag += 1;
        }
    }
}
