//! Leaving out each patient in turn, which takes no random draw, at the cost of a few folds.
//!
//! Forward search and the discriminant read only the columns' correlations and class means. Those of all rows are
//! computed once. To leave a patient out, each of their rows is replaced by the mean of the rest of its class. That
//! keeps every weight, and changes the correlations by a few outer products.

use std::cell::OnceCell;

use fs_core::numeric::add_scaled;
use fs_core::simd::LANES;
use fs_core::vectorized;
use fs_data::Folds;
use fs_models::Prediction;
use ndarray::{Array2, ArrayViewMut1};

use super::algebra::{combine_each, eliminate};
use super::approach::Approach;
use super::design::{Design, Moments, contrasts};
use super::plan::{Plan, is_balanced};
use super::screen::SHORTLIST;
use super::shortlist::Shortlist;
use crate::error::Result;
use crate::fold::each_rival;
use crate::{Assessment, FoldResult, Selection};

/// Columns have variance 1, and less than this is rounding error.
const LEAST_VARIANCE: f32 = 1e-4;
/// Without each patient, a panel is chosen from this many times its size, and from a quarter of the shortlist at least.
const CANDIDATES_PER_FEATURE: usize = 4;

/// Each of the linear `approaches` at each size in turn. The `shortlist` is that of all rows.
pub fn trials(
    plan: &Plan<'_>,
    shortlist: &Shortlist,
    patients: &Folds,
    approaches: &[Approach],
    sizes: &[usize],
) -> Result<Vec<Assessment>> {
    let (rows, preparation) = (plan.task.train, plan.task.preparation());
    // The patient left out helped to draw up the shortlist. So the others draw up a shorter one, whose members are all
    // but sure to be among twice as many of the first.
    let length = (SHORTLIST / 4).max(CANDIDATES_PER_FEATURE * sizes[sizes.len() - 1]);
    let (bars, shortlist) = (shortlist.bars(length), &shortlist.narrowed(rows, 2 * length));
    let covariates =
        rows.covariates().first().map(|_| Design::new(rows, preparation.samples(rows, rows.covariates())));
    let (genes, covariates) = (ClassMeans::new(&shortlist.design), covariates.as_ref().map(ClassMeans::new));
    let log_prior = |&count: &usize| if is_balanced(&plan.task) { 0.0 } else { libm::logf(count as f32) };
    let log_priors = ndarray::Array1::from_iter(rows.class_counts().iter().map(log_prior));
    let models =
        Vec::from_iter(approaches.iter().map(|approach| approach.model(plan, rows.n_samples(), true)));
    each_rival(rows, patients, |fold| {
        plan.task.toolbox.check_interrupt()?;
        let mut rest = LeftOut::new(&genes, patients.test(fold));
        rest.screen(shortlist, &bars);
        let mut known = Array2::zeros((patients.test(fold).len(), log_priors.len())) + &log_priors;
        if let Some(covariates) = &covariates {
            // The genes are free of the covariates, so the evidence of the two adds up.
            let all = Vec::from_iter(0..rows.covariates().len());
            known += &LeftOut::new(covariates, patients.test(fold)).scores(&all, UNSHRUNK);
        }
        let mut results = Vec::new();
        for (approach, model) in approaches.iter().zip(&models) {
            let discriminant = approach.discriminant(plan, rows.n_samples());
            for places in approach.panels(plan, (shortlist, &rest), sizes, plan.task.seed)? {
                let mut probabilities = rest.scores(&places, discriminant) + &known;
                let labels = probabilities.rows_mut().into_iter().map(softmax).collect();
                let features = shortlist.in_table(&places);
                results.push(FoldResult {
                    selection: Selection { features, model: model.clone(), preparation, stages: Vec::new() },
                    prediction: Prediction { labels, probabilities },
                    history: Vec::new(),
                });
            }
        }
        Ok(results)
    })
}

/// Turns scores into probabilities, and returns the first class with the most.
fn softmax(mut scores: ArrayViewMut1<'_, f32>) -> usize {
    let label =
        (0..scores.len()).fold(0, |best, class| if scores[class] > scores[best] { class } else { best });
    let top = scores[label].max(f32::MIN);
    scores.mapv_inplace(|score| libm::expf(score.max(f32::MIN) - top));
    scores /= scores.sum();
    label
}

