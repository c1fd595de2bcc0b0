//! Exports with a row for each feature, and columns of samples among others.

use super::profile::{Headings, Profile};
use super::{declarations, feature_names};
use crate::column::{Column, Declared};
use crate::grid::Grid;
use crate::lexicon::Meaning;
use crate::lists::remove_where;
use fs_core::wording::{count, quoted};

/// Whether a column holds measurements is judged by so many of its values.
const JUDGED_VALUES: usize = 200;

/// The columns that are samples.
pub(super) struct Samples {
    is_sample: Vec<bool>,
    /// The number of letters in what their headings start with.
    prefix_length: usize,
}

impl Samples {
    pub fn find(grid: &Grid, headings: &Headings, profile: &Profile, prefixes: &str) -> Option<Self> {
        // Columns that name samples or values belong to a long table, or to one with samples in rows.
        if headings.find("sample sampleid samplename run tumorsamplebarcode").is_some() {
            return None;
        }
        let is_open = |index: usize| {
            let column = &grid.columns[index];
            !headings.is_in(profile.ids, index)
                && !headings.is_in(profile.technical, index)
                && !column.name.is_empty()
                && column.stored().is_some()
                && !holds_words(grid, column)
        };
        prefixes.split(' ').find_map(|prefix| {
            let has_prefix =
                |index: usize| headings.0[index].strip_prefix(prefix).is_some_and(|name| !name.is_empty());
            let is_sample: Vec<bool> =
                (0..grid.columns.len()).map(|index| has_prefix(index) && is_open(index)).collect();
            is_sample.contains(&true).then_some(Self { is_sample, prefix_length: prefix.len() })
        })
    }

    /// Puts the samples in rows, named without their prefix.
    pub fn turn(self, mut grid: Grid, headings: &Headings, profile: &Profile) -> Grid {
        let ids: Vec<usize> = headings.all(profile.ids).collect();
        let names = Column::annotation(
            &grid.columns[ids[0]].name,
            Declared::RowNames,
            grid.by_stored_row(feature_names(&grid, &ids, &grid.rows)),
        );
        let declared = declarations(&grid, headings, profile, &grid.rows);
        let is_fact = |index: usize| {
            !self.is_sample[index]
                && index != ids[0]
                && (ids.contains(&index) || holds_words(&grid, &grid.columns[index]))
        };
        let is_kept: Vec<bool> =
            (0..grid.columns.len()).map(|index| self.is_sample[index] || is_fact(index)).collect();
        let kept = (0..is_kept.len()).filter(|&index| is_kept[index]);
        let facts = kept.enumerate().filter(|&(_, index)| !self.is_sample[index]).map(|(place, _)| place + 1);
        let facts: Vec<usize> = std::iter::once(0).chain(facts).collect();
        remove_where(&mut grid.columns, |index| !is_kept[index]);
        grid.columns.insert(0, names);

        let mut grid = grid.turned(&facts);
        for (index, declared) in declared.into_iter().enumerate() {
            // A row of words, such as one of labels that the user added, is left to be inferred.
            if declared != Declared::Numbers || !grid.is_text(&grid.columns[index]) {
                grid.columns[index].declared = declared;
            }
        }
        let mut source = String::new();
        if let Some(mut full) = grid.columns.pop_if(|_| self.prefix_length > 0) {
            let split: Vec<_> = grid.texts(&full).map(|heading| self.split(&heading)).collect();
            source = format!(" in the {} columns", quoted(&split[0].0));
            let names = grid.by_stored_row(split.into_iter().map(|(_, name)| name).collect());
            // A sample sheet may spell out the headings.
            (full.name, full.declared) =
                ("heading".to_owned(), Declared::Ignored("the heading of the sample's column"));
            grid.columns.extend([full, Column::annotation("sample", Declared::RowNames, names)]);
        }
        grid.note(format!("read as {}, with {}{source}", profile.name, count(grid.rows.len(), "sample")));
        grid
    }

    /// A heading's prefix, and the sample's name after it.
    fn split(&self, heading: &str) -> (String, String) {
        let mut letters = heading.char_indices().filter(|(_, c)| c.is_alphanumeric());
        let (prefix, name) = heading.split_at(letters.nth(self.prefix_length).map_or(0, |(at, _)| at));
        (prefix.trim_end_matches(|c: char| !c.is_alphanumeric()).to_owned(), name.to_owned())
    }
}

fn holds_words(grid: &Grid, column: &Column) -> bool {
    let meanings = grid.meanings(column).take(JUDGED_VALUES);
    2 * meanings.clone().filter(|&meaning| meaning == Meaning::Text).count() > meanings.count()
}
