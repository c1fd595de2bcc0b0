//! Noticing new data that are not on the scale of the training data.

use fs_data::Table;

/// A value is far out when it misses the training range by this many times the range's width.
const FAR_WIDTHS: f64 = 3.0;
/// With fewer values than this, most of them may fall outside the range by chance.
const ENOUGH_VALUES: usize = 4;

/// A feature with new values far outside its training range, as after a slip or a forgotten log transform.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Drift {
    /// The feature's name.
    pub feature: String,
    /// Its least and greatest value in training.
    pub training: [f64; 2],
    /// The samples whose values are suspect, as ascending indices.
    pub samples: Vec<usize>,
    /// The least and greatest of those values.
    pub new: [f64; 2],
}

/// The least and greatest of the values that are not gaps.
pub fn range(values: impl Iterator<Item = f64>) -> Option<[f64; 2]> {
    let present = values.filter(|value| !value.is_nan()).map(|value| [value, value]);
    present.reduce(|[least, most], [value, _]| [least.min(value), most.max(value)])
}

/// The features with a value far out, or with most values outside. The second catches logs given to a panel
/// trained on raw intensities, which lie just below the range.
pub fn find(table: &Table, ranges: &[Option<[f64; 2]>]) -> Vec<Drift> {
    let column = |index: usize| {
        Some(NewValues {
            name: &table.features()[index].name,
            values: table.column(index),
            training: ranges[index]?,
        })
    };
    let columns: Vec<NewValues<'_>> = (0..table.n_features()).filter_map(column).collect();
    let table_has_moved = mostly_outside(&columns);
    let drift = |column: &NewValues<'_>| {
        let has_moved = table_has_moved || mostly_outside(std::slice::from_ref(column));
        let samples: Vec<usize> = column.beyond(if has_moved { 0.0 } else { FAR_WIDTHS }).collect();
        let new = range(samples.iter().map(|&sample| column.values[sample]))?;
        Some(Drift { feature: column.name.to_owned(), training: column.training, samples, new })
    };
    columns.iter().filter_map(drift).collect()
}

/// A numeric feature's new values, beside its training range.
struct NewValues<'a> {
    name: &'a str,
    values: &'a [f64],
    training: [f64; 2],
}

impl NewValues<'_> {
    /// The samples that miss the training range by more than this many of its widths.
    fn beyond(&self, widths: f64) -> impl Iterator<Item = usize> {
        let [low, high] = self.training;
        let miss = move |value: f64| (low - value).max(value - high);
        (0..self.values.len()).filter(move |&sample| miss(self.values[sample]) > widths * (high - low))
    }
}

fn mostly_outside(columns: &[NewValues<'_>]) -> bool {
    let present = columns.iter().flat_map(|column| column.values).filter(|value| !value.is_nan()).count();
    let outside = columns.iter().flat_map(|column| column.beyond(0.0)).count();
    present >= ENOUGH_VALUES && 2 * outside > present
}
