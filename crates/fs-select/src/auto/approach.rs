//! The three ways to a panel, each with the classifier that suits it.

use fs_core::{Seed, Spec};

use super::design::Moments;
use super::forward::Forward;
use super::interactions;
use super::left_out::Discriminant;
use super::plan::{Plan, has_many_small_classes, is_balanced};
use super::shortlist::Shortlist;
use crate::error::Result;

/// The heavy ridge penalty, for each feature of the panel, relative to a column's variance.
const HEAVY_PENALTY: f64 = 0.25;
/// The same with cohorts, where similar genes also cover for one that the next platform measures badly.
const COHORT_PENALTY: f64 = 0.5;
/// From this size on, the penalty is so heavy that a panel is much like the start of one up to so many times as large.
const LARGE_PANEL: usize = 15;
const SHARED_SIZES: usize = 3;
/// How far the discriminant's covariance is shrunk to its diagonal.
const SHRINKAGE: f64 = 0.6;
/// Beyond this many rows the data can speak for themselves, and both of the above fall as `1 / rows`.
const FEW_ROWS: f64 = 120.0;
/// The light ridge penalty, as a number of rows.
const LIGHT_PENALTY_ROWS: f32 = 4.0;
/// The inverse strength of logistic regression's penalty.
const LOGISTIC_C: f64 = 0.2;
/// A typical row's `p (1 - p)`, by which that penalty becomes one of least squares.
const CURVATURE: f64 = 0.15;
/// The inverse strength where logistic regression stands in for the discriminant.
const CAUTIOUS_C: f64 = 0.05;
/// Trees in the final forest, in the one that ranks features, and in each that only tries a size.
const FINAL_TREES: usize = 200;
const RANKING_TREES: usize = 60;
const TRIAL_TREES: usize = 30;
/// The most rows that a tree draws. More would only fill its leaves, which averaging the trees does anyway.
const MAX_DRAWS: usize = 25_000;
/// A leaf holds the root of the number of rows, over this; so the panel file of a large table stays small.
const LEAF_DIVISOR: usize = 16;
/// Leaves are larger for ranking, since the last few splits credit noise.
const RANKING_LEAF_DIVISOR: usize = 6;

/// A way to rank features, and a classifier for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approach {
    /// Trusted genes under a heavy penalty, then a shrunken linear discriminant: for few patients.
    Cautious,
    /// Features under a light penalty, then logistic regression: for those that only matter together.
    Close,
    /// A forest's ranking, then a forest: for thresholds and interactions.
    Flexible,
}

impl Approach {
    /// The classifier for `n_rows` rows; one that is only on `trial` may be a cheaper likeness.
    pub fn model(self, plan: &Plan<'_>, n_rows: usize, trial: bool) -> Spec {
        if !plan.task.stage.chooses_model {
            return plan.task.model();
        }
        let model = match self {
            // The discriminant would shrink the covariates along with the genes.
            Self::Cautious if !plan.task.train.covariates().is_empty() => {
                Spec::new("logistic").with("c", CAUTIOUS_C)
            }
            Self::Cautious => Spec::new("lda").with("shrinkage", format!("{:.2}", shrinkage(plan, n_rows))),
            Self::Close => Spec::new("logistic").with("c", LOGISTIC_C),
            // Class weights do little in small leaves. Unweighted votes are divided by prevalence instead.
            Self::Flexible => {
                return forest(if trial { TRIAL_TREES } else { FINAL_TREES }, n_rows, LEAF_DIVISOR);
            }
        };
        if is_balanced(&plan.task) { model.with("weights", "balanced") } else { model }
    }

    /// The discriminant that is, or that stands in for, the classifier of a linear approach.
    pub fn discriminant(self, plan: &Plan<'_>, n_rows: usize) -> Discriminant {
        match self {
            Self::Cautious => Discriminant { shrinkage: shrinkage(plan, n_rows) as f32, ridge: 0.0 },
            _ => Discriminant {
                shrinkage: 0.0,
                ridge: (1.0 / (LOGISTIC_C * CURVATURE * n_rows as f64)) as f32,
            },
        }
    }

    /// A panel of each of these ascending `sizes`, as places in the `shortlist`, whose `moments` are given.
    pub fn panels(
        self,
        plan: &Plan<'_>,
        (shortlist, moments): (&Shortlist, &dyn Moments),
        sizes: &[usize],
        seed: Seed,
    ) -> Result<Vec<Vec<usize>>> {
        let Shortlist { design, forced, .. } = shortlist;
        if self == Self::Cautious {
            let weight = if plan.task.train.has_cohorts() { COHORT_PENALTY } else { HEAVY_PENALTY };
            // The penalty grows with the size, so a size has a search of its own, unless a larger one serves.
            let mut latest = Vec::new();
            let panel = |&size: &usize| {
                if size < LARGE_PANEL || !(size..=SHARED_SIZES * size).contains(&latest.len()) {
                    let penalty = (weight * size as f64 * caution(plan, design.n_rows())) as f32;
                    let penalties =
                        Vec::from_iter(shortlist.trust.iter().map(|trust| penalty / (trust * trust)));
                    latest = Forward::run(moments, &penalties, forced, size).chosen;
                }
                Vec::from_iter(latest.iter().copied().take(size))
            };
            let mut panels = Vec::from_iter(sizes.iter().rev().map(panel));
            panels.reverse();
            return Ok(panels);
        }
        let light = vec![LIGHT_PENALTY_ROWS / design.effective_rows; design.n_columns()];
        let close_fit = Forward::run(moments, &light, forced, sizes[sizes.len() - 1]);
        let mut ranking = if self == Self::Close {
            close_fit.chosen
        } else {
            let forest =
                forest(RANKING_TREES, design.n_rows(), RANKING_LEAF_DIVISOR).with("weights", "balanced");
            interactions::rank(design, &close_fit, plan.task.toolbox.models.build(&forest)?.as_ref(), seed)?
        };
        ranking.sort_by_key(|place| !forced.contains(place));
        Ok(sizes.iter().map(|&size| ranking.iter().copied().take(size).collect()).collect())
    }
}

fn shrinkage(plan: &Plan<'_>, n_rows: usize) -> f64 {
    // Shrinking would hide what all genes share, which the discriminant can otherwise cancel.
    let own_share = if plan.is_wide { 1.0 - plan.screening.common_share.min(0.9) } else { 1.0 };
    // Many classes bring a panel of nearly as many features as rows.
    let caution = if has_many_small_classes(plan.task.train) { 1.0 } else { caution(plan, n_rows) };
    (SHRINKAGE * caution * own_share).max(0.01)
}

/// More rows say nothing of how the next cohort will differ, so they do not lower the caution with cohorts.
fn caution(plan: &Plan<'_>, n_rows: usize) -> f64 {
    if plan.task.train.has_cohorts() { 1.0 } else { (FEW_ROWS / n_rows as f64).min(1.0) }
}

fn forest(trees: usize, n_rows: usize, leaf_divisor: usize) -> Spec {
    let leaf = n_rows.min(MAX_DRAWS).isqrt() / leaf_divisor;
    let forest = Spec::new("rf").with("trees", trees).with("leaf", leaf.max(1));
    if n_rows > MAX_DRAWS { forest.with("draws", MAX_DRAWS) } else { forest }
}
