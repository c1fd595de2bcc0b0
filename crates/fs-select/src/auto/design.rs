//! One training set as a regression problem: class indicators on standardised columns.

use std::ops::Range;
use std::sync::OnceLock;

use fs_core::vectorized;
use fs_data::{Matrix, Samples, View};
use rayon::prelude::*;

use super::algebra::{combine, combine_each, padded, squared};

/// A row with no weight gets this much, so that its values can be recovered from the weighted ones.
const LEAST_SHARE: f32 = 1e-12;

/// Columns and targets, centred and weighted so that every class counts the same. The squares of a column
/// add up to 1, or to 0 if it is constant, so the inner product of two columns is their correlation.
pub struct Design {
    /// The prepared features, unweighted.
    pub samples: Samples,
    /// The weighted columns, transposed: each sample's values lie together, so lanes run across genes.
    pub profiles: Matrix,
    /// The root of each row's weight.
    pub root_shares: Vec<f32>,
    /// An indicator for each of the [`contrasts`]. A column's squared inner products with them add up to the
    /// share of its variance that lies between classes.
    pub targets: Vec<Vec<f32>>,
    /// Each target's inner product with every column.
    pub covariances: Vec<Vec<f32>>,
    /// The [correlations](Moments::correlations) of each feature, once they have been needed.
    correlations: Vec<OnceLock<Vec<Vec<f32>>>>,
    /// The number of classes that have rows.
    pub n_classes: usize,
    /// How many equally weighted rows would be as informative as these.
    pub effective_rows: f32,
}

impl Design {
    /// `samples` are the prepared features of `rows`.
    pub fn new(rows: &View<'_>, samples: Samples) -> Self {
        let shares: Vec<f32> =
            rows.balanced_shares().iter().map(|&share| (share as f32).max(LEAST_SHARE)).collect();
        let root_shares: Vec<f32> = shares.iter().map(|share| share.sqrt()).collect();
        let counts = rows.class_counts();
        let n_classes = counts.iter().filter(|&&count| count > 0).count();
        let classes = contrasts(&counts);
        let scale = n_classes as f32 / (classes.len() as f32).sqrt();
        let target = |&class: &usize| {
            let centred =
                rows.labels().iter().map(|&label| f32::from(label == class) - 1.0 / n_classes as f32);
            padded(centred.zip(&root_shares).map(|(centred, root)| scale * centred * root))
        };
        let (profiles, targets) =
            (weighted_profiles(samples.matrix(), &shares), Vec::from_iter(classes.iter().map(target)));
        Self {
            covariances: combine_each(&profiles, &targets, 0),
            correlations: vec![OnceLock::new(); samples.n_features()],
            profiles,
            targets,
            effective_rows: shares.iter().map(|share| share * share).sum::<f32>().recip(),
            samples,
            root_shares,
            n_classes,
        }
    }

    /// The regression of one centred, padded `target` on `samples`, whose rows all count the same.
    pub fn of_target(samples: Samples, target: Vec<f32>) -> Self {
        let shares = vec![1.0 / samples.n_rows() as f32; samples.n_rows()];
        let (profiles, targets) = (weighted_profiles(samples.matrix(), &shares), vec![target]);
        Self {
            covariances: combine_each(&profiles, &targets, 0),
            correlations: vec![OnceLock::new(); samples.n_features()],
            profiles,
            targets,
            effective_rows: shares.len() as f32,
            samples,
            root_shares: shares.iter().map(|share| share.sqrt()).collect(),
            n_classes: 0,
        }
    }

    pub fn n_rows(&self) -> usize {
        self.samples.n_rows()
    }

    pub fn n_columns(&self) -> usize {
        self.profiles.n_rows()
    }

    /// Each feature's columns.
    pub fn features(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.samples.n_features()).map(|feature| self.samples.columns_of(feature))
    }

    /// Each of the features' `values`, once for each of its columns.
    pub fn per_column(&self, values: &[f32]) -> Vec<f32> {
        if values.len() == self.n_columns() {
            return values.to_vec();
        }
        self.features().zip(values).flat_map(|(columns, &value)| columns.map(move |_| value)).collect()
    }

    /// One row's centred and scaled values, before its weight.
    pub fn unweighted_row(&self, row: usize) -> Vec<f32> {
        let per_root = self.root_shares[row].recip();
        self.profiles.padded_column(row).iter().map(|value| value * per_root).collect()
    }

    /// One weighted column.
    pub fn column(&self, column: usize) -> Vec<f32> {
        padded(self.profiles.padded()[column..].iter().step_by(self.profiles.stride()).copied())
    }
}

/// All that a forward search reads of some rows.
pub trait Moments {
    /// The design whose columns these are.
    fn design(&self) -> &Design;

    /// Each target's inner product with every column.
    fn covariances(&self) -> &[Vec<f32>];

    /// For each column of `feature`, its correlation with every column.
    fn correlations(&self, feature: usize) -> &[Vec<f32>];
}

impl Moments for Design {
    fn design(&self) -> &Design {
        self
    }

    fn covariances(&self) -> &[Vec<f32>] {
        &self.covariances
    }

    fn correlations(&self, feature: usize) -> &[Vec<f32>] {
        self.correlations[feature].get_or_init(|| {
            let columns = Vec::from_iter(self.samples.columns_of(feature).map(|column| self.column(column)));
            combine_each(&self.profiles, &columns, 0)
        })
    }
}

/// The classes worth setting against the rest: those with rows, or of two classes just one.
pub fn contrasts(class_counts: &[usize]) -> Vec<usize> {
    let mut classes: Vec<usize> = (0..class_counts.len()).filter(|&class| class_counts[class] > 0).collect();
    if classes.len() == 2 {
        classes.pop();
    }
    classes
}

fn weighted_profiles(matrix: &Matrix, shares: &[f32]) -> Matrix {
    /// Prepared columns have a variance near 1; one with less than this is constant but for rounding.
    const CONSTANT: f32 = 1e-8;
    let mut profiles = Matrix::zeros(matrix.n_columns(), matrix.n_rows());
    profiles.par_columns_mut().enumerate().for_each(|(row, profile)| {
        let values = matrix.padded()[row..].iter().step_by(matrix.stride());
        profile.iter_mut().zip(values).for_each(|(to, &from)| *to = from);
    });
    let means = combine(&profiles, shares);
    profiles.par_columns_mut().for_each(|profile| {
        vectorized!(_ => profile.iter_mut().zip(&means).for_each(|(value, mean)| *value -= mean));
    });
    let scale = |variance: f32| if variance > CONSTANT { variance.sqrt().recip() } else { 0.0 };
    let scales: Vec<f32> = combine(&squared(&profiles), shares).into_iter().map(scale).collect();
    profiles.par_columns_mut().zip(shares).for_each(|(profile, share)| {
        let root = share.sqrt();
        vectorized!(_ => profile.iter_mut().zip(&scales).for_each(|(value, scale)| *value *= scale * root));
    });
    profiles
}
