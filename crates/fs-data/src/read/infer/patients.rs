//! Which samples come from one patient. Grouping too much costs a little power, and too little gives false signal.

mod stems;

use std::cmp::Reverse;

use foldhash::HashSet;
use fs_core::Remedy;
use fs_core::wording::{count, quoted};
use fs_formats::{Coded, Column, Grid, Meaning, Note};
use ndarray::{Array2, ShapeBuilder};

use super::contents::numbers;
use super::heading::Says;
use super::ids::are_codes;
use super::{Evidence, Inference, Target};
use crate::read::error::ReadErrorKind::BadValue;
use crate::read::error::Result;
use crate::related::{Likeness, merged};
use crate::{Grouping, Kind, Reason, Role, Table};

/// Patients are at least this many, and either more than the samples that each has, or that many.
const LEAST_SETS: usize = 6;
const MANY_SETS: usize = 20;
/// Sets that are larger than this on average are no patients, however many there are.
const LARGEST_SETS: usize = 1000;
/// Sets that are hardly more than the classes may be the classes themselves.
const SETS_PER_CLASS: usize = 3;
/// Codes name patients without further evidence if they come this often at most, on average.
const MOST_ROWS_PER_CODE: usize = 6;
/// Long numbers do so only if one row in this many repeats an earlier one, since a few ties may be chance.
const ROWS_PER_REPEAT: usize = 4;
/// Rows are compared on up to this many features, in up to that many sets. Only the first few rows of a set count, so
/// that one large set, such as the zeros of a measurement, cannot decide.
const MOST_PROBES: usize = 300;
const MOST_PROBED_SETS: usize = 200;
const PROBED_ROWS: usize = 4;
/// Ids are cut into stems in up to this many columns.
const MOST_ID_COLUMNS: usize = 6;

/// A way to sort the rows into sets: by a column, or by a part of the ids in it.
struct Candidate {
    column: usize,
    is_stem: bool,
    sets: Coded,
}

