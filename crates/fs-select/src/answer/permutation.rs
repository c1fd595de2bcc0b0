//! The whole assessment again on shuffled labels, for a p-value.

use fs_core::Seed;
use fs_data::Dataset;
use rayon::prelude::*;

use super::{Permutation, Request, assess};
use crate::error::Result;
use crate::fold::{first_error_or_all, is_large};
use crate::{Endpoint, HeldOut, ResolvedRecipe, Summary, Toolbox};

/// `None` if the request asks for no permutations.
pub fn test<E: Endpoint>(
    data: &Dataset,
    real: &HeldOut<E::Scores>,
    (request, recipe): (&Request, &ResolvedRecipe),
    toolbox: &Toolbox,
) -> Result<Option<Permutation>> {
    /// Equal scores may have been summed in another order.
    const ROUNDING: f64 = 1e-12;
    let seed = Seed(request.seed);
    let score = |index| {
        let shuffled = data.with_shuffled_labels(seed.named("permutations").child(index));
        Ok(E::estimate(&assess::<E>(&shuffled.all_rows(), real.cv, recipe, toolbox, seed)?).value)
    };
    let together = if is_large(&data.all_rows()) { usize::MAX } else { 1 };
    let shuffled =
        first_error_or_all((0..request.permutations).into_par_iter().with_min_len(together).map(score))?;
    let as_good = shuffled.iter().filter(|&&score| score >= real.scores.headline().value - ROUNDING).count();
    let p_value = (1 + as_good) as f64 / (1 + shuffled.len()) as f64;
    Ok((!shuffled.is_empty()).then_some(Permutation { p_value, shuffled }))
}
