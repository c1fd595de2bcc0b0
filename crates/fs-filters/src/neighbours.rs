//! The nearest rows of each class, by Euclidean distance, with one probe in each lane.

use std::ops::Range;

use fs_core::simd::*;
use fs_core::{Aligned, vectorized};
use fs_data::Matrix;
use rayon::prelude::*;

use crate::blocks::{ClassOrder, Row};

/// Rows whose distances to sixteen probes are held in registers.
const TILE_ROWS: usize = 8;
/// Rows and columns that are worked on together, so that they stay in the cache.
const PANEL_ROWS: usize = 256;
const PANEL_COLUMNS: usize = 32;
/// A square of distances is split among threads by columns: at most this many parts, each at least this wide.
const MOST_PARTS: usize = 16;
const NARROWEST_PART: usize = 1024;

/// For each probe in turn and each class in turn, the positions of the `k` nearest rows other than the probe
/// itself, or of as many as there are. Of rows equally near, the earlier is taken. `probes` ascend.
pub(crate) fn nearest(matrix: &Matrix, order: &ClassOrder, probes: &[usize], k: usize) -> Vec<u32> {
    let all_rows = probes.len() == matrix.n_rows();
    let square = (all_rows && matrix.n_rows() <= PANEL_ROWS).then(|| square_of_distances(matrix));
    let some_rows = (!all_rows).then(|| matrix.select(probes, &Vec::from_iter(0..matrix.n_columns())));
    let probe_values = some_rows.as_ref().unwrap_or(matrix);
    let search = |(strip, probes): (usize, &[usize])| {
        let mut lists = Lists::new(order, probes, k);
        if let Some(square) = &square {
            vectorized!(simd => lists.offer(simd, 0, &square[strip * matrix.stride()..][..matrix.stride()]));
        } else {
            let pairs = Pairs { probes: probe_values, strip, rows: matrix };
            vectorized!(simd => pairs.offer_all(simd, &mut lists));
        }
        lists.into_positions()
    };
    probes.par_chunks(LANES).enumerate().map(search).collect::<Vec<_>>().concat()
}

/// Squared distances between all of a few rows: for each strip of sixteen rows, those to every row.
///
/// Wide data is read once this way, and only one triangle is computed.
fn square_of_distances(matrix: &Matrix) -> Aligned<Row> {
    let (side, n_columns) = (matrix.stride(), matrix.n_columns());
    let triangle = |columns: Range<usize>| {
        let mut sums = Aligned::<Row>::zeroed(side * side / LANES);
        for panel in pieces(columns, PANEL_COLUMNS) {
            for (strip, sums) in sums.chunks_mut(side).enumerate() {
                let pairs = Pairs { probes: matrix, strip, rows: matrix };
                let n_rows = matrix.n_rows().min((strip + 1) * LANES).next_multiple_of(TILE_ROWS);
                vectorized!(simd => pairs.add_squares(simd, 0, panel.clone(), &mut sums[..n_rows]));
            }
        }
        sums
    };
    let parts: Vec<_> = pieces(0..n_columns, n_columns.div_ceil(MOST_PARTS).max(NARROWEST_PART)).collect();
    let mut square = Aligned::<Row>::zeroed(side * side / LANES);
    for part in parts.into_par_iter().map(triangle).collect::<Vec<_>>() {
        square.as_flattened_mut().iter_mut().zip(part.as_flattened()).for_each(|(sum, part)| *sum += part);
    }
    for probe in 0..matrix.n_rows() {
        for row in probe + 1..matrix.n_rows() {
            square[probe / LANES * side + row][probe % LANES] =
                square[row / LANES * side + probe][row % LANES];
        }
    }
    square
}

#[inline(always)]
fn pieces(whole: Range<usize>, length: usize) -> impl Iterator<Item = Range<usize>> {
    whole.clone().step_by(length).map(move |start| start..whole.end.min(start + length))
}

/// One strip of sixteen probes, against rows.
struct Pairs<'a> {
    probes: &'a Matrix,
    strip: usize,
    rows: &'a Matrix,
}

