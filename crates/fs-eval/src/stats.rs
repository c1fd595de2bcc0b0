//! Statistical tests, effect sizes and descriptions of samples.
//!
//! Tests are two-sided and say which side is ahead. Where a test has no answer it returns [`Undefined`],
//! never NaN. Values that agree to 12 significant digits are ties, so counts and the fractions made from them
//! give the same p-value.
//!
//! | question | test |
//! | --- | --- |
//! | two methods on the same overlapping splits of one data set | [`corrected_t_test`] |
//! | two methods, paired over data sets | [`signed_rank`] |
//! | two independent samples | [`rank_sum`] |
//! | several independent samples | [`anova`] |
//! | several methods over several data sets | [`friedman`], then [`critical_difference`] |
//! | many p-values at once | [`holm`] |

mod anova;
mod describe;
mod effect;
mod friedman;
mod histogram;
mod holm;
mod noise;
mod normal;
mod outcome;
mod ranks;
mod t_test;
mod wilcoxon;

pub use anova::{Anova, Variation, anova, residuals};
pub use describe::{BoxPlot, Summary, mean};
pub use effect::{cohens_d, hedges_g};
pub use friedman::{Friedman, critical_difference, friedman};
pub use histogram::Histogram;
pub use holm::holm;
pub use normal::normal_qq;
pub use outcome::{Better, Comparison, Side, Undefined};
pub use ranks::ranks;
pub use t_test::corrected_t_test;
pub use wilcoxon::{PValue, rank_sum, signed_rank};
