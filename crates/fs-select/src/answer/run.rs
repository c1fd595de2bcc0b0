//! A finished selection, and what each kind of outcome makes of it.

use fs_data::{Dataset, View};

use crate::error::Result;
use crate::panel::Rule;
use crate::{Assessment, Endpoint, Selection, Stored, Task};

/// All that was worked out on the way to a panel.
pub struct Run<'a, E: Endpoint> {
    pub(super) data: &'a Dataset,
    /// All rows, with the last stage and the panel's features as its pool.
    pub(super) task: Task<'a>,
    pub(super) selection: &'a Selection,
    /// The outer folds, unless the assessment was skipped.
    pub(super) assessment: Option<&'a Assessment<E::Prediction>>,
    /// The shuffles that were asked for.
    pub(super) permutations: usize,
}

impl<E: Endpoint> Run<'_, E> {
    pub(super) fn rows(&self) -> &View<'_> {
        self.task.train
    }
}

/// An [`Endpoint`] that has a saved panel and a report.
pub trait Reportable: Endpoint {
    /// What only its report shows.
    type Details: Stored + Default;

    /// A fit to all rows, calibrated on `held_out` predictions.
    #[doc(hidden)]
    fn rule(
        fitted: Self::Fitted,
        held_out: &Assessment<Self::Prediction>,
        run: &Run<'_, Self>,
    ) -> Result<Rule>;

    /// `frequencies` are the shares of outer folds that chose each feature.
    #[doc(hidden)]
    fn details(run: &Run<'_, Self>, rule: &Rule, frequencies: Option<&[f64]>) -> Result<Self::Details>;
}
