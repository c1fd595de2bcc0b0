//! A member of a population.

use crate::Position;
use crate::mask::Mask;

/// A position and what it scored. Make a trial by copying an agent and moving the copy, as some encodings
/// depend on where it came from; `clone_from` does so without allocating.
#[derive(Debug, Default)]
pub struct Agent {
    /// Where it is.
    pub position: Position,
    /// Its fitness when last evaluated: lower is better, and never NaN.
    pub fitness: f64,
    /// The features that were scored, under the encodings that have a coordinate for each.
    pub(crate) mask: Mask,
    /// Where it was when last evaluated. Kept only for the flip rule, which reads the step since.
    pub(crate) previous: Position,
}

impl Agent {
    /// Becomes a copy of `trial` if that is strictly better, and says whether it was.
    pub fn keep_if_better(&mut self, trial: &Self) -> bool {
        let better = trial.fitness < self.fitness;
        if better {
            self.clone_from(trial);
        }
        better
    }

    /// Becomes a copy of `trial` unless that is worse.
    pub fn keep_unless_worse(&mut self, trial: &Self) {
        if trial.fitness <= self.fitness {
            self.clone_from(trial);
        }
    }
}

impl Clone for Agent {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.position.clone_from(&source.position);
        self.fitness = source.fitness;
        self.mask.copy_from(&source.mask);
        self.previous.clone_from(&source.previous);
    }
}

#[cfg(test)]
impl Agent {
    /// An agent with one coordinate.
    pub(crate) fn at(x: f32, fitness: f64) -> Self {
        let mut agent = Self { position: Position::zeros(1), fitness, ..Self::default() };
        agent.position[0] = x;
        agent
    }
}
