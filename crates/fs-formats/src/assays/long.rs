//! Tables with a row for each measurement.

use foldhash::HashSet;

use super::profile::{Headings, Long, Profile, key, reasons};
use super::profiles::{FEATURES, SAMPLES};
use super::{declarations, feature_names};
use crate::cell::Cell;
use crate::coded::Coded;
use crate::column::{Column, Declared};
use crate::error::{FormatError, Result};
use crate::grid::Grid;
use crate::lexicon::Meaning;
use crate::limits;
use crate::spelling::is_in;
use fs_core::Remedy;
use fs_core::wording::{count, listed, quoted};

/// A table with more columns than this has its measurements side by side.
const MOST_COLUMNS: usize = 100;
/// Whatever its heading, a column with so many words for each sample names features, and no visits or sites.
const MANY_FEATURES: usize = 12;
/// Beside its values, a long table may have this many columns of numbers that vary, such as an error and a p-value.
const MOST_MEASURES: usize = 3;
/// Whether a column has many words is judged by so many rows.
const PROBES: usize = 500;

const PIVOT_IT: &str = "reshape it to one row for each sample and one column for each feature, for instance with \
                        tidyr's pivot_wider or pandas' pivot";

/// Which sample and feature each row of a long table belongs to.
pub(super) struct Pivot<'a> {
    profile: &'a Profile,
    layout: &'a Long,
    /// The columns of the samples, the features and the values.
    columns: [usize; 3],
    samples: Coded,
    features: Coded,
}

impl<'a> Pivot<'a> {
    pub fn find(grid: &Grid, headings: &Headings, profile: &'a Profile, layout: &'a Long) -> Option<Self> {
        let feature = headings.find(layout.keys).or(headings.find(profile.ids))?;
        let columns = [headings.find(layout.samples)?, feature, headings.find(layout.values)?];
        let [samples, features] = [0, 1].map(|side| grid.coded(&grid.columns[columns[side]]));
        // A wide table may have such headings too, like the heart data's `cp` and `target`.
        let is_long = 2 * n_pairs(&samples, &features) > 3 * samples.levels.len()
            && grid.columns[columns[2]].stored().is_some();
        let has_named_features = !layout.has_replicates || grid.is_text(&grid.columns[feature]);
        (is_long && has_named_features).then_some(Self { profile, layout, columns, samples, features })
    }

    /// The table with one row for each sample.
    pub fn apply(mut self, mut grid: Grid, headings: &Headings, stored_bytes: u64) -> Result<Grid> {
        self.drop_control_samples(&mut grid, headings);
        let (n_samples, n_features) = (self.samples.levels.len(), self.features.levels.len());
        limits::check_sparse(stored_bytes, n_samples, n_features)?;
        if n_samples == 0 || n_features == 0 {
            return Err(FormatError::absent("the table holds only control samples"));
        }
        let (cells, has_averaged) = self.cells(&grid, headings)?;
        let [of_samples, of_features] = [&self.samples, &self.features].map(|coded| first_rows(&grid, coded));
        let ids: Vec<usize> = headings.all(self.profile.ids).collect();
        let names = feature_names(&grid, &ids, &of_features);
        let declared = declarations(&grid, headings, self.profile, &of_features);

        let at = |index: usize, declared, rows: &[usize]| {
            let column = &grid.columns[index];
            Column {
                levels: column.levels.clone(),
                ..Column::annotation(
                    &column.name,
                    declared,
                    rows.iter().map(|&row| grid.text(row, column).into_owned()).collect(),
                )
            }
        };
        let mut facts =
            vec![Column::annotation(&grid.columns[ids[0]].name, Declared::RowNames, names.clone())];
        facts.extend(ids[1..].iter().map(|&index| at(index, Declared::Nothing, &of_features)));
        let mut annotations = vec![at(self.columns[0], Declared::RowNames, &of_samples)];
        for (index, column) in grid.columns.iter().enumerate() {
            let is_open = !self.columns.contains(&index)
                && !ids.contains(&index)
                && !headings.is_in(self.profile.technical, index);
            if headings.is_in(self.layout.batches, index) {
                annotations.extend(
                    (grid.coded(column).levels.len() > 1).then(|| at(index, Declared::Batches, &of_samples)),
                );
            } else if is_open && is_constant_within(&grid, column, &self.samples, &of_samples) {
                annotations.push(at(index, column.declared, &of_samples));
            }
        }

        let values = quoted(&grid.columns[self.columns[2]].name);
        let mut grid = grid.rebuilt(names, cells);
        grid.columns.iter_mut().zip(declared).for_each(|(column, declared)| column.declared = declared);
        grid.columns.extend(annotations);
        grid.feature_facts = facts;
        let (samples, features) = (count(n_samples, "sample"), count(n_features, "feature"));
        let averaged = if has_averaged { ", with replicates averaged" } else { "" };
        grid.note(format!("read as {}: {values} of {features} in {samples}{averaged}", self.profile.name));
        Ok(grid)
    }

    /// Leaves out the rows of control samples, and those with no sample or no feature, such as empty wells.
    fn drop_control_samples(&mut self, grid: &mut Grid, headings: &Headings) {
        let controls = reasons(self.layout.control_samples, grid, headings, &grid.rows);
        let dropped = Coded::new(self.samples.codes.iter().zip(&controls), |(code, reason)| {
            Some(self.samples.levels[reason.and(*code)? as usize].clone())
        });
        if !dropped.levels.is_empty() {
            grid.note(format!("left out the control samples: {}", listed(&dropped.levels)));
        }
        let mut is_kept = (0..controls.len()).map(|at| {
            controls[at].is_none() && self.samples.codes[at].and(self.features.codes[at]).is_some()
        });
        grid.rows.retain(|_| is_kept.next() == Some(true));
        [self.samples, self.features] = [0, 1].map(|side| grid.coded(&grid.columns[self.columns[side]]));
    }

