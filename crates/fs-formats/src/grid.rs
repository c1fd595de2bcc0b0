//! What every format is parsed into: named columns of cells, with nothing yet decided about them.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet, HashSetExt};

use crate::cell::Cell;
use crate::coded::Coded;
use crate::column::{Column, Content, Declared};
use crate::lexicon::{Lexicon, Meaning};
use crate::lists::{numbered, only, remove_where};
use crate::spelling;
use crate::transpose::transpose;
use crate::{NonDetect, Note};

/// How cells lie in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// Row after row.
    ByRows,
    /// Column after column.
    ByColumns,
}

/// A table in the making. Rows and columns are left out by removing them from `rows` and `columns`, which
/// stay in stored order; no cell moves until [`Grid::take_cells`].
pub struct Grid {
    /// The indices of the stored rows that remain.
    pub rows: Vec<usize>,
    /// The line of each stored row; empty if the file has no line for a sample.
    lines: Vec<usize>,
    /// The columns that remain.
    pub columns: Vec<Column>,
    /// The columns that described the features before the grid was [turned](Self::turned), to be read with
    /// [`Self::fact_texts`]. The first gave the features their names.
    pub feature_facts: Vec<Column>,
    /// What the words in the cells mean.
    pub lexicon: Lexicon,
    /// How the assay marks what it did not detect.
    pub non_detect: Option<NonDetect>,
    /// Each decision that was taken for the user.
    pub notes: Vec<Note>,
    /// The name of the file's format, such as `ARFF`.
    pub format: &'static str,
    /// The SHA-256 of the file as stored, in hexadecimal.
    pub checksum: String,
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
    /// A grid of one column for each name, with nothing declared.
    pub fn new(names: Vec<String>, cells: Vec<Cell>, order: Order, lexicon: Lexicon) -> Self {
        let shape = (cells.len().checked_div(names.len()).unwrap_or(0), names.len());
        let column = |(index, name)| Column::of_cells(name, index);
        Self {
            rows: (0..shape.0).collect(),
            lines: Vec::new(),
            columns: names.into_iter().enumerate().map(column).collect(),
            lexicon,
            notes: Vec::new(),
            feature_facts: Vec::new(),
            non_detect: None,
            format: "",
            checksum: String::new(),
            is_oriented: false,
            is_numbered: false,
            omits_zeros: false,
            ends_abruptly: false,
            cells,
            order,
            shape,
        }
    }

    pub(crate) fn with_lines(self, lines: Vec<usize>) -> Self {
        Self { lines, ..self }
    }

    /// Records a decision.
    pub fn note(&mut self, note: impl Into<Note>) {
        self.notes.push(note.into());
    }

