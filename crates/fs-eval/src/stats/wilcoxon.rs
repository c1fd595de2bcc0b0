//! Wilcoxon's (1945) signed-rank and rank-sum tests.

use super::noise::{Rounded, differences};
use super::normal::two_sided_p;
use super::ranks::MidRanks;
use super::{Comparison, Undefined};

/// The most ranks for which [`PValue::Exact`] counts arrangements.
const EXACT_LIMIT: usize = 60;

/// How a rank test finds its p-value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PValue {
    /// By counting every arrangement of the observed ranks, ties and all; above 60 ranks, as `Normal`.
    #[default]
    Exact,
    /// By the normal approximation, corrected for ties but not for continuity, as most papers do.
    Normal,
}

/// The signed-rank test of paired samples. Pairs that tie are dropped.
///
/// The statistic is the sum of the ranks of the pairs in which `first` is higher, and the effect is the
/// rank-biserial correlation, from -1 to 1.
///
/// ```
/// use fs_eval::stats::{Better, PValue, Side, signed_rank};
/// // Winning six times out of six happens by luck, to one side or the other, in 2 of 2^6 cases.
/// let test = signed_rank(&[7., 8., 9., 7., 8., 9.], &[6.; 6], PValue::Exact)?;
/// assert_eq!(test.p_value, 2.0 / 64.0);
/// assert_eq!(test.winner(Better::Higher, 0.05), Some(Side::First));
/// # Ok::<(), fs_eval::stats::Undefined>(())
/// ```
pub fn signed_rank(first: &[f64], second: &[f64], method: PValue) -> Result<Comparison, Undefined> {
    let mut gaps = differences(first, second)?;
    gaps.retain(|gap| gap.value != 0.0);
    if gaps.is_empty() {
        return Err(Undefined::AllTied);
    }
    let sizes: Vec<_> = gaps.iter().map(|&gap| Rounded { value: gap.value.abs(), ..gap }).collect();
    let ranks = MidRanks::new(&sizes);
    let doubled_sum: usize =
        gaps.iter().zip(&ranks.doubled).filter(|(gap, _)| gap.value > 0.0).map(|(_, rank)| rank).sum();
    let (statistic, pairs) = (doubled_sum as f64 / 2.0, gaps.len() as f64);
    let expected = pairs * (pairs + 1.0) / 4.0;
    let p_value = if method == PValue::Exact && gaps.len() <= EXACT_LIMIT {
        let by_size = subset_sums(&ranks.doubled);
        let of_any_size = (0..by_size[0].len()).map(|sum| by_size.iter().map(|ways| ways[sum]).sum());
        doubled_tail(&of_any_size.collect::<Vec<_>>(), doubled_sum)
    } else {
        let variance = pairs * (pairs + 1.0) * (2.0 * pairs + 1.0) / 24.0 - ranks.ties / 48.0;
        two_sided_p((statistic - expected) / variance.sqrt())
    };
    Ok(Comparison { statistic, p_value, effect: statistic / expected - 1.0 })
}

/// The rank-sum (Mann-Whitney) test of independent samples.
///
/// The statistic is U, the number of pairs in which `first` is higher, with ties as halves. The effect is
/// Cliff's delta: the share of pairs in which the first sample is higher, less the share in which it is lower.
pub fn rank_sum(first: &[f64], second: &[f64], method: PValue) -> Result<Comparison, Undefined> {
    if first.is_empty() || second.is_empty() {
        return Err(Undefined::TooFew);
    }
    let pooled = Rounded::each(first.iter().chain(second))?;
    let ranks = MidRanks::new(&pooled);
    if ranks.all_tied() {
        return Err(Undefined::AllTied);
    }
    let doubled_sum: usize = ranks.doubled[..first.len()].iter().sum();
    let statistic = (doubled_sum - first.len() * (first.len() + 1)) as f64 / 2.0;
    let (pairs, total) = (first.len() as f64 * second.len() as f64, pooled.len() as f64);
    let p_value = if method == PValue::Exact && pooled.len() <= EXACT_LIMIT {
        doubled_tail(&subset_sums(&ranks.doubled)[first.len()], doubled_sum)
    } else {
        let variance = pairs / 12.0 * (total + 1.0 - ranks.ties / (total * (total - 1.0)));
        two_sided_p((statistic - pairs / 2.0) / variance.sqrt())
    };
    Ok(Comparison { statistic, p_value, effect: 2.0 * statistic / pairs - 1.0 })
}

/// `ways[size][sum]`: how many subsets of `ranks` have that size and that sum.
fn subset_sums(ranks: &[usize]) -> Vec<Vec<u64>> {
    let mut ways = vec![vec![0; ranks.iter().sum::<usize>() + 1]; ranks.len() + 1];
    ways[0][0] = 1;
    for (seen, &rank) in ranks.iter().enumerate() {
        for size in (0..=seen).rev() {
            let (without, with) = ways.split_at_mut(size + 1);
            with[0][rank..].iter_mut().zip(&without[size]).for_each(|(ways, more)| *ways += more);
        }
    }
    ways
}

/// Twice the share of arrangements in the smaller tail, the observed sum included.
fn doubled_tail(ways: &[u64], observed: usize) -> f64 {
    let count = |ways: &[u64]| ways.iter().sum::<u64>() as f64;
    (2.0 * count(&ways[..=observed]).min(count(&ways[observed..])) / count(ways)).min(1.0)
}
