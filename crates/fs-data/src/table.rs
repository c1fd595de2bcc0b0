//! Samples by features, as read: with gaps and categories, and no label.

use std::borrow::Cow;
use std::sync::OnceLock;

use foldhash::{HashSet, HashSetExt};
use fs_formats::lists::numbered;
use ndarray::{Array2, ArrayView2, ShapeBuilder};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::depth::{Counts, Depth, Kind};
use crate::values::Values;
use crate::{DataError, DataErrorKind, Origin, Schema};
use fs_core::wording::quoted;

/// A named column.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Feature {
    /// Unique within a table.
    pub name: String,
    /// The categories of a text column, in [natural order](crate::natural_order); empty for numbers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub levels: Vec<String>,
}

impl Feature {
    /// A column of numbers.
    pub fn numeric(name: impl Into<String>) -> Self {
        Self { name: name.into(), levels: Vec::new() }
    }

    /// Whether the column holds categories.
    pub fn is_category(&self) -> bool {
        !self.levels.is_empty()
    }
}

/// Samples by features. A gap is NaN, and a category is its index in [`Feature::levels`].
#[derive(Clone, Debug)]
pub struct Table {
    features: Vec<Feature>,
    n_samples: usize,
    /// Samples with no names are numbered when first asked for, which is slow for a tall table.
    sample_ids: OnceLock<Vec<String>>,
    values: Values,
    /// Each feature's place in the order of their names.
    name_ranks: OnceLock<Vec<usize>>,
    origin: Origin,
    counts: Option<Counts>,
    /// Whether each feature may be chosen, if not all may.
    candidates: Option<Vec<bool>>,
}

impl Table {
    /// The largest magnitude accepted. Sums of squares of larger values would overflow single precision.
    pub const MAX_MAGNITUDE: f64 = 1e15;

    /// A table from `values`, samples by features. Column-major values are taken over without a copy.
    pub fn new(
        features: Vec<Feature>,
        sample_ids: Vec<String>,
        values: Array2<f64>,
    ) -> Result<Self, DataError> {
        Self::with_any_ids(features, Some(sample_ids), values)
    }

    /// As [`Self::new`], but samples with no ids are numbered from 1.
    pub(crate) fn with_any_ids(
        features: Vec<Feature>,
        sample_ids: Option<Vec<String>>,
        values: Array2<f64>,
    ) -> Result<Self, DataError> {
        let n_samples = sample_ids.as_ref().map_or(values.nrows(), Vec::len);
        if values.dim() != (n_samples, features.len()) {
            let (rows, columns) = values.dim();
            return Err(DataErrorKind::Shape.because(format!(
                "{rows} x {columns} values do not fit {n_samples} samples and {} feature names",
                features.len()
            )));
        }
        let sample_ids = sample_ids.map(OnceLock::from).unwrap_or_default();
        let table = Self {
            features,
            n_samples,
            sample_ids,
            values: Values::new(n_samples, column_major(values)),
            name_ranks: OnceLock::new(),
            origin: Origin::default(),
            counts: None,
            candidates: None,
        };
        table.check()?;
        Ok(table)
    }

    /// A table from a copy of `values`, samples by features, in any layout.
    pub fn from_view(
        features: Vec<Feature>,
        sample_ids: Vec<String>,
        values: ArrayView2<'_, f64>,
    ) -> Result<Self, DataError> {
        Self::new(features, sample_ids, column_major_copy(values))
    }

    /// A numeric table whose samples and features are named by number, from 1.
    pub fn from_array(values: Array2<f64>) -> Result<Self, DataError> {
        let features = numbered(values.ncols()).into_iter().map(Feature::numeric).collect();
        Self::with_any_ids(features, None, values)
    }

