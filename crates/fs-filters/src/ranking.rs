//! From scores to a ranking.

use std::cmp::Ordering;

use fs_data::Samples;

use crate::Ranked;

/// The `keep` best of `scores`, one for each feature, in the order that [`Filter::rank`] promises.
///
/// [`Filter::rank`]: crate::Filter::rank
pub(crate) fn best_first(samples: &Samples, scores: &[f64], keep: usize) -> Vec<Ranked> {
    let mut ranking: Vec<Ranked> = Vec::new();
    // Whenever twice too many have gathered, the worse half goes, and sets a bar for those to come.
    let mut bar = f64::NEG_INFINITY;
    for (feature, &score) in scores.iter().enumerate() {
        let score = settled(score);
        if score < bar {
            continue;
        }
        // `total_cmp` puts -0 below 0, and so a constant below a feature that is merely useless.
        let constant = score == 0.0 && is_constant(samples, feature);
        ranking.push(Ranked { feature, score: if constant { -0.0 } else { score } });
        if ranking.len() / 2 > keep {
            bar = ranking.select_nth_unstable_by(keep, better_first).1.score;
            ranking.truncate(keep);
        }
    }
    ranking.sort_unstable_by(better_first);
    ranking.truncate(keep);
    ranking.iter_mut().for_each(|ranked| ranked.score += 0.0);
    ranking
}

/// Higher scores first, and of equal ones the lower index.
pub(crate) fn better_first(a: &Ranked, b: &Ranked) -> Ordering {
    b.score.total_cmp(&a.score).then(a.feature.cmp(&b.feature))
}

/// Rounds to about eleven digits, so that scores which differ only by the order of a sum are equal.
#[inline]
pub(crate) fn settled(score: f64) -> f64 {
    const NOISY_BITS: u32 = 16;
    let rounded = (score + 0.0).to_bits() + (1 << (NOISY_BITS - 1));
    f64::from_bits(rounded >> NOISY_BITS << NOISY_BITS)
}

/// Whether a feature has the same value in every row.
pub(crate) fn is_constant(samples: &Samples, feature: usize) -> bool {
    let mut columns = samples.columns_of(feature).map(|column| samples.matrix().column(column));
    columns.all(|values| values.iter().all(|&value| value == values[0]))
}
