//! Discrete features: categories, and numbers cut into intervals.

use fs_data::Samples;

use crate::blocks::ClassOrder;

/// Each row's level of a discrete feature. Levels are numbered by first appearance, so none is empty and
/// nothing depends on how they were coded.
#[derive(Clone, Debug)]
pub(crate) struct Levels {
    pub of_rows: Vec<u32>,
    /// The number of rows at each level.
    pub counts: Vec<usize>,
}

impl Levels {
    /// Levels from each row's code, which is below `n_codes`.
    pub fn from_codes(codes: impl Iterator<Item = usize>, n_codes: usize) -> Self {
        let mut numbers = vec![None; n_codes];
        let mut counts = Vec::new();
        let of_rows = codes.map(|code| {
            let level = *numbers[code].get_or_insert(counts.len());
            counts.resize(counts.len().max(level + 1), 0);
            counts[level] += 1;
            level as u32
        });
        Self { of_rows: of_rows.collect(), counts }
    }

    /// The classes, as a feature.
    pub fn of_classes(order: &ClassOrder) -> Self {
        Self::from_codes(order.labels.iter().copied(), order.n_classes())
    }

    /// The levels of a category. A row's level is the indicator that stands highest above its own least
    /// value, which also reads scaled indicators and those that oversampling has blended.
    pub fn of_category(samples: &Samples, feature: usize) -> Self {
        let columns = samples.columns_of(feature);
        let no_indicator = columns.len();
        let mut highest = vec![(0.0, no_indicator); samples.n_rows()];
        for (code, column) in columns.enumerate() {
            let values = samples.matrix().column(column);
            let least = values.iter().copied().fold(f32::MAX, f32::min);
            for (highest, &value) in highest.iter_mut().zip(values) {
                if value - least > highest.0 {
                    *highest = (value - least, code);
                }
            }
        }
        Self::from_codes(highest.into_iter().map(|(_, code)| code), no_indicator + 1)
    }
}

/// Whether a feature is a run of indicator columns. A category of two levels is one column, and every
/// filter gives it the same score as a number or as a category.
pub(crate) fn is_category(samples: &Samples, feature: usize) -> bool {
    samples.columns_of(feature).len() != 1
}
