//! Noticing new data that are not on the scale of the training data.

use std::fmt;

use fs_data::Table;

/// A value is far out when it misses the training range by this many times the range's width.
const FAR_WIDTHS: f64 = 3.0;
/// With fewer values than this, most of them may fall outside the range by chance.
const ENOUGH_VALUES: usize = 4;

/// A feature whose new values lie far outside its training range, as after a forgotten log transform.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Drift {
    /// The feature's name.
    pub feature: String,
    /// Its least and greatest value in training.
    pub training: [f64; 2],
    /// Its least and greatest new value.
    pub new: [f64; 2],
    /// How many new values lie outside the training range.
    pub outside: usize,
}

impl fmt::Display for Drift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { feature, training: [low, high], new: [least, most], .. } = self;
        write!(f, "`{feature}` ran from {low} to {high} in training, and now from {least} to {most}")
    }
}

/// The least and greatest of the values that are not gaps.
pub fn range(values: impl Iterator<Item = f64>) -> Option<[f64; 2]> {
    let present = values.filter(|value| !value.is_nan()).map(|value| [value, value]);
    present.reduce(|[least, most], [value, _]| [least.min(value), most.max(value)])
}

/// The features with a value far out, or with most values outside. The second catches logs given to a panel
/// trained on raw intensities, which lie just below the range.
pub fn find(table: &Table, ranges: &[Option<[f64; 2]>]) -> Vec<Drift> {
    let (mut candidates, mut all_present, mut all_outside) = (Vec::new(), 0, 0);
    for (index, (feature, training)) in table.features().iter().zip(ranges).enumerate() {
        let values = || table.column(index).iter().copied().filter(|value| !value.is_nan());
        let (Some([low, high]), Some(new)) = (*training, range(values())) else { continue };
        let (present, outside) =
            (values().count(), values().filter(|&value| value < low || value > high).count());
        let is_far = (low - new[0]).max(new[1] - high) > FAR_WIDTHS * (high - low);
        (all_present, all_outside) = (all_present + present, all_outside + outside);
        candidates.push((
            Drift { feature: feature.name.clone(), training: [low, high], new, outside },
            present,
            is_far,
        ));
    }
    let mostly_outside = |outside: usize, present: usize| present >= ENOUGH_VALUES && 2 * outside > present;
    let whole_table = mostly_outside(all_outside, all_present);
    candidates.retain(|(drift, present, is_far)| {
        *is_far || mostly_outside(drift.outside, *present) || (whole_table && drift.outside > 0)
    });
    candidates.into_iter().map(|(drift, ..)| drift).collect()
}
