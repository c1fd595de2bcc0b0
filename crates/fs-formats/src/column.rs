//! A column of a grid, and what its file says about it.

/// What the format says that a column is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Declared {
    /// The format is silent.
    #[default]
    Nothing,
    /// Measurements, whatever their heading or values suggest.
    Numbers,
    /// Categories, even if they are written as numbers.
    Categories,
    /// Dates or times of day.
    Dates,
    /// What is to be predicted.
    Label,
    /// The names of the rows.
    RowNames,
    /// The patient that each sample came from.
    Patients,
    /// The plate or run in which each sample was measured.
    Batches,
    /// No feature, for this reason, such as `a control probe`.
    Ignored(&'static str),
}

/// Where a column's values are.
#[derive(Clone, Debug)]
pub enum Content {
    /// The index of a column of the grid's cells.
    Cells(usize),
    /// Facts about each stored row, such as a sample sheet gives. They can label or name it, but are no
    /// feature until they are [stored](crate::Grid::store_annotation).
    Annotation(Vec<String>),
}

/// A named column of a [`Grid`](crate::Grid).
#[derive(Clone, Debug)]
pub struct Column {
    /// Its heading, which may be empty or repeat another.
    pub name: String,
    /// What the format says that it is.
    pub declared: Declared,
    /// The values that the format allows, in their declared order. Empty if it lists none.
    pub levels: Vec<String>,
    /// Where its values are.
    pub content: Content,
    /// Its line in a file that has features in rows.
    pub line: Option<usize>,
}

impl Column {
    pub(crate) fn of_cells(name: String, index: usize) -> Self {
        Self { content: Content::Cells(index), ..Self::annotation(name, Declared::Nothing, Vec::new()) }
    }

    /// A column of one text for each stored row.
    pub fn annotation(name: impl Into<String>, declared: Declared, texts: Vec<String>) -> Self {
        Self {
            name: name.into(),
            declared,
            levels: Vec::new(),
            content: Content::Annotation(texts),
            line: None,
        }
    }

    /// Its index among the stored columns, unless it is an annotation.
    pub fn stored(&self) -> Option<usize> {
        match self.content {
            Content::Cells(index) => Some(index),
            Content::Annotation(_) => None,
        }
    }
}