/// A linear discriminant whose covariance within classes, `W`, is `(1 - shrinkage) W + shrinkage diag(W) + ridge I`.
#[derive(Clone, Copy)]
pub struct Discriminant {
    pub shrinkage: f32,
    pub ridge: f32,
}

const UNSHRUNK: Discriminant = Discriminant { shrinkage: 0.0, ridge: 0.01 };

/// A design, and the mean of each class in every column.
pub struct ClassMeans<'a> {
    design: &'a Design,
    means: Vec<Vec<f32>>,
    counts: Vec<usize>,
}

impl<'a> ClassMeans<'a> {
    pub fn new(design: &'a Design) -> Self {
        let weights = |class: usize| {
            let rows = design.samples.labels().iter().zip(&design.root_shares);
            Vec::from_iter(
                rows.map(|(&label, root)| f32::from(label == class) * root * design.n_classes as f32),
            )
        };
        let weights = Vec::from_iter((0..design.samples.n_classes()).map(weights));
        Self {
            design,
            means: combine_each(&design.profiles, &weights, 0),
            counts: design.samples.class_counts(),
        }
    }
}

/// The moments of a design without some rows, centred and scaled afresh.
pub struct LeftOut<'a> {
    design: &'a Design,
    /// The inner products change by each of these vectors' outer product, times its factor.
    changes: Vec<(f32, Vec<f32>)>,
    /// One over each column's new length, or 0 if it is constant or off the shortlist.
    scales: Vec<f32>,
    /// The mean of each class that is left with any weight.
    means: Vec<Option<Vec<f32>>>,
    /// The values of the rows left out.
    rows: Vec<Vec<f32>>,
    covariances: Vec<Vec<f32>>,
    correlations: Vec<OnceCell<Vec<Vec<f32>>>>,
}

impl<'a> LeftOut<'a> {
    pub fn new(classes: &ClassMeans<'a>, held_out: &[usize]) -> Self {
        let (design, mut means) = (classes.design, classes.means.clone());
        let class_weight = (design.n_classes as f32).recip();
        let mut weights =
            Vec::from_iter(classes.counts.iter().map(|&count| f32::from(count > 0) * class_weight));
        let (mut changes, mut rows) = (Vec::new(), Vec::new());
        for &row in held_out {
            let (class, share) = (design.samples.labels()[row], design.root_shares[row].powi(2));
            let values = design.unweighted_row(row);
            // For now, this is the sum of the rest of the class over the weight of all of it.
            add_scaled(&mut means[class], -share / class_weight, &values);
            weights[class] -= share;
            changes.push((-share, values.clone()));
            rows.push(values);
        }
        let mut centre = vec![0.0; design.profiles.stride()];
        let is_left = |class: usize| weights[class] > LEAST_VARIANCE * class_weight;
        for class in
            (0..means.len()).filter(|&class| classes.counts[class] > 0 && weights[class] < class_weight)
        {
            let factor = if is_left(class) { class_weight / weights[class] } else { 0.0 };
            means[class].iter_mut().for_each(|mean| *mean *= factor);
            changes.push((class_weight - weights[class], means[class].clone()));
        }
        means.iter().for_each(|mean| add_scaled(&mut centre, class_weight, mean));
        means.iter_mut().chain(&mut rows).for_each(|values| add_scaled(values, -1.0, &centre));
        changes.push((-1.0, centre));

        let mut scales = vec![1.0_f32; design.profiles.stride()];
        vectorized!(_ => {
            for (factor, change) in &changes {
                scales.iter_mut().zip(change).for_each(|(variance, change)| *variance += factor * change * change);
            }
            for scale in &mut scales {
                *scale = if *scale > LEAST_VARIANCE { scale.sqrt().recip() } else { 0.0 };
            }
            for values in means.iter_mut().chain(&mut rows) {
                values.iter_mut().zip(&scales).for_each(|(value, scale)| *value *= scale);
            }
        });
        let per_target = (design.targets.len() as f32).sqrt().recip();
        let covariances = |class: usize| Vec::from_iter(means[class].iter().map(|mean| mean * per_target));
        Self {
            design,
            changes,
            scales,
            covariances: contrasts(&classes.counts).into_iter().map(covariances).collect(),
            means: means
                .into_iter()
                .enumerate()
                .map(|(class, mean)| is_left(class).then_some(mean))
                .collect(),
            rows,
            correlations: vec![OnceCell::new(); design.samples.n_features()],
        }
    }

