//! The default method: chooses features, their number and a classifier, all inside the training rows.
//!
//! One pass [screens](screen) the table. Each [approach] then builds a panel of every size in every inner
//! fold, and the [verdict] goes to the smallest panel that predicts about as well as the best.

mod algebra;
mod approach;
mod design;
mod forward;
mod interactions;
mod screen;
mod trust;
mod verdict;

use approach::{Approach, Shortlist};
use design::Design;
use fs_core::Entry;
use fs_data::{Folds, Preparation, Scale, View};
use fs_eval::{Cv, Metric};
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use screen::Screening;

use crate::error::Result;
use crate::stage::size::ladder;
use crate::{Assessment, Choice, FoldResult, Limits, SearchScore, Selection, Selector, Task};

pub const ENTRY: Entry<dyn Selector> = Entry {
    name: "auto",
    summary: "Ridge forward selection or a forest's ranking; inner folds choose the size and the classifier",
    citation: "",
    reconstruction: false,
    params: &[],
    build: |_| Ok(Box::new(Auto)),
};

/// The largest panel tried when the user sets no limit, unless the classes need more.
const USUAL_MAX_SIZE: usize = 30;
const MAX_SIZE_PER_CLASS: usize = 4;
/// No larger panel is tried unless its size is demanded.
const MAX_SIZE: usize = 100;
/// Every size up to this is tried; larger ones go up in steps.
const EVERY_SIZE_UP_TO: usize = 5;
/// With more features than this, and than rows, a table is taken for one assay of many like things.
const NARROW_FEATURES: usize = 100;
/// A wide table needs this many rows before a forest is worth trying.
const ROWS_FOR_A_WIDE_FOREST: usize = 300;
/// The choice is made on at most this many rows. The final classifier is fitted on all.
const MAX_ROWS: usize = 30_000;
/// Above this many rows, one hold-out is as telling as five folds of fewer.
const MAX_ROWS_FOR_FOLDS: usize = 8_000;

struct Auto;

impl Selector for Auto {
    fn select(&self, task: &Task<'_>) -> Result<Choice> {
        let rows = thinned(task);
        let plan = Plan::new(Task { train: &rows, ..*task })?;
        let winner = plan.folds.as_ref().map(|folds| plan.compete(folds)).transpose()?;
        let (approach, size, search) = match winner {
            Some((approach, size, score)) => (approach, size, Some(score)),
            None => (Approach::Cautious, 0, None),
        };
        let shortlist = plan.shortlist(plan.training_sets.len() - 1);
        let panels = approach.panels(&plan, &shortlist, task.seed.named("ranking"))?;
        Ok(Choice {
            features: panels[size].clone(),
            model: Some(approach.model(&plan, task.train.n_samples(), false)),
            preparation: Some(plan.preparation()),
            search,
            other_sizes: panels,
        })
    }
}

/// What every inner fold has in common.
struct Plan<'a> {
    task: Task<'a>,
    /// The task's pool in order of name, so that the order of columns changes nothing.
    pool: Vec<usize>,
    /// The panel sizes to try, ascending.
    sizes: Vec<usize>,
    /// None if there are too few patients to split.
    folds: Option<Folds>,
    /// The training rows of each fold, and last of all every row.
    training_sets: Vec<Vec<usize>>,
    screening: Screening,
    is_wide: bool,
}

impl<'a> Plan<'a> {
    fn new(task: Task<'a>) -> Result<Self> {
        let (train, n_rows) = (task.train, task.train.n_samples());
        let mut pool = [task.pool, &task.limits.forced].concat();
        pool.sort_by_key(|&feature| &train.features()[feature].name);
        pool.dedup();
        let folds = inner_folds(&task)?;
        let of_folds = folds.iter().flat_map(|folds| (0..folds.n_folds()).map(|fold| folds.train(fold)));
        let training_sets: Vec<Vec<usize>> = of_folds.chain([Vec::from_iter(0..n_rows)]).collect();
        let is_wide = train.features().len() > NARROW_FEATURES.max(n_rows);
        let screening = Screening::new(train, &pool, &training_sets, is_wide);
        Ok(Self { sizes: sizes(&task, pool.len()), task, pool, folds, training_sets, screening, is_wide })
    }

    fn largest_size(&self) -> usize {
        self.sizes[self.sizes.len() - 1]
    }

    /// How the classifier's features are prepared.
    fn preparation(&self) -> Preparation {
        Preparation { scale: self.task.recipe.scale.unwrap_or(Scale::Soft), ..self.task.recipe.preparation() }
    }

