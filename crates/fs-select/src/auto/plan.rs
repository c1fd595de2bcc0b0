//! What is settled before any panel is tried: the rows, the folds, the sizes and the screening.

use fs_data::{Folds, Scale, View};
use fs_eval::{Cv, Metric};
use rand::seq::IndexedRandom;

use super::screen::Screening;
use crate::error::Result;
use crate::stage::five_folds;
use crate::stage::size::ladder;
use crate::{Limits, Task};

/// The largest panel tried when the user sets no limit, unless the classes need more.
const USUAL_MAX_SIZE: usize = 30;
const MAX_SIZE_PER_CLASS: usize = 4;
/// No larger panel is tried unless its size is demanded, or the classes need more.
const MAX_SIZE: usize = 100;
/// Every size up to this is tried; larger ones go up in steps.
const EVERY_SIZE_UP_TO: usize = 5;
/// Any gene may fail on the next cohort's platform, so a panel for several has at least this many.
const FEWEST_FOR_COHORTS: usize = 5;
/// With more features than this, and than rows, a table is wide.
const NARROW_FEATURES: usize = 100;
/// The choice is made on at most this many rows. The final classifier is fitted on all.
const MAX_ROWS: usize = 30_000;
/// From this many rows, one hold-out is as telling as five folds of fewer.
const MIN_ROWS_FOR_HOLD_OUT: usize = 8_000;
/// On a small, narrow table the approaches run close, and repeating the folds is cheap.
const MAX_ROWS_FOR_REPEATS: usize = 400;
/// A wide table needs this many rows before a forest is worth trying.
const ROWS_FOR_A_WIDE_FOREST: usize = 300;
/// With more rows, or many classes, leaving out each patient costs much more than five folds.
const MAX_ROWS_LEFT_OUT: usize = 2000;
const MAX_ROWS_TIMES_CLASSES: usize = 6000;
const MANY_CLASSES: usize = 16;
const ROWS_OF_A_SMALL_CLASS: usize = 30;

/// What every inner fold has in common.
pub struct Plan<'a> {
    pub task: Task<'a>,
    /// The task's pool and the features forced in, ascending.
    pub pool: Vec<usize>,
    /// The panel sizes to try, ascending.
    pub sizes: Vec<usize>,
    /// Those to try as well if the error is still falling at the largest.
    pub larger_sizes: Vec<usize>,
    /// None if there are too few patients to split, or nothing is tried on them.
    pub folds: Option<Folds>,
    /// Each patient in turn, if the linear approaches are tried on these instead.
    pub patients: Option<Folds>,
    /// The training rows of each fold, and last of all every row.
    pub training_sets: Vec<Vec<usize>>,
    pub screening: Screening,
    /// Whether the table is taken for one assay of many like things, such as genes.
    pub is_wide: bool,
}

impl<'a> Plan<'a> {
    pub fn new(task: Task<'a>) -> Result<Self> {
        let (train, n_rows) = (task.train, task.train.n_samples());
        let mut pool = [task.pool, &task.limits.forced].concat();
        pool.sort_unstable();
        pool.dedup();
        let (is_wide, sizes) = (is_wide(train), sizes(&task, pool.len()));
        let patients = leaves_patients_out(&task, &pool, sizes[sizes.len() - 1])
            .then(|| Cv::LeaveOneOut.split_rows(train, task.seed).ok())
            .flatten();
        let folds = match (&patients, task.stage.inner) {
            (Some(_), _) if !tries_forest(&task) => None,
            (None, Some(_)) => Some(task.folds()?),
            _ => usual_cv(train).split_rows(train, task.seed.named("folds")).ok(),
        };
        let of_folds = folds.iter().flat_map(|folds| (0..folds.n_folds()).map(|fold| folds.train(fold)));
        let training_sets: Vec<Vec<usize>> = of_folds.chain([Vec::from_iter(0..n_rows)]).collect();
        let screening = Screening::new(train, &pool, &training_sets, is_wide);
        let (largest, may_grow) = (sizes[sizes.len() - 1], is_wide && task.limits.max.is_none());
        let larger_sizes =
            ladder(largest, if may_grow { MAX_SIZE.min(pool.len()).max(largest) } else { largest })
                .split_off(1);
        Ok(Self { sizes, larger_sizes, task, pool, folds, patients, training_sets, screening, is_wide })
    }
}

