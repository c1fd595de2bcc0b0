//! Features that tell the label by themselves.

use crate::Dataset;
use crate::dataset::class_counts;

/// Whether the feature separates the classes without error, on more samples than chance would allow among
/// this many features. A column that is filled in for exactly one class of two counts as well.
pub(super) fn gives_label_away(data: &Dataset, feature: usize) -> bool {
    let column = data.table().column(feature);
    // Rows are often sorted by class. Taken from both ends in turn, they soon show that classes overlap.
    let row = |turn: usize| if turn.is_multiple_of(2) { turn / 2 } else { column.len() - 1 - turn / 2 };
    let cells = || (0..column.len()).map(row).map(|row| (column[row], data.labels()[row]));
    let present = || cells().filter(|(value, _)| !value.is_nan());
    let n_levels = data.table().features()[feature].levels.len();
    let n_classes = data.classes().len();
    let by_gaps = || {
        let gaps = cells().map(|(value, class)| (usize::from(value.is_nan()), class));
        each_level_has_one_class(gaps, 2) && beats_chance(data, data.labels().iter().copied(), 2)
    };
    let separates = if n_levels > 0 {
        each_level_has_one_class(present().map(|(level, class)| (level as usize, class)), n_levels)
    } else {
        class_ranges_are_disjoint(present(), n_classes)
    };
    separates && beats_chance(data, present().map(|(_, class)| class), n_levels.max(n_classes)) || by_gaps()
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

/// Whether fewer than one table of noise in a hundred would hold a feature that sorts these `classes` into
/// `n_bins` pure bins: that is `classes^bins` ways out of the multinomial count of all orders.
fn beats_chance(data: &Dataset, classes: impl Iterator<Item = usize>, n_bins: usize) -> bool {
    let counts = class_counts(&Vec::from_iter(classes), data.classes().len());
    let ln_factorial = |n: usize| libm::lgamma(n as f64 + 1.0);
    let orders = ln_factorial(counts.iter().sum()) - counts.iter().map(|&n| ln_factorial(n)).sum::<f64>();
    let pure_orders = n_bins as f64 * libm::log(counts.len() as f64);
    orders - pure_orders > libm::log(100.0 * data.table().n_features() as f64)
}
