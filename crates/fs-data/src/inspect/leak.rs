//! Features that tell the label by themselves.

use crate::dataset::class_counts;
use crate::{Dataset, Outcome, Table};

/// A finding is reported if fewer than one table of noise in this many would hold it.
const ODDS: f64 = 100.0;

/// What a feature could give away: classes or events, and the order of numbers or times.
pub(super) struct Secret<'a> {
    table: &'a Table,
    classes: Vec<usize>,
    n_classes: usize,
    rows_in_order: Vec<usize>,
}

impl<'a> Secret<'a> {
    pub fn of(data: &'a Dataset) -> Self {
        let (classes, n_classes, numbers) = match data.outcome() {
            Outcome::Classes { labels, n_classes } => (labels.clone(), *n_classes, &[][..]),
            Outcome::Numbers(numbers) => (Vec::new(), 0, &numbers[..]),
            Outcome::Survival(survival) => {
                (survival.event.iter().map(|&event| event.into()).collect(), 2, &survival.time[..])
            }
        };
        let mut rows_in_order = Vec::from_iter(0..numbers.len());
        rows_in_order.sort_by(|&a, &b| numbers[a].total_cmp(&numbers[b]));
        rows_in_order.dedup_by_key(|row| numbers[*row]);
        Self { table: data.table(), classes, n_classes, rows_in_order }
    }

    pub fn is_given_away_by(&self, feature: usize) -> bool {
        self.n_classes > 0 && self.tells_classes(feature) || self.tells_order(feature)
    }

    /// Whether the feature rises or falls with every step of the outcome, as its logarithm or another unit would.
    fn tells_order(&self, feature: usize) -> bool {
        if self.rows_in_order.is_empty() {
            return false;
        }
        let column = self.table.fetch(feature);
        let values = || self.rows_in_order.iter().map(|&row| column[row]).filter(|value| !value.is_nan());
        (values().is_sorted_by(|a, b| a < b) || values().is_sorted_by(|a, b| a > b))
            && self.beats_chance(ln_factorial(values().count()) - libm::log(2.0))
    }

    /// Whether the feature separates the classes without error. A column that is filled in for exactly one class of
    /// two counts as well.
    fn tells_classes(&self, feature: usize) -> bool {
        let column = self.table.fetch(feature);
        // Rows are often sorted by class. Taken from both ends in turn, they soon show that classes overlap.
        let row = |turn: usize| if turn.is_multiple_of(2) { turn / 2 } else { column.len() - 1 - turn / 2 };
        let cells = || (0..column.len()).map(row).map(|row| (column[row], self.classes[row]));
        let present = || cells().filter(|(value, _)| !value.is_nan());
        let n_levels = self.table.features()[feature].levels.len();
        let by_gaps = || {
            let gaps = cells().map(|(value, class)| (usize::from(value.is_nan()), class));
            each_level_has_one_class(gaps, 2) && self.is_rarely_sorted(&self.classes, 2)
        };
        let separates = if n_levels > 0 {
            each_level_has_one_class(present().map(|(level, class)| (level as usize, class)), n_levels)
        } else {
            class_ranges_are_disjoint(present(), self.n_classes)
        };
        let classes = || Vec::from_iter(present().map(|(_, class)| class));
        separates && self.is_rarely_sorted(&classes(), n_levels.max(self.n_classes)) || by_gaps()
    }

    /// Whether noise would seldom sort these `classes` into `n_bins` pure bins: that is `classes^bins` ways out of the
    /// multinomial count of all orders.
    fn is_rarely_sorted(&self, classes: &[usize], n_bins: usize) -> bool {
        let within: f64 = class_counts(classes, self.n_classes).into_iter().map(ln_factorial).sum();
        self.beats_chance(
            ln_factorial(classes.len()) - within - n_bins as f64 * libm::log(self.n_classes as f64),
        )
    }

    /// `ln_odds` are those against one feature of noise.
    fn beats_chance(&self, ln_odds: f64) -> bool {
        ln_odds > libm::log(ODDS * self.table.n_features() as f64)
    }
}

fn ln_factorial(n: usize) -> f64 {
    libm::lgamma(n as f64 + 1.0)
}

fn each_level_has_one_class(mut cells: impl Iterator<Item = (usize, usize)>, n_levels: usize) -> bool {
    let mut class_of = vec![None; n_levels];
    cells.all(|(level, class)| *class_of[level].get_or_insert(class) == class)
}

fn class_ranges_are_disjoint(mut cells: impl Iterator<Item = (f64, usize)>, n_classes: usize) -> bool {
    let mut ranges = vec![(f64::INFINITY, f64::NEG_INFINITY); n_classes];
    cells.all(|(value, class)| {
        let (low, high) = (ranges[class].0.min(value), ranges[class].1.max(value));
        ranges[class] = (low, high);
        ranges.iter().enumerate().all(|(other, range)| other == class || range.1 < low || high < range.0)
    })
}
