//! The elements of a MATLAB file ("MAT-File Format", level 5), as far as tables need them.
//!
//! The `matfile` crate reads no text, cell or sparse arrays, and `matrw` panics on damaged ones, so neither
//! can serve here.

use std::io::Read;

use crate::error::{FormatError, Result};
use crate::limits::Budget;
use crate::spelling::decode;
use fs_core::wording::quoted;

const HEADER_BYTES: usize = 128;
const MAX_DEPTH: usize = 20;
const IS_COMPLEX: usize = 1 << 11;

/// MATLAB's codes for the types of element.
mod kind {
    pub const I8: u32 = 1;
    pub const U8: u32 = 2;
    pub const I16: u32 = 3;
    pub const U16: u32 = 4;
    pub const I32: u32 = 5;
    pub const U32: u32 = 6;
    pub const F32: u32 = 7;
    pub const F64: u32 = 9;
    pub const I64: u32 = 12;
    pub const U64: u32 = 13;
    pub const ARRAY: u32 = 14;
    pub const COMPRESSED: u32 = 15;
    pub const UTF8: u32 = 16;
    pub const UTF16: u32 = 17;
    pub const UTF32: u32 = 18;
}

/// MATLAB's codes for the classes of array.
mod class {
    pub const CELL: u8 = 1;
    pub const STRUCT: u8 = 2;
    pub const CHAR: u8 = 4;
    pub const SPARSE: u8 = 5;
    pub const DOUBLE: u8 = 6;
    pub const UINT64: u8 = 15;
    pub const OPAQUE: u8 = 17;
}

#[derive(Default)]
pub(super) struct Array {
    pub name: String,
    pub shape: (usize, usize),
    pub value: Value,
    /// The room that it took, uncompressed.
    pub n_bytes: usize,
}

#[derive(Default)]
pub(super) enum Value {
    /// Column after column.
    Numbers(Vec<f64>),
    /// The row, column and value of each cell that is not zero.
    Sparse(Vec<(usize, usize, f64)>),
    /// The rows of a character matrix.
    Texts(Vec<String>),
    Cells(Vec<Array>),
    /// The fields of a single structure.
    Fields(Vec<Array>),
    Complex,
    /// A `string`, `categorical` or `table`. Their layout is not published, and their values are in a variable
    /// with no name.
    Object,
    #[default]
    Other,
}

/// The variables of a whole file.
pub(super) fn variables(file: &[u8], budget: &mut Budget) -> Result<Vec<Array>> {
    let (header, rest) = file.split_at_checked(HEADER_BYTES).ok_or_else(cut_short)?;
    let mut elements = Elements { rest, is_big_endian: header.ends_with(b"MI"), budget };
    let mut variables = Vec::new();
    while !elements.rest.is_empty() {
        variables.push(elements.variable()?);
    }
    Ok(variables)
}

fn cut_short() -> FormatError {
    FormatError::damaged("it ends within a variable")
}

fn misshapen(name: &str) -> FormatError {
    FormatError::damaged(format!("the variable {} does not fit its shape", quoted(name)))
}

/// A cursor over elements, each of which is a type, a length and that many bytes.
struct Elements<'a, 'b> {
    rest: &'a [u8],
    is_big_endian: bool,
    budget: &'b mut Budget,
}

