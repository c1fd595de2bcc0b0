//! Counts of rows by level and class.

use fs_data::Samples;

use crate::blocks::ClassOrder;
use crate::levels::{Levels, is_category};

/// A table of levels by classes, in which no level and no class is empty.
pub(crate) struct Contingency<'a> {
    /// Level after level, the number of rows in each class.
    pub cells: Vec<usize>,
    pub levels: &'a [usize],
    pub classes: &'a [usize],
    pub n_rows: usize,
}

impl<'a> Contingency<'a> {
    pub fn new(levels: &'a Levels, classes: &'a Levels) -> Self {
        let n_classes = classes.counts.len();
        let mut cells = vec![0; levels.counts.len() * n_classes];
        for (&level, &class) in levels.of_rows.iter().zip(&classes.of_rows) {
            cells[level as usize * n_classes + class as usize] += 1;
        }
        Self { cells, levels: &levels.counts, classes: &classes.counts, n_rows: levels.of_rows.len() }
    }

    /// Each level's size, with its number of rows in each class.
    pub fn by_level(&self) -> impl Iterator<Item = (usize, &[usize])> {
        self.levels.iter().copied().zip(self.cells.chunks(self.classes.len().max(1)))
    }

    /// Pearson's statistic, with no continuity correction.
    pub fn chi_squared(&self) -> f64 {
        chi_squared(&self.cells, self.classes)
    }

    /// The greatest that chi-squared over the number of rows can be: one less than the shorter side.
    pub fn rank(&self) -> usize {
        self.levels.len().min(self.classes.len()).saturating_sub(1)
    }

    /// The square of Cramér's V, from 0 to 1.
    pub fn explained(&self) -> f64 {
        if self.rank() == 0 { 0.0 } else { self.chi_squared() / (self.n_rows * self.rank()) as f64 }
    }
}

/// Pearson's statistic of `cells`, laid out as in a [`Contingency`]. Empty levels are left out.
pub(crate) fn chi_squared(cells: &[usize], classes: &[usize]) -> f64 {
    let n_rows = classes.iter().sum::<usize>().max(1);
    let mut sum = 0.0;
    for level in cells.chunks(classes.len().max(1)) {
        let level_size: usize = level.iter().sum();
        for (&observed, &class_size) in level.iter().zip(classes) {
            // Both counts are multiplied by the number of rows, which keeps them whole.
            let (observed, expected) = ((observed * n_rows) as i64, (level_size * class_size) as i64);
            let excess = (observed - expected) as f64;
            sum += excess * excess / expected.max(1) as f64;
        }
    }
    sum / n_rows as f64
}

/// A score for each feature: a number's from its column, and a category's from its table against the classes.
pub(crate) fn feature_scores(
    samples: &Samples,
    order: &ClassOrder,
    of_column: impl Fn(usize) -> f64,
    of_category: impl Fn(&Contingency) -> f64,
) -> Vec<f64> {
    let features = 0..samples.n_features();
    if samples.n_features() == samples.matrix().n_columns() {
        let mut scores = vec![0.0; features.len()];
        fs_core::vectorized!(_ => for (column, score) in scores.iter_mut().enumerate() {
            *score = of_column(column);
        });
        return scores;
    }
    let classes = Levels::of_classes(order);
    let score = |feature| {
        if is_category(samples, feature) {
            of_category(&Contingency::new(&Levels::of_category(samples, feature), &classes))
        } else {
            of_column(samples.columns_of(feature).start)
        }
    };
    features.map(score).collect()
}
