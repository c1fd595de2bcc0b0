//! Synthetic data whose truth is known.

use fs_core::Seed;
use ndarray::{Array2, ShapeBuilder};
use ndarray_rand::RandomExt;
use ndarray_rand::rand_distr::StandardNormal;

use crate::{DataError, Dataset, Table};

/// Standard normal noise, in which the first few features carry the class.
///
/// Row `i` has class `i % classes`. Informative feature `j` is raised by `effect` in class `j % classes`.
#[derive(Clone, Copy, Debug)]
pub struct Planted {
    /// The number of rows.
    pub samples: usize,
    /// The number of columns.
    pub features: usize,
    /// The number of classes.
    pub classes: usize,
    /// How many of the first features carry the class.
    pub informative: usize,
    /// The shift, in standard deviations.
    pub effect: f64,
}

impl Default for Planted {
    fn default() -> Self {
        Self { samples: 60, features: 200, classes: 2, informative: 5, effect: 1.5 }
    }
}

impl Planted {
    /// Draws a data set. Features, samples and classes are named by number.
    pub fn generate(&self, seed: Seed) -> Result<Dataset, DataError> {
        let shape = (self.samples, self.features).f();
        let mut values: Array2<f64> = Array2::random_using(shape, StandardNormal, &mut seed.stream());
        let classes = self.classes.max(1);
        for (feature, mut column) in values.columns_mut().into_iter().take(self.informative).enumerate() {
            column
                .iter_mut()
                .skip(feature % classes)
                .step_by(classes)
                .for_each(|value| *value += self.effect);
        }
        let labels: Vec<String> = (0..self.samples).map(|row| (row % classes).to_string()).collect();
        Dataset::new(Table::from_array(values)?, &labels)
    }
}
