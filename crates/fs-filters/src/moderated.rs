//! The moderated F of limma: each variance is shrunk towards a prior fitted to all features.
//!
//! This is `eBayes` with no trend and no robust fit, except that constants do not inform the prior.
//! A category has no variance on the genes' scale, and keeps its ordinary F.

use fs_core::Entry;
use fs_data::Samples;

use crate::anova::{degrees_of_freedom, f_of_category, f_ratio};
use crate::blocks::ClassOrder;
use crate::contingency::feature_scores;
use crate::levels::is_category;
use crate::moments::Moments;
use crate::ranking::best_first;
use crate::{Filter, Ranked};

pub(crate) const ENTRY: Entry<dyn Filter> = Entry {
    name: "moderated-f",
    summary: "F statistic with variances shrunk towards each other, as in limma",
    citation: "Smyth (2004), Statistical Applications in Genetics and Molecular Biology 3(1), 3",
    reconstruction: false,
    params: &[],
    build: |_| Ok(Box::new(ModeratedF)),
};

/// The F statistic with each variance shrunk towards those of the other features.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ModeratedF;

impl Filter for ModeratedF {
    fn rank(&self, samples: &Samples, keep: usize) -> Vec<Ranked> {
        let order = ClassOrder::new(samples);
        let moments = Moments::of_columns(samples.matrix(), &order);
        let (df_between, df_within) = degrees_of_freedom(&order);
        let numbers = (0..samples.n_features()).filter(|&feature| !is_category(samples, feature));
        let varying = numbers.map(|feature| moments[samples.columns_of(feature).start]);
        let varying = varying.filter(|column| column.total() > 0.0);
        let prior = Prior::fit(varying.map(|column| column.within / df_within).collect(), df_within);
        let of_column = |column: usize| {
            let Moments { between, within, .. } = moments[column];
            f_ratio(between, df_between * prior.shrink(within / df_within))
        };
        best_first(samples, &feature_scores(samples, &order, of_column, f_of_category), keep)
    }
}

/// What the features' variances have in common.
struct Prior {
    variance: f64,
    /// The prior's share of a shrunken variance: `d0 / (d0 + d)`.
    weight: f64,
}

impl Prior {
    /// Matches the mean and variance of the log variances, each on `df` degrees of freedom (section 6.2).
    fn fit(mut variances: Vec<f64>, df: f64) -> Self {
        if variances.len() < 2 {
            return Self { variance: 0.0, weight: 0.0 };
        }
        let median = fs_core::numeric::quantile(&mut variances, 0.5);
        let floor = 1e-5 * if median > 0.0 { median } else { 1.0 };
        variances.iter_mut().for_each(|variance| *variance = variance.max(floor));
        let logs: Vec<f64> = variances.iter().map(|&variance| libm::log(variance)).collect();
        let mean_log = mean(&logs);
        let squares: f64 = logs.iter().map(|log| (log - mean_log) * (log - mean_log)).sum();
        let excess_spread = squares / (logs.len() - 1) as f64 - trigamma(df / 2.0);
        if excess_spread <= 0.0 {
            return Self { variance: mean(&variances), weight: 1.0 };
        }
        let prior_df = 2.0 * inverse_trigamma(excess_spread);
        let log_variance = mean_log - digamma_less_log(df / 2.0) + digamma_less_log(prior_df / 2.0);
        Self { variance: libm::exp(log_variance), weight: prior_df / (prior_df + df) }
    }

    fn shrink(&self, variance: f64) -> f64 {
        self.weight * self.variance + (1.0 - self.weight) * variance
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The two functions below step their argument up by this much, to where a short asymptotic series is exact
/// to 1e-14.
const RECURRENCE_STEPS: u32 = 32;

fn steps_from(x: f64) -> (impl Iterator<Item = f64>, f64) {
    ((0..RECURRENCE_STEPS).map(move |step| x + f64::from(step)), x + f64::from(RECURRENCE_STEPS))
}

/// `ψ(x) - ln x`.
fn digamma_less_log(x: f64) -> f64 {
    let (steps, far) = steps_from(x);
    let inverse_square = (far * far).recip();
    let series = inverse_square * (1. / 12. - inverse_square * (1. / 120. - inverse_square / 252.));
    libm::log(far / x) - 0.5 / far - series - steps.map(f64::recip).sum::<f64>()
}

fn trigamma(x: f64) -> f64 {
    let (steps, far) = steps_from(x);
    let inverse_square = (far * far).recip();
    let series = inverse_square * (1. / 6. - inverse_square * (1. / 30. - inverse_square / 42.));
    (1.0 + 0.5 / far + series) / far + steps.map(|step| (step * step).recip()).sum::<f64>()
}

/// Bisects between the bounds that follow from `1/x < ψ'(x) < 1/x + 1/x²`, which are less than 1 apart.
fn inverse_trigamma(target: f64) -> f64 {
    let (mut low, mut high) = (target.recip(), target.recip() + 1.0);
    for _ in 0..f64::MANTISSA_DIGITS {
        let middle = low.midpoint(high);
        if trigamma(middle) > target { low = middle } else { high = middle }
    }
    low
}
