//! Kernels for data with one series in each vector lane.

use crate::simd::*;

/// [`sort_lanes`] works on whole tiles of this many rows.
pub const TILE: usize = 8;

/// Sorts every lane of the first `len` of `rows`, ascending. The rest of their last [`TILE`] must exist, and is
/// filled with `greatest`.
///
/// A sorting network makes the same comparisons whatever the values, so one `min` and one `max` serve every
/// lane. It also sorts tiles that are sorted within, if each comparison merges two of them. A merge stays in
/// registers, which saves most loads and stores.
#[inline(always)]
pub fn sort_lanes<S: Simd, V: SimdBase<S>>(rows: &mut [V::Array], len: usize, greatest: V) {
    let rows = &mut rows[..len.next_multiple_of(TILE)];
    rows[len..].iter_mut().for_each(|row| greatest.store_array(row));
    let (tiles, _) = rows.as_chunks_mut::<TILE>();
    for tile in &mut *tiles {
        let mut vectors = [greatest; TILE];
        load(&mut vectors, tile);
        sort_tile(&mut vectors);
        store(&vectors, tile);
    }
    // Batcher's odd-even network: merge runs of 1, 2, 4, .. tiles, each by comparisons at ever shorter gaps.
    for level in 0..tiles.len().next_power_of_two().ilog2() {
        let run = 1 << level;
        for start in (0..tiles.len() - run).step_by(2 * run) {
            let pair = &mut tiles[start..];
            for gap in (0..=level).rev().map(|power| 1 << power) {
                let (mut low, end) = (gap & (run - 1), pair.len().min(2 * run) - gap);
                while low < end {
                    merge_tiles(pair, low, low + gap, greatest);
                    low += if (low + 1) & (gap - 1) == 0 { gap + 1 } else { 1 };
                }
            }
        }
    }
}

#[inline(always)]
fn sort_tile<S: Simd, V: SimdBase<S>>(vectors: &mut [V; TILE]) {
    compare(vectors, [[0, 1], [2, 3], [4, 5], [6, 7]]);
    compare(vectors, [[0, 2], [1, 3], [4, 6], [5, 7]]);
    compare(vectors, [[1, 2], [5, 6]]);
    compare(vectors, [[0, 4], [1, 5], [2, 6], [3, 7]]);
    compare(vectors, [[2, 4], [3, 5]]);
    compare(vectors, [[1, 2], [3, 4], [5, 6]]);
}

/// Gives the `low` tile the lesser half of the two tiles' values.
#[inline(always)]
fn merge_tiles<S: Simd, V: SimdBase<S>>(tiles: &mut [[V::Array; TILE]], low: usize, high: usize, any: V) {
    let mut vectors = [any; 2 * TILE];
    load(&mut vectors[..TILE], &tiles[low]);
    load(&mut vectors[TILE..], &tiles[high]);
    compare(&mut vectors, [[0, 8], [1, 9], [2, 10], [3, 11], [4, 12], [5, 13], [6, 14], [7, 15]]);
    compare(&mut vectors, [[4, 8], [5, 9], [6, 10], [7, 11]]);
    compare(&mut vectors, [[2, 4], [3, 5], [6, 8], [7, 9], [10, 12], [11, 13]]);
    compare(&mut vectors, [[1, 2], [3, 4], [5, 6], [7, 8], [9, 10], [11, 12], [13, 14]]);
    store(&vectors[..TILE], &mut tiles[low]);
    store(&vectors[TILE..], &mut tiles[high]);
}

/// Puts each pair in order. One layer of a network is short enough for the compiler to unroll.
#[inline(always)]
fn compare<S: Simd, V: SimdBase<S>, const N: usize>(vectors: &mut [V], layer: [[usize; 2]; N]) {
    for [low, high] in layer {
        (vectors[low], vectors[high]) = (vectors[low].min(vectors[high]), vectors[low].max(vectors[high]));
    }
}

#[inline(always)]
fn load<S: Simd, V: SimdBase<S>>(vectors: &mut [V], tile: &[V::Array; TILE]) {
    for (vector, row) in vectors.iter_mut().zip(tile) {
        *vector = V::load_array_ref(vector.token(), row);
    }
}

#[inline(always)]
fn store<S: Simd, V: SimdBase<S>>(vectors: &[V], tile: &mut [V::Array; TILE]) {
    for (vector, row) in vectors.iter().zip(tile) {
        vector.store_array(row);
    }
}

/// Swaps the rows and the lanes of a square.
#[inline(always)]
pub fn transpose<S: Simd>(square: [f32x16<S>; LANES]) -> [f32x16<S>; LANES] {
    riffle(riffle(riffle(riffle(square))))
}

/// A perfect shuffle of 256 values, which rotates the bits of each index by one.
#[inline(always)]
fn riffle<S: Simd>(rows: [f32x16<S>; LANES]) -> [f32x16<S>; LANES] {
    let mut mixed = rows;
    for row in 0..LANES / 2 {
        (mixed[2 * row], mixed[2 * row + 1]) = rows[row].interleave(rows[row + LANES / 2]);
    }
    mixed
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::{Seed, vectorized};

    #[test]
    fn every_lane_is_sorted_at_any_length() {
        let mut stream = Seed(1).stream();
        for len in (0..300).chain([513, 1024, 4100]) {
            let draw = |_| std::array::from_fn(|lane| stream.random_range(0..=u32::MAX >> (2 * lane)));
            let before: Vec<[u32; LANES]> = (0..len).map(draw).collect();
            let mut after = [&before[..], &[[0; LANES]; TILE]].concat();
            vectorized!(simd => sort_lanes(&mut after, len, u32x16::splat(simd, u32::MAX)));
            for lane in 0..LANES {
                let mut expected = Vec::from_iter(before.iter().map(|row| row[lane]));
                expected.sort_unstable();
                assert!(after[..len].iter().map(|row| row[lane]).eq(expected), "{len} rows");
            }
        }
    }

    #[test]
    fn a_transposed_square_has_its_rows_in_lanes() {
        vectorized!(simd => {
            let square = std::array::from_fn(|row| f32x16::from_fn(simd, |lane| (100 * row + lane) as f32));
            for (row, vector) in transpose(square).iter().enumerate() {
                assert_eq!(vector.to_array(), std::array::from_fn(|lane| (100 * lane + row) as f32));
            }
        });
    }
}
