//! Values that were too low to be measured. Filled in like other gaps, they would look typical.

use serde::{Deserialize, Serialize};

use crate::cell::Cell;
use crate::grid::Grid;
use crate::lexicon::{Lexicon, Meaning};
use crate::spelling::{is_in, words};
use fs_core::wording::count;

/// How qPCR instruments say that nothing was amplified. An empty or omitted well is a gap.
pub(super) const CYCLES: Rule = Rule {
    words: "undetermined undet undet. noct nocq noamp",
    includes_gaps: false,
    floor: Floor::LastCycle,
};

/// Runs have 40 cycles, or some fives more.
const USUAL_CYCLES: f64 = 40.0;
const CYCLE_STEP: f64 = 5.0;
const MOST_CYCLES: f64 = 60.0;
/// Where most Ct values lie.
const USUAL_CTS: std::ops::Range<f64> = 12.0..40.0;
/// Intensities that all lie below this are logarithms.
const LARGEST_LOGARITHM: f64 = 64.0;

/// How an assay writes that it found nothing, and the number that stands for that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NonDetect {
    /// No abundance at all or, for a Ct, the last cycle.
    pub value: f64,
    /// Whether a missing value is a non-detect too, and no failed measurement.
    pub includes_gaps: bool,
    /// The words for a non-detect, each without its spaces, and separated by spaces.
    #[serde(default)]
    pub words: String,
}

/// What a profile says about non-detects.
pub(super) struct Rule {
    pub words: &'static str,
    pub includes_gaps: bool,
    pub floor: Floor,
}

/// The number for a non-detect.
pub(super) enum Floor {
    /// Zero, unless the values are logarithms; then as `Lowest`.
    Zero,
    /// The lowest value of the table, rounded down.
    Lowest,
    LastCycle,
}

impl Rule {
    /// Fills the non-detects in these columns. Those of an earlier file set the number, if they are of this kind.
    pub fn apply(&self, grid: &mut Grid, columns: &[usize]) {
        let numbers =
            columns.iter().flat_map(|&index| grid.meanings(&grid.columns[index])).filter_map(Meaning::number);
        let (low, high) = numbers
            .filter(|value| value.is_finite())
            .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let own = match self.floor {
            Floor::LastCycle => ((high / CYCLE_STEP).ceil() * CYCLE_STEP).clamp(USUAL_CYCLES, MOST_CYCLES),
            _ if low > high => 0.0,
            Floor::Zero if high > LARGEST_LOGARITHM => 0.0,
            Floor::Zero | Floor::Lowest => low.floor(),
        };
        let earlier = grid.non_detect.as_ref().filter(|earlier| earlier.includes_gaps == self.includes_gaps);
        let value = earlier.map_or(own, |earlier| earlier.value);
        grid.non_detect =
            Some(NonDetect { value, includes_gaps: self.includes_gaps, words: self.words.to_owned() });
        grid.fill_non_detects(columns);
    }
}

impl Grid {
    /// Writes the number for a [`Grid::non_detect`] in its place, in these columns, with a note.
    pub fn fill_non_detects(&mut self, columns: &[usize]) {
        let Some(NonDetect { value, includes_gaps, words }) = self.non_detect.clone() else { return };
        let n_filled = std::cell::Cell::new(0);
        self.rewrite(columns, |cell, lexicon| {
            let is_non_detect =
                includes_gaps && lexicon.meaning(cell) == Meaning::Gap || is_among(&words, cell, lexicon);
            n_filled.set(n_filled.get() + usize::from(is_non_detect));
            if is_non_detect { Cell::number(value) } else { cell }
        });
        if n_filled.get() > 0 {
            self.note(format!(
                "read {} as {value}, the least abundance that the assay reports",
                count(n_filled.get(), "non-detect")
            ));
        }
    }
}

fn is_among(words: &str, cell: Cell, lexicon: &Lexicon) -> bool {
    cell.word().is_some() && is_listed(words, &lexicon.text(cell), lexicon)
}

fn is_listed(words: &str, text: &str, lexicon: &Lexicon) -> bool {
    !text.is_empty() && is_in(words, &text.replace(' ', "")) && !lexicon.is_named_gap(text)
}

/// Fills the non-detects of a table of Ct values that someone put together, and so has no headings to be known
/// by. Its signature is the instrument's word among numbers that are mostly cycles, or under a heading like `Ct`.
pub(super) fn fill_cycles(grid: &mut Grid) {
    if !grid
        .lexicon
        .words()
        .any(|word| word.len() <= "undetermined".len() && is_listed(CYCLES.words, word, &grid.lexicon))
    {
        return;
    }
    let (mut cycles, mut blank, mut headed, mut n_measured) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for (index, column) in grid.columns.iter().enumerate() {
        let cells = column.stored().into_iter().flat_map(|stored| grid.cells(stored));
        let others = cells
            .filter(|&cell| !is_among(CYCLES.words, cell, &grid.lexicon))
            .map(|cell| grid.lexicon.meaning(cell));
        let others: Vec<Meaning> = others.filter(|&meaning| meaning != Meaning::Gap).collect();
        let numbers = || others.iter().copied().filter_map(Meaning::number);
        let has_fractions = numbers().any(|value| value.fract() != 0.0);
        n_measured += usize::from(has_fractions);
        if others.is_empty() {
            blank.push(index);
        } else if 2 * numbers().filter(|value| USUAL_CTS.contains(value)).count() >= others.len()
            && numbers().all(|value| value <= MOST_CYCLES)
        {
            cycles.extend(has_fractions.then_some(index));
            headed.extend(words(&column.name).iter().any(|word| is_in("ct cq", word)).then_some(index));
        }
    }
    // One such column could be a body mass index.
    let columns =
        if cycles.len() > 1 && 2 * cycles.len() > n_measured { [cycles, blank].concat() } else { headed };
    if !columns.is_empty() {
        CYCLES.apply(grid, &columns);
    }
}
