//! Sequential selection: add the best feature, and when floating, drop any that the others have made
//! redundant.
//!
//! Ties go to the lower feature, and then to the smaller subset. After each addition, each choice in turn
//! takes its best value. On the way to the least size the objective sees smaller subsets, which are never the
//! answer.

use std::ops::Range;

use super::prelude::*;

pub(super) const ENTRY: Entry<dyn Optimizer> = Entry {
    name: "forward",
    summary: "Sequential forward selection",
    citation: "Whitney (1971), IEEE Transactions on Computers C-20(9), 1100-1103",
    reconstruction: false,
    params: Forward::PARAMS,
    build: |params| Ok(Box::new(Forward::from_params(params)?)),
};

fs_core::settings! {
    /// Sequential forward selection.
    pub struct Forward {
        /// with no size limit, stop this many features past the best subset
        patience: usize = 3 => 1..=1_000_000,
    }
}

impl Optimizer for Forward {
    fn run(&self, search: &mut Search<'_>, _: &mut Random) -> Result<(), Stop> {
        self.check()?;
        select_sequentially(search, self.patience, false)
    }

    fn natural_budget(&self, problem: &SubsetProblem) -> Option<usize> {
        Some(plain_cost(problem))
    }
}

/// Adds the best feature again and again. A `floating` search also drops those that have become useless.
pub(super) fn select_sequentially(
    search: &mut Search<'_>,
    patience: usize,
    floating: bool,
) -> Result<(), Stop> {
    let space = search.subsets().ok_or_else(Search::needs_subsets)?.clone();
    let mut path = Path::start(&space, search)?;
    if !floating {
        search.skip_cache();
    }
    let patience = if space.max_size() < space.n_features() { usize::MAX } else { patience };
    while path.size() < space.max_size() && path.features_past_best() < patience {
        let newest = path.add(search)?;
        path.tune(search)?;
        while floating && path.drop_other_than(newest, search)? {}
    }
    Ok(())
}

/// The evaluations of a search that never drops a feature.
pub(super) fn plain_cost(problem: &SubsetProblem) -> usize {
    SubsetSpace::new(problem).map_or(1, |space| cost_from_start(&space, space.max_size()))
}

/// The evaluations that it takes to grow a subset through these sizes.
fn cost(space: &SubsetSpace, sizes: Range<usize>) -> usize {
    sizes.map(|size| space.n_features() - size + tuning_cost(space)).sum()
}

fn cost_from_start(space: &SubsetSpace, size: usize) -> usize {
    let forced_alone = if space.min_size() == 0 { 1 + tuning_cost(space) } else { 0 };
    forced_alone + cost(space, 0..size)
}

fn tuning_cost(space: &SubsetSpace) -> usize {
    space.choices().iter().map(|values| values - 1).sum()
}

/// The subset in hand, and the least fitness that the search has held at each size.
struct Path<'a> {
    space: &'a SubsetSpace,
    current: Subset,
    fitness: f64,
    best_by_size: Vec<f64>,
}

impl<'a> Path<'a> {
    fn start(space: &'a SubsetSpace, search: &mut Search<'_>) -> Result<Self, Stop> {
        let (needed, budget) = (cost_from_start(space, space.nearest_size(1)), search.evaluations_left());
        if needed > budget {
            return Err(Stop::refuse_with(
                format!(
                    "sequential selection among {} features needs {needed} evaluations to reach the least size, \
                 but the budget is {budget}",
                    space.n_features()
                ),
                "raise the budget or leave it out, or filter the features first",
            ));
        }
        search.prefer_fewer_features();
        let current = Subset { features: Vec::new(), choices: vec![0; space.choices().len()] };
        let mut path = Self { space, current, fitness: f64::INFINITY, best_by_size: vec![f64::INFINITY] };
        if space.min_size() == 0 {
            path.fitness = search.evaluate_subset(&path.current)?;
            path.tune(search)?;
        }
        Ok(path)
    }

    fn size(&self) -> usize {
        self.current.features.len()
    }

    /// How many more features are in hand than in the best legal subset so far.
    fn features_past_best(&self) -> usize {
        let legal = self.best_by_size.get(self.space.min_size()..).unwrap_or_default();
        least(legal).map_or(0, |(offset, _)| self.size().saturating_sub(self.space.min_size() + offset))
    }

    /// Adds the best feature, and returns it.
    fn add(&mut self, search: &mut Search<'_>) -> Result<usize, Stop> {
        let absent = |feature: &usize| self.current.features.binary_search(feature).is_err();
        let candidates: Vec<_> = (0..self.space.n_features()).filter(absent).collect();
        let (feature, fitness) = self.best_toggle(&candidates, search)?;
        self.current.toggle(feature);
        self.fitness = fitness;
        Ok(feature)
    }

    /// Gives each choice in turn its best value, and records the result.
    fn tune(&mut self, search: &mut Search<'_>) -> Result<(), Stop> {
        for (choice, &values) in self.space.choices().iter().enumerate() {
            let others: Vec<_> = (0..values).filter(|&value| value != self.current.choices[choice]).collect();
            let fitnesses = search.evaluate_subsets(others.len(), |index, subset| {
                subset.copy_from(&self.current);
                subset.choices[choice] = others[index];
            })?;
            if let Some((index, fitness)) = least(fitnesses).filter(|&(_, fitness)| fitness < self.fitness) {
                (self.current.choices[choice], self.fitness) = (others[index], fitness);
            }
        }
        let size = self.size();
        self.best_by_size.resize(self.best_by_size.len().max(size + 1), f64::INFINITY);
        self.best_by_size[size] = self.best_by_size[size].min(self.fitness);
        Ok(())
    }

    /// Drops a feature if that beats both the subset in hand and the best of the smaller size, and says
    /// whether it did. It does not try if the budget could then fail to reach the least size.
    fn drop_other_than(&mut self, newest: usize, search: &mut Search<'_>) -> Result<bool, Stop> {
        let size = self.size();
        let cost_with_regrowth = || size - 1 + cost(self.space, size - 1..self.space.min_size());
        if size <= 2 || search.evaluations_left() < cost_with_regrowth() {
            return Ok(false);
        }
        let candidates: Vec<_> = self.current.features.iter().copied().filter(|&old| old != newest).collect();
        let (feature, fitness) = self.best_toggle(&candidates, search)?;
        let pays = fitness < self.fitness && fitness < self.best_by_size[size - 1];
        if pays {
            self.current.toggle(feature);
            (self.fitness, self.best_by_size[size - 1]) = (fitness, fitness);
        }
        Ok(pays)
    }

    /// Which of some features is best added or removed, and the fitness that gives.
    fn best_toggle(&self, features: &[usize], search: &mut Search<'_>) -> Result<(usize, f64), Stop> {
        let fitnesses = search.evaluate_subsets(features.len(), |index, subset| {
            subset.copy_from(&self.current);
            subset.toggle(features[index]);
        })?;
        let (index, fitness) = least(fitnesses).expect("there is a feature to toggle");
        Ok((features[index], fitness))
    }
}

/// The first of the least fitnesses, with its index.
fn least(fitnesses: &[f64]) -> Option<(usize, f64)> {
    fitnesses.iter().copied().enumerate().min_by(|a, b| a.1.total_cmp(&b.1))
}
