//! Ranking features with a filter, for any outcome.

use fs_core::OutcomeKind;
use fs_data::View;
use fs_filters::{Filter, Ranked};

use crate::ResolvedRecipe;
use crate::adjust::Adjustment;

impl ResolvedRecipe {
    /// The best `keep` features of `pool`, as indices into the table, by what they add to any covariates.
    ///
    /// # Panics
    /// If the filter does not handle the outcome.
    pub fn rank(&self, filter: &dyn Filter, rows: &View<'_>, pool: &[usize], keep: usize) -> Vec<Ranked> {
        let preparation = self.filter_preparation();
        // The filters of other outcomes allow for covariates themselves.
        let adjustment =
            (self.outcome == OutcomeKind::Classes).then(|| Adjustment::new(rows, preparation)).flatten();
        let (features, samples) = match adjustment {
            Some(adjustment) => (pool.to_vec(), adjustment.apply(preparation.samples(rows, pool))),
            None => {
                let features = rows.after_covariates(pool);
                let samples = preparation.samples(rows, &features);
                (features, samples)
            }
        };
        let n_covariates = features.len() - pool.len();
        let ranking = filter.rank(&samples, keep.saturating_add(n_covariates)).into_iter();
        let candidates = ranking.filter(|ranked| ranked.feature >= n_covariates).take(keep);
        candidates.map(|ranked| Ranked { feature: features[ranked.feature], ..ranked }).collect()
    }

    /// As [`rank`](Self::rank), without the scores.
    pub(crate) fn best(
        &self,
        filter: &dyn Filter,
        rows: &View<'_>,
        pool: &[usize],
        keep: usize,
    ) -> Vec<usize> {
        self.rank(filter, rows, pool, keep).iter().map(|ranked| ranked.feature).collect()
    }
}
