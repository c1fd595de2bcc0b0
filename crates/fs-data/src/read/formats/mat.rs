//! MATLAB files of versions 5 to 7: a numeric matrix, and a vector of classes such as `Y`.

use std::io::Read;

use matfile::{Array, MatFile, NumericData};

use super::variables::{self, Vector};
use super::{Format, contain};
use crate::read::cell::{Cell, Words};
use crate::read::error::{ReadError, Result};
use crate::read::grid::{Grid, Role};
use crate::read::number::Decimal;
use crate::read::source::Source;
use crate::read::{ReadOptions, limits};
use crate::wording::quoted;

pub(super) const FORMAT: Format =
    Format { name: "MATLAB", recognises: |head| head.starts_with(b"MATLAB 5"), parse };

const HEADER_BYTES: usize = 128;
const MATRIX: u32 = 14;
const COMPRESSED: u32 = 15;

fn parse(source: &mut Source<'_>, options: &ReadOptions) -> Result<Grid> {
    let arrays = arrays(&source.rest()?)?;
    let is_vector = |array: &&Array| array.size().iter().filter(|&&side| side > 1).count() <= 1;
    let (mut vectors, mut tables): (Vec<_>, Vec<_>) =
        arrays.iter().filter(|array| array.ndims() == 2).partition(is_vector);
    if tables.is_empty() {
        // A single new sample.
        tables = std::mem::take(&mut vectors);
    }
    let sizes: Vec<_> =
        tables.iter().map(|array| (array.name(), array.size()[0].saturating_mul(array.size()[1]))).collect();
    let (chosen, note) = variables::choose(&sizes, options)?;
    let table = tables[chosen];

    let cells = values(table)?.into_iter().map(Cell::number).collect();
    let lexicon = Words::default().interpret(Decimal::Point, &options.missing);
    let grid = variables::matrix(cells, (table.size()[0], table.size()[1]), [None, None], lexicon)?;
    let vector = |array: &Array| {
        Some(Vector {
            name: array.name().to_owned(),
            texts: values(array).ok()?.iter().map(f64::to_string).collect(),
        })
    };
    let mut grid = variables::annotate(grid, vectors.into_iter().filter_map(vector).collect(), options);
    if grid.is_oriented {
        grid.columns
            .iter_mut()
            .filter(|column| column.stored().is_some())
            .for_each(|column| column.role = Role::Numbers);
    }
    grid.notes.extend(note);
    Ok(grid)
}

/// The file's numeric arrays. We walk and decompress its elements, because `matfile` would do so without
/// a limit, and would take a truncated file for a shorter one.
fn arrays(file: &[u8]) -> Result<Vec<Array>> {
    let cut_short = || ReadError::damaged("it ends within a variable");
    let (header, mut rest) = file.split_at_checked(HEADER_BYTES).ok_or_else(cut_short)?;
    let decode = if header.ends_with(b"MI") { u32::from_be_bytes } else { u32::from_le_bytes };
    let word = |bytes: &[u8], at: usize| bytes.get(at..)?.first_chunk().copied().map(decode);
    let (mut arrays, mut expanded) = (Vec::new(), 0);
    while !rest.is_empty() {
        let length = word(rest, 4).ok_or_else(cut_short)? as usize;
        let element = rest.split_off(..8 + length).ok_or_else(cut_short)?;
        let mut single = header.to_vec();
        if word(element, 0) == Some(COMPRESSED) {
            let mut stream = flate2::bufread::ZlibDecoder::new(&element[8..]);
            while let step @ 1.. = stream.by_ref().take(1 << 20).read_to_end(&mut single)? {
                expanded += step as u64;
                limits::check_expansion(file.len() as u64, expanded)?;
            }
        } else {
            single.extend(element);
        }
        if let (Some(MATRIX), Some(length)) = (word(&single, HEADER_BYTES), word(&single, HEADER_BYTES + 4)) {
            single.truncate(HEADER_BYTES + 8 + length as usize);
            let parsed = contain(|| MatFile::parse(&single[..]).map_err(ReadError::damaged))?;
            arrays.extend_from_slice(parsed.arrays());
        }
    }
    Ok(arrays)
}

fn values(array: &Array) -> Result<Vec<f64>> {
    fn widen<T: Copy + Into<f64>>(values: &[T]) -> Vec<f64> {
        values.iter().map(|&value| value.into()).collect()
    }
    Ok(match array.data() {
        NumericData::Double { real, imag: None } => widen(real),
        NumericData::Single { real, imag: None } => widen(real),
        NumericData::Int8 { real, imag: None } => widen(real),
        NumericData::UInt8 { real, imag: None } => widen(real),
        NumericData::Int16 { real, imag: None } => widen(real),
        NumericData::UInt16 { real, imag: None } => widen(real),
        NumericData::Int32 { real, imag: None } => widen(real),
        NumericData::UInt32 { real, imag: None } => widen(real),
        NumericData::Int64 { real, imag: None } => real.iter().map(|&value| value as f64).collect(),
        NumericData::UInt64 { real, imag: None } => real.iter().map(|&value| value as f64).collect(),
        _ => {
            return Err(ReadError::new(format!("{} holds complex numbers", quoted(array.name())))
                .help("save their real parts or magnitudes"));
        }
    })
}
