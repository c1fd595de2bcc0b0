//! The path of the elastic net, for classes, survival and numbers.
//!
//! At each penalty `a` it minimises `loss / rows + a (mix |w|₁ + ½ (1 - mix) |w|²)`, as glmnet and scikit-learn
//! do. Only columns that have had a reason to enter are [solved for](super::descent); one pass over the table
//! then shows whether another has.

use fs_core::{OutcomeKind, Settings};
use fs_data::Samples;
use ndarray::Array2;

use super::cross_entropy::CrossEntropy;
use super::descent::Descent;
use super::loss::Loss;
use super::partial_likelihood::PartialLikelihood;
use super::single_score::OutcomeLoss;
use super::squared_error::SquaredError;
use crate::present::Present;
use crate::{FitError, Weights};

/// Each penalty is this share of the last, which takes 100 steps to fall to a hundredth, as in glmnet.
const STEP: f64 = 0.954_548_456_661_834;
/// The most penalties on the way to a panel: down to a ten-thousandth of the first.
const MAX_STEPS: usize = 200;

fs_core::settings! {
    /// A regression whose penalty leaves most weights at zero. Covariates bear none of it.
    pub struct ElasticNet {
        /// the lasso's share of the penalty; the ridge has the rest
        mix: f64 = 0.5 => 0.001..=1.0,
    }
}

/// The solution at one penalty.
#[derive(Clone, Debug, PartialEq)]
pub struct PathPoint {
    /// The penalty.
    pub penalty: f64,
    /// The columns whose weights are not all zero, in the order in which they first entered.
    pub columns: Vec<usize>,
    /// Those columns by scores. There is one score, or with over two classes one for each class that has rows.
    pub weights: Array2<f64>,
}

impl ElasticNet {
    /// The lasso.
    pub const LASSO: Self = Self { mix: 1.0 };

    /// The solution at each of the falling `penalties`.
    pub fn path(&self, samples: &Samples, penalties: &[f64]) -> Result<Vec<PathPoint>, FitError> {
        let mut solver = self.solver(samples)?;
        penalties.iter().map(|&penalty| solver.solve(penalty)).collect()
    }

    /// The `count` features other than covariates that are in the model when the path first holds so many, in
    /// the order in which they entered. If it never does, those nearest to entering make up the number.
    pub fn entry_order(&self, samples: &Samples, count: usize) -> Result<Vec<usize>, FitError> {
        let mut solver = self.solver(samples)?;
        let feature_of = Vec::from_iter(
            (0..samples.n_features()).flat_map(|feature| samples.columns_of(feature).map(move |_| feature)),
        );
        let features_of = |columns: &[usize]| {
            let mut is_seen = vec![false; samples.n_features()];
            is_seen[..samples.n_covariates()].fill(true);
            let features = columns.iter().map(|&column| feature_of[column]);
            Vec::from_iter(
                features.filter(|&feature| !std::mem::replace(&mut is_seen[feature], true)).take(count),
            )
        };
        let first = solver.pulls().iter().copied().fold(0.0, f64::max) / self.mix;
        let mut columns = Vec::new();
        for penalty in
            std::iter::successors(Some(first * STEP), |penalty| Some(penalty * STEP)).take(MAX_STEPS)
        {
            if features_of(&columns).len() == count || first == 0.0 || solver.is_exhausted() {
                break;
            }
            columns = solver.solve(penalty)?.columns;
        }
        if features_of(&columns).len() < count {
            let (pulls, mut rest) = (solver.pulls(), Vec::from_iter(0..feature_of.len()));
            rest.sort_by(|&a, &b| pulls[b].total_cmp(&pulls[a]));
            columns.extend(rest);
        }
        Ok(features_of(&columns))
    }

    fn solver<'a>(&self, samples: &'a Samples) -> Result<Box<dyn PathSolver + 'a>, FitError> {
        fn start<'a>(
            samples: &'a Samples,
            loss: impl Loss + 'a,
            mix: f64,
        ) -> Result<Box<dyn PathSolver + 'a>, FitError> {
            Ok(Box::new(Descent::new(samples, loss, mix)?))
        }
        self.check()?;
        match samples.outcome().kind() {
            OutcomeKind::Classes => {
                start(samples, CrossEntropy::new(&Present::new(samples, Weights::None)), self.mix)
            }
            OutcomeKind::Survival => start(samples, PartialLikelihood::require(samples.outcome())?, self.mix),
            OutcomeKind::Number => start(samples, SquaredError::require(samples.outcome())?, self.mix),
        }
    }
}

/// A solver that goes on from its last solution.
pub(super) trait PathSolver {
    fn solve(&mut self, penalty: f64) -> Result<PathPoint, FitError>;

    /// For each column, the lasso penalty below which it would now enter; 0 for a covariate.
    fn pulls(&mut self) -> Vec<f64>;

    /// Whether next to nothing is left to explain.
    fn is_exhausted(&self) -> bool;
}
