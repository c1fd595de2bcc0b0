//! What every format is parsed into: named columns of cells, with nothing yet decided about them.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet, HashSetExt};

use super::cell::Cell;
use super::coded::Coded;
use super::error::{ReadError, Result};
use super::lexicon::{Lexicon, Meaning};
use super::lists::{only, remove_where};
use super::spelling;
use super::transpose::transpose;
use crate::Origin;
use fs_core::wording::{listed, quoted};

/// What the format, or the user, says that a column is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Role {
    #[default]
    Unknown,
    Numbers,
    Categories,
    Label,
    RowNames,
}

pub(super) enum Content {
    /// The index of a column of the grid's cells.
    Cells(usize),
    /// Facts about each stored row, such as a sample sheet gives. They can label or name it, but are no
    /// feature until they are [stored](Grid::store_annotation).
    Annotation(Vec<String>),
}

pub(super) struct Column {
    pub name: String,
    pub role: Role,
    pub content: Content,
    /// Its line in a file that has features in rows.
    pub line: Option<usize>,
}

impl Column {
    pub fn annotation(name: impl Into<String>, role: Role, texts: Vec<String>) -> Self {
        Self { name: name.into(), role, content: Content::Annotation(texts), line: None }
    }

    /// Its index among the stored columns, unless it is an annotation.
    pub fn stored(&self) -> Option<usize> {
        match self.content {
            Content::Cells(index) => Some(index),
            Content::Annotation(_) => None,
        }
    }
}

/// How cells lie in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    ByRows,
    ByColumns,
}

/// A table in the making. Rows and columns are left out by removing them from `rows` and `columns`, which
/// stay in stored order; no cell moves until [`Grid::take_cells`].
pub(super) struct Grid {
    /// The indices of the stored rows that remain.
    pub rows: Vec<usize>,
    /// The line of each stored row; empty if the file has no line for a sample.
    lines: Vec<usize>,
    pub columns: Vec<Column>,
    pub lexicon: Lexicon,
    pub notes: Vec<String>,
    pub origin: Origin,
    /// Rows are known to be samples.
    pub is_oriented: bool,
    /// The file names no columns, so they are named by number.
    pub is_numbered: bool,
    /// The file omits zeros, so it may omit its last columns altogether.
    pub omits_zeros: bool,
    /// The last line is not terminated, as when a file is cut short.
    pub ends_abruptly: bool,
    cells: Vec<Cell>,
    order: Order,
    /// The stored rows, with any padding, and the stored columns.
    shape: (usize, usize),
}

impl Grid {
    pub fn new(names: Vec<String>, cells: Vec<Cell>, order: Order, lexicon: Lexicon) -> Self {
        let shape = (cells.len().checked_div(names.len()).unwrap_or(0), names.len());
        let column =
            |(index, name)| Column { name, role: Role::Unknown, content: Content::Cells(index), line: None };
        Self {
            rows: (0..shape.0).collect(),
            lines: Vec::new(),
            columns: names.into_iter().enumerate().map(column).collect(),
            lexicon,
            notes: Vec::new(),
            origin: Origin::default(),
            is_oriented: false,
            is_numbered: false,
            omits_zeros: false,
            ends_abruptly: false,
            cells,
            order,
            shape,
        }
    }

    pub fn with_lines(self, lines: Vec<usize>) -> Self {
        Self { lines, ..self }
    }

    pub fn line(&self, row: usize) -> Option<usize> {
        self.lines.get(row).copied()
    }

    /// The columns that hold cells, and are no annotations.
    pub fn stored_columns(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(|column| column.stored().is_some())
    }

    /// One cell, by its stored row and column.
    #[inline]
    fn cell(&self, row: usize, column: usize) -> Cell {
        self.cells[match self.order {
            Order::ByRows => row * self.shape.1 + column,
            Order::ByColumns => column * self.shape.0 + row,
        }]
    }

