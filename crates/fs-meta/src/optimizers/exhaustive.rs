//! Scores every legal subset, smallest first, so that a tie goes to fewer features.

use super::prelude::*;

pub(super) const ENTRY: Entry<dyn Optimizer> = Entry {
    name: "exhaustive",
    summary: "Every legal subset",
    citation: "Cover and Van Campenhout (1977) show that nothing less is sure to find the best",
    reconstruction: false,
    params: &[],
    build: |_| Ok(Box::new(Exhaustive)),
};

/// The most subsets that are scored without a budget that asks for more.
const MOST_UNASKED: usize = 1 << 24;
const BATCH: usize = 256;

/// Every subset in turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Exhaustive;

impl Optimizer for Exhaustive {
    fn run(&self, search: &mut Search<'_>, _: &mut Random) -> Result<(), Stop> {
        let space = search.subsets().ok_or_else(Search::needs_subsets)?.clone();
        let (count, budget) = (space.count().round(), search.evaluations_left());
        if count > budget as f64 {
            let count = if count < 1e15 { count.to_string() } else { "over 10^15".to_owned() };
            return Err(Stop::refuse_with(
                format!("`exhaustive` has {count} subsets to score, but a budget of {budget} evaluations"),
                "filter the features first, limit the size, raise the budget, or use `sffs`",
            ));
        }
        search.skip_cache();
        let mut next =
            Subset { features: (0..space.min_size()).collect(), choices: vec![0; space.choices().len()] };
        for done in (0..count as usize).step_by(BATCH) {
            search.evaluate_subsets(BATCH.min(count as usize - done), |_, subset| {
                subset.copy_from(&next);
                advance(&mut next, &space);
            })?;
        }
        Ok(())
    }

    fn natural_budget(&self, problem: &SubsetProblem) -> Option<usize> {
        let count = SubsetSpace::new(problem).map_or(1.0, |space| space.count().round());
        Some((count as usize).min(MOST_UNASKED))
    }
}

/// The next choices; failing that the next subset of this size; failing that the first of the next size.
fn advance(Subset { features, choices }: &mut Subset, space: &SubsetSpace) {
    for (choice, &values) in choices.iter_mut().zip(space.choices()) {
        *choice = (*choice + 1) % values;
        if *choice > 0 {
            return;
        }
    }
    let size = features.len();
    // The last feature that can move up and leave room for those after it.
    let movable = (0..size).rfind(|&place| features[place] + size - place < space.n_features());
    let (place, first, size) = movable.map_or((0, 0, size + 1), |place| (place, features[place] + 1, size));
    features.truncate(place);
    features.extend(first..first + size - place);
}