    fn check(&self) -> Result<(), DataError> {
        let mut names = HashSet::with_capacity(self.features.len());
        for (index, feature) in self.features.iter().enumerate() {
            let name = &feature.name;
            if !names.insert(name.as_str()) {
                return Err(DataErrorKind::Name.because(format!("two features are named `{name}`")));
            }
            let column = self.column(index);
            let too_large = |value: &f64| value.abs() > Self::MAX_MAGNITUDE;
            let no_level = |value: &f64| *value < 0.0 || *value >= feature.levels.len() as f64;
            // A fold with no early exit compiles to vector code.
            let row = if feature.is_category() {
                column.iter().position(no_level)
            } else if column.iter().fold(false, |any, value| any | too_large(value)) {
                column.iter().position(too_large)
            } else {
                None
            };
            if let Some(row) = row {
                return Err(DataErrorKind::Value
                    .because(format!(
                        "`{name}` is {:e} for sample {}, which is out of range",
                        column[row],
                        self.sample_ids()[row]
                    ))
                    .help("leave the cell empty if it is missing, or rescale the column"));
            }
        }
        Ok(())
    }

    /// The number of rows.
    pub fn n_samples(&self) -> usize {
        self.n_samples
    }

    /// The number of columns.
    pub fn n_features(&self) -> usize {
        self.features.len()
    }

    /// The columns' names and kinds.
    pub fn features(&self) -> &[Feature] {
        &self.features
    }

    /// The rows' names.
    pub fn sample_ids(&self) -> &[String] {
        self.sample_ids.get_or_init(|| numbered(self.n_samples))
    }

    /// The index of the feature of this name, as [`find_name`](crate::find_name) finds it.
    pub fn position(&self, name: &str) -> Option<usize> {
        crate::find_name(self.features.iter().map(|feature| &feature.name), name)
    }

    /// One feature's value for every sample.
    #[inline]
    pub fn column(&self, feature: usize) -> &[f64] {
        &self.values.whole()[feature * self.n_samples()..][..self.n_samples()]
    }

