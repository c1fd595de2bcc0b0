//! What every model offers: a fit, and out-of-fold predictions for any subset of columns.

use std::ops::Range;

use fs_core::{OutcomeKind, Seed};
use fs_data::{Folds, Matrix, Samples};
use ndarray::{Array2, ArrayView2};

use crate::{Abilities, FitError, Refit, Regression, Workload};

/// A kind of model, with its settings.
pub trait Model: Send + Sync {
    /// What it can do. By default it is a plain classifier.
    fn abilities(&self) -> Abilities {
        Abilities::default()
    }

    /// Roughly the nanoseconds that `work` takes on one AVX-512 core; by default those of a linear model.
    /// Shards are cut by it, so it must use only arithmetic that rounds alike on every machine.
    fn cost(&self, work: Workload) -> f64 {
        work.fits * work.trained() * work.columns * (5.0 + 0.05 * work.columns.min(work.trained()))
    }

    /// The model as a regression, if it predicts survival or numbers. Such a model needs none of the methods
    /// below, which are for classes.
    fn regression(&self) -> Option<&dyn Regression> {
        None
    }

    /// Fits every row and column of `train`.
    fn fit(&self, _train: &Samples, _seed: Seed) -> Result<Box<dyn Classifier>, FitError> {
        Err(FitError::WrongOutcome { handles: self.abilities().outcome, given: OutcomeKind::Classes })
    }

    /// Restores what [`Classifier::save`] stored.
    fn load(&self, _saved: &serde_json::Value) -> Result<Box<dyn Classifier>, serde_json::Error> {
        Err(serde::de::Error::custom("the saved model is not a classifier"))
    }

    /// Does, once, the work that all subsets of columns share. Fold `f` predicts as would a
    /// [`fit`](Self::fit) of its training rows with `seed.child(f)`, which is what the default does.
    fn validator<'a>(
        &'a self,
        samples: &'a Samples,
        folds: &'a Folds,
        seed: Seed,
    ) -> Box<dyn Validator + 'a> {
        Box::new(Refit::new(self, samples, folds, seed))
    }
}

/// Refuses samples whose outcome a classifier cannot fit.
pub(crate) fn require_classes(train: &Samples) -> Result<(), FitError> {
    match train.outcome().kind() {
        OutcomeKind::Classes => Ok(()),
        given => Err(FitError::WrongOutcome { handles: OutcomeKind::Classes, given }),
    }
}

/// A fitted classifier.
pub trait Classifier: Send + Sync {
    /// Classifies each row of `rows`, whose columns are those that were fitted.
    fn predict(&self, rows: &Matrix) -> Prediction;

    /// As [`predict`](Self::predict), for finite numbers in an array of rows by columns.
    fn predict_array(&self, rows: ArrayView2<'_, f64>) -> Prediction {
        self.predict(&Matrix::from_array(rows))
    }

    /// The fitted state, for a panel file.
    fn save(&self) -> serde_json::Value;

    /// The numbers of columns and of classes that were fitted, against which a panel file is checked.
    fn shape(&self) -> Option<(usize, usize)> {
        None
    }

    /// How much each column matters, for models that can tell: the sum of squared weights of a linear
    /// model, or the impurity that a tree removes.
    fn importances(&self) -> Option<Vec<f64>> {
        None
    }

    /// For a linear model, each class's intercept and weights. The probabilities are the softmax of those scores.
    fn linear_scores(&self) -> Option<Vec<(f64, Vec<f64>)>> {
        None
    }

    /// The rule in words, for a model that can be applied by hand, given the names of its columns and classes.
    fn in_words(&self, _columns: &[String], _classes: &[String]) -> Option<String> {
        None
    }

    /// Training loss and accuracy after each epoch, for models that have epochs.
    fn history(&self) -> &[(f32, f32)] {
        &[]
    }
}

/// Classes, and the evidence for them.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    /// Each row's class, by the model's own rule.
    pub labels: Vec<usize>,
    /// Rows by classes: the model's own probabilities, uncalibrated. Each row adds up to 1.
    pub probabilities: Array2<f32>,
}

/// A model made ready for one set of samples and folds. Threads share it.
pub trait Validator: Send + Sync {
    /// A scorer with scratch space of its own; make one for each thread.
    fn scorer(&self) -> Box<dyn Scorer + '_>;
}

/// Answers the wrapper's question: what does this model predict, out of fold, from these columns?
pub trait Scorer: Send {
    /// Predicts every held-out row from `columns`, which are ascending and not empty. The answer does not
    /// depend on earlier calls.
    fn predict(&mut self, columns: &[usize], out: OutOfFold<'_>) -> Result<(), FitError>;
}

/// Where a [`Scorer`] writes, in the order of [`Folds::held_out`].
pub struct OutOfFold<'a> {
    /// One class for each held-out row.
    pub labels: &'a mut [usize],
    /// If asked for, the probabilities of each held-out row's classes, row after row.
    pub probabilities: Option<&'a mut [f32]>,
}

impl OutOfFold<'_> {
    /// The places of some consecutive held-out rows, such as those of one fold.
    pub fn part(&mut self, positions: Range<usize>, n_classes: usize) -> OutOfFold<'_> {
        let cells = positions.start * n_classes..positions.end * n_classes;
        OutOfFold {
            labels: &mut self.labels[positions],
            probabilities: self.probabilities.as_deref_mut().map(|all| &mut all[cells]),
        }
    }
}

impl Prediction {
    /// A prediction for `n_rows` rows, as `write` fills it in.
    pub fn from_fn(n_rows: usize, n_classes: usize, write: impl FnOnce(OutOfFold<'_>)) -> Self {
        let (mut labels, mut probabilities) = (vec![0; n_rows], Array2::zeros((n_rows, n_classes)));
        write(OutOfFold { labels: &mut labels, probabilities: probabilities.as_slice_mut() });
        Self { labels, probabilities }
    }
}
