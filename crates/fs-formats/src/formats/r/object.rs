//! An R object, and its plain parts: names, classes, vectors and data frames.

use std::rc::Rc;

use crate::cell::Cell;
use crate::column::Declared;
use crate::formats::vectors::Vector;
use crate::words::Words;

/// Whole numbers from here on are ids, whose last digits a float would lose.
const LEAST_LONG: u64 = 1_000_000_000_000_000;

pub(super) type Named = Vec<(Rc<str>, Object)>;

#[derive(Default)]
pub(super) enum Value {
    #[default]
    Other,
    /// A function or other code.
    Code,
    Symbol(Rc<str>),
    /// NaN is `NA`, here and in `Logicals`.
    Numbers(Vec<f64>),
    Logicals(Vec<f64>),
    /// The empty string is `NA`.
    Strings(Vec<String>),
    List(Vec<Object>),
    Pairs(Named),
    Environment(Named),
}

#[derive(Clone, Default)]
pub(super) struct Object {
    pub value: Rc<Value>,
    /// Pairs, which for an S4 object are its slots.
    pub attributes: Rc<Value>,
    /// The room that it took in the stream.
    pub n_bytes: usize,
}

impl From<Value> for Object {
    fn from(value: Value) -> Self {
        Self { value: Rc::new(value), ..Self::default() }
    }
}

impl Object {
    pub fn attribute(&self, name: &str) -> Option<&Self> {
        let Value::Pairs(pairs) = &*self.attributes else { return None };
        pairs.iter().find(|(tag, _)| **tag == *name).map(|(_, object)| object)
    }

    /// The slot of a slot, and so on.
    pub fn slot(&self, path: &[&str]) -> Option<&Self> {
        path.iter().try_fold(self, |object, name| object.attribute(name))
    }

    pub fn pairs(&self) -> &[(Rc<str>, Self)] {
        if let Value::Pairs(pairs) = &*self.value { pairs } else { &[] }
    }

    pub fn items(&self) -> &[Self] {
        if let Value::List(items) = &*self.value { items } else { &[] }
    }

    pub fn numbers(&self) -> &[f64] {
        if let Value::Numbers(values) | Value::Logicals(values) = &*self.value { values } else { &[] }
    }

    /// The strings in an attribute.
    pub fn strings(&self, attribute: &str) -> &[String] {
        if let Some(Value::Strings(strings)) = self.attribute(attribute).map(|object| &*object.value) {
            strings
        } else {
            &[]
        }
    }

    /// The members of a list, of one of Bioconductor's lists or of an environment, with their names.
    pub fn members(&self) -> Vec<(&str, &Self)> {
        let list = self.attribute("listData").unwrap_or(self);
        if let Value::Environment(bindings) = &*list.value {
            return bindings.iter().map(|(name, object)| (&**name, object)).collect();
        }
        list.strings("names")
            .iter()
            .map(String::as_str)
            .chain(std::iter::repeat(""))
            .zip(list.items())
            .collect()
    }

    pub fn member(&self, name: &str) -> Option<&Self> {
        self.members().into_iter().find(|&(other, _)| other == name).map(|(_, object)| object)
    }

    pub fn is_a(&self, class: &str) -> bool {
        self.strings("class").iter().any(|name| name == class)
    }

    /// Whether it is a data frame, of R's own or of Bioconductor's.
    pub fn is_frame(&self) -> bool {
        self.is_a("data.frame") || self.attribute("nrows").is_some() && self.attribute("listData").is_some()
    }

    /// The length of a vector of numbers or strings.
    pub fn length(&self) -> usize {
        if let Value::Strings(strings) = &*self.value { strings.len() } else { self.numbers().len() }
    }

    /// What a vector's class says about it, and a factor's levels.
    pub fn declared(&self) -> (Declared, Vec<String>) {
        let declared = if self.is_a("Date") || self.is_a("POSIXct") {
            Declared::Dates
        } else if self.is_a("factor") && !self.is_a("ordered") {
            // The codes of an ordered factor, such as a grade, keep their order if they are numbers.
            Declared::Categories
        } else {
            Declared::Nothing
        };
        (declared, self.levels().unwrap_or_default())
    }

    fn levels(&self) -> Option<Vec<String>> {
        self.attribute("levels").filter(|_| self.is_a("factor"))?.texts()
    }

    /// A vector as text. Dates are their days since 1970, or their seconds.
    pub fn texts(&self) -> Option<Vec<String>> {
        let levels = self.levels();
        let spell: &dyn Fn(f64) -> Option<String> = match (&*self.value, &levels) {
            (Value::Strings(strings), _) => return Some(strings.clone()),
            (Value::Logicals(_), _) => {
                &|value| Some((if value == 0.0 { "FALSE" } else { "TRUE" }).to_owned())
            }
            (Value::Numbers(values), _) if self.is_a("integer64") => {
                return Some(
                    values
                        .iter()
                        .map(|&bits| integer64(bits).map_or_else(String::new, |value| value.to_string()))
                        .collect(),
                );
            }
            (Value::Numbers(_), Some(levels)) => &|code| levels.get((code as usize).wrapping_sub(1)).cloned(),
            (Value::Numbers(_), _) => &|value| Some(value.to_string()),
            _ => return None,
        };
        Some(
            self.numbers()
                .iter()
                .map(|&value| if value.is_nan() { None } else { spell(value) }.unwrap_or_default())
                .collect(),
        )
    }

    /// Adds a vector's cells.
    pub fn push_cells(&self, cells: &mut Vec<Cell>, words: &mut Words) {
        match &*self.value {
            Value::Numbers(values) if self.is_a("integer64") => {
                cells.extend(values.iter().map(|&bits| match integer64(bits) {
                    None => Cell::GAP,
                    Some(value) if value.unsigned_abs() < LEAST_LONG => Cell::number(value as f64),
                    Some(value) => words.cell(value.to_string().as_bytes()),
                }))
            }
            Value::Numbers(values) if !self.is_a("factor") => {
                cells.extend(values.iter().copied().map(Cell::number))
            }
            _ => cells.extend(self.texts().iter().flatten().map(|text| words.cell(text.as_bytes()))),
        }
    }

    pub fn vector(&self, name: &str) -> Option<Vector> {
        let (declared, levels) = self.declared();
        let row_names = || self.attribute("dimnames")?.items().first();
        let keys = self.attribute("names").or_else(row_names).and_then(Self::texts).unwrap_or_default();
        Some(Vector {
            name: name.to_owned(),
            texts: self.texts()?,
            declared,
            levels,
            keys,
            needs_keys: false,
        })
    }

    /// The plain columns of a data frame.
    pub fn columns(&self) -> impl Iterator<Item = Vector> {
        self.members().into_iter().filter_map(|(name, column)| column.vector(name))
    }

    /// A data frame's row names, unless they are the automatic ones, which R stores as `NA` and a count.
    pub fn row_names(&self) -> Option<Vec<String>> {
        let names = self.attribute("row.names").or(self.attribute("rownames"))?.texts()?;
        names.first().is_some_and(|first| !first.is_empty()).then_some(names)
    }
}

/// The bit64 package keeps its integers in the bits of doubles, with the least one for `NA`.
fn integer64(bits: f64) -> Option<i64> {
    Some(bits.to_bits().cast_signed()).filter(|&value| value != i64::MIN)
}
