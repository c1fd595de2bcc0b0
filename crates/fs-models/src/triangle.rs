//! The squared distances among all rows of a table, each tile computed once.

use fs_core::simd::*;
use fs_core::vectorized;
use fs_data::Matrix;
use rayon::prelude::*;

use crate::strips::{STRIPS_A_BAND, Strips, Tile, worth_threads};

/// Columns that are packed at a time, so that a band of strips stays in the first-level cache.
const COLUMNS_A_SLAB: usize = 120;
/// The most strips for which sums are kept from one slab to the next: 32 MiB of them.
const MAX_SLAB_STRIPS: usize = 256;

/// Takes the tiles of a triangle. Each strip meets its partners in order of row.
pub(crate) trait Visitor {
    /// The tile has a row for each of the `later` strip's, with the `earlier` strip's in its lanes.
    fn visit<S: Simd>(&mut self, simd: S, tile: &mut Tile, earlier: usize, later: usize);
}

/// Scratch space.
#[derive(Default)]
pub(crate) struct Triangle {
    strips: Strips,
    /// For each band, in the order of [`pairs`], the sums over the slabs so far.
    partial: Vec<Vec<Tile>>,
}

impl Triangle {
    /// Whether most of a long job would fall to one thread while several others have none.
    pub fn leaves_threads_idle(matrix: &Matrix, columns: &[usize]) -> bool {
        let (n_strips, last_slab) = (matrix.stride() / LANES, last_slab(matrix, columns));
        worth_threads(n_strips * n_strips / 2, last_slab)
            && 2 * last_slab > columns.len()
            && rayon::current_thread_index().is_none()
            && rayon::current_num_threads() > 2
    }

    pub fn visit(&mut self, matrix: &Matrix, columns: &[usize], mut visitor: impl Visitor) {
        let n_strips = matrix.stride() / LANES;
        let (leading, last) = columns.split_at(columns.len() - last_slab(matrix, columns));
        if !leading.is_empty() {
            self.sum_slabs(matrix, leading);
        }
        self.strips.pack(matrix, last);
        vectorized!(simd => {
            let mut tile = Tile::default();
            for band in 0..n_strips.div_ceil(STRIPS_A_BAND) {
                for (index, (earlier, later)) in pairs(band, n_strips).enumerate() {
                    let (first, second) = (self.strips.strip(earlier), self.strips.strip(later));
                    if leading.is_empty() {
                        tile.fill(simd, first, second);
                    } else {
                        tile = self.partial[band][index];
                        tile.extend(simd, first, second);
                    }
                    visitor.visit(simd, &mut tile, earlier, later);
                }
            }
        });
    }

    fn sum_slabs(&mut self, matrix: &Matrix, columns: &[usize]) {
        let n_strips = matrix.stride() / LANES;
        self.partial.resize_with(n_strips.div_ceil(STRIPS_A_BAND), Vec::new);
        for (band, tiles) in self.partial.iter_mut().enumerate() {
            tiles.resize(pairs(band, n_strips).count(), Tile::default());
        }
        for (slab, columns) in columns.chunks(COLUMNS_A_SLAB).enumerate() {
            self.strips.pack(matrix, columns);
            let strips = &self.strips;
            let add = |(band, tiles): (usize, &mut Vec<Tile>)| {
                vectorized!(simd => for ((earlier, later), tile) in pairs(band, n_strips).zip(tiles) {
                    if slab == 0 {
                        tile.fill(simd, strips.strip(earlier), strips.strip(later));
                    } else {
                        tile.extend(simd, strips.strip(earlier), strips.strip(later));
                    }
                });
            };
            if strips.worth_threads(strips) {
                self.partial.par_iter_mut().with_max_len(1).enumerate().for_each(add);
            } else {
                self.partial.iter_mut().enumerate().for_each(add);
            }
        }
    }
}

/// The number of columns that are summed as the tiles are visited.
fn last_slab(matrix: &Matrix, columns: &[usize]) -> usize {
    let is_sliced = matrix.stride() <= MAX_SLAB_STRIPS * LANES;
    if is_sliced { columns.len().min(COLUMNS_A_SLAB) } else { columns.len() }
}

/// The earlier and later strip of each tile whose later strip is in `band`.
#[inline(always)]
fn pairs(band: usize, n_strips: usize) -> impl Iterator<Item = (usize, usize)> {
    let (first, end) = (band * STRIPS_A_BAND, n_strips.min((band + 1) * STRIPS_A_BAND));
    (0..end).flat_map(move |earlier| (first.max(earlier)..end).map(move |later| (earlier, later)))
}
