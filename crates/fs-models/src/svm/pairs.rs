//! Rows sorted by class, so that each pair of classes is two runs of one kernel matrix.

use std::ops::Range;

use fs_data::{Matrix, Samples};

use super::kernel::Gram;

/// A table with its rows in order of class.
pub(super) struct ByClass {
    pub matrix: Matrix,
    pub counts: Vec<usize>,
    /// Where each row of the samples went.
    pub places: Vec<usize>,
}

impl ByClass {
    pub fn new(samples: &Samples) -> Self {
        let mut order = Vec::from_iter(0..samples.n_rows());
        order.sort_by_key(|&row| samples.labels()[row]);
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &row)| places[row] = place);
        let matrix = samples.matrix().select(&order, &Vec::from_iter(0..samples.matrix().n_columns()));
        Self { matrix, counts: samples.class_counts(), places }
    }

    pub fn pairs(&self) -> Vec<Pair> {
        let run = |class: usize| {
            let start: usize = self.counts[..class].iter().sum();
            start..start + self.counts[class]
        };
        let pair = |classes: [usize; 2]| Pair { classes, runs: classes.map(run), n_all: self.places.len() };
        class_pairs(&self.counts).map(pair).collect()
    }
}

/// Each pair of the classes that have rows, in libsvm's order.
pub(super) fn class_pairs(counts: &[usize]) -> impl Iterator<Item = [usize; 2]> {
    let present = move |from| (from..counts.len()).filter(|&class| counts[class] > 0);
    present(0).flat_map(move |first| present(first + 1).map(move |second| [first, second]))
}

/// Two classes. Their own rows are numbered from zero, the first class's first.
pub(super) struct Pair {
    pub classes: [usize; 2],
    runs: [Range<usize>; 2],
    n_all: usize,
}

impl Pair {
    pub fn sizes(&self) -> [usize; 2] {
        [self.runs[0].len(), self.runs[1].len()]
    }

    pub fn n_rows(&self) -> usize {
        self.runs[0].len() + self.runs[1].len()
    }

    /// Whether no other class has rows.
    pub fn is_everything(&self) -> bool {
        self.n_rows() == self.n_all
    }

    /// Whether all these places in the sorted table belong to one of the classes.
    pub fn covers(&self, places: Range<usize>) -> bool {
        self.runs.iter().any(|run| run.start <= places.start && places.end <= run.end)
    }

    /// The two classes' entries of a list by class.
    pub fn of<T: Copy>(&self, by_class: &[T]) -> [T; 2] {
        self.classes.map(|class| by_class[class])
    }

    /// The place in the sorted table of one of the pair's own rows.
    pub fn row(&self, own: usize) -> usize {
        let [first, second] = &self.runs;
        if own < first.len() { first.start + own } else { second.start + own - first.len() }
    }

    /// The pair's own number for a place in the sorted table.
    pub fn own(&self, place: usize) -> Option<usize> {
        let [first, second] = &self.runs;
        if first.contains(&place) {
            return Some(place - first.start);
        }
        second.contains(&place).then(|| first.len() + place - second.start)
    }

    /// The pair's part of the kernel matrix, copied into `spare` unless it is the whole.
    pub fn block<'a>(&self, gram: &'a Gram, spare: &'a mut Gram) -> &'a Gram {
        if self.is_everything() {
            return gram;
        }
        let [first, second] = &self.runs;
        for (own, target) in spare.reshape(gram.kernel(), self.n_rows()).enumerate() {
            let source = gram.rows().get(self.row(own)).as_flattened();
            let (left, right) = target.split_at_mut(first.len());
            left.copy_from_slice(&source[first.clone()]);
            // The padding may keep stale gaps: the solver never picks a padding row.
            right[..second.len()].copy_from_slice(&source[second.clone()]);
        }
        spare
    }
}
