//! The vectors beside a MATLAB or R matrix, which label or name one of its sides.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use crate::ParseOptions;
use crate::column::{Column, Declared};
use crate::error::{FormatError, Result};
use crate::grid::Grid;
use crate::lists::only;
use crate::spelling::{is_in, words};
use fs_core::Remedy;
use fs_core::wording::listed;

/// What workspaces call their label by custom, as the last word of its name.
const CUSTOMARY: &str = "y gnd class classes label labels target";

/// A named vector, as text.
#[derive(Clone, Default)]
pub(super) struct Vector {
    pub name: String,
    pub texts: Vec<String>,
    pub declared: Declared,
    pub levels: Vec<String>,
    /// The name of each element; empty if they have none.
    pub keys: Vec<String>,
    /// It is a column of another table, which is joined by id and never by position.
    pub needs_keys: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Rows,
    Columns,
}

impl Vector {
    pub fn into_column(self) -> Column {
        Column { levels: self.levels, ..Column::annotation(self.name, self.declared, self.texts) }
    }

    fn n_distinct(&self) -> usize {
        self.texts.iter().collect::<HashSet<_>>().len()
    }

    fn holds_names(&self) -> bool {
        self.texts.iter().any(|text| text.parse::<f64>().is_err())
            && 3 * self.n_distinct() > 2 * self.texts.len()
    }

    fn holds_classes(&self) -> bool {
        (2..=self.texts.len() / 2).contains(&self.n_distinct())
    }

    fn is_customary(&self) -> bool {
        !self.needs_keys && words(&self.name).last().is_some_and(|word| is_in(CUSTOMARY, word))
    }

    /// The vector in the order of `names`, if its keys are distinct and match at least half of the shorter list.
    fn ordered_as(&self, names: &[String]) -> Option<Self> {
        let places: HashMap<&String, &String> = self.keys.iter().zip(&self.texts).collect();
        let found: Vec<_> = names.iter().map(|name| places.get(name)).collect();
        let least = names.len().min(self.keys.len()).div_ceil(2).max(1);
        (places.len() == self.keys.len() && found.iter().flatten().count() >= least).then(|| Self {
            texts: found
                .into_iter()
                .map(|text| text.map_or_else(String::new, |&text| text.clone()))
                .collect(),
            ..self.clone()
        })
    }
}

/// Finds the samples' side of a matrix by the vector that labels it, and annotates them with every vector that
/// fits that side. Features with no names take those of the first vector of names that fits them.
pub(super) fn annotate(mut grid: Grid, vectors: Vec<Vector>, options: &ParseOptions<'_>) -> Result<Grid> {
    let placed = place(&grid, vectors, options);
    let side = if grid.is_oriented { Some(Side::Rows) } else { side_of_samples(&grid, &placed, options)? };
    let (of_rows, of_columns): (Vec<_>, Vec<_>) =
        placed.into_iter().partition(|(side, _)| *side == Side::Rows);
    let [mut of_rows, mut of_columns] =
        [of_rows, of_columns].map(|placed| Vec::from_iter(placed.into_iter().map(|(_, vector)| vector)));
    if side == Some(Side::Columns) {
        let has_sample_names = !grid.is_numbered;
        grid = grid.turned(&[]);
        grid.columns.retain(|column| has_sample_names || column.declared != Declared::RowNames);
        (of_rows, of_columns) = (of_columns, of_rows);
    }
    let names_among = |vectors: Vec<Vector>| vectors.into_iter().find(Vector::holds_names);
    if let Some(names) = names_among(of_columns).filter(|_| grid.is_numbered) {
        grid.columns.iter_mut().zip(names.texts).for_each(|(column, name)| column.name = name);
        grid.is_numbered = false;
    }
    if side.is_some() {
        declare_label(&mut of_rows);
        let taken: HashSet<String> = grid.columns.iter().map(|column| column.name.clone()).collect();
        for mut vector in of_rows.into_iter().filter(|vector| !taken.contains(&vector.name)) {
            vector.texts = grid.by_stored_row(vector.texts);
            grid.columns.push(vector.into_column());
        }
        grid.is_oriented = true;
    } else if row_names(&grid).is_empty() && grid.rows.len() != grid.stored_columns().count() {
        grid.columns.extend(
            names_among(of_rows).map(|names| Vector { declared: Declared::RowNames, ..names }.into_column()),
        );
    }
    Ok(grid)
}

fn row_names(grid: &Grid) -> Vec<String> {
    let column = grid.columns.iter().find(|column| column.declared == Declared::RowNames);
    column.into_iter().flat_map(|column| grid.texts(column)).map(Cow::into_owned).collect()
}

/// Each vector that fits a side, by the names of its elements or else by its length, in that side's order.
fn place(grid: &Grid, vectors: Vec<Vector>, options: &ParseOptions<'_>) -> Vec<(Side, Vector)> {
    let columns: Vec<String> = grid.stored_columns().map(|column| column.name.clone()).collect();
    let mut lengths = [(Side::Rows, grid.rows.len()), (Side::Columns, columns.len())];
    if options.transpose && !grid.is_oriented {
        lengths.reverse();
    }
    let names =
        [(Side::Rows, row_names(grid)), (Side::Columns, if grid.is_numbered { Vec::new() } else { columns })];
    let place = |vector: Vector| {
        let mut named = names.iter().filter(|_| !vector.keys.is_empty());
        named.find_map(|(side, names)| Some((*side, vector.ordered_as(names)?))).or_else(|| {
            let (side, _) =
                lengths.iter().find(|(_, length)| *length == vector.texts.len() && !vector.needs_keys)?;
            Some((*side, vector))
        })
    };
    vectors.into_iter().filter_map(place).collect()
}

/// The side of the vector that the user named, or else of the customary ones, of those with classes, or of any
/// that are no names.
fn side_of_samples(
    grid: &Grid,
    placed: &[(Side, Vector)],
    options: &ParseOptions<'_>,
) -> Result<Option<Side>> {
    let is_chosen =
        |vector: &Vector| options.label.is_some_and(|label| vector.name.eq_ignore_ascii_case(label));
    let tests: [&dyn Fn(&Vector) -> bool; 4] =
        [&is_chosen, &Vector::is_customary, &Vector::holds_classes, &|vector| !vector.holds_names()];
    // A table with words in it holds its own label, unless a vector is plainly one.
    let has_words = grid.stored_columns().any(|column| grid.is_text(column));
    for test in &tests[..if has_words { 2 } else { tests.len() }] {
        let passing: Vec<_> = placed.iter().filter(|(_, vector)| test(vector)).collect();
        let Some(&(side, first)) = passing.first() else { continue };
        let Some((_, rival)) = passing.iter().find(|(other, _)| other != side) else {
            return Ok(Some(*side));
        };
        let names = listed(passing.iter().map(|(_, vector)| &vector.name));
        return Err(FormatError::ambiguous(format!("the vectors {names} fit different sides of the matrix"))
            .help(
                Remedy::new("name the one that labels the samples: ")
                    .set("label", &first.name)
                    .text(" or ")
                    .set("label", &rival.name),
            ));
    }
    Ok(None)
}

/// A customary name declares the label, unless another vector holds classes too.
fn declare_label(vectors: &mut [Vector]) {
    let sole = only(vectors.iter_mut().filter(|vector| vector.is_customary() || vector.holds_classes()));
    if let Some(label) = sole.filter(|vector| vector.is_customary()) {
        label.declared = Declared::Label;
    }
}