    /// The cells, column after column, and whether any is the mean of different values. A word such as
    /// `Undetermined` counts only if no replicate has a number.
    fn cells(&self, grid: &Grid, headings: &Headings) -> Result<(Vec<Cell>, bool)> {
        let (column, n_samples) = (&grid.columns[self.columns[2]], self.samples.levels.len());
        let mut cells = vec![Cell::GAP; n_samples * self.features.levels.len()];
        let (mut n_numbers, mut has_averaged) = (vec![0_u32; cells.len()], false);
        let failures = reasons(self.layout.failures, grid, headings, &grid.rows);
        for (at, cell) in column.stored().into_iter().flat_map(|index| grid.cells(index)).enumerate() {
            let (Some(sample), Some(feature), None) =
                (self.samples.codes[at], self.features.codes[at], failures[at])
            else {
                continue;
            };
            let place = feature as usize * n_samples + sample as usize;
            if !self.layout.has_replicates && cells[place] != Cell::GAP {
                let [sample, feature] =
                    [&self.samples.levels[sample as usize], &self.features.levels[feature as usize]];
                return Err(FormatError::ambiguous(format!(
                    "this long table has several rows for {} in {}",
                    quoted(feature),
                    quoted(sample)
                ))
                .at(grid.line(grid.rows[at]))
                .help(format!("give each sample an id of its own, or {PIVOT_IT}")));
            }
            match grid.lexicon.meaning(cell).number() {
                Some(value) => {
                    let mean = if n_numbers[place] == 0 { value } else { cells[place].value() };
                    n_numbers[place] += 1;
                    has_averaged |= mean != value;
                    cells[place] = Cell::number(if mean == value {
                        mean
                    } else {
                        mean + (value - mean) / f64::from(n_numbers[place])
                    });
                }
                None if cells[place] == Cell::GAP => cells[place] = cell,
                None => {}
            }
        }
        Ok((cells, has_averaged))
    }
}

/// The first stored row of each level.
fn first_rows(grid: &Grid, coded: &Coded) -> Vec<usize> {
    let mut rows = Vec::new();
    for (&row, &code) in grid.rows.iter().zip(&coded.codes) {
        rows.extend((code == Some(rows.len() as u32)).then_some(row));
    }
    rows
}

fn is_constant_within(grid: &Grid, column: &Column, sets: &Coded, first_rows: &[usize]) -> bool {
    let mut rows = grid
        .rows
        .iter()
        .zip(&sets.codes)
        .filter_map(|(&row, code)| Some((row, first_rows[(*code)? as usize])));
    rows.all(|(row, first)| grid.text(row, column) == grid.text(first, column))
}

fn n_pairs(a: &Coded, b: &Coded) -> usize {
    a.codes.iter().zip(&b.codes).filter_map(|(a, b)| a.zip(*b)).collect::<HashSet<_>>().len()
}

/// Fails if one column names features and another one samples, with most pairs of them in a row of their own. Read
/// as it stands, such a table would have a sample for each measurement.
pub(super) fn refuse_unknown(grid: &Grid) -> Result<()> {
    if grid.columns.len() > MOST_COLUMNS {
        return Ok(());
    }
    let is_headed = |column: &Column| is_in(FEATURES, &key(&column.name));
    let has_many_words = |column: &Column| {
        // Even steps alone could meet the same few features again and again.
        let spread = grid.rows.iter().step_by(grid.rows.len().div_ceil(PROBES));
        let probes = grid.rows.iter().take(PROBES).chain(spread);
        probes.map(|&row| grid.text(row, column)).collect::<HashSet<_>>().len() >= MANY_FEATURES
    };
    let worded = || grid.columns.iter().filter(|column| grid.is_text(column));
    let mut of_features = worded().filter(|column| is_headed(column) || has_many_words(column)).peekable();
    if of_features.peek().is_none() {
        return Ok(());
    }
    let may_name_samples = |column: &&Column| {
        is_in(SAMPLES, &key(&column.name))
            || (column.stored() == Some(0) || grid.is_text(column)) && has_many_words(column)
    };
    let of_samples: Vec<_> =
        grid.columns.iter().filter(may_name_samples).map(|column| (column, grid.coded(column))).collect();
    for (feature, features) in of_features.map(|column| (column, grid.coded(column))) {
        for (sample, samples) in &of_samples {
            let (n_rows, n_possible) = (grid.rows.len(), samples.levels.len() * features.levels.len());
            let is_crossed =
                samples.levels.len() > 1 && features.levels.len() > 2 && n_possible <= 2 * n_rows && {
                    let n_pairs = n_pairs(samples, &features);
                    2 * n_pairs > n_possible && 3 * n_pairs >= n_rows && n_pairs > 2 * samples.levels.len()
                };
            // Many patients at many visits are crossed too, but have several measurements side by side.
            let varies = |column: &&Column| {
                grid.meanings(column).next().and_then(Meaning::number).is_some()
                    && [samples, &features]
                        .iter()
                        .all(|sets| !is_constant_within(grid, column, sets, &first_rows(grid, sets)))
            };
            if is_crossed
                && (is_headed(feature) || grid.columns.iter().filter(varies).count() <= MOST_MEASURES)
            {
                let remedy =
                    Remedy::new(format!("{PIVOT_IT}; or, if each row is a sample of its own, pass "))
                        .set("group", &sample.name);
                let (sample, feature) = (quoted(&sample.name), quoted(&feature.name));
                return Err(FormatError::unsupported(format!(
                    "this is a long table, with a row for each pair of {sample} and {feature}"
                ))
                .help(remedy));
            }
        }
    }
    Ok(())
}