    /// Hides from a search the features that reach none of the [bars](Shortlist::bars).
    fn screen(&mut self, shortlist: &Shortlist, bars: &[f32]) {
        let passes = shortlist.passing(&self.covariances, bars);
        let factors = self.design.per_column(&Vec::from_iter(passes.into_iter().map(f32::from)));
        for values in
            self.covariances.iter_mut().chain(self.means.iter_mut().flatten()).chain([&mut self.scales])
        {
            values.iter_mut().zip(&factors).for_each(|(value, factor)| *value *= factor);
        }
    }

    /// For each row left out, the log likelihood of each class under a discriminant on these `features`.
    pub fn scores(&self, features: &[usize], Discriminant { shrinkage, ridge }: Discriminant) -> Array2<f32> {
        let columns =
            Vec::from_iter(features.iter().flat_map(|&feature| self.design.samples.columns_of(feature)));
        let gathered = |values: &Vec<f32>| Vec::from_iter(columns.iter().map(|&column| values[column]));
        let means = Vec::from_iter(self.means.iter().flatten().map(gathered));
        // Each row of the Cholesky factor goes on with the class means and the rows left out, which whitens them.
        let (first_mean, first_row) = (columns.len(), columns.len() + means.len());
        let width = (first_row + self.rows.len()).next_multiple_of(LANES);
        let (mut factor, class_weight) =
            (vec![0.0; columns.len() * width], (self.design.n_classes as f32).recip());
        let correlations = Vec::from_iter(features.iter().flat_map(|&feature| self.correlations(feature)));
        vectorized!(simd => for (pivot, correlations) in correlations.into_iter().enumerate() {
            let (earlier, rest) = factor.split_at_mut(pivot * width);
            let row = &mut rest[..width];
            row.iter_mut().zip(&columns).skip(pivot).for_each(|(entry, &column)| *entry = correlations[column]);
            for (index, mean) in means.iter().enumerate() {
                let own = mean[pivot] * class_weight;
                row.iter_mut().zip(mean).for_each(|(entry, mean)| *entry -= own * mean);
                row[first_mean + index] = mean[pivot];
            }
            let variance = row[pivot].max(LEAST_VARIANCE) + ridge;
            row[..first_mean].iter_mut().for_each(|entry| *entry *= 1.0 - shrinkage);
            row[pivot] = variance;
            row[first_row..].iter_mut().zip(&self.rows).for_each(|(entry, values)| *entry = values[columns[pivot]]);
            eliminate(simd, row, earlier, pivot);
            let per_length = row[pivot].max(shrinkage * variance).max(ridge).sqrt().recip();
            row[..pivot].fill(0.0);
            row.iter_mut().for_each(|entry| *entry *= per_length);
        });
        let mut scores = Array2::from_elem((self.rows.len(), self.means.len()), f32::NEG_INFINITY);
        let present = (0..self.means.len()).filter(|&class| self.means[class].is_some());
        for (mean, class) in (first_mean..).zip(present) {
            for (row, score) in (first_row..).zip(scores.column_mut(class)) {
                *score = factor.chunks_exact(width).map(|of| of[mean] * (of[row] - 0.5 * of[mean])).sum();
            }
        }
        scores
    }
}

impl Moments for LeftOut<'_> {
    fn design(&self) -> &Design {
        self.design
    }

    fn covariances(&self) -> &[Vec<f32>] {
        &self.covariances
    }

    fn correlations(&self, feature: usize) -> &[Vec<f32>] {
        self.correlations[feature].get_or_init(|| {
            let mut all = self.design.correlations(feature).to_vec();
            for (correlations, column) in all.iter_mut().zip(self.design.samples.columns_of(feature)) {
                self.changes.iter().for_each(|(factor, change)| add_scaled(correlations, factor * change[column], change));
                let own = self.scales[column];
                vectorized!(_ => correlations.iter_mut().zip(&self.scales).for_each(|(value, scale)| *value *= own * scale));
            }
            all
        })
    }
}
