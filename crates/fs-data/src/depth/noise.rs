//! Telling counts from other measurements by their noise.
//!
//! A count with mean `m` has a variance of at least `m`, so its squared relative error is `1 / m` plus what biology
//! adds. Intensities and concentrations have no such floor, and are about as noisy at any level.

use rayon::prelude::*;

use super::quantile;

/// Smaller assays are left as they are: blood counts and the like, whose total may be the signal.
const MIN_PROBES: usize = 45;
/// An assay of up to this many probes may have been designed so that none is faint.
const MAX_TARGETED_PROBES: usize = 200;
/// Any larger table of counts holds some as low as this.
const LOW_COUNT: f64 = 5.0;
/// In a targeted assay a tenth of the probes have a mean below this. Peak areas are whole numbers too, but larger.
const MODEST_COUNT: f64 = 3000.0;
/// The share of columns that may be negative, or steadier than any count can be.
const MAX_MISFIT_SHARE: f64 = 0.25;
/// Estimated counts are whole wherever no read was shared between genes; rounded measurements are so less often.
const MIN_WHOLE_SHARE: f64 = 0.25;
/// Other estimates still lie near whole numbers where they are low. A third of any measurements would.
const NEARLY_WHOLE: f64 = 0.2;
const LOW_ESTIMATE: f64 = 2.5;
const MIN_NEARLY_WHOLE_SHARE: f64 = 0.8;
const MIN_LOW_ESTIMATES: usize = 50;
/// The noise that faint columns have beyond bright ones, where 1 is what counting adds. Real genes may have more.
const COUNTING_EXCESS: std::ops::Range<f64> = 0.5..2.0;
/// How sure that excess must be. Whole numbers are evidence themselves, and need less.
const STANDARD_ERRORS: f64 = 3.0;
const STANDARD_ERRORS_IF_WHOLE: f64 = 1.5;
/// Logarithms of counts are noisier where they are faint too, but go no higher than this.
const HIGHEST_LOGARITHM: f64 = 25.0;
/// Genotypes and flags go no higher than this.
const HIGHEST_CODE: f64 = 2.0;
/// Keeps the depth of an empty sample positive.
const LEAST_DEPTH: f64 = 1e-6;

/// Each sample's [rough depth](rough_depths), if `columns` are counts.
pub fn depths_if_counts(columns: &[&[f64]]) -> Option<Vec<f64>> {
    let is_signed = |column: &[f64]| column.iter().any(|&value| value < 0.0);
    let unsigned = Vec::from_iter(columns.iter().copied().filter(|column| !is_signed(column)));
    let are_most = |count: usize, of: usize| count as f64 >= (1.0 - MAX_MISFIT_SHARE) * of as f64;
    if unsigned.len() < MIN_PROBES || !are_most(unsigned.len(), columns.len()) {
        return None;
    }
    let depths = rough_depths(&unsigned);
    let mut probes: Vec<Probe> =
        unsigned.par_iter().filter_map(|column| Probe::new(column, &depths)).collect();
    probes.sort_by(|a, b| a.mean.total_cmp(&b.mean));
    let n_noisy = probes.iter().filter(|probe| !probe.is_too_steady()).count();
    let fits = probes.len() >= MIN_PROBES && are_most(n_noisy, probes.len()) && !have_a_ceiling(&probes);
    (fits && have_counting_noise(&probes, || come_in_steps(&unsigned))).then_some(depths)
}

/// Each sample's depth, around 1. Counts are taken relative to their gene's mean, so that a strong gene weighs
/// little more than any other.
pub fn rough_depths(columns: &[&[f64]]) -> Vec<f64> {
    let mut depths = vec![0.0; columns.first().map_or(0, |column| column.len())];
    for column in columns {
        let counts = || column.iter().map(|count| count.max(0.0));
        let weight = (counts().sum::<f64>() / column.len() as f64 + LOW_COUNT).recip();
        depths.iter_mut().zip(counts()).for_each(|(depth, count)| *depth += weight * count);
    }
    let mean = depths.iter().sum::<f64>() / depths.len() as f64;
    depths.iter().map(|depth| (depth / mean).max(LEAST_DEPTH)).collect()
}

/// The share of `columns` that hold only whole numbers.
pub fn whole_share(columns: &[&[f64]]) -> f64 {
    let is_whole =
        |column: &[f64]| column.iter().all(|&value| value == value as u64 as f64 || value.is_nan());
    columns.iter().filter(|column| is_whole(column)).count() as f64 / columns.len() as f64
}

/// One column in a few numbers.
pub struct Probe {
    n_values: f64,
    /// At a depth of 1.
    mean: f64,
    /// The variance around what the depths explain, over the mean: 1 for pure counting noise.
    dispersion: f64,
    least_positive: f64,
    greatest: f64,
    n_positive: f64,
    n_whole: f64,
}

