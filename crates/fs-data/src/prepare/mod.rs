//! From values as read to numbers that a model can use, learnt from training rows alone.

mod balance;
mod rule;
mod smote;
mod soft;
mod summary;
mod term;
#[cfg(test)]
mod tests;
mod transform;

use std::ops::Range;

pub use balance::Balance;
use rayon::prelude::*;
use rule::Rule;
use serde::{Deserialize, Serialize};
pub use soft::Magnitude;
pub(crate) use soft::{asinh, centre_and_spread};
pub(crate) use summary::weighted_sum;
pub use term::{Curve, Term};
pub use transform::Transform;

use crate::{Matrix, Samples, View};

/// How numbers are brought to a common scale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Scale {
    /// As given. A column that lies over 1,000 standard deviations from zero is centred, since single
    /// precision would otherwise lose its differences.
    None,
    /// The training range becomes 0 to 1.
    MinMax,
    /// Mean 0 and standard deviation 1, dividing by n.
    #[default]
    Standard,
    /// Median 0 and interquartile range 1.
    Robust,
    /// A logarithm if the column is mostly positive, then a soft clip of its tails, then as `Standard`.
    Soft,
    /// A number's rank among the features being prepared, within its own sample, from -1 to 1. A gap gets 0.
    Ranks,
}
fs_core::words!(
    Scale,
    "scaling",
    None = "none",
    MinMax = "minmax",
    Standard = "standard",
    Robust = "robust",
    Soft = "soft",
    Ranks = "ranks"
);

/// What fills a gap in a numeric column. A missing category becomes the commonest one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Impute {
    /// The training mean.
    Mean,
    /// The training median.
    #[default]
    Median,
    /// The mean of the nearest values above and below among the training rows. New rows have no place in
    /// that order, so they get the training mean.
    Adjacent,
}
fs_core::words!(Impute, "imputation", Mean = "mean", Median = "median", Adjacent = "adjacent");

/// How categories become numbers. Only categories that occur in the training rows count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Encode {
    /// A 0/1 column for each category, or one column for two categories. Only the soft scale changes these: it
    /// gives them a standard deviation of 1, so that a penalty weighs on them as it does on numbers. Beyond the 32
    /// commonest, a category needs 20 training rows for a column, and there are at most 256.
    #[default]
    OneHot,
    /// One column of ranks in natural order, scaled like any number.
    Ordinal,
}
fs_core::words!(Encode, "encoding", OneHot = "one-hot", Ordinal = "ordinal");

/// Imputation, scaling and encoding. Each feature is prepared on its own, so a panel needs only its genes.
///
/// ```
/// # use fs_data::{Dataset, Preparation, Scale, Table};
/// let table = Table::from_array(ndarray::array![[10.0], [f64::NAN], [30.0], [50.0]])?;
/// let data = Dataset::new(table, &["a", "a", "b", "b"])?;
/// let preparation = Preparation { scale: Scale::MinMax, ..Preparation::default() };
/// let transform = preparation.fit(&data.rows(vec![0, 1, 2]), &[0]);
/// // The held-out 50 moves neither the median nor the range.
/// assert_eq!(transform.samples(&data.all_rows()).matrix().column(0), [0.0, 0.5, 1.0, 2.0]);
/// # Ok::<(), fs_data::DataError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Preparation {
    /// How numbers are scaled.
    pub scale: Scale,
    /// What fills a gap.
    pub impute: Impute,
    /// How categories become numbers.
    pub encode: Encode,
}

/// Cells for one thread to prepare at a time.
const CELLS_PER_TASK: usize = 1 << 15;
/// Cells that are fetched before any is worked on, so that short columns' waits for memory overlap.
const CELLS_PER_FETCH: usize = 1 << 11;

impl Preparation {
    /// Learns from `train` how to prepare these features, to apply to any rows.
    pub fn fit(&self, train: &View<'_>, features: &[usize]) -> Transform {
        self.fit_with_samples(train, features).0
    }

    /// The training rows themselves, prepared in one pass.
    pub fn samples(&self, train: &View<'_>, features: &[usize]) -> Samples {
        self.prepare(train, features, &|_| false).1
    }

