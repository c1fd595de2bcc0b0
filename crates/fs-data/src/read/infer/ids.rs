//! Columns that say who a sample is, or when it was taken. Rows are often sorted by class, and cases and controls
//! collected at different times, so these would predict the class.

use fs_formats::{Coded, Column, Declared};

use super::contents::{are_dealt_out, are_in_order, counts_rows, numbers};
use super::heading::Says;
use super::{Evidence, Inference};
use crate::dates;
use crate::read::error::Result;
use crate::read::names::require;
use crate::{Kind, Reason, Role};

/// More columns of shuffled serial numbers than this are ranks.
const MOST_SERIALS: usize = 3;
/// Under `patient` or `sample`, this many plain words are no ids: `living`, `deceased`, `related`.
const MOST_WORDS: usize = 5;
/// Under a heading like `Lab No`, smaller numbers in no order are counts, as in `copy number`.
const LEAST_RECORD_NUMBER: f64 = 100.0;
/// With no header, record numbers are at least this large, and ten times any number beside them.
const LEAST_BARE_RECORD_NUMBER: f64 = 10_000.0;

impl Inference<'_> {
    pub(super) fn find_dates_and_ids(&mut self) {
        let (grid, literal) = (self.grid, self.options.literal);
        let mut dealt_out = Vec::new();
        for (index, column, known @ Evidence { kind, is_whole, says, .. }) in self.open() {
            // A table may be sorted by age or by follow-up time.
            let may_be_serial =
                is_whole && !matches!(says, Says::Trait | Says::FollowUp | Says::Duration | Says::Label);
            let is_index = || {
                (says == Says::Index || index == 0 && counts_rows(grid, column)) && !grid.has_repeats(column)
            };
            let is_serial = || {
                (!literal || says != Says::Nothing || counts_rows(grid, column)) && are_in_order(grid, column)
            };
            let is_unique_text = || {
                kind == Kind::Categories
                    && (index == 0 || column.stored().is_none())
                    && !grid.has_repeats(column)
            };
            if says.names_rows() && self.holds_ids(column, known) {
                let role = match says {
                    Says::Patient => Role::Patient,
                    Says::Sample => Role::Sample,
                    _ => Role::Ignored,
                };
                self.claim(index, role, Reason::Heading);
            } else if self.holds_dates(column, known) {
                self.columns[index].kind = Kind::Dates;
                self.claim(index, Role::Ignored, Reason::Dates);
            } else if is_whole && index == 0 && self.holds_record_numbers(column) {
                self.claim(index, Role::Sample, Reason::Serial);
            } else if may_be_serial && (is_index() || is_serial()) {
                self.claim(index, Role::Ignored, Reason::Serial);
            } else if may_be_serial && !literal && are_dealt_out(grid, column) {
                dealt_out.push(index);
            } else if !says.names_label()
                && is_unique_text()
                && 2 * grid.meanings(column).count() > grid.rows.len()
            {
                self.claim(index, Role::Sample, Reason::DistinctText);
            } else if says == Says::Remarks && kind != Kind::Numbers {
                self.claim(index, Role::Ignored, Reason::Heading);
            }
        }
        if dealt_out.len() <= MOST_SERIALS {
            dealt_out.into_iter().for_each(|index| self.claim(index, Role::Ignored, Reason::Serial));
        }
    }

    /// Whether the values bear out a heading that promises ids. `patient` may also be 0 or 1, and `sample` may be
    /// `tumour` or `normal`.
    fn holds_ids(&self, column: &Column, Evidence { kind, is_whole, says, .. }: Evidence) -> bool {
        if kind == Kind::Numbers && !is_whole {
            // `1.1`, `1.2` and `2.1` number the visits of patients.
            return says == Says::Sample && !self.grid.has_repeats(column);
        }
        let coded = self.grid.coded(column);
        let are_numbered = || coded.levels.iter().all(|id| id.len() <= 2 || id.contains(char::is_numeric));
        match says {
            Says::Id => true,
            Says::Number => {
                (numbers(self.grid, column).all(|number| number >= LEAST_RECORD_NUMBER)
                    || numbers(self.grid, column).is_sorted())
                    && (!coded.has_repeats() || super::patients::are_many_small_sets(&coded))
            }
            _ => !coded.has_repeats() || coded.levels.len() > if are_numbered() { 2 } else { MOST_WORDS },
        }
    }

    fn holds_dates(&self, column: &Column, Evidence { kind, says, .. }: Evidence) -> bool {
        match kind {
            Kind::Dates => true,
            _ if self.options.literal || kind == Kind::Empty => false,
            _ if says == Says::Date => true,
            _ => kind == Kind::Numbers && !says.names_label() && dates::are_dates(numbers(self.grid, column)),
        }
    }

    /// Whether a first column holds whole numbers that no measurement is: distinct and written like `007` or, in a
    /// file with no header such as the UCI repository's, far larger than anything beside them.
    fn holds_record_numbers(&self, first: &Column) -> bool {
        let grid = self.grid;
        let is_padded = || grid.texts(first).any(|text| matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]));
        let dwarfs_the_rest = || {
            let others =
                grid.columns.iter().skip(1).take(super::BLOCK).flat_map(|column| numbers(grid, column));
            let least = others.fold(LEAST_BARE_RECORD_NUMBER, |least, number| least.max(10.0 * number.abs()));
            2 * numbers(grid, first).filter(|&number| number > least).count() > grid.rows.len()
                && 2 * grid.coded(first).levels.len() > grid.rows.len()
        };
        !grid.has_repeats(first) && is_padded() || grid.is_numbered && dwarfs_the_rest()
    }

    /// The column that names the samples best: no row number, without repeats, and made for the purpose.
    pub(super) fn best_names(&mut self) -> Result<Option<usize>> {
        if let Some(name) = &self.options.id {
            return require(self.grid, name, "id").map(Some);
        }
        let faults = |(index, (column, known)): (usize, (&Column, &Evidence))| {
            let (role, reason) = known.verdict?;
            let is_id = matches!(reason, Reason::Serial | Reason::DistinctText) || known.says.names_rows();
            let is_meant = matches!(role, Role::Sample | Role::Patient);
            let is_spare =
                role == Role::Ignored && reason != Reason::Asked && (is_id || known.kind == Kind::Text);
            let has_repeats = (is_meant || is_spare).then(|| self.grid.has_repeats(column))?;
            let is_row_number = !known.says.names_rows()
                && (reason == Reason::Serial && !is_meant || counts_rows(self.grid, column));
            let rank = (column.declared != Declared::RowNames, role != Role::Sample, role != Role::Patient);
            (known.kind != Kind::Empty && (is_meant || !has_repeats)).then_some((
                is_row_number,
                has_repeats,
                rank,
                index,
            ))
        };
        let best = self.grid.columns.iter().zip(&self.columns).enumerate().filter_map(faults).min();
        let Some((.., index)) = best else { return Ok(None) };
        if let Some((role @ Role::Ignored, _)) = &mut self.columns[index].verdict {
            *role = Role::Sample;
        }
        Ok(Some(index))
    }
}

/// Whether the values are like `K0412` or `943 476 5919`, or long whole numbers. Counts and prices can be as long as
/// record numbers, but are then rounded.
pub(super) fn are_codes(coded: &Coded, is_whole: bool) -> bool {
    let mut levels = coded.levels.iter();
    if is_whole {
        let is_long =
            |level: &String| level.parse().is_ok_and(|number: f64| number >= LEAST_BARE_RECORD_NUMBER);
        return levels.clone().all(is_long) && levels.any(|level| !level.ends_with('0'));
    }
    levels.all(|level| {
        let is_phrase = level.contains(' ') && level.contains(char::is_alphabetic);
        level.contains(|c: char| c.is_ascii_digit()) && !is_phrase && !level.contains('/')
    })
}