impl<'a> Elements<'a, '_> {
    fn within<'c>(&mut self, rest: &'c [u8]) -> Elements<'c, '_> {
        Elements { rest, is_big_endian: self.is_big_endian, budget: self.budget }
    }

    fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..length).ok_or_else(cut_short)
    }

    fn word(&mut self) -> Result<u32> {
        let bytes = self.take(4)?.as_chunks().0[0];
        Ok(if self.is_big_endian { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) })
    }

    fn element(&mut self) -> Result<(u32, &'a [u8])> {
        let first = self.word()?;
        // Up to four bytes may share their eight with the type and the length.
        if let length @ 1.. = first as usize >> 16 {
            return Ok((first & 0xffff, self.take(4)?.get(..length).ok_or_else(cut_short)?));
        }
        let length = self.word()? as usize;
        let bytes = self.take(length)?;
        if first != kind::COMPRESSED {
            self.take((length.next_multiple_of(8) - length).min(self.rest.len()))?;
        }
        Ok((first, bytes))
    }

    fn variable(&mut self) -> Result<Array> {
        let start = self.rest;
        let (kind::COMPRESSED, compressed) = self.element()? else { return self.within(start).array(0) };
        let (mut stream, mut inflated) = (flate2::bufread::ZlibDecoder::new(compressed), Vec::new());
        while let step @ 1.. = stream.by_ref().take(1 << 20).read_to_end(&mut inflated)? {
            self.budget.spend(step)?;
        }
        self.within(&inflated).array(0)
    }

    fn array(&mut self, depth: usize) -> Result<Array> {
        self.budget.spend(size_of::<Array>())?;
        match self.element()? {
            (kind::ARRAY, bytes) if !bytes.is_empty() && depth < MAX_DEPTH => {
                Ok(Array { n_bytes: bytes.len(), ..self.within(bytes).contents(depth)? })
            }
            _ => Ok(Array::default()),
        }
    }

    fn contents(&mut self, depth: usize) -> Result<Array> {
        let flags = self.counts()?.first().copied().unwrap_or(0);
        if flags as u8 == class::OPAQUE {
            return Ok(Array { name: self.name()?, value: Value::Object, ..Array::default() });
        }
        let (sides, name) = (self.counts()?, self.name()?);
        let [n_rows, n_columns] = sides[..] else { return Ok(Array { name, ..Array::default() }) };
        let size = n_rows.checked_mul(n_columns).ok_or_else(|| misshapen(&name))?;
        let value = match flags as u8 {
            _ if flags & IS_COMPLEX != 0 => Some(Value::Complex),
            class::DOUBLE..=class::UINT64 => {
                Some(self.numbers()?).filter(|all| all.len() == size).map(Value::Numbers)
            }
            class::SPARSE => self.sparse(n_rows, n_columns)?.map(Value::Sparse),
            class::CHAR => Some(Value::Texts(self.texts(n_rows)?)),
            class::CELL => {
                Some(Value::Cells((0..size).map(|_| self.array(depth + 1)).collect::<Result<_>>()?))
            }
            class::STRUCT if size == 1 => Some(Value::Fields(self.fields(depth)?)),
            _ => Some(Value::Other),
        };
        Ok(Array {
            value: value.ok_or_else(|| misshapen(&name))?,
            name,
            shape: (n_rows, n_columns),
            n_bytes: 0,
        })
    }

    fn name(&mut self) -> Result<String> {
        Ok(decode(self.element()?.1).into_owned())
    }

    fn counts(&mut self) -> Result<Vec<usize>> {
        Ok(self.numbers()?.into_iter().map(|count| count as usize).collect())
    }

    /// MATLAB stores numbers in the smallest type that holds them, whatever their class.
    fn numbers(&mut self) -> Result<Vec<f64>> {
        match self.element()? {
            (kind::I8, bytes) => self.widen(bytes, |bytes| i8::from_le_bytes(bytes).into()),
            (kind::U8, bytes) => self.widen(bytes, |bytes| u8::from_le_bytes(bytes).into()),
            (kind::I16, bytes) => self.widen(bytes, |bytes| i16::from_le_bytes(bytes).into()),
            (kind::U16 | kind::UTF16, bytes) => self.widen(bytes, |bytes| u16::from_le_bytes(bytes).into()),
            (kind::I32, bytes) => self.widen(bytes, |bytes| i32::from_le_bytes(bytes).into()),
            (kind::U32 | kind::UTF32, bytes) => self.widen(bytes, |bytes| u32::from_le_bytes(bytes).into()),
            (kind::I64, bytes) => self.widen(bytes, |bytes| i64::from_le_bytes(bytes) as f64),
            (kind::U64, bytes) => self.widen(bytes, |bytes| u64::from_le_bytes(bytes) as f64),
            (kind::F32, bytes) => self.widen(bytes, |bytes| f32::from_le_bytes(bytes).into()),
            (kind::F64, bytes) => self.widen(bytes, f64::from_le_bytes),
            (kind::UTF8, bytes) => {
                self.budget.spend(bytes.len() * size_of::<f64>())?;
                Ok(String::from_utf8_lossy(bytes).chars().map(|c| u32::from(c).into()).collect())
            }
            (other, _) => Err(FormatError::damaged(format!("{other} is no type of MATLAB number"))),
        }
    }

    fn widen<const N: usize>(
        &mut self,
        bytes: &[u8],
        little_endian: impl Fn([u8; N]) -> f64,
    ) -> Result<Vec<f64>> {
        self.budget.spend(bytes.len() / N * size_of::<f64>())?;
        let number = |mut bytes: [u8; N]| {
            if self.is_big_endian {
                bytes.reverse();
            }
            little_endian(bytes)
        };
        Ok(bytes.as_chunks().0.iter().copied().map(number).collect())
    }

    /// Characters lie column after column, and short rows are padded with spaces.
    fn texts(&mut self, n_rows: usize) -> Result<Vec<String>> {
        let codes = self.numbers()?;
        let character = |&code: &f64| char::from_u32(code as u32).unwrap_or(char::REPLACEMENT_CHARACTER);
        let text = |row: usize| {
            let padded: String = codes[row..].iter().step_by(n_rows).map(character).collect();
            decode(padded.as_bytes()).into_owned()
        };
        let n_texts = n_rows.min(codes.len());
        self.budget.spend(n_texts * size_of::<String>())?;
        Ok((0..n_texts).map(text).collect())
    }

    /// Compressed columns. `None` if they do not fit the shape.
    fn sparse(&mut self, n_rows: usize, n_columns: usize) -> Result<Option<Vec<(usize, usize, f64)>>> {
        let (rows, starts) = (self.counts()?, self.counts()?);
        let values = self.sparse_values(starts.last().copied().unwrap_or(0))?;
        if starts.len().checked_sub(1) != Some(n_columns) || !starts.is_sorted() {
            return Ok(None);
        }
        let entry = |column, index| {
            Some((*rows.get(index).filter(|&&row| row < n_rows)?, column, *values.get(index)?))
        };
        let in_column =
            |column: usize| (starts[column]..starts[column + 1]).map(move |index| entry(column, index));
        Ok((0..n_columns).flat_map(in_column).collect())
    }

    /// MATLAB writes the values of a logical matrix a byte each, yet calls them doubles.
    fn sparse_values(&mut self, count: usize) -> Result<Vec<f64>> {
        match self.within(self.rest).element()? {
            (kind::F64, bytes) if bytes.len() == count => self.widen(bytes, |[byte]| byte.into()),
            _ => self.numbers(),
        }
    }

    fn fields(&mut self, depth: usize) -> Result<Vec<Array>> {
        let name_bytes = self.counts()?.first().copied().unwrap_or(0);
        let names = self.element()?.1.chunks(name_bytes.max(1));
        names.map(|name| Ok(Array { name: decode(name).into_owned(), ..self.array(depth + 1)? })).collect()
    }
}
