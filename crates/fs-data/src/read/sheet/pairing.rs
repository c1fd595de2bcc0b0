//! Which ids of the data go with which column of a sample sheet.

use std::borrow::Cow;

use fs_core::Remedy;
use fs_core::wording::{listed, quoted};
use fs_formats::{Column, Declared, Grid};

use super::likeness::Likeness;
use crate::Kind;
use crate::read::ReadOptions;
use crate::read::error::ReadErrorKind::{Ambiguous, Unmatched};
use crate::read::error::{ReadError, Result};
use crate::read::infer::contents::{self, counts_rows};
use crate::read::infer::heading::Says;

/// Ids are sought in this many columns of each file.
const MOST_COLUMNS: usize = 20;

/// Our ids and the sheet's, and how alike they are.
pub(super) struct Pairing {
    /// The column of our ids; `None` stands for the header.
    pub ours: Option<usize>,
    pub theirs: Ids,
    pub likeness: Likeness,
}

impl Pairing {
    /// The pairing that matches the largest share of our ids, since a few of thousands of genes may match by chance.
    /// The strictest likeness wins a tie.
    pub fn find(grid: &Grid, sheet: &Grid, options: &ReadOptions) -> Result<Self> {
        let (mut ours, mut theirs) = (id_columns(grid, options, false), id_columns(sheet, options, true));
        if !grid.is_oriented && !grid.is_numbered {
            let header =
                Ids { column: None, texts: grid.columns.iter().map(|column| column.name.clone()).collect() };
            ours.push(header);
        }
        let n_matched = |likeness: Likeness, ours: &Ids, theirs: &Ids| {
            likeness.rows(&ours.texts, &theirs.texts).iter().flatten().count()
        };
        let (mut best, mut most, mut out_of) = (None, 0, 1);
        for likeness in Likeness::ALL {
            // Looser spellings of every gene's name are slow to make, and needless once the sheet is used up. A sheet of
            // samples must not be taken for one of patients merely because it lacks a few.
            if most >= sheet.rows.len() || likeness == Likeness::Patient && 2 * most > sheet.rows.len() {
                break;
            }
            for (i, j) in (0..ours.len()).flat_map(|i| (0..theirs.len()).map(move |j| (i, j))) {
                let matched = n_matched(likeness, &ours[i], &theirs[j]);
                if matched * out_of > most * ours[i].texts.len() {
                    (best, most, out_of) = (Some((i, j, likeness)), matched, ours[i].texts.len());
                }
            }
        }
        let (i, j, likeness) = best.ok_or_else(|| no_match(&ours, &theirs))?;
        let is_rival = |other: &Ids| {
            other.column.is_some() != ours[i].column.is_some()
                && other.texts.len() < 2 * ours[i].texts.len()
                && n_matched(likeness, other, &theirs[j]) == most
        };
        let Some(rival) = ours.iter().position(is_rival) else {
            return Ok(Self { ours: ours[i].column, theirs: theirs.swap_remove(j), likeness });
        };
        let in_column = if ours[i].column.is_some() { i } else { rival };
        if options.id.is_some() {
            return Ok(Self { ours: ours[in_column].column, theirs: theirs.swap_remove(j), likeness });
        }
        let name = ours[in_column].column.map_or("", |index| &grid.columns[index].name);
        let remedy =
            Remedy::new("pass ").switch("transpose").text(" if the samples are columns, or ").set("id", name);
        Err(Ambiguous
            .because(format!("the ids of the sample sheet are both in the header and in {}", quoted(name)))
            .help(remedy.text(" if they are rows")))
    }
}

/// A list of what may be ids, and the column that holds it; `None` stands for the header.
pub(super) struct Ids {
    pub column: Option<usize>,
    pub texts: Vec<String>,
}

/// The columns that may name a grid's rows. Bare row numbers do not, since that would be a join by position.
pub(super) fn id_columns(grid: &Grid, options: &ReadOptions, is_sheet: bool) -> Vec<Ids> {
    let may_hold_ids = |&(index, column): &(usize, &Column)| {
        let is_first = index == 0 || column.declared == Declared::RowNames;
        let is_headed =
            || (index < MOST_COLUMNS || column.stored().is_none()) && Says::of(&column.name).names_rows();
        if grid.is_text(column) {
            is_sheet
                || is_first
                || matches!(column.declared, Declared::Ignored(_))
                || is_headed()
                || contents::of(grid, column).0 == Kind::Text
        } else {
            (is_headed() || is_first && !counts_rows(grid, column))
                && (is_sheet || contents::of(grid, column).1)
        }
    };
    let indices = match options.id.as_deref().and_then(|name| grid.find(name)) {
        Some(index) => vec![index],
        None => grid
            .columns
            .iter()
            .enumerate()
            .filter(may_hold_ids)
            .map(|(index, _)| index)
            .take(MOST_COLUMNS)
            .collect(),
    };
    let texts = |index: usize| grid.texts(&grid.columns[index]).map(Cow::into_owned).collect();
    indices.into_iter().map(|index| Ids { column: Some(index), texts: texts(index) }).collect()
}

fn no_match(ours: &[Ids], theirs: &[Ids]) -> ReadError {
    let examples = |lists: &[Ids]| {
        let some = listed(lists.iter().take(3).flat_map(|ids| ids.texts.iter().take(3)));
        if some.is_empty() { "no ids".to_owned() } else { some }
    };
    let (ours, theirs) = (examples(ours), examples(theirs));
    let remedy =
        "samples are joined by id, never by position: make the ids equal, or name their column with ";
    Unmatched
        .because(format!("no id of the sample sheet is in the data: it has {theirs}, and they have {ours}"))
        .help(Remedy::new(remedy).setting("id"))
}