    /// The cells of a stored column.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = Cell> + Clone {
        self.rows.iter().map(move |&row| self.cell(row, column))
    }

    pub fn text<'a>(&'a self, row: usize, column: &'a Column) -> Cow<'a, str> {
        match &column.content {
            Content::Cells(index) => self.lexicon.text(self.cell(row, *index)),
            Content::Annotation(texts) => Cow::from(&texts[row]),
        }
    }

    pub fn texts<'a>(&'a self, column: &'a Column) -> impl Iterator<Item = Cow<'a, str>> {
        self.rows.iter().map(move |&row| self.text(row, column))
    }

    #[inline]
    pub fn meaning(&self, row: usize, column: &Column) -> Meaning {
        match &column.content {
            Content::Cells(index) => self.lexicon.meaning(self.cell(row, *index)),
            Content::Annotation(texts) => self.lexicon.meaning_of(&texts[row]),
        }
    }

    /// The meanings of a column's cells, without its gaps.
    pub fn meanings<'a>(&'a self, column: &'a Column) -> impl Iterator<Item = Meaning> + Clone {
        self.rows.iter().map(|&row| self.meaning(row, column)).filter(|&meaning| meaning != Meaning::Gap)
    }

    /// Whether a column holds only gaps.
    pub fn is_empty(&self, column: &Column) -> bool {
        self.meanings(column).next().is_none()
    }

    /// Whether most of a column's first values are words.
    pub fn is_text(&self, column: &Column) -> bool {
        let vote = |meaning| if meaning == Meaning::Text { 1 } else { -1 };
        self.meanings(column).take(9).map(vote).sum::<i32>() > 0
    }

    pub fn coded(&self, column: &Column) -> Coded {
        match &column.content {
            Content::Cells(index) => Coded::of_cells(self.cells(*index), &self.lexicon),
            Content::Annotation(texts) => {
                let spell =
                    |text: &str| (self.lexicon.meaning_of(text) != Meaning::Gap).then(|| text.to_owned());
                Coded::new(self.rows.iter().map(|&row| texts[row].as_str()), spell)
            }
        }
    }

    /// Whether two rows have the same value, other than a gap.
    pub fn has_repeats(&self, column: &Column) -> bool {
        let Some(index) = column.stored() else { return self.coded(column).has_repeats() };
        let mut seen = HashSet::with_capacity(self.rows.len());
        self.cells(index).any(|cell| self.lexicon.meaning(cell) != Meaning::Gap && !seen.insert(cell))
    }

    /// The column with this name or, failing that, the only one that differs from it in case or spacing.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name).or_else(|| {
            let key = spelling::key(name);
            only((0..self.columns.len()).filter(|&index| spelling::key(&self.columns[index].name) == key))
        })
    }

    /// The column that the user named with `flag`.
    pub fn require(&self, name: &str, flag: &str) -> Result<usize> {
        self.find(name).ok_or_else(|| {
            // What the user meant is more likely an annotation or text than one of many numbers.
            let mut columns: Vec<&Column> = self.columns.iter().collect();
            columns.sort_by_cached_key(|column| column.stored().map(|_| !self.is_text(column)));
            let names = listed(columns.iter().map(|column| &column.name));
            let hint = if name.parse::<usize>().is_ok() { "; --no-header names them by number" } else { "" };
            ReadError::new(format!("there is no column {} for {flag}", quoted(name)))
                .help(format!("the columns are {names}{hint}"))
        })
    }

    /// Removes the columns that pass `test`, and returns their names.
    pub fn remove_columns(&mut self, test: impl Fn(&Self, &Column) -> bool) -> Vec<String> {
        let passes: Vec<bool> = self.columns.iter().map(|column| test(self, column)).collect();
        remove_where(&mut self.columns, |index| passes[index]).into_iter().map(|column| column.name).collect()
    }

    /// Exchanges rows and columns, of which none may be an annotation. The old columns' names name the
    /// samples.
    pub fn transposed(self, names: Vec<String>) -> Self {
        let mut ids = vec![String::new(); self.shape.1];
        let mut rows = Vec::new();
        for column in self.columns {
            if let Some(stored) = column.stored() {
                rows.push(stored);
                ids[stored] = column.name;
            }
        }
        let column = |(&row, name)| Column {
            name,
            role: Role::Unknown,
            content: Content::Cells(row),
            line: self.lines.get(row).copied(),
        };
        let mut columns: Vec<Column> = self.rows.iter().zip(names).map(column).collect();
        columns.push(Column::annotation("sample", Role::RowNames, ids));
        let order = if self.order == Order::ByRows { Order::ByColumns } else { Order::ByRows };
        let shape = (self.shape.1, self.shape.0);
        Self { rows, lines: Vec::new(), columns, order, shape, is_oriented: true, ..self }
    }

    /// Makes each column contiguous in memory.
    pub fn store_by_columns(&mut self) {
        if std::mem::replace(&mut self.order, Order::ByColumns) == Order::ByRows {
            self.shape.0 = transpose(&mut self.cells, self.shape.0, self.shape.1);
        }
    }

    /// If the column of this name is an annotation, makes it the last stored one.
    pub fn store_annotation(&mut self, name: &str) {
        let Some(index) = self.find(name).filter(|&index| self.columns[index].stored().is_none()) else {
            return;
        };
        self.store_by_columns();
        let (column, (height, width)) = (self.columns.remove(index), self.shape);
        self.cells.resize(height * (width + 1), Cell::GAP);
        let mut known = HashMap::default();
        for &row in &self.rows {
            let text = self.text(row, &column).into_owned();
            self.cells[height * width + row] =
                *known.entry(text).or_insert_with_key(|text| self.lexicon.add(text));
        }
        self.columns.push(Column { content: Content::Cells(width), ..column });
        self.shape.1 += 1;
    }

    /// Takes the cells of the remaining rows and stored columns, column after column.
    pub fn take_cells(&mut self) -> Vec<Cell> {
        self.store_by_columns();
        let mut cells = std::mem::take(&mut self.cells);
        let (height, mut end) = (self.rows.len(), 0);
        let skips_rows = self.rows.last().is_some_and(|&last| last >= height);
        for start in self.columns.iter().filter_map(Column::stored).map(|column| column * self.shape.0) {
            if skips_rows {
                (end..).zip(&self.rows).for_each(|(to, &row)| cells[to] = cells[start + row]);
            } else if start > end {
                cells.copy_within(start..start + height, end);
            }
            end += height;
        }
        cells.truncate(end);
        cells.shrink_to_fit();
        cells
    }
}
