//! Running cells on every thread, longest first.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Cell, Plan, Shard};
use crate::record::Outcome;
use crate::{Results, Store, StudyError};

/// What one call of [`Plan::run_into`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// The cells that were run.
    pub run: usize,
    /// The cells that were in the store already.
    pub reused: usize,
    /// Each cell that failed, and why. The next call tries them again.
    pub failures: Vec<String>,
}

impl Plan {
    /// Runs every cell in memory. `finished` is told of each.
    pub fn run(&self, finished: impl Fn(&Cell) + Sync) -> Results {
        let outcomes = self.work_through(&self.cells(Shard::default()), |cell, outcome| {
            finished(cell);
            Ok::<_, std::convert::Infallible>((cell.key.clone(), outcome))
        });
        let Ok(outcomes) = outcomes.map(BTreeMap::from_iter);
        Results::gather(self.outline.clone(), |key| outcomes.get(key).cloned())
    }

    /// The cells of a shard that `store` has no result for, longest first.
    pub fn pending(&self, store: &Store, shard: Shard) -> Vec<&Cell> {
        self.cells(shard).into_iter().filter(|cell| !store.has_finished(&cell.key)).collect()
    }

    /// Runs the [pending](Self::pending) cells, and stores each as it ends. A cell that fails does not stop the
    /// others; a result that cannot be written does.
    pub fn run_into(
        &self,
        store: &Store,
        shard: Shard,
        finished: impl Fn(&Cell) + Sync,
    ) -> Result<Tally, StudyError> {
        let pending = self.pending(store, shard);
        let failures = self.work_through(&pending, |cell, outcome| {
            store.save(&cell.key, &outcome)?;
            finished(cell);
            Ok::<_, StudyError>(match outcome {
                Outcome::Failed(reason) => Some(format!("{} failed: {reason}", cell.label)),
                Outcome::Runs(_) => None,
            })
        })?;
        let mut failures = Vec::from_iter(failures.into_iter().flatten());
        failures.sort();
        Ok(Tally { run: pending.len(), reused: self.cells(shard).len() - pending.len(), failures })
    }

    /// Each thread takes the next cell in line. Splitting the list would lose its order, and a thread waiting
    /// inside one cell could start another. Once the line is empty, threads help with each other's runs.
    fn work_through<T: Send, E: Send>(
        &self,
        cells: &[&Cell],
        keep: impl Fn(&Cell, Outcome) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, E> {
        let next = AtomicUsize::new(0);
        let kept = rayon::broadcast(|_| {
            let line = std::iter::from_fn(|| cells.get(next.fetch_add(1, Ordering::Relaxed)));
            let kept: Result<Vec<T>, E> = line.map(|cell| keep(cell, cell.run(&self.toolbox))).collect();
            kept.inspect_err(|_| next.store(cells.len(), Ordering::Relaxed))
        });
        Ok(kept.into_iter().collect::<Result<Vec<_>, E>>()?.into_iter().flatten().collect())
    }
}
