//! From a grid with samples in rows to a data set for training.

use super::error::{ReadError, Result};
use super::identity::{self, Identity};
use super::{ReadOptions, counts, label, values};
use crate::read::names::require;
use crate::{Dataset, Origin};
use fs_core::wording::{count, listed, quoted};
use fs_formats::lists::numbered;
use fs_formats::lists::remove_where;
use fs_formats::{Declared, Grid};

pub(super) struct Labelled {
    pub data: Dataset,
    /// The name of the label's column.
    pub label: String,
    pub notes: Vec<String>,
}

impl Labelled {
    pub fn new(mut grid: Grid, mut origin: Origin, options: &ReadOptions) -> Result<Self> {
        grid.store_by_columns();
        apply_choices(&mut grid, options)?;
        let index = label::find(&mut grid, options)?;
        let (label, classes) = label::take(&mut grid, index)?;
        if classes.levels.is_empty() {
            return Err(ReadError::new(format!("the label {} is empty", quoted(&label)))
                .help("choose another with --label"));
        }
        let mut identity = identity::take(&mut grid, options, &classes, &mut origin)?;
        options.as_feature.iter().chain(&options.categorical).for_each(|name| grid.store_annotation(name));
        if classes.codes.contains(&None) {
            drop_unlabelled(&mut grid, &mut identity, &classes.codes);
        }

        let (table, mut notes) = values::into_table(grid, identity.ids)?;
        let mut table = table.with_origin(origin);
        let labels: Vec<usize> = classes.codes.iter().flatten().map(|&code| code as usize).collect();
        let note = match options.literal {
            true => counts::normalize_literally(&mut table, &labels, options)?,
            false => counts::normalize(&mut table, options)?,
        };
        notes.extend(note.map(|note| note.to_string()));
        let mut data = Dataset::from_codes(table, classes.levels, labels)?;
        if let Some(groups) = &identity.groups {
            data = data.with_groups(groups)?;
        }
        if let Some(positive) = &options.positive {
            data = data.with_positive(positive)?;
        }
        Ok(Self { data, label, notes })
    }
}

/// Drops the columns that the user does not want, and marks those that they say are categories.
fn apply_choices(grid: &mut Grid, options: &ReadOptions) -> Result<()> {
    for name in &options.as_feature {
        require(grid, name, "--as-feature")?;
    }
    for name in &options.categorical {
        let index = require(grid, name, "--categorical")?;
        grid.columns[index].declared = Declared::Categories;
    }
    let mut is_dropped = vec![false; grid.columns.len()];
    for pattern in &options.drop {
        for index in matching(grid, pattern)? {
            is_dropped[index] = true;
        }
    }
    let needed = [&options.label, &options.id, &options.group];
    for index in needed.into_iter().filter_map(|name| grid.find(name.as_deref()?)) {
        is_dropped[index] = false;
    }
    remove_where(&mut grid.columns, |index| is_dropped[index]);
    Ok(())
}

/// The column of this name or, if it ends in `*`, those that start so.
fn matching(grid: &Grid, pattern: &str) -> Result<Vec<usize>> {
    if let Some(prefix) = pattern.strip_suffix('*').filter(|_| grid.find(pattern).is_none()) {
        let indices = (0..grid.columns.len()).filter(|&index| grid.columns[index].name.starts_with(prefix));
        let indices: Vec<usize> = indices.collect();
        if !indices.is_empty() {
            return Ok(indices);
        }
    }
    Ok(vec![require(grid, pattern, "--drop")?])
}

fn drop_unlabelled(grid: &mut Grid, identity: &mut Identity, codes: &[Option<u32>]) {
    let is_unlabelled = |row: usize| codes[row].is_none();
    let dropped = remove_where(identity.ids.get_or_insert_with(|| numbered(codes.len())), is_unlabelled);
    remove_where(&mut grid.rows, is_unlabelled);
    if let Some(groups) = &mut identity.groups {
        remove_where(groups, is_unlabelled);
    }
    let samples = count(dropped.len(), "sample");
    grid.note(format!("left out {samples} with no label: {}", listed(&dropped)));
}
