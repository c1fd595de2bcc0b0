//! Filters for survival and for numbers: each feature's score test, given the covariates.
//!
//! A category has several degrees of freedom. It gets the statistic that would be as surprising with one.

use fs_core::{Entry, OutcomeKind};
use fs_data::Samples;
use fs_models::{ScoreTest, score_tests};

use crate::ranking::best_first;
use crate::{Filter, Ranked};

pub(crate) const COX_SCORE: Entry<dyn Filter> = Entry {
    name: "cox-score",
    summary: "for survival: the score statistic of a Cox regression on the feature, given the covariates",
    citation: "Cox (1972), Journal of the Royal Statistical Society B 34(2), 187-220",
    reconstruction: false,
    params: &[],
    build: |_| Ok(Box::new(CoxScore)),
};

pub(crate) const F_REGRESSION: Entry<dyn Filter> = Entry {
    name: "f-regression",
    summary: "for numbers: the F statistic of a linear regression on the feature, given the covariates",
    citation: "Fisher (1925), Statistical Methods for Research Workers",
    build: |_| Ok(Box::new(FRegression)),
    ..COX_SCORE
};

/// The score statistic of a Cox regression on each feature, with Efron's ties.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CoxScore;

/// The F statistic of a linear regression on each feature.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FRegression;

impl Filter for CoxScore {
    fn rank(&self, samples: &Samples, keep: usize) -> Vec<Ranked> {
        rank_by_score_test(samples, keep)
    }

    fn handles(&self, outcome: OutcomeKind) -> bool {
        outcome == OutcomeKind::Survival
    }
}

impl Filter for FRegression {
    fn rank(&self, samples: &Samples, keep: usize) -> Vec<Ranked> {
        rank_by_score_test(samples, keep)
    }

    fn handles(&self, outcome: OutcomeKind) -> bool {
        outcome == OutcomeKind::Number
    }
}

fn rank_by_score_test(samples: &Samples, keep: usize) -> Vec<Ranked> {
    assert_ne!(samples.outcome().kind(), OutcomeKind::Classes, "this filter does not handle classes");
    // Only covariates that already order every patient can defeat their own fit, and then no feature adds to them.
    let tests = score_tests(samples).unwrap_or_else(|_| vec![ScoreTest::default(); samples.n_features()]);
    best_first(samples, &Vec::from_iter(tests.into_iter().map(with_one_degree)), keep)
}

/// The cube root of a mean chi-squared is nearly normal (Wilson and Hilferty 1931).
fn with_one_degree(ScoreTest { statistic, degrees_of_freedom }: ScoreTest) -> f64 {
    if degrees_of_freedom <= 1 {
        return statistic;
    }
    let (degrees, variance_of_one) = (degrees_of_freedom as f64, 2.0_f64 / 9.0);
    let variance = variance_of_one / degrees;
    let z = (libm::cbrt(statistic / degrees) - (1.0 - variance)) / variance.sqrt();
    (1.0 - variance_of_one + z * variance_of_one.sqrt()).max(0.0).powi(3)
}
