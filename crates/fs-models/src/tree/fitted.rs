//! Fitted trees. They are flat lists, in memory and in JSON, however deep they grow.

use fs_data::Matrix;
use ndarray::Array2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::conclude;
use super::gini::Tally;
use super::grow::{Division, Observer};
use crate::stored::require;
use crate::{Classifier, Prediction};

/// Rows that go down a tree together, so that their waits for memory overlap.
const TOGETHER: usize = 8;
const ROWS_PER_TASK: usize = 2048;

/// A split by its index or, if negative, a leaf by the complement of its index.
type Link = i32;

/// A column, a threshold, and where to go for values up to it and above it.
#[derive(Serialize, Deserialize)]
struct Split(u32, f32, [Link; 2]);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Tree {
    root: Link,
    splits: Vec<Split>,
    /// The classes' shares in each leaf in turn. Pure leaves of one class are stored once.
    leaves: Vec<f32>,
}

impl Tree {
    /// Whether every path ends in a leaf, and reads only columns that exist.
    fn is_sound(&self, n_columns: usize, n_classes: usize) -> bool {
        let follows = |link: Link, first: usize| match usize::try_from(link) {
            Ok(split) => (first..self.splits.len()).contains(&split),
            Err(_) => (!link as usize) < self.leaves.len() / n_classes,
        };
        let is_sound = |(index, Split(column, _, links)): (usize, &Split)| {
            (*column as usize) < n_columns && links.iter().all(|&link| follows(link, index + 1))
        };
        follows(self.root, 0) && self.splits.iter().enumerate().all(is_sound)
    }

    /// Adds this tree's shares to the `votes` of the rows from `first` on.
    fn vote(&self, matrix: &Matrix, first: usize, votes: &mut [f32], n_classes: usize) {
        for (votes, first) in votes.chunks_mut(TOGETHER * n_classes).zip((first..).step_by(TOGETHER)) {
            let (values, mut links) = (&matrix.padded()[first..], [self.root; TOGETHER]);
            // A row that has reached its leaf reads the root again, which spares a branch that cannot be foreseen.
            while links.iter().fold(-1, |all, link| all & link) >= 0 {
                for (row, link) in links.iter_mut().enumerate() {
                    let Split(column, threshold, next) = &self.splits[(*link).max(0) as usize];
                    let side = usize::from(values[*column as usize * matrix.stride() + row] > *threshold);
                    *link = std::hint::select_unpredictable(*link < 0, *link, next[side]);
                }
            }
            for (votes, link) in votes.chunks_exact_mut(n_classes).zip(links) {
                let shares = &self.leaves[!link as usize * n_classes..];
                votes.iter_mut().zip(shares).for_each(|(vote, share)| *vote += share);
            }
        }
    }
}

/// Writes down a tree as it grows.
pub(super) struct Recorder {
    tree: Tree,
    /// The impurity that each split removes.
    decreases: Vec<f32>,
    /// The pure leaf of each class, once there is one.
    pure: Vec<Option<Link>>,
}

/// A split and one of its sides; `None` is the root.
pub(super) type Parent = Option<(usize, usize)>;

impl Recorder {
    pub fn new(n_classes: usize) -> Self {
        Self { tree: Tree::default(), decreases: Vec::new(), pure: vec![None; n_classes] }
    }

    fn attach(&mut self, parent: Parent, link: Link) {
        match parent {
            Some((split, side)) => self.tree.splits[split].2[side] = link,
            None => self.tree.root = link,
        }
    }

    fn add_leaf(&mut self, tally: &Tally) -> Link {
        let (start, n_classes) = (self.tree.leaves.len(), self.pure.len());
        self.tree.leaves.resize(start + n_classes, 0.0);
        tally.shares().for_each(|(class, share)| self.tree.leaves[start + class] = share);
        !((start / n_classes) as Link)
    }
}

impl Observer for Recorder {
    type Place = Parent;

    fn split(&mut self, parent: Parent, division: Division) -> [Option<Parent>; 2] {
        let index = self.tree.splits.len();
        self.tree.splits.push(Split(division.column as u32, division.threshold, [0; 2]));
        self.decreases.push(division.decrease);
        self.attach(parent, index as Link);
        [0, 1].map(|side| Some(Some((index, side))))
    }

    fn leaf(&mut self, parent: Parent, tally: &Tally) {
        let link = if let [only] = tally.classes[..] {
            let link = self.pure[only.number].unwrap_or_else(|| self.add_leaf(tally));
            *self.pure[only.number].insert(link)
        } else {
            self.add_leaf(tally)
        };
        self.attach(parent, link);
    }
}

/// Trees whose leaves' shares are averaged.
#[derive(Serialize, Deserialize)]
pub(super) struct Forest {
    n_classes: usize,
    /// Each column's share of the impurity that a tree removes, averaged over the trees that remove any.
    importances: Vec<f64>,
    trees: Vec<Tree>,
}

impl Forest {
    pub fn new(grown: Vec<Recorder>, n_columns: usize, n_classes: usize) -> Self {
        let (mut importances, mut useful) = (vec![0.0; n_columns], 0_u32);
        for Recorder { tree, decreases, .. } in &grown {
            let total: f64 = decreases.iter().copied().map(f64::from).sum();
            if total > 0.0 {
                useful += 1;
                for (Split(column, ..), &decrease) in tree.splits.iter().zip(decreases) {
                    importances[*column as usize] += f64::from(decrease) / total;
                }
            }
        }
        importances.iter_mut().for_each(|importance| *importance /= f64::from(useful.max(1)));
        Self { n_classes, importances, trees: grown.into_iter().map(|recorder| recorder.tree).collect() }
    }

    pub fn load(saved: &serde_json::Value) -> Result<Self, serde_json::Error> {
        let forest = Self::deserialize(saved)?;
        let is_sound = |tree: &Tree| tree.is_sound(forest.importances.len(), forest.n_classes);
        require(forest.n_classes > 0 && !forest.trees.is_empty(), "a class and a tree")?;
        require(forest.trees.iter().all(is_sound), "trees that refer only to their own nodes and columns")?;
        Ok(forest)
    }
}

impl Classifier for Forest {
    fn predict(&self, rows: &Matrix) -> Prediction {
        let n_classes = self.n_classes;
        let mut votes = vec![0.0; rows.n_rows() * n_classes];
        votes.par_chunks_mut(ROWS_PER_TASK * n_classes).enumerate().for_each(|(task, votes)| {
            self.trees.iter().for_each(|tree| tree.vote(rows, task * ROWS_PER_TASK, votes, n_classes));
        });
        let labels =
            votes.chunks_exact_mut(n_classes).map(|votes| conclude(votes, self.trees.len())).collect();
        let probabilities =
            Array2::from_shape_vec((rows.n_rows(), n_classes), votes).expect("votes for each row");
        Prediction { labels, probabilities }
    }

    fn save(&self) -> serde_json::Value {
        serde_json::json!(self)
    }

    fn shape(&self) -> Option<(usize, usize)> {
        Some((self.importances.len(), self.n_classes))
    }

    fn importances(&self) -> Option<Vec<f64>> {
        Some(self.importances.clone())
    }
}