    fn approaches(&self) -> &'static [Approach] {
        if self.is_wide && self.task.train.n_samples() < ROWS_FOR_A_WIDE_FOREST {
            &[Approach::Cautious, Approach::Close]
        } else {
            &[Approach::Cautious, Approach::Close, Approach::Flexible]
        }
    }

    fn shortlist(&self, set: usize) -> Shortlist {
        let is_forced = |feature: usize| self.task.limits.forced.binary_search(&feature).is_ok();
        let mut places = self.screening.shortlist(set, self.largest_size());
        places.extend((0..self.pool.len()).filter(|&place| is_forced(self.pool[place])));
        places.sort_unstable();
        places.dedup();
        let features: Vec<usize> = places.iter().map(|&place| self.pool[place]).collect();
        let rows = self.task.train.rows(&self.training_sets[set]);
        let soft = Preparation { scale: Scale::Soft, ..self.preparation() };
        Shortlist {
            design: Design::new(&rows, soft.samples(&rows, &features)),
            trust: places.iter().map(|&place| self.screening.trust[place]).collect(),
            forced: (0..features.len()).filter(|&place| is_forced(features[place])).collect(),
            features,
        }
    }

    /// The best approach, the place of its best size, and their inner score.
    fn compete(&self, folds: &Folds) -> Result<(Approach, usize, SearchScore)> {
        let by_fold = (0..folds.n_folds()).into_par_iter().map(|fold| self.try_fold(folds, fold));
        let by_fold: Vec<_> = by_fold.collect();
        let mut by_fold =
            by_fold.into_iter().map(|results| Ok(results?.into_iter())).collect::<Result<Vec<_>>>()?;
        let mut next_trial = |_| {
            Assessment::new(self.task.train, folds, by_fold.iter_mut().flat_map(Iterator::next).collect())
        };
        let trials: Vec<Vec<Assessment>> =
            self.approaches().iter().map(|_| self.sizes.iter().map(&mut next_trial).collect()).collect();

        let (approach, size) = verdict::winner(&trials, is_balanced(&self.task));
        let winner = &trials[approach][size];
        let score = SearchScore {
            confusion: winner.confusion(),
            fitness: winner.loss(self.task.recipe.metric()),
            evaluations: trials.len() * self.sizes.len(),
            trace: Vec::new(),
        };
        Ok((self.approaches()[approach], size, score))
    }

    /// One fold's predictions from every size of every approach.
    fn try_fold(&self, folds: &Folds, fold: usize) -> Result<Vec<FoldResult>> {
        let Task { train, recipe, toolbox, .. } = self.task;
        let (shortlist, seed) = (self.shortlist(fold), self.task.seed.child(fold));
        let mut results = Vec::new();
        for approach in self.approaches() {
            let model = approach.model(self, shortlist.design.n_rows(), true);
            for features in approach.panels(self, &shortlist, seed.named("ranking"))? {
                let panel = Selection {
                    features,
                    model: model.clone(),
                    preparation: self.preparation(),
                    stages: Vec::new(),
                };
                results.push(FoldResult::of(panel, train, (folds, fold), recipe, toolbox, seed)?);
            }
        }
        Ok(results)
    }
}

/// Whether every class should count the same, rather than every sample.
fn is_balanced(task: &Task<'_>) -> bool {
    !matches!(task.recipe.metric(), Metric::Accuracy | Metric::Error)
}

fn sizes(task: &Task<'_>, n_features: usize) -> Vec<usize> {
    let Limits { min, max, forced } = task.limits;
    let usual = USUAL_MAX_SIZE.max(MAX_SIZE_PER_CLASS * task.train.classes().len());
    let most = max.unwrap_or(forced.len() + usual).min(forced.len() + MAX_SIZE).max(*min).min(n_features);
    let mut sizes = ladder(most.min(*min), most);
    sizes.extend(*min..most.min(forced.len() + EVERY_SIZE_UP_TO));
    sizes.sort_unstable();
    sizes.dedup();
    sizes
}

fn inner_folds(task: &Task<'_>) -> Result<Option<Folds>> {
    let rows = task.train;
    if task.stage.inner.is_some() {
        return task.folds().map(Some);
    }
    let cv = if rows.n_samples() > MAX_ROWS_FOR_FOLDS { Cv::HoldOut { fraction: 0.3 } } else { task.cv() };
    Ok(cv.split(rows.labels(), rows.groups(), task.seed.named("folds")).ok())
}

/// At most about [`MAX_ROWS`] of the training rows. Where classes count the same, common ones are thinned first.
fn thinned<'a>(task: &Task<'a>) -> View<'a> {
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