impl Probe {
    /// `None` if the column has no positive value, or only one value.
    pub fn new(column: &[f64], depths: &[f64]) -> Option<Self> {
        let present = || column.iter().copied().zip(depths).filter(|(value, _)| !value.is_nan());
        let (mut n_values, mut sum, mut total_depth, mut squares) = (0.0, 0.0, 0.0, 0.0);
        let (mut least_positive, mut greatest, mut n_positive, mut n_whole) = (f64::INFINITY, 0.0, 0.0, 0.0);
        for (value, depth) in present() {
            (n_values, sum, total_depth) = (n_values + 1.0, sum + value, total_depth + depth);
            (squares, greatest) = (squares + value * value / depth, value.max(greatest));
            least_positive = if value > 0.0 { value.min(least_positive) } else { least_positive };
            n_positive += f64::from(value > 0.0);
            n_whole += f64::from(value > 0.0 && value == value as u64 as f64);
        }
        let mean = sum / total_depth;
        let dispersion = (squares / mean - sum) / (n_values - 1.0);
        let probe = Self { n_values, mean, dispersion, least_positive, greatest, n_positive, n_whole };
        (mean > 0.0 && n_values > 1.0).then_some(probe)
    }

    /// Whether it varies clearly less than counting alone would make it, or is a flag that never reaches 2.
    pub fn is_too_steady(&self) -> bool {
        /// Fewer twos than this may be missing by chance.
        const EXPECTED_TWOS: f64 = 5.0;
        const CLEARLY_LESS: (f64, f64) = (0.15, 0.6);
        let by_chance = 1.0 - 2.0 * (2.0 / (self.n_values - 1.0)).sqrt();
        let twos = self.n_values * (1.0 - libm::exp(-self.mean) * (1.0 + self.mean));
        self.dispersion < by_chance.clamp(CLEARLY_LESS.0, CLEARLY_LESS.1)
            || self.greatest <= 1.0 && twos > EXPECTED_TWOS
    }

    pub fn is_whole(&self) -> bool {
        self.n_whole == self.n_positive
    }
}

/// Whether many columns end at one value, as genotypes, scores and pixels do.
fn have_a_ceiling(probes: &[Probe]) -> bool {
    let [high, highest] =
        [0.75, 0.95].map(|share| quantile(probes.iter().map(|probe| probe.greatest), share));
    high == highest || highest <= Some(HIGHEST_CODE)
}

/// Whether the lowest positive values gather at both 1 and 2.
fn come_in_steps(columns: &[&[f64]]) -> bool {
    let low = columns.iter().copied().flatten().copied().filter(|&value| value > 0.0 && value < LOW_ESTIMATE);
    let low = Vec::from_iter(low);
    let [ones, twos] =
        [1.0, 2.0].map(|step| low.iter().filter(|&value| (value - step).abs() < NEARLY_WHOLE).count());
    ones.min(twos) >= MIN_LOW_ESTIMATES / 2
        && (ones + twos) as f64 > MIN_NEARLY_WHOLE_SHARE * low.len() as f64
}

/// Whole numbers are counts unless their noise rules that out. Fractions must show the noise. `probes` ascend.
fn have_counting_noise(probes: &[Probe], come_in_steps: impl Fn() -> bool) -> bool {
    let total = |term: fn(&Probe) -> f64| probes.iter().map(term).sum::<f64>();
    let (n_positive, is_targeted) = (total(|probe| probe.n_positive), probes.len() <= MAX_TARGETED_PROBES);
    let reaches_low =
        probes.iter().filter(|probe| probe.least_positive <= LOW_COUNT).count() * 100 > probes.len();
    let (excess, error) = excess_noise(probes);
    let has_whole = total(|probe| probe.n_whole) >= MIN_WHOLE_SHARE * n_positive || come_in_steps();
    if !has_whole && probes.iter().all(|probe| probe.mean < HIGHEST_LOGARITHM) {
        return false;
    }
    let standard_errors = if has_whole { STANDARD_ERRORS_IF_WHOLE } else { STANDARD_ERRORS };
    let is_shown = excess > COUNTING_EXCESS.start.max(standard_errors * error);
    if is_shown && excess < COUNTING_EXCESS.end {
        return true;
    }
    if !has_whole {
        let has_zeros = n_positive < total(|probe| probe.n_values);
        return is_shown && !is_targeted && reaches_low && has_zeros;
    }
    let is_ruled_out = excess < COUNTING_EXCESS.start && excess + STANDARD_ERRORS * error < 1.0;
    let n_whole = probes.iter().filter(|probe| probe.is_whole()).count();
    let is_targeted_assay = is_targeted
        && n_whole as f64 >= (1.0 - MAX_MISFIT_SHARE) * probes.len() as f64
        && probes[probes.len() / 10].mean < MODEST_COUNT;
    !is_ruled_out && (is_targeted_assay || reaches_low && (is_shown || !is_targeted))
}

/// How much noisier the faintest quarter of the ascending `probes` is than the brighter half, over what counting
/// would add; and the standard error of that.
fn excess_noise(probes: &[Probe]) -> (f64, f64) {
    let summary = |probes: &[Probe]| {
        let mean = |term: &dyn Fn(&Probe) -> f64| probes.iter().map(term).sum::<f64>() / probes.len() as f64;
        let noise = mean(&|probe| probe.dispersion / probe.mean);
        let variance = mean(&|probe| (probe.dispersion / probe.mean - noise).powi(2)) / probes.len() as f64;
        (noise, variance, mean(&|probe| probe.mean.recip()))
    };
    let (faint, bright) = (summary(&probes[..probes.len() / 4]), summary(&probes[probes.len() / 2..]));
    let from_counting = faint.2 - bright.2;
    ((faint.0 - bright.0) / from_counting, (faint.1 + bright.1).sqrt() / from_counting)
}