impl Inference<'_> {
    /// Each row's patient, merged from every grouping that the options, the ids or the values show.
    pub(super) fn find_patients(&mut self, target: Target) -> Result<Option<Vec<usize>>> {
        let (grid, label) = (self.grid, &self.grid.columns[target.label()]);
        let has_outcome = |row: usize| grid.meaning(row, label) != Meaning::Gap;
        let mut patients = None;
        if let Some(index) = self.options.group.as_deref().and_then(|name| grid.find(name)) {
            let sets = of_column(grid, &grid.columns[index], has_outcome, &mut self.notes)?;
            self.group(&mut patients, &Candidate { column: index, is_stem: false, sets }, Reason::Asked);
            return Ok(patients);
        }
        self.group_by_ids(&mut patients, has_outcome)?;
        let n_classes = if let Target::Classes(_) = target { grid.coded(label).levels.len() } else { 0 };
        self.group_by_values(&mut patients, SETS_PER_CLASS * n_classes);
        Ok(patients)
    }

    fn group_by_ids(
        &mut self,
        patients: &mut Option<Vec<usize>>,
        has_outcome: impl Fn(usize) -> bool + Copy,
    ) -> Result<()> {
        let grid = self.grid;
        let is_complete = |&index: &usize| gaps(grid, &grid.columns[index], has_outcome).next().is_none();
        let of_patients: Vec<usize> = self.with_role(Role::Patient).collect();
        let own: Vec<usize> = of_patients.iter().copied().chain(self.with_role(Role::Sample)).collect();
        let is_other_id = |&index: &usize| {
            self.columns[index].verdict.is_some_and(|(_, why)| why == Reason::Heading)
                && self.columns[index].says.names_rows()
        };
        let others: Vec<usize> = self.with_role(Role::Ignored).filter(is_other_id).collect();
        for &index in own.iter().chain(&others).filter(|&&index| !grid.is_empty(&grid.columns[index])) {
            // The first kind of id that a table has must be complete. A second is often filled in for some rows only.
            let peers = if of_patients.is_empty() { &own } else { &of_patients };
            let (column, is_main) = (&grid.columns[index], peers.contains(&index));
            let sets = if is_main && !peers.iter().any(is_complete) {
                of_column(grid, column, has_outcome, &mut self.notes)?
            } else {
                grid.coded(column).tidy().0
            };
            if sets.has_repeats() && (is_main && patients.is_none() || are_many_small_sets(&sets)) {
                let reason = self.columns[index].verdict.map_or(Reason::Heading, |(_, reason)| reason);
                self.group(patients, &Candidate { column: index, is_stem: false, sets }, reason);
            }
        }
        Ok(())
    }

    /// Tries the finest groupings first. A coarser one must then show that *different* patients are alike, which
    /// relatives are, and those who merely share an age are not.
    fn group_by_values(&mut self, patients: &mut Option<Vec<usize>>, least_sets: usize) {
        let (grid, literal) = (self.grid, self.options.literal);
        let mut candidates = self.candidates();
        // A few donors may give many cells each. Codes like `D3` tell them from tissues, which are alike too.
        let are_donors = |sets: &Coded| {
            let is_code = |level: &String| level.contains(char::is_alphabetic);
            !literal && sets.has_repeats() && are_codes(sets, false) && sets.levels.iter().all(is_code)
        };
        candidates.retain(|Candidate { sets, .. }| {
            sets.levels.len() >= least_sets.max(LEAST_SETS) && (are_many_small_sets(sets) || are_donors(sets))
        });
        candidates.sort_by_key(|candidate| Reverse(candidate.sets.levels.len()));
        for candidate in candidates {
            let Candidate { column, is_stem, ref sets } = candidate;
            let known = self.columns[column];
            let (n_sets, n_rows) = (sets.levels.len(), sets.n_present());
            let are_codes = !is_stem
                && are_many_small_sets(sets)
                && are_codes(sets, known.is_whole)
                && (n_sets >= MANY_SETS || column == 0)
                && n_rows <= MOST_ROWS_PER_CODE * n_sets
                && (!known.is_whole || ROWS_PER_REPEAT * (n_rows - n_sets) >= n_rows);
            let is_second_id = || {
                let is_same = |patients: &Vec<usize>| {
                    n_distinct(patients) == n_sets && n_distinct(&merged(patients, &numbered(sets))) == n_sets
                };
                !is_stem
                    && patients.as_ref().is_some_and(is_same)
                    && numbers(grid, &grid.columns[column]).is_sorted()
            };
            if are_codes || is_second_id() {
                self.group(patients, &candidate, Reason::RepeatedCodes);
            } else if !literal && self.are_alike(&candidate, patients.as_deref()) {
                self.group(patients, &candidate, Reason::AlikeRows);
            }
        }
    }

    fn candidates(&self) -> Vec<Candidate> {
        let grid = self.grid;
        let mut candidates = Vec::new();
        for (index, column, known) in self.open() {
            let could_be_many = || {
                numbers(grid, column)
                    .any(|number| number as usize >= LEAST_SETS.max(grid.rows.len() / LARGEST_SETS) - 1)
            };
            if matches!(known.kind, Kind::Categories | Kind::Text) || known.is_whole && could_be_many() {
                let sets = grid.coded(column).tidy().0;
                candidates.push(Candidate {
                    column: index,
                    is_stem: false,
                    sets: filled_down(&sets).unwrap_or(sets),
                });
            }
        }
        let names_rows = |&index: &usize| match self.columns[index] {
            _ if self.options.literal => false,
            known => known
                .verdict
                .map_or(known.kind == Kind::Text, |(role, _)| matches!(role, Role::Sample | Role::Patient)),
        };
        for column in (0..grid.columns.len()).filter(names_rows).take(MOST_ID_COLUMNS) {
            let stems = stems::of(&grid.coded(&grid.columns[column]));
            candidates.extend(stems.into_iter().map(|sets| Candidate { column, is_stem: true, sets }));
        }
        candidates
    }

    /// Whether the rows of a set are far more alike than others, in features other than the candidate itself. Each of
    /// the `patients` that are known counts with one row.
    fn are_alike(&self, candidate: &Candidate, patients: Option<&[usize]>) -> bool {
        let (grid, mut seen) = (self.grid, HashSet::default());
        let mut members = vec![Vec::new(); candidate.sets.levels.len()];
        for (row, code) in candidate.sets.codes.iter().enumerate() {
            let set = code.map(|code| &mut members[code as usize]).filter(|set| set.len() < PROBED_ROWS);
            set.filter(|_| patients.is_none_or(|all| seen.insert(all[row])))
                .into_iter()
                .for_each(|set| set.push(row));
        }
        // Each set is compared with the next, which is a near value if the column is a measurement.
        let is_needed = |&set: &usize| members[set.saturating_sub(1)..=set].iter().any(|rows| rows.len() > 1);
        let sets = (0..members.len()).filter(is_needed).take(MOST_PROBED_SETS);
        let (sets, rows): (Vec<usize>, Vec<usize>) =
            sets.flat_map(|set| members[set].iter().map(move |&row| (set, grid.rows[row]))).unzip();

        let is_measured = |&index: &usize| {
            let Evidence { kind, verdict, .. } = self.columns[index];
            kind == Kind::Numbers
                && index != candidate.column
                && verdict.is_none_or(|(role, _)| role == Role::Feature)
        };
        let measured: Vec<&Column> = (0..grid.columns.len())
            .filter(is_measured)
            .map(|index| &grid.columns[index])
            .filter(|column| column.stored().is_some())
            .collect();
        let probes = Vec::from_iter(measured.iter().step_by(measured.len().div_ceil(MOST_PROBES).max(1)));
        let value = |(row, probe): (usize, usize)| {
            let number = grid.meaning(rows[row], probes[probe]).number();
            number.filter(|number| number.abs() <= Table::MAX_MAGNITUDE).unwrap_or(f64::NAN)
        };
        let table = Table::from_array(Array2::from_shape_fn((rows.len(), probes.len()).f(), value));
        table.is_ok_and(|table| Likeness::of(&table).joins_alike_rows(&sets))
    }

    /// Merges a grouping into the `patients`, unless the two cut across each other, as patients and visits do.
    fn group(&mut self, patients: &mut Option<Vec<usize>>, candidate: &Candidate, reason: Reason) {
        let &Candidate { column, is_stem, ref sets } = candidate;
        let joint = patients.as_ref().map_or_else(|| numbered(sets), |known| merged(known, &numbered(sets)));
        let (before, after) = (patients.as_deref().map(n_distinct), n_distinct(&joint));
        if before.is_some_and(|before| after < LEAST_SETS.min(before)) {
            return;
        }
        // An age may be all that shows the patients, and is a feature all the same.
        if !is_stem && self.columns[column].says != Says::Trait {
            self.columns[column].verdict = Some((Role::Patient, reason));
        }
        if before != Some(after) {
            let name = self.grid.columns[column].name.clone();
            self.schema.grouped_by.push(if is_stem { Grouping::Stem(name) } else { Grouping::Column(name) });
            *patients = Some(joint);
        }
    }
}