/// A forest would have to learn any covariates from few of its splits.
pub fn tries_forest(task: &Task<'_>) -> bool {
    let rows = task.train;
    rows.covariates().is_empty()
        && !is_cautious_only(rows)
        && (!is_wide(rows) || rows.n_samples() >= ROWS_FOR_A_WIDE_FOREST)
}

/// Whether no other approach is tried. One that fits the cohorts at hand more closely may fail in the next, which
/// their own patients cannot show.
pub fn is_cautious_only(rows: &View<'_>) -> bool {
    has_many_small_classes(rows) || (rows.has_cohorts() && is_wide(rows))
}

/// Such classes have too few rows to show more than their means, and every class adds to the cost of looking.
pub fn has_many_small_classes(rows: &View<'_>) -> bool {
    rows.classes().len() > MANY_CLASSES && rows.n_samples() < ROWS_OF_A_SMALL_CLASS * rows.classes().len()
}

/// Whether each patient can be [left out](super::left_out) in turn, at about the cost of five folds.
fn leaves_patients_out(task: &Task<'_>, pool: &[usize], largest: usize) -> bool {
    let rows = task.train;
    let levels: usize =
        pool.iter().map(|&feature| rows.features()[feature].levels.len().saturating_sub(2)).sum();
    task.stage.chooses_model
        && task.preparation().scale == Scale::Soft
        && task.stage.inner.is_none_or(|cv| cv == Cv::LeaveOneOut)
        && rows.n_samples() <= MAX_ROWS_LEFT_OUT
        && rows.n_samples() * rows.classes().len() <= MAX_ROWS_TIMES_CLASSES
        && rows.classes().len() <= MANY_CLASSES
        && largest + levels <= MAX_SIZE
}

/// Whether every class should count the same, rather than every sample.
pub fn is_balanced(task: &Task<'_>) -> bool {
    !matches!(task.recipe.metric(), Metric::Accuracy | Metric::Error)
}

pub fn sizes(task: &Task<'_>, n_features: usize) -> Vec<usize> {
    let Limits { min, max, forced } = task.limits;
    let for_classes = MAX_SIZE_PER_CLASS * task.train.classes().len();
    let [usual, cap] = [USUAL_MAX_SIZE, MAX_SIZE].map(|size| forced.len() + size.max(for_classes));
    let most = max.unwrap_or(usual).min(cap).max(*min).min(n_features);
    let mut sizes = ladder(most.min(*min), most);
    sizes.extend(*min..most.min(forced.len() + EVERY_SIZE_UP_TO));
    if task.train.has_cohorts() && is_wide(task.train) {
        sizes.retain(|&size| size >= FEWEST_FOR_COHORTS.min(most));
    }
    sizes.sort_unstable();
    sizes.dedup();
    sizes
}

pub fn is_wide(rows: &View<'_>) -> bool {
    // Pooled cohorts have many rows, but a gene must still work in each of them.
    rows.features().len() > NARROW_FEATURES.max(if rows.has_cohorts() { 0 } else { rows.n_samples() })
}

/// The inner folds, unless the user names others.
pub fn usual_cv(rows: &View<'_>) -> Cv {
    match rows.n_samples() {
        MIN_ROWS_FOR_HOLD_OUT.. => Cv::HoldOut { fraction: 0.3 },
        ..=MAX_ROWS_FOR_REPEATS if !is_wide(rows) => five_folds(rows, 3),
        _ => five_folds(rows, 1),
    }
}

/// At most about [`MAX_ROWS`] of the training rows. Where classes count the same, common ones are thinned first.
pub fn thinned<'a>(task: &Task<'a>) -> View<'a> {
    let rows = task.train;
    if rows.n_samples() <= MAX_ROWS {
        return rows.clone();
    }
    let mut members = vec![Vec::new(); rows.classes().len()];
    rows.labels().iter().enumerate().for_each(|(row, &label)| members[label].push(row));
    members.sort_by_key(Vec::len);
    let (mut stream, mut kept) = (task.seed.named("rows").stream(), Vec::new());
    for (done, class) in members.iter().enumerate() {
        let quota = if is_balanced(task) {
            (MAX_ROWS - kept.len()) / (members.len() - done)
        } else {
            (MAX_ROWS * class.len()).div_ceil(rows.n_samples())
        };
        kept.extend(class.choose_multiple(&mut stream, quota));
    }
    kept.sort_unstable();
    rows.rows(&kept)
}
