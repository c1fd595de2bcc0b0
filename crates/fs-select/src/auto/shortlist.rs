//! The features that one training set's panels are chosen from.

use fs_core::vectorized;
use fs_data::{Preparation, Scale, View};

use super::design::Design;
use super::plan::Plan;
use super::screen::{SHORTLIST, merit};
use super::{consistency, trust};
use crate::adjust::Adjustment;

pub struct Shortlist {
    pub design: Design,
    /// Each feature's index in the table.
    pub features: Vec<usize>,
    /// How far each column is [trusted](trust::of_columns).
    pub trust: Vec<f32>,
    /// What each feature's spread earned it in the screening; `None` if that passed every feature.
    pub by_spread: Option<Vec<f32>>,
    /// The places of those that must be in.
    pub forced: Vec<usize>,
}

impl Shortlist {
    /// The features to search for panels of these ascending `sizes`, in one fold or else in all rows.
    pub fn new(plan: &Plan<'_>, fold: Option<usize>, sizes: &[usize]) -> Self {
        let set = fold.unwrap_or(plan.training_sets.len() - 1);
        let is_forced = |feature: usize| plan.task.limits.forced.binary_search(&feature).is_ok();
        let name = |place: usize| plan.task.train.name_ranks()[plan.pool[place]];
        let mut places = plan.screening.shortlist(set, sizes[sizes.len() - 1], name);
        places.extend(plan.task.limits.forced.iter().flat_map(|feature| plan.pool.binary_search(feature)));
        // Later ties go to the earlier feature, so this makes the order of columns change nothing.
        places.sort_unstable_by_key(|&place| name(place));
        places.dedup();
        let features: Vec<usize> = places.iter().map(|&place| plan.pool[place]).collect();
        let rows = plan.task.train.rows(&plan.training_sets[set]);
        let soft = Preparation { scale: Scale::Soft, ..plan.task.preparation() };
        let mut samples = soft.samples(&rows, &features);
        if let Some(adjustment) = Adjustment::new(&rows, soft) {
            samples = adjustment.apply(samples);
        }
        let design = Design::new(&rows, samples);
        let by_spread = Vec::from_iter(places.iter().map(|&place| plan.screening.trust[place]));
        let trust = match plan.is_wide {
            _ if rows.has_cohorts() => consistency::of_columns(&design, &rows),
            true => trust::of_columns(&design, &by_spread, plan.pool.len()),
            false => vec![1.0; design.n_columns()],
        };
        Self {
            design,
            trust,
            by_spread: (plan.pool.len() > SHORTLIST).then_some(by_spread),
            forced: (0..features.len()).filter(|&place| is_forced(features[place])).collect(),
            features,
        }
    }

    /// For each target, the merit that earns a place on a list of about this `length`. There are none if every
    /// feature passed the screening.
    pub fn bars(&self, length: usize) -> Vec<f32> {
        let Some(by_spread) = &self.by_spread else { return Vec::new() };
        let place = length.div_ceil(self.design.targets.len()).min(by_spread.len() - 1);
        let bar = |covariances: &Vec<f32>| {
            let merits = by_spread.iter().zip(self.design.features());
            let mut merits = Vec::from_iter(merits.map(|(&trust, own)| merit(covariances[own.start], trust)));
            *merits.select_nth_unstable_by(place, |a, b| b.total_cmp(a)).1
        };
        self.design.covariances.iter().map(bar).collect()
    }

    /// For each feature, whether it reaches any of the `bars` with these `covariances`. Categories and features that
    /// are forced in always do.
    pub fn passing(&self, covariances: &[Vec<f32>], bars: &[f32]) -> Vec<bool> {
        let Some(by_spread) = &self.by_spread else { return vec![true; self.features.len()] };
        let (mut reaches, trust) = (vec![false; self.design.n_columns()], self.design.per_column(by_spread));
        vectorized!(_ => for (covariances, &bar) in covariances.iter().zip(bars) {
            for ((reaches, &covariance), &trust) in reaches.iter_mut().zip(covariances).zip(&trust) {
                *reaches |= merit(covariance, trust) >= bar;
            }
        });
        let mut passes =
            Vec::from_iter(self.design.features().map(|own| reaches[own.start] || own.len() > 1));
        self.forced.iter().for_each(|&place| passes[place] = true);
        passes
    }

    /// The best of it, to about this `length`. The `rows` are its own.
    pub fn narrowed(&self, rows: &View<'_>, length: usize) -> Self {
        let passes = self.passing(&self.design.covariances, &self.bars(length));
        let kept = Vec::from_iter((0..passes.len()).filter(|&place| passes[place]));
        let samples = &self.design.samples;
        Self {
            design: Design::new(rows, samples.select_features(&kept)),
            features: self.in_table(&kept),
            trust: kept.iter().flat_map(|&place| &self.trust[samples.columns_of(place)]).copied().collect(),
            by_spread: self.by_spread.as_ref().map(|all| kept.iter().map(|&place| all[place]).collect()),
            forced: self.forced.iter().flat_map(|place| kept.binary_search(place)).collect(),
        }
    }

    /// The table's indices of the features in these places.
    pub fn in_table(&self, places: &[usize]) -> Vec<usize> {
        places.iter().map(|&place| self.features[place]).collect()
    }
}
