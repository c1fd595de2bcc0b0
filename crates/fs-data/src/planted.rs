//! Synthetic data whose truth is known.

use fs_core::{OutcomeKind, Seed};
use ndarray::{Array2, ShapeBuilder};
use ndarray_rand::RandomExt;
use ndarray_rand::rand_distr::{Exp1, StandardNormal};
use rand::Rng;

use crate::{DataError, Dataset, Outcome, Survival, Table};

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

    /// Draws any kind of outcome from a hidden, standard normal cause, `effect` times which is added to each
    /// informative feature. A number is the cause plus standard normal noise, and one of two classes is that number's
    /// sign. For survival the cause is the log hazard, and about a third of the times are censored.
    ///
    /// If `covariate` is given, the last feature is a covariate that has this correlation with the cause.
    pub fn generate_for(
        &self,
        kind: OutcomeKind,
        covariate: Option<f64>,
        seed: Seed,
    ) -> Result<Dataset, DataError> {
        const LONGEST_FOLLOW_UP: f64 = 3.0;
        let (mut stream, shape) = (seed.stream(), (self.samples, self.features).f());
        let mut values: Array2<f64> = Array2::random_using(shape, StandardNormal, &mut stream);
        let (mut numbers, mut survival) = (Vec::new(), Survival::default());
        for mut row in values.rows_mut() {
            let [cause, noise]: [f64; 2] = [(); 2].map(|()| stream.sample(StandardNormal));
            row.iter_mut().take(self.informative).for_each(|value| *value += self.effect * cause);
            if let Some((last, r)) = row.last_mut().zip(covariate) {
                *last = r * cause + (1.0 - r * r).sqrt() * *last;
            }
            let (lifetime, followed) = (
                stream.sample::<f64, _>(Exp1) / libm::exp(cause),
                stream.random_range(0.0..LONGEST_FOLLOW_UP),
            );
            numbers.push(cause + noise);
            survival.time.push(lifetime.min(followed));
            survival.event.push(lifetime <= followed);
        }
        let outcome = match kind {
            OutcomeKind::Classes => Outcome::Classes {
                labels: numbers.iter().map(|&number| usize::from(number > 0.0)).collect(),
                n_classes: 2,
            },
            OutcomeKind::Number => Outcome::Numbers(numbers),
            OutcomeKind::Survival => Outcome::Survival(survival),
        };
        let covariates = Vec::from_iter(covariate.map(|_| self.features.to_string()));
        Dataset::with_outcome(Table::from_array(values)?, outcome)?.with_covariates(&covariates)
    }
}