    /// As [`column`](Self::column), for one pass over it. A [compact](Self::compact) table stays so.
    #[inline]
    pub(crate) fn fetch(&self, feature: usize) -> Cow<'_, [f64]> {
        self.values.column(feature)
    }

    /// Saves the room of a large table's zeros, until its columns are borrowed or changed.
    pub(crate) fn compact(&mut self) {
        self.values.compact();
    }

    pub(crate) fn name_ranks(&self) -> &[usize] {
        self.name_ranks.get_or_init(|| {
            let mut order =
                Vec::from_iter(self.features.iter().map(|feature| feature.name.as_str()).zip(0..));
            order.sort_unstable();
            let mut ranks = vec![0; order.len()];
            order.iter().enumerate().for_each(|(rank, &(_, feature))| ranks[feature] = rank);
            ranks
        })
    }

    /// All values, samples by features.
    pub fn values(&self) -> ArrayView2<'_, f64> {
        ArrayView2::from_shape((self.n_samples(), self.n_features()).f(), self.values.whole())
            .expect("checked shape")
    }

    /// How the table was made from its file.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// What each column of that file was taken for.
    pub fn schema(&self) -> &Schema {
        self.origin.schema()
    }

    pub(crate) fn origin_mut(&mut self) -> &mut Origin {
        &mut self.origin
    }

    /// Scales these features so that they add up to a million in each sample. Doing so twice changes nothing.
    pub(crate) fn make_per_million(&mut self, features: &[usize]) -> Result<(), DataError> {
        let totals = self.totals(features)?;
        for &feature in features {
            self.column_mut(feature)
                .iter_mut()
                .zip(&totals)
                .for_each(|(value, total)| *value = *value * 1e6 / total);
        }
        self.record_profile(features, None);
        Ok(())
    }

    /// Notes that each sample has been brought to one total over these features: by thinning, or else a million.
    pub(crate) fn record_profile(&mut self, features: &[usize], thinning: Option<Depth>) {
        let total = if let Some(Depth::Thinning { total }) = thinning { total as f64 } else { 1e6 };
        let share = |&feature: &usize| {
            let mean =
                self.column(feature).iter().map(|value| value.max(0.0)).sum::<f64>() / self.n_samples as f64;
            (self.features[feature].name.clone(), (mean * (1e6 / total)).round() as u32)
        };
        (self.origin.profile, self.origin.depth) = (features.iter().map(share).collect(), thinning);
    }

    /// Lets only these features be chosen.
    pub(crate) fn restrict(&mut self, candidates: Vec<bool>) {
        self.candidates = Some(candidates);
    }

    pub(crate) fn is_candidate(&self, feature: usize) -> bool {
        self.candidates.as_ref().is_none_or(|candidates| candidates[feature])
    }

    /// Takes over what is known of the `parts` that were joined into this table. `places` has, for each feature, its
    /// place in every part.
    pub(crate) fn inherit(&mut self, parts: &[&Self], places: &[Vec<usize>]) {
        let in_all =
            |places: &Vec<usize>| parts.iter().zip(places).all(|(part, &place)| part.is_candidate(place));
        self.candidates = Some(places.iter().map(in_all).collect());
        let counts: Option<Vec<&Counts>> = parts.iter().map(|part| part.counts()).collect();
        self.counts = counts.and_then(|counts| Counts::joined(&counts, places));
        self.origin = parts[0].origin.clone();
        // Only a total over the same features can be taken of new samples.
        if parts.iter().any(|part| !part.origin.profile().eq(parts[0].origin.profile())) {
            (self.origin.profile, self.origin.depth) = (Vec::new(), None);
        }
    }

    pub(crate) fn record_counts(&mut self, counts: Counts) {
        self.counts = Some(counts);
    }

    pub(crate) fn counts(&self) -> Option<&Counts> {
        self.counts.as_ref()
    }

    /// Whether the feature is a bulk count, and has been divided by each sample's depth.
    #[inline]
    pub fn is_count(&self, feature: usize) -> bool {
        self.counts.as_ref().is_some_and(|counts| counts.kinds[feature] != Kind::Clinical)
    }

    pub(crate) fn column_mut(&mut self, feature: usize) -> &mut [f64] {
        &mut self.values.whole_mut()[feature * self.n_samples..][..self.n_samples]
    }

    pub(crate) fn par_columns_mut(&mut self) -> impl IndexedParallelIterator<Item = &mut [f64]> {
        self.values.whole_mut().par_chunks_exact_mut(self.n_samples.max(1))
    }

    /// Each sample's sum over these features, which must be counts.
    fn totals(&self, features: &[usize]) -> Result<Vec<f64>, DataError> {
        let unusable = |row: usize, fault: &str| {
            let sample = quoted(&self.sample_ids()[row]);
            DataErrorKind::Value
                .because(format!(
                    "sample {sample} has {fault}, so it cannot be turned into counts per million"
                ))
                .help(fs_core::Remedy::new("remove that sample, or select with ").set("normalize", "none"))
        };
        let mut totals = vec![0.0; self.n_samples];
        for column in features.iter().map(|&feature| self.column(feature)) {
            if let Some(row) = column.iter().position(|&value| value < 0.0) {
                return Err(unusable(row, "negative values"));
            }
            totals.iter_mut().zip(column).for_each(|(total, value)| *total += value.max(0.0));
        }
        match totals.iter().position(|&total| total == 0.0) {
            Some(row) => Err(unusable(row, "no counts")),
            None => Ok(totals),
        }
    }

    /// The number of gaps.
    pub fn n_missing(&self) -> usize {
        self.values.n_missing()
    }
}

fn column_major(values: Array2<f64>) -> Vec<f64> {
    let len = values.len();
    let values = if values.t().is_standard_layout() { values } else { column_major_copy(values.view()) };
    let (mut all, offset) = values.into_raw_vec_and_offset();
    all.drain(..offset.unwrap_or(0));
    all.truncate(len);
    all
}

pub(crate) fn column_major_copy(values: ArrayView2<'_, f64>) -> Array2<f64> {
    if values.t().is_standard_layout() {
        return values.to_owned();
    }
    // Bands of rows keep both sides of the transposition in cache.
    const BAND: usize = 64;
    let mut copy = Array2::zeros(values.raw_dim().f());
    let bands = values.axis_chunks_iter(ndarray::Axis(0), BAND);
    for (mut target, source) in copy.axis_chunks_iter_mut(ndarray::Axis(0), BAND).zip(bands) {
        for (mut to, from) in target.columns_mut().into_iter().zip(source.columns()) {
            to.assign(&from);
        }
    }
    copy
}
