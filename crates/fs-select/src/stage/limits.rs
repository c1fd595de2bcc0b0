//! The sizes that a panel may have, and the features that it must.

use fs_data::View;

use crate::error::Result;
use crate::{ResolvedRecipe, SelectError};

/// What every subset must satisfy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The fewest features: at least one, and at least those forced in.
    pub min: usize,
    /// The most features, if the user set a limit.
    pub max: Option<usize>,
    /// Features that must be in, as ascending indices into the table.
    pub forced: Vec<usize>,
}

impl Limits {
    pub(crate) fn new(recipe: &ResolvedRecipe, rows: &View<'_>) -> Result<Self> {
        let features = rows.features();
        let position = |name: &String| {
            fs_data::find_name(features.iter().map(|feature| &feature.name), name)
                .ok_or_else(|| SelectError::NoSuchFeature(name.clone()))
        };
        let mut forced = recipe.include.iter().map(position).collect::<Result<Vec<_>>>()?;
        forced.sort_unstable();
        forced.dedup();
        forced.retain(|feature| !rows.covariates().contains(feature));
        let (min, max) = (recipe.size.unwrap_or(forced.len().max(1)), recipe.size.or(recipe.max_size));
        if min > features.len() {
            return Err(SelectError::TooFewFeatures { asked: min, available: features.len() });
        }
        if let Some(max) = max.filter(|&max| max < forced.len()) {
            let included = forced.len();
            return Err(SelectError::Inconsistent(format!(
                "{included} features are included, but the panel may hold {max}"
            )));
        }
        Ok(Self { min, max, forced })
    }

    /// The limits of an earlier stage, which must only leave enough for the last.
    pub(crate) fn without_cap(&self) -> Self {
        Self { max: None, ..self.clone() }
    }

    /// The most features that may be chosen from a pool of this size.
    pub fn max_of(&self, pool: usize) -> usize {
        self.max.map_or(pool, |max| max.min(pool))
    }

    /// The first `size` of `ranking`, with the forced features in place of the last if they fall outside.
    pub fn top(&self, ranking: &[usize], size: usize) -> Vec<usize> {
        let mut free = size.saturating_sub(self.forced.len());
        let has_place = |feature: &usize| {
            self.forced.binary_search(feature).is_ok()
                || free.checked_sub(1).map(|left| free = left).is_some()
        };
        let mut top: Vec<usize> = ranking.iter().copied().filter(has_place).collect();
        let unranked: Vec<usize> =
            self.forced.iter().copied().filter(|feature| !top.contains(feature)).collect();
        top.extend(unranked);
        top
    }
}