    /// The line of the file that holds a stored row.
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
        self.cells[self.place(row, column)]
    }

    #[inline]
    fn place(&self, row: usize, column: usize) -> usize {
        match self.order {
            Order::ByRows => row * self.shape.1 + column,
            Order::ByColumns => column * self.shape.0 + row,
        }
    }

    /// Replaces each cell of these `columns`.
    pub(crate) fn rewrite(&mut self, columns: &[usize], new: impl Fn(Cell, &Lexicon) -> Cell) {
        for stored in columns.iter().filter_map(|&index| self.columns[index].stored()) {
            for &row in &self.rows {
                let place = self.place(row, stored);
                self.cells[place] = new(self.cells[place], &self.lexicon);
            }
        }
    }

    /// The cells of a stored column.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = Cell> + Clone {
        self.rows.iter().map(move |&row| self.cell(row, column))
    }

    /// A column's value in a stored row, as text.
    pub fn text<'a>(&'a self, row: usize, column: &'a Column) -> Cow<'a, str> {
        match &column.content {
            Content::Cells(index) => self.lexicon.text(self.cell(row, *index)),
            Content::Annotation(texts) => Cow::from(&texts[row]),
        }
    }

    /// A column's values, as text.
    pub fn texts<'a>(&'a self, column: &'a Column) -> impl Iterator<Item = Cow<'a, str>> {
        self.rows.iter().map(move |&row| self.text(row, column))
    }

    /// What a column's value in a stored row stands for.
    #[inline]
    pub fn meaning(&self, row: usize, column: &Column) -> Meaning {
        match &column.content {
            Content::Cells(index) => self.lexicon.meaning(self.cell(row, *index)),
            Content::Annotation(texts) => self.meaning_in(column, &texts[row]),
        }
    }

    fn meaning_in(&self, annotation: &Column, text: &str) -> Meaning {
        match self.lexicon.meaning_of(text) {
            Meaning::Gap | Meaning::Nothing
                if self.lexicon.is_customary_gap(text)
                    && annotation.levels.iter().any(|level| level == text) =>
            {
                Meaning::Text
            }
            meaning => meaning,
        }
    }

    /// Gives a column its `levels`. One that is spelled like a gap, such as `NA` for North America, is then none.
    pub fn declare_levels(&mut self, index: usize, levels: Vec<String>) {
        let mut rescued = HashMap::default();
        for level in &levels {
            if self.lexicon.is_customary_gap(level) {
                rescued.insert(level.as_str(), self.lexicon.add_level(level));
            }
        }
        if !rescued.is_empty() {
            self.rewrite(&[index], |cell, lexicon| {
                cell.word().and_then(|_| rescued.get(&*lexicon.text(cell))).map_or(cell, |&level| level)
            });
        }
        self.columns[index].levels = levels;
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

    /// A column as categories.
    pub fn coded(&self, column: &Column) -> Coded {
        match &column.content {
            Content::Cells(index) => Coded::of_cells(self.cells(*index), &self.lexicon),
            Content::Annotation(texts) => {
                let spell =
                    |text: &str| (self.meaning_in(column, text) != Meaning::Gap).then(|| text.to_owned());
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

    /// The column with this name or, failing that, the only one that differs from it in case or spacing. A GEO
    /// key that only one channel has may be given with its channel, as in `state:ch2`.
    pub fn find(&self, name: &str) -> Option<usize> {
        let alike = |name: &str| {
            let key = spelling::key(name);
            only((0..self.columns.len()).filter(|&index| spelling::key(&self.columns[index].name) == key))
        };
        let without_channel = || name.strip_suffix(":ch1").or(name.strip_suffix(":ch2"));
        self.columns
            .iter()
            .position(|column| column.name == name)
            .or_else(|| alike(name))
            .or_else(|| alike(without_channel()?))
    }

    /// Removes the columns that pass `test`, and returns their names.
    pub fn remove_columns(&mut self, test: impl Fn(&Self, &Column) -> bool) -> Vec<String> {
        let passes: Vec<bool> = self.columns.iter().map(|column| test(self, column)).collect();
        remove_where(&mut self.columns, |index| passes[index]).into_iter().map(|column| column.name).collect()
    }

    /// Exchanges rows and columns. The columns at `facts`, and all annotations, describe the features and become
    /// [`Self::feature_facts`], in that order. Each other column is a sample, which its heading names.
    #[must_use]
    pub fn turned(mut self, facts: &[usize]) -> Self {
        let mut old: Vec<Option<Column>> = self.columns.drain(..).map(Some).collect();
        self.feature_facts = facts.iter().filter_map(|&index| old[index].take()).collect();
        let (mut rows, mut ids) = (Vec::new(), vec![String::new(); self.shape.1]);
        for column in old.into_iter().flatten() {
            match column.stored() {
                Some(stored) => {
                    rows.push(stored);
                    ids[stored] = column.name;
                }
                None => self.feature_facts.push(column),
            }
        }
        let column = |(&row, name)| Column { line: self.line(row), ..Column::of_cells(name, row) };
        let mut columns: Vec<Column> = self.rows.iter().zip(numbered(self.rows.len())).map(column).collect();
        columns.push(Column::annotation("sample", Declared::RowNames, ids));
        let order = if self.order == Order::ByRows { Order::ByColumns } else { Order::ByRows };
        let shape = (self.shape.1, self.shape.0);
        let mut turned = Self {
            rows,
            lines: Vec::new(),
            columns,
            order,
            shape,
            is_oriented: true,
            is_numbered: true,
            ..self
        };
        if !turned.feature_facts.is_empty() {
            turned.name_features(0);
        }
        turned
    }

    /// One text for each remaining row, laid out by stored row as an annotation needs them.
    pub fn by_stored_row(&self, texts: Vec<String>) -> Vec<String> {
        let mut stored = vec![String::new(); self.rows.last().map_or(0, |row| row + 1)];
        self.rows.iter().zip(texts).for_each(|(&row, text)| stored[row] = text);
        stored
    }

    /// Another table of the same file, with samples in rows. Its `cells` lie column after column.
    pub(crate) fn rebuilt(self, names: Vec<String>, cells: Vec<Cell>) -> Self {
        let Self { lexicon, non_detect, notes, format, checksum, .. } = self;
        Self {
            non_detect,
            notes,
            format,
            checksum,
            is_oriented: true,
            ..Self::new(names, cells, Order::ByColumns, lexicon)
        }
    }

    /// What one of the [`Self::feature_facts`] says about each stored column. Call it before any annotation is
    /// stored.
    pub fn fact_texts<'a>(&'a self, fact: &'a Column) -> impl Iterator<Item = Cow<'a, str>> {
        self.columns.iter().filter_map(Column::stored).map(move |feature| match &fact.content {
            Content::Cells(row) => self.lexicon.text(self.cell(*row, feature)),
            Content::Annotation(texts) => Cow::from(texts.get(feature).map_or("", String::as_str)),
        })
    }

    /// Names the stored columns by one of the [`Self::feature_facts`].
    pub fn name_features(&mut self, fact: usize) {
        let names: Vec<String> = self.fact_texts(&self.feature_facts[fact]).map(Cow::into_owned).collect();
        let features = self.columns.iter_mut().filter(|column| column.stored().is_some());
        features.zip(names).for_each(|(column, name)| column.name = name);
        self.is_numbered = false;
    }

    /// Turns a table whose first `n_facts` columns describe the features, and whose very first is their id.
    pub(crate) fn turned_after(mut self, n_facts: usize) -> Self {
        self.columns[0].declared = Declared::RowNames;
        self.turned(&Vec::from_iter(0..n_facts))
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
        let levels = column.levels.clone();
        self.columns.push(Column { content: Content::Cells(width), ..column });
        self.shape.1 += 1;
        self.declare_levels(self.columns.len() - 1, levels);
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