pub(super) fn are_many_small_sets(sets: &Coded) -> bool {
    let n_sets = sets.levels.len();
    let size = sets.n_present() / n_sets.max(1);
    sets.has_repeats() && n_sets >= size.clamp(LEAST_SETS, MANY_SETS) && size <= LARGEST_SETS
}

/// The patients in a column that is known to name them. An id that is typed once holds for the rows below it; any
/// other gap, in a stored row that `matters`, could belong to any patient and is an error.
pub(in crate::read) fn of_column(
    grid: &Grid,
    column: &Column,
    matters: impl Fn(usize) -> bool + Copy,
    notes: &mut Vec<Note>,
) -> Result<Coded> {
    let (ids, name, n_gaps) =
        (grid.coded(column).tidy().0, quoted(&column.name), gaps(grid, column, matters).count());
    if n_gaps == 0 {
        return Ok(ids);
    }
    let note = || format!("filled {} in {name} with the id above", count(n_gaps, "gap"));
    filled_down(&ids).inspect(|_| notes.push(note().into())).ok_or_else(|| {
        let remedy = "fill in the ids, so that no patient is on both sides of a split; if each sample has a patient \
                      of its own, leave the column out with ";
        BadValue
            .because(format!("{name} names no patient for {}", count(n_gaps, "sample")))
            .at(gaps(grid, column, matters).next().and_then(|row| grid.line(row)))
            .help(Remedy::new(remedy).set("drop", &column.name))
    })
}

fn gaps<'a>(
    grid: &'a Grid,
    column: &'a Column,
    matters: impl Fn(usize) -> bool + 'a,
) -> impl Iterator<Item = usize> {
    grid.rows.iter().copied().filter(move |&row| grid.meaning(row, column) == Meaning::Gap && matters(row))
}

/// The ids carried down, if each heads a run of rows. A run of over a quarter of the rows is rather a block of
/// samples, such as controls, with no ids.
fn filled_down(ids: &Coded) -> Option<Coded> {
    let longest_run = ids.codes.split(Option::is_some).map(<[_]>::len).max()?;
    let mut above = Some((*ids.codes.first()?)?);
    let codes = ids.codes.iter().map(|&code| {
        above = code.or(above);
        above
    });
    (!ids.has_repeats() && 4 * longest_run <= ids.codes.len())
        .then(|| Coded { levels: ids.levels.clone(), codes: codes.collect() })
}

/// Each row's set. A row with a gap is a set of its own.
fn numbered(sets: &Coded) -> Vec<usize> {
    let mut spare = sets.levels.len()..;
    sets.codes.iter().filter_map(|code| code.map(|code| code as usize).or_else(|| spare.next())).collect()
}

fn n_distinct(sets: &[usize]) -> usize {
    sets.iter().collect::<HashSet<_>>().len()
}
