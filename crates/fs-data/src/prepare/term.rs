//! A linear model's weights, restated for values as they were measured.

use serde::{Deserialize, Serialize};

use super::rule::Rule;
use crate::Feature;

/// What one feature adds to a linear score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Term {
    /// A multiple of a curve of the value.
    Number {
        /// Stands for a missing value.
        fill: f64,
        /// Turns the value into what is multiplied.
        curve: Curve,
        /// The multiple.
        weight: f64,
    },
    /// Points for each category.
    Category {
        /// Each category with its points.
        points: Vec<(String, f64)>,
        /// The points of a missing or unknown category.
        otherwise: f64,
    },
}

impl Term {
    /// The multiple of a number; or the points of a category's `level`, or of any other.
    pub fn weight(&self, level: Option<usize>) -> f64 {
        match self {
            Self::Number { weight, .. } => *weight,
            Self::Category { points, otherwise } => {
                level.and_then(|level| points.get(level)).map_or(*otherwise, |own| own.1)
            }
        }
    }
}

/// `u = (x - centre) / width`, where `x` is the value or `asinh(value / unit)`; and then, if it clips,
/// `u / sqrt(1 + u²)`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the equation describes the fields")]
pub struct Curve {
    pub unit: Option<f64>,
    pub centre: f64,
    pub width: f64,
    pub clips: bool,
}

impl Rule {
    /// The term of a `feature` whose prepared columns have these `weights`, and what it adds to the intercept.
    /// A rank depends on other features, and has none.
    pub(super) fn term(&self, feature: &Feature, weights: &[f64]) -> Option<(Term, f64)> {
        let category = |of_seen: &dyn Fn(usize) -> f64, seen: &[usize], unseen: f64, otherwise: f64| {
            let of_level = |level: usize| seen.binary_search(&level).map_or(unseen, of_seen);
            let points =
                feature.levels.iter().enumerate().map(|(level, name)| (name.clone(), of_level(level)));
            (Term::Category { points: points.collect(), otherwise }, 0.0)
        };
        Some(match self {
            Self::Rank => return None,
            &Self::Number { fill, centre, spread } => {
                let curve = Curve { unit: None, centre, width: spread, clips: false };
                (Term::Number { fill, curve, weight: weights[0] }, 0.0)
            }
            Self::Soft { fill, curve } => {
                let (curve, mean, deviation) = curve.written_out();
                let weight = weights[0] / deviation;
                (Term::Number { fill: *fill, curve, weight }, -weight * mean)
            }
            Self::Coded { seen, codes, fill } => {
                category(&|place| weights[0] * codes[place], seen, weights[0] * fill, weights[0] * fill)
            }
            Self::Indicators { seen, commonest, heights } => {
                let of_seen =
                    |place: usize| weights[place] * f64::from(heights.get(place).copied().unwrap_or(1.0));
                category(&of_seen, seen, 0.0, seen.binary_search(commonest).map_or(0.0, of_seen))
            }
        })
    }
}