    /// The [`samples`](Self::samples), and each feature's [magnitude](Transform::magnitudes).
    pub fn samples_with_magnitudes(
        &self,
        train: &View<'_>,
        features: &[usize],
    ) -> (Samples, Vec<Option<Magnitude>>) {
        let (transform, samples) = self.prepare(train, features, &|_| false);
        (samples, transform.magnitudes().collect())
    }

    /// Both [`fit`](Self::fit) and [`samples`](Self::samples), in one pass.
    pub fn fit_with_samples(&self, train: &View<'_>, features: &[usize]) -> (Transform, Samples) {
        self.prepare(train, features, &|_| true)
    }

    /// The training rows and the `held_out` ones, both prepared by what the training rows teach.
    pub fn split(&self, train: &View<'_>, held_out: &View<'_>, features: &[usize]) -> (Samples, Samples) {
        let has_gap = |feature| held_out.values(feature).fold(false, |found, value| found | value.is_nan());
        let (transform, samples) = self.prepare(train, features, &has_gap);
        (samples, transform.samples(held_out))
    }

    /// Finding a median is slow, so the transform can fill the gaps of other rows only where it `must_fill`.
    fn prepare(
        &self,
        train: &View<'_>,
        features: &[usize],
        must_fill: &(dyn Fn(usize) -> bool + Sync),
    ) -> (Transform, Samples) {
        let widths: Vec<usize> = features.iter().map(|&feature| rule::width(self, train, feature)).collect();
        let mut matrix = Matrix::zeros(train.n_samples(), widths.iter().sum());
        let shares = if self.scale == Scale::Soft { train.balanced_shares() } else { Vec::new() };
        let (stride, n_rows, n_classes) = (matrix.stride(), train.n_samples(), train.classes().len());
        let rules = tasks(&mut matrix, &widths).flat_map_iter(|(places, mut out)| {
            let (mut fetched, mut scratch, mut narrow) = (Vec::new(), Vec::new(), Vec::new());
            let mut rules = Vec::with_capacity(places.len());
            fs_core::vectorized!(_ => for features in features[places].chunks(CELLS_PER_FETCH.div_ceil(stride)) {
                fetched.clear();
                features.iter().for_each(|&feature| train.gather(feature, &mut fetched));
                for (place, &feature) in features.iter().enumerate() {
                    let values = &mut fetched[place * n_rows..][..n_rows];
                    let mut column = FeatureValues { values, scratch: &mut scratch, shares: &shares, narrow: &mut narrow, n_classes };
                    let rule = Rule::fit(self, &train.features()[feature], &mut column, must_fill(feature));
                    rule.apply_to_fitted(&column, take_columns(&mut out, rule.width(), stride));
                    rules.push(rule);
                }
            });
            rules
        });
        let transform = Transform::new(features.to_vec(), rules.collect());
        transform.fill_ranks(&mut matrix, |place, values| train.gather(features[place], values));
        (transform, Samples::of_view(train, features, matrix, widths))
    }
}

/// One feature's values, with room to reorder a copy of them.
struct FeatureValues<'a> {
    values: &'a mut [f64],
    scratch: &'a mut Vec<f64>,
    /// Each row's weight, and room for a single-precision copy; only the soft scale uses these.
    shares: &'a [f64],
    narrow: &'a mut Vec<f32>,
    /// The number of classes, which it also uses; 0 for other outcomes.
    n_classes: usize,
}

/// Shares out features of these `widths`: each task has some of their places, and their columns of `matrix`.
fn tasks<'a>(
    matrix: &'a mut Matrix,
    widths: &[usize],
) -> impl ParallelIterator<Item = (Range<usize>, &'a mut [f32])> + use<'a> {
    let stride = matrix.stride();
    let (per_task, mut rest) = (CELLS_PER_TASK.div_ceil(stride), matrix.padded_mut());
    let task = |(first, widths): (usize, &[usize])| {
        (first..first + widths.len(), take_columns(&mut rest, widths.iter().sum(), stride))
    };
    Vec::from_iter((0..).step_by(per_task).zip(widths.chunks(per_task)).map(task)).into_par_iter()
}

fn take_columns<'a>(rest: &mut &'a mut [f32], count: usize, stride: usize) -> &'a mut [f32] {
    rest.split_off_mut(..count * stride).expect("the matrix has a place for every column")
}
