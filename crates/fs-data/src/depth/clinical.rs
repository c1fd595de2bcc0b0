//! Finding the columns among counts that are none. Divided by the depth, an age would come to measure it.
//!
//! The evidence is weighed in log odds: whether the values rise with the depth as counts do, whether the heading
//! is built like those of the genes, and whether the column stands in a block at either end of the table.

use foldhash::HashMap;
use rayon::prelude::*;

use super::noise::{self, Probe};
use crate::Table;

/// Words that head what is known of a patient, and no gene.
const CLINICAL_WORDS: &str =
    "age sex gender male female bmi weight height stage grade smoker smoking batch rin";
/// What a heading that is unlike the others says, and one that shows nothing.
const ODD_HEADING: f64 = 5.0;
const PLAIN_HEADING: f64 = -2.0;
/// What values say that are unlike counts in kind: too steady, or fractions among whole numbers.
const ODD_VALUES: f64 = 8.0;
/// The most that rising with the depth can say against a column, since an age may follow the class as depth does.
const FOLLOWS_DEPTH: f64 = -4.0;
/// What a column needs that stands among genes, of which there are thousands to be odd by chance.
const AMONG_GENES: f64 = 12.0;
/// A habit of headings or values is the table's own if this share of its columns have it.
const NEARLY_ALL: f64 = 0.8;

/// The clinical columns and the genes among `numbers`.
pub fn partition(table: &Table, numbers: &[usize], depths: &[f64]) -> (Vec<usize>, Vec<usize>) {
    let name = |feature: usize| table.features()[feature].name.as_str();
    let habits = Habits::of(numbers.iter().map(|&feature| name(feature)));
    let are_whole = noise::whole_share(&super::probes(table, numbers)) > NEARLY_ALL;
    let odds = |&feature: &usize| {
        let column = table.column(feature);
        if column.iter().any(|&value| value < 0.0) || is_named_clinical(name(feature)) {
            return Some(f64::INFINITY);
        }
        let heading = habits.odds(name(feature))?;
        let is_odd = |probe: Probe| probe.is_too_steady() || are_whole && !probe.is_whole();
        let values = if Probe::new(column, depths).is_some_and(is_odd) { ODD_VALUES } else { 0.0 };
        Some(heading + values + odds_of_ignoring(depths, column).max(FOLLOWS_DEPTH))
    };
    let odds: Vec<Option<f64>> = numbers.par_iter().map(odds).collect();
    let (first_gene, end) = (block_length(odds.iter()), odds.len() - block_length(odds.iter().rev()));
    let (mut clinical, mut genes) = (Vec::new(), Vec::new());
    for (place, (&feature, odds)) in numbers.iter().zip(odds).enumerate() {
        let is_clinical = !(first_gene..end).contains(&place) || odds > Some(AMONG_GENES);
        if is_clinical { &mut clinical } else { &mut genes }.push(feature);
    }
    (clinical, genes)
}

pub fn is_named_clinical(name: &str) -> bool {
    let is_listed = |word: &str| CLINICAL_WORDS.split(' ').any(|listed| listed.eq_ignore_ascii_case(word));
    name.split(|c: char| !c.is_alphanumeric()).any(is_listed)
}

/// How many of the first columns are likeliest to be a clinical block. It ends before any certain gene.
fn block_length<'a>(odds: impl Iterator<Item = &'a Option<f64>>) -> usize {
    let (mut sum, mut best, mut length) = (0.0, 0.0, 0);
    for (place, odds) in odds.map_while(|&odds| odds).enumerate() {
        sum += odds.min(AMONG_GENES);
        if sum > best {
            (best, length) = (sum, place + 1);
        }
    }
    length
}

/// The log odds that a column's slope against the depth, both relative to their means, is 0 rather than 1.
fn odds_of_ignoring(depths: &[f64], column: &[f64]) -> f64 {
    let mut sums = [0.0; 6];
    for (&depth, &value) in depths.iter().zip(column).filter(|(_, value)| !value.is_nan()) {
        let terms = [1.0, depth, value, depth * depth, value * value, depth * value];
        sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
    }
    let [n, depth, value, depth_squares, squares, products] = sums;
    let depth_variance = n * depth_squares / (depth * depth) - 1.0;
    // A count is at least as noisy as Poisson's. One whose slope is well below 0 is a gene that the classes move.
    let variance = (n * squares / (value * value) - 1.0).max(n / value);
    let covariance = n * products / (depth * value) - 1.0;
    let odds = n * (depth_variance / 2.0 - covariance.abs()) / variance;
    if odds.is_nan() { 0.0 } else { odds }
}

/// What the headings of a table's genes have in common.
struct Habits<'a> {
    /// The letters before the number, if most genes are numbered alike, as `ENSG00000141510` is.
    stem: Option<&'a str>,
    are_capitals: bool,
    start_with_capitals: bool,
}

impl<'a> Habits<'a> {
    fn of(names: impl ExactSizeIterator<Item = &'a str> + Clone) -> Self {
        let is_usual = |count: usize| count as f64 > NEARLY_ALL * names.len() as f64;
        let mut stems = HashMap::<_, usize>::default();
        names.clone().filter_map(stem).for_each(|stem| *stems.entry(stem).or_default() += 1);
        Self {
            stem: stems.into_iter().find(|&(_, count)| is_usual(count)).map(|(stem, _)| stem),
            are_capitals: is_usual(names.clone().filter(|name| !name.contains(char::is_lowercase)).count()),
            start_with_capitals: is_usual(
                names.clone().filter(|name| !name.starts_with(char::is_lowercase)).count(),
            ),
        }
    }

    /// `None` if the heading is certainly a gene's.
    fn odds(&self, name: &str) -> Option<f64> {
        if self.stem.is_some() && stem(name) == self.stem {
            return None;
        }
        let is_word = name.contains(char::is_lowercase) && !name.contains(|c: char| c.is_ascii_digit());
        let is_odd = is_word && (self.are_capitals || self.stem.is_some())
            || self.start_with_capitals && name.starts_with(char::is_lowercase);
        Some(if is_odd {
            ODD_HEADING
        } else if self.stem.is_some() {
            0.0
        } else {
            PLAIN_HEADING
        })
    }
}

fn stem(name: &str) -> Option<&str> {
    name.find(|c: char| c.is_ascii_digit()).map(|digit| &name[..digit])
}
