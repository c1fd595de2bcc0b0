//! The subsets of a problem as optimisers see them: with the forced features taken out.

use fs_core::vectorized;

use crate::{SearchError, Subset, SubsetProblem};

/// A checked [`SubsetProblem`]. Forced features are left out of its numbering and of its sizes; the search
/// puts them back before it calls the objective.
#[derive(Clone, Debug)]
pub struct SubsetSpace {
    n_features: usize,
    min_size: usize,
    max_size: usize,
    forced: Vec<usize>,
    choices: Vec<usize>,
}

impl SubsetSpace {
    /// Checks that `problem` has a solution.
    pub fn new(problem: &SubsetProblem) -> Result<Self, SearchError> {
        let (available, min, max) = (problem.n_features, problem.min_size.max(1), problem.max_size);
        let mut forced = problem.forced.clone();
        forced.sort_unstable();
        forced.dedup();
        if available == 0 {
            Err(SearchError::Empty)
        } else if min > available {
            Err(SearchError::TooFewFeatures { wanted: min, available })
        } else if min > max {
            Err(SearchError::NoLegalSize { min, max })
        } else if let Some(&feature) = forced.iter().find(|&&feature| feature >= available) {
            Err(SearchError::UnknownFeature { feature, available })
        } else if forced.len() > max {
            Err(SearchError::TooManyForced { forced: forced.len(), max })
        } else if let Some(choice) = problem.choices.iter().position(|&values| values == 0) {
            Err(SearchError::EmptyChoice(choice))
        } else {
            Ok(Self {
                n_features: available - forced.len(),
                min_size: min.saturating_sub(forced.len()),
                max_size: max.min(available) - forced.len(),
                forced,
                choices: problem.choices.clone(),
            })
        }
    }

    /// How many features are free to choose.
    pub fn n_features(&self) -> usize {
        self.n_features
    }

    /// The fewest of them that a subset holds. It can be 0 only if others are forced in.
    pub fn min_size(&self) -> usize {
        self.min_size
    }

    /// The most of them that a subset holds.
    pub fn max_size(&self) -> usize {
        self.max_size
    }

    /// The length of each list of choices.
    pub fn choices(&self) -> &[usize] {
        &self.choices
    }

    /// How many candidates there are: exact below 2^40 or so, and infinite when past counting.
    pub fn count(&self) -> f64 {
        let (mut of_this_size, mut subsets) = (1.0, 0.0);
        // The binomial coefficients are symmetric; starting from the nearer end keeps them finite.
        let n = self.n_features;
        let (least, most) = if self.min_size > n - self.max_size {
            (n - self.max_size, n - self.min_size)
        } else {
            (self.min_size, self.max_size)
        };
        for size in 0..=most {
            if of_this_size == f64::INFINITY {
                return f64::INFINITY;
            }
            if size >= least {
                subsets += of_this_size;
            }
            of_this_size = of_this_size * (n - size) as f64 / (size + 1) as f64;
        }
        self.choices.iter().fold(subsets, |count, &values| count * values as f64)
    }

    pub(crate) fn n_forced(&self) -> usize {
        self.forced.len()
    }

    /// Whether any non-empty subset is ruled out by its size.
    pub(crate) fn is_limited(&self) -> bool {
        self.min_size > 1 || self.max_size < self.n_features
    }

    /// The legal size nearest to `size`.
    pub(crate) fn nearest_size(&self, size: usize) -> usize {
        size.clamp(self.min_size, self.max_size)
    }

    /// Whether the objective may be shown `subset`. The least size does not bind; see `evaluate_subsets`.
    pub(crate) fn admits(&self, Subset { features, choices }: &Subset) -> bool {
        features.len() <= self.max_size
            && vectorized!(_simd => is_ascending(features))
            && features.last().map_or(self.n_forced() > 0, |&last| last < self.n_features)
            && choices.len() == self.choices.len()
            && choices.iter().zip(&self.choices).all(|(choice, values)| choice < values)
    }

    /// Renumbers ascending free features as the objective knows them, and merges the forced ones in.
    pub(crate) fn restore_forced(&self, features: &mut Vec<usize>) {
        let (mut free, mut forced) = (features.len(), self.forced.len());
        features.resize(free + forced, 0);
        // From the back, so that nothing is overwritten before it is read.
        while forced > 0 {
            let place = free + forced - 1;
            if free > 0 && features[free - 1] + forced > self.forced[forced - 1] {
                free -= 1;
                features[place] = features[free] + forced;
            } else {
                forced -= 1;
                features[place] = self.forced[forced];
            }
        }
    }
}

/// Whether each number is above the last. It never stops early, so that it vectorises.
#[inline(always)]
fn is_ascending(numbers: &[usize]) -> bool {
    let mut ascending = true;
    for (before, after) in numbers.iter().zip(numbers.get(1..).unwrap_or_default()) {
        ascending &= before < after;
    }
    ascending
}
