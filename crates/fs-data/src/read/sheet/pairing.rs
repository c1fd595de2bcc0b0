//! Which ids of the data go with which column of a sample sheet.

use std::borrow::Cow;

use super::likeness::Likeness;
use crate::read::ReadOptions;
use crate::read::error::{ReadError, Result};
use crate::read::identity::{self, Naming};
use fs_core::wording::listed;
use fs_formats::Grid;

/// Our ids and the sheet's, and how alike they are.
pub(super) struct Pairing {
    pub ours: Ids,
    pub theirs: Ids,
    pub likeness: Likeness,
}

impl Pairing {
    /// The pairing that matches the most of our ids. The strictest likeness wins a tie.
    pub fn find(grid: &Grid, sheet: &Grid, options: &ReadOptions) -> Result<Self> {
        let (mut ours, mut theirs) = (id_columns(grid, options, false), id_columns(sheet, options, true));
        if !grid.is_oriented && !grid.is_numbered {
            ours.push(Ids {
                column: None,
                texts: grid.columns.iter().map(|column| column.name.clone()).collect(),
            });
        }
        let (mut best, mut most) = (None, 0);
        for likeness in Likeness::ALL {
            for (i, j) in (0..ours.len()).flat_map(|i| (0..theirs.len()).map(move |j| (i, j))) {
                let n_matched = likeness.rows(&ours[i].texts, &theirs[j].texts).iter().flatten().count();
                if n_matched > most {
                    (best, most) = (Some((i, j, likeness)), n_matched);
                }
            }
            // Looser spellings of every gene's name are slow to make, and the sheet has no row left to match.
            if most >= sheet.rows.len() {
                break;
            }
        }
        let (i, j, likeness) = best.ok_or_else(|| no_match(&ours, &theirs))?;
        Ok(Self { ours: ours.swap_remove(i), theirs: theirs.swap_remove(j), likeness })
    }
}

/// A list of what may be ids, and the column that holds it; `None` stands for the header.
pub(super) struct Ids {
    pub column: Option<usize>,
    pub texts: Vec<String>,
}

/// The columns that may name a grid's rows. Row numbers do not, since that would be a join by position.
pub(super) fn id_columns(grid: &Grid, options: &ReadOptions, is_sheet: bool) -> Vec<Ids> {
    const MOST: usize = 20;
    let chosen = options.id.as_deref().and_then(|name| grid.find(name));
    let may_hold_ids = |index: usize| match identity::naming(grid, &grid.columns[index]) {
        Some(naming) => naming != Naming::RowNumber,
        None if index == 0 => is_sheet || grid.is_text(&grid.columns[0]),
        None => is_sheet && grid.is_text(&grid.columns[index]),
    };
    let indices = match chosen {
        Some(index) => vec![index],
        None => (0..grid.columns.len()).filter(|&index| may_hold_ids(index)).take(MOST).collect(),
    };
    let texts = |index: usize| grid.texts(&grid.columns[index]).map(Cow::into_owned).collect();
    indices.into_iter().map(|index| Ids { column: Some(index), texts: texts(index) }).collect()
}

fn no_match(ours: &[Ids], theirs: &[Ids]) -> ReadError {
    let examples = |lists: &[Ids]| {
        let some = listed(lists.iter().take(3).flat_map(|ids| ids.texts.iter().take(3)));
        if some.is_empty() { "no ids".to_owned() } else { some }
    };
    ReadError::new(format!(
        "no id of the sample sheet is in the data: it has {}, and they have {}",
        examples(theirs),
        examples(ours)
    ))
    .help("samples are joined by id, never by position: make the ids equal, or name their column with --id")
}