impl Pairs<'_> {
    #[inline(always)]
    fn offer_all<S: Simd>(&self, simd: S, lists: &mut Lists<'_>) {
        let mut buffer = Aligned::<Row>::zeroed(PANEL_ROWS);
        for rows in pieces(0..self.rows.stride(), PANEL_ROWS) {
            let distances = &mut buffer[..rows.len()];
            distances.fill([0.0; LANES]);
            for columns in pieces(0..self.rows.n_columns(), PANEL_COLUMNS) {
                self.add_squares(simd, rows.start, columns, distances);
            }
            lists.offer(simd, rows.start, distances);
        }
    }

    /// Adds squared differences over `columns` to `sums`, which belong to the rows from `first_row` on.
    #[inline(always)]
    fn add_squares<S: Simd>(&self, simd: S, first_row: usize, columns: Range<usize>, sums: &mut [Row]) {
        let (probes, _) = self.probes.padded().as_chunks::<LANES>();
        let (rows, _) = self.rows.padded().as_chunks::<TILE_ROWS>();
        let (strips_per_column, tiles_per_column) =
            (self.probes.stride() / LANES, self.rows.stride() / TILE_ROWS);
        for (tile, sums) in (first_row / TILE_ROWS..).zip(sums.as_chunks_mut::<TILE_ROWS>().0) {
            let mut held = [f32x16::splat(simd, 0.0); TILE_ROWS];
            for (held, sum) in held.iter_mut().zip(&*sums) {
                *held = f32x16::load_array_ref(simd, sum);
            }
            for column in columns.clone() {
                let probes = f32x16::load_array_ref(simd, &probes[column * strips_per_column + self.strip]);
                for (held, &value) in held.iter_mut().zip(&rows[column * tiles_per_column + tile]) {
                    let gap = probes - value;
                    *held = gap.mul_add(gap, *held);
                }
            }
            for (held, sum) in held.iter().zip(sums) {
                held.store_array(sum);
            }
        }
    }
}

/// One place in sixteen lists of neighbours. It is empty while its distance is infinite.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Place {
    distances: Row,
    positions: [u32; LANES],
}

/// For each of sixteen probes and each class, the nearest rows so far, nearest first.
struct Lists<'a> {
    order: &'a ClassOrder,
    n_probes: usize,
    probes: [u32; LANES],
    classes: Vec<Vec<Place>>,
}

impl<'a> Lists<'a> {
    fn new(order: &'a ClassOrder, probes: &[usize], k: usize) -> Self {
        let empty = Place { distances: [f32::INFINITY; LANES], positions: [0; LANES] };
        Self {
            order,
            n_probes: probes.len(),
            probes: std::array::from_fn(|lane| probes.get(lane).map_or(u32::MAX, |&row| row as u32)),
            classes: order.classes.iter().map(|class| vec![empty; k.min(class.len())]).collect(),
        }
    }

    /// Inserts the rows from `first_row` on, which lie at these `distances`.
    #[inline(always)]
    fn offer<S: Simd>(&mut self, simd: S, first_row: usize, distances: &[Row]) {
        let probes = u32x16::load_array_ref(simd, &self.probes);
        let never = f32x16::splat(simd, f32::INFINITY);
        for (row, distances) in (first_row..self.order.n_rows()).zip(distances) {
            // A sum that overflowed still beats an empty place.
            let distances = f32x16::load_array_ref(simd, distances).min(f32::MAX);
            let offered = probes.simd_eq(row as u32).select(never, distances);
            let list = &mut self.classes[self.order.labels[row]];
            if offered.simd_lt(list[list.len() - 1].distances).any_true() {
                insert(list, offered, u32x16::splat(simd, self.order.positions[row] as u32));
            }
        }
    }

    fn into_positions(self) -> Vec<u32> {
        let mut positions = Vec::new();
        for lane in 0..self.n_probes {
            let filled = self.classes.iter().flatten().filter(|place| place.distances[lane].is_finite());
            positions.extend(filled.map(|place| place.positions[lane]));
        }
        positions
    }
}

/// In each lane, puts the offered row before the first that is farther, and moves the rest down.
#[inline(always)]
fn insert<S: Simd>(list: &mut [Place], offered: f32x16<S>, position: u32x16<S>) {
    let (mut carried_distances, mut carried_positions) = (offered, position);
    for place in list {
        let distances = f32x16::load_array_ref(offered.simd, &place.distances);
        let positions = u32x16::load_array_ref(offered.simd, &place.positions);
        let gives_way = offered.simd_lt(distances);
        gives_way.select(carried_distances, distances).store_array(&mut place.distances);
        gives_way.select(carried_positions, positions).store_array(&mut place.positions);
        carried_distances = gives_way.select(distances, carried_distances);
        carried_positions = gives_way.select(positions, carried_positions);
    }
}
