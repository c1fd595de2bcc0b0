//! Which samples are related, judged from their values and without labels.

mod profiles;
mod twins;

use std::sync::OnceLock;

use profiles::Profiles;

use crate::Table;

/// Rows of one set must lie at most this share of the squared distance apart that strangers do.
const MAX_DISTANCE_RATIO: f64 = 0.85;
/// And that must hold by this many standard errors, since a table may offer thousands of columns to try.
const STANDARD_ERRORS: f64 = 4.0;
/// Fewer pairs of rows than this prove nothing, and more than that add nothing.
const MIN_PAIRS: usize = 4;
const MAX_PAIRS: usize = 2000;

/// How alike the rows of a table are. Features are ranked, so their units and outliers do not matter.
///
/// ```
/// # use fs_data::{Likeness, Planted};
/// let data = Planted { samples: 40, features: 200, ..Planted::default() }.generate(fs_core::Seed(1))?;
/// assert_eq!(Likeness::of(data.table()).near_twins(), None);
/// # Ok::<(), fs_data::DataError>(())
/// ```
pub struct Likeness<'a> {
    table: &'a Table,
    profiles: OnceLock<Profiles>,
}

impl<'a> Likeness<'a> {
    /// Costs nothing until a question is asked.
    pub fn of(table: &'a Table) -> Self {
        Self { table, profiles: OnceLock::new() }
    }

    /// Whether rows that share a number in `sets` are far more alike than other rows.
    ///
    /// Each set is compared with the one whose number comes next. So if sets are numbered in the order of a
    /// column's values, a measurement with ties, such as age, does not pass for a patient's id.
    ///
    /// # Panics
    /// Unless there is a number for each row.
    pub fn joins_alike_rows(&self, sets: &[usize]) -> bool {
        assert_eq!(sets.len(), self.table.n_samples(), "a set for each row");
        let mut rows = Vec::from_iter(0..sets.len());
        rows.sort_by_key(|&row| sets[row]);
        let members = Vec::from_iter(rows.chunk_by(|&a, &b| sets[a] == sets[b]));
        let mut trios = Vec::new();
        for (place, own) in members.iter().enumerate() {
            let next = members.get(place + 1).or_else(|| members.get(place.checked_sub(1)?));
            let strangers = next.into_iter().flat_map(|next| next.iter().cycle());
            trios.extend(own.windows(2).zip(strangers).map(|(pair, &stranger)| [pair[0], pair[1], stranger]));
        }
        if trios.len() < MIN_PAIRS {
            return false;
        }
        let distance = |a: usize, b: usize| f64::from(self.profiles().distance(a, b));
        let measure = |&[a, b, stranger]: &[usize; 3]| {
            let apart = f64::midpoint(distance(a, stranger), distance(b, stranger));
            (apart, apart - distance(a, b))
        };
        let (apart, gains): (Vec<f64>, Vec<f64>) =
            trios.iter().step_by(trios.len().div_ceil(MAX_PAIRS)).map(measure).unzip();
        gains.iter().sum::<f64>() > (1.0 - MAX_DISTANCE_RATIO) * apart.iter().sum::<f64>()
            && is_clearly_positive(&gains)
    }

    /// A set for each row, numbered by first appearance, such that near-twins share one. `None` if there are no
    /// twins, or too few features to tell.
    pub fn near_twins(&self) -> Option<Vec<usize>> {
        twins::can_tell(self.table.n_samples(), self.table.n_features())
            .then(|| twins::find(self.profiles()))?
    }

    fn profiles(&self) -> &Profiles {
        self.profiles.get_or_init(|| Profiles::of(self.table))
    }
}

/// A one-sided t-test, whose bar rises for few values as Student's tails do.
fn is_clearly_positive(values: &[f64]) -> bool {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
    mean > STANDARD_ERRORS * (1.0 + STANDARD_ERRORS / count) * (variance / count).sqrt()
}

/// The finest sets that keep together all rows that share a number in `first` or in `second`. They are numbered
/// by first appearance.
pub fn merged(first: &[usize], second: &[usize]) -> Vec<usize> {
    let mut sets = Sets::new(first.len());
    for numbers in [first, second] {
        let mut leaders = foldhash::HashMap::default();
        for (row, number) in numbers.iter().enumerate() {
            sets.join(row, *leaders.entry(number).or_insert(row), usize::MAX);
        }
    }
    sets.numbered()
}

/// Disjoint sets of rows. Each is led by its first row.
struct Sets {
    parents: Vec<usize>,
    sizes: Vec<usize>,
}

impl Sets {
    fn new(n_rows: usize) -> Self {
        Self { parents: (0..n_rows).collect(), sizes: vec![1; n_rows] }
    }

    fn leader(&mut self, mut row: usize) -> usize {
        while self.parents[row] != row {
            self.parents[row] = self.parents[self.parents[row]];
            row = self.parents[row];
        }
        row
    }

    /// Joins the sets of two rows, unless that makes one of more than `max_size` rows.
    fn join(&mut self, a: usize, b: usize, max_size: usize) {
        let (a, b) = (self.leader(a), self.leader(b));
        if a != b && self.sizes[a] + self.sizes[b] <= max_size {
            self.parents[a.max(b)] = a.min(b);
            self.sizes[a.min(b)] += self.sizes[a.max(b)];
        }
    }

    /// The size of each set that has several rows.
    fn shared_sizes(&self) -> impl Iterator<Item = usize> {
        let leaders = (0..self.parents.len()).filter(|&row| self.parents[row] == row);
        leaders.map(|row| self.sizes[row]).filter(|&size| size > 1)
    }

    fn numbered(mut self) -> Vec<usize> {
        let (mut numbers, mut unused) = (Vec::with_capacity(self.parents.len()), 0);
        for row in 0..self.parents.len() {
            let leader = self.leader(row);
            numbers.push(if leader == row { unused } else { numbers[leader] });
            unused += usize::from(leader == row);
        }
        numbers
    }
}
