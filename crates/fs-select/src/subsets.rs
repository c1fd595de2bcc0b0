//! From a subset of features to the loss of its out-of-fold predictions.

use fs_core::Seed;
use fs_data::{Balance, Folds, Samples};
use fs_eval::Confusion;
use fs_models::FitError;

use crate::error::Result;
use crate::{ResolvedRecipe, SelectError};

/// The most cells that the resampled copies of the training rows may take: 4 GB.
const MAX_RESAMPLED_CELLS: usize = 1 << 30;

/// The training rows of a stage, split for scoring. Any covariates come first, and are in every subset.
pub struct Splits<'a> {
    pub(crate) samples: Samples,
    pub(crate) folds: Folds,
    /// With resampling, one part for each fold, whose training rows alone were resampled.
    resampled: Vec<(Samples, Folds)>,
    pub(crate) recipe: &'a ResolvedRecipe,
    pub(crate) positive: Option<usize>,
    pub(crate) seed: Seed,
}

/// A model made ready for some [`Splits`]. Threads share it.
pub trait Validation: Sync {
    /// A scorer for one thread.
    fn scorer(&self) -> Box<dyn ColumnScorer + '_>;
}

/// Scores subsets of columns with no allocation.
pub trait ColumnScorer: Send {
    /// The loss of these ascending columns, from 0 to 1.
    fn loss(&mut self, columns: &[usize]) -> std::result::Result<f64, FitError>;

    /// The confusion matrix behind the last loss, which has no classes for other outcomes.
    fn confusion(&self) -> Confusion {
        Confusion::new(0)
    }
}

impl<'a> Splits<'a> {
    pub(crate) fn new(
        samples: Samples,
        folds: Folds,
        recipe: &'a ResolvedRecipe,
        positive: Option<usize>,
        seed: Seed,
    ) -> Result<Self> {
        let resampled = match recipe.balance {
            Balance::None => Vec::new(),
            balance => resample(&samples, &folds, balance, seed.named("inner balance"))?,
        };
        Ok(Self { samples, folds, resampled, recipe, positive, seed: seed.named("inner models") })
    }

    /// The rows to fit and predict, in parts whose held-out rows follow each other as those of the folds do.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (&Samples, &Folds)> {
        let whole = self.resampled.is_empty().then_some((&self.samples, &self.folds));
        whole.into_iter().chain(self.resampled.iter().map(|(samples, folds)| (samples, folds)))
    }

    /// The columns of the covariates and of these ascending candidates, in `scratch` if they need room.
    pub(crate) fn columns<'s>(&self, candidates: &'s [usize], scratch: &'s mut Vec<usize>) -> &'s [usize] {
        let (samples, first) = (&self.samples, self.samples.n_covariates());
        if first == 0 && samples.n_features() == samples.matrix().n_columns() {
            return candidates;
        }
        scratch.clear();
        scratch.extend(0..samples.n_covariate_columns());
        scratch.extend(candidates.iter().flat_map(|&candidate| samples.columns_of(first + candidate)));
        scratch
    }

    /// The loss of a single subset, and the confusion matrix behind it.
    pub(crate) fn verdict(
        &self,
        validation: &dyn Validation,
        candidates: &[usize],
    ) -> Result<(f64, Confusion)> {
        let mut scorer = validation.scorer();
        Ok((scorer.loss(self.columns(candidates, &mut Vec::new()))?, scorer.confusion()))
    }
}

fn resample(samples: &Samples, folds: &Folds, balance: Balance, seed: Seed) -> Result<Vec<(Samples, Folds)>> {
    if samples.matrix().padded().len().saturating_mul(folds.n_folds()) > MAX_RESAMPLED_CELLS {
        return Err(SelectError::TooManyResampledFolds(folds.n_folds()));
    }
    let features = Vec::from_iter(0..samples.n_features());
    let part = |fold| {
        let train = samples.select(&folds.train(fold), &features);
        let train = balance.apply(&train, seed.child(fold));
        let both = train.stacked_on(&samples.select(folds.test(fold), &features));
        let hold_out = Folds::new(both.n_rows(), vec![vec![(train.n_rows()..both.n_rows()).collect()]])?;
        Ok((both, hold_out))
    };
    (0..folds.n_folds()).map(part).collect()
}
