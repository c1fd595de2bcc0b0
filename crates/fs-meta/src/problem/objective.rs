//! The function that a subset search minimises.

/// Scores subsets on one thread. It is given the features, ascending and never none, and the value picked
/// for each choice. Lower is better, and NaN is worst.
pub type Worker<'a> = Box<dyn FnMut(&[usize], &[usize]) -> f64 + Send + 'a>;

/// A function to minimise that several threads may score at once. Any `Fn + Sync` closure is one.
pub trait Objective: Sync {
    /// A scorer with scratch space of its own. Its answers must not depend on what it scored before.
    fn worker(&self) -> Worker<'_>;

    /// Asked before each evaluation; `true` ends the search as [aborted](crate::SearchError::Aborted).
    fn aborted(&self) -> bool {
        false
    }
}

impl<F: Fn(&[usize], &[usize]) -> f64 + Sync> Objective for F {
    fn worker(&self) -> Worker<'_> {
        Box::new(self)
    }
}
