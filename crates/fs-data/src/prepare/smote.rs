//! SMOTE: moving each copy of a row part of the way to a neighbour.

use fs_core::Stream;
use rand::Rng;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use crate::{Matrix, Samples};

const NEIGHBOURS: usize = 5;

/// `samples` holds the original rows, then a copy of each of `sources`; `members` lists each class's rows.
/// A category cannot be blended, so it comes from the nearer of the two rows.
pub fn move_copies(
    mut samples: Samples,
    sources: &[usize],
    members: &[Vec<usize>],
    stream: &mut Stream,
) -> Samples {
    let originals = samples.n_rows() - sources.len();
    let neighbours = neighbours_of(samples.matrix(), originals, sources, members);
    let moves: Vec<(usize, f32)> = sources
        .iter()
        .map(|row| (*neighbours[*row].choose(stream).unwrap_or(row), stream.random()))
        .collect();
    let widths = (0..samples.n_features()).map(|feature| samples.columns_of(feature).len());
    let blended: Vec<bool> = widths.flat_map(|width| std::iter::repeat_n(width == 1, width)).collect();
    for (column, blended) in samples.matrix_mut().columns_mut().zip(blended) {
        let (original, copies) = column.split_at_mut(originals);
        for (copy, &(neighbour, share)) in copies.iter_mut().zip(&moves) {
            *copy += (if blended { share } else { share.round() }) * (original[neighbour] - *copy);
        }
    }
    samples
}

/// For each original row that was copied, its nearest rows of the same class.
fn neighbours_of(
    matrix: &Matrix,
    originals: usize,
    sources: &[usize],
    members: &[Vec<usize>],
) -> Vec<Vec<usize>> {
    let mut copied = vec![false; originals];
    sources.iter().for_each(|&row| copied[row] = true);
    let mut neighbours = vec![Vec::new(); originals];
    for rows in members.iter().filter(|rows| rows.iter().any(|&row| copied[row])) {
        let class = matrix.select(rows, &Vec::from_iter(0..matrix.n_columns()));
        let found: Vec<_> = (0..rows.len())
            .into_par_iter()
            .filter(|&member| copied[rows[member]])
            .map(|member| (member, fs_core::vectorized!(_ => nearest(&class, member))))
            .collect();
        for (member, nearest) in found {
            neighbours[rows[member]] = nearest.into_iter().map(|other| rows[other]).collect();
        }
    }
    neighbours
}

#[inline(always)]
fn nearest(class: &Matrix, member: usize) -> Vec<usize> {
    let mut distances = vec![0.0_f32; class.n_rows()];
    for column in (0..class.n_columns()).map(|column| class.column(column)) {
        let own = column[member];
        distances
            .iter_mut()
            .zip(column)
            .for_each(|(distance, value)| *distance += (value - own) * (value - own));
    }
    let mut nearest: Vec<usize> = Vec::with_capacity(NEIGHBOURS + 1);
    for (other, &distance) in distances.iter().enumerate() {
        if other != member && nearest.get(NEIGHBOURS - 1).is_none_or(|&last| distance < distances[last]) {
            nearest.insert(nearest.partition_point(|&kept| distances[kept] <= distance), other);
            nearest.truncate(NEIGHBOURS);
        }
    }
    nearest
}
