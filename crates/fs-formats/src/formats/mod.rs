//! The file formats. Each turns a [`Source`] into a [`Grid`]; all that follows is shared.

mod arff;
pub(super) mod cls;
mod delimited;
#[cfg(feature = "excel")]
mod excel;
mod gct;
mod geo;
mod libsvm;
#[cfg(feature = "mat")]
mod mat;
mod platform;
#[cfg(feature = "r")]
mod r;
mod sparse;
#[cfg(any(feature = "mat", feature = "r"))]
mod variables;
#[cfg(any(feature = "mat", feature = "r"))]
mod vectors;

use fs_core::Remedy;

use crate::error::{FormatError, Result};
use crate::grid::Grid;
use crate::source::Source;
use crate::{ParseOptions, assays};

struct Format {
    name: &'static str,
    /// Whether a file can hold several tables, for the caller to choose from.
    has_sheets: bool,
    /// Whether a file that starts with these bytes is in this format. Its name plays no part.
    recognises: fn(&[u8]) -> bool,
    parse: fn(&mut Source<'_>, &ParseOptions<'_>) -> Result<Grid>,
}

/// In the order in which they are tried. Delimited text has no mark of its own, and is what remains.
const FORMATS: &[Format] = &[
    #[cfg(feature = "excel")]
    excel::FORMAT,
    #[cfg(feature = "mat")]
    mat::FORMAT,
    #[cfg(feature = "r")]
    r::FORMAT,
    geo::FORMAT,
    platform::FORMAT,
    gct::FORMAT,
    arff::FORMAT,
    libsvm::FORMAT,
];

/// First bytes that users meet and that we do not read, with what the file is and what to do.
const OTHERS: &[(&[u8], &str, &str)] = &[
    (b"\xd0\xcf\x11\xe0", "an Excel workbook", "turn on the `excel` feature of fs-data, or save it as CSV"),
    (b"PK\x03\x04", "a workbook or zip archive", "turn on the `excel` feature of fs-data, or save it as CSV"),
    (b"MATLAB 7.3", "a MATLAB 7.3 (HDF5) file", "save it again with save(name, '-v7')"),
    (b"MATLAB", "a MATLAB file", "turn on the `mat` feature of fs-data"),
    (b"RDA2", "an R file in ASCII form", "save it again without ascii = TRUE"),
    (b"RDA3", "an R file in ASCII form", "save it again without ascii = TRUE"),
    (b"A\n2\n", "an R file in ASCII form", "save it again without ascii = TRUE"),
    (b"A\n3\n", "an R file in ASCII form", "save it again without ascii = TRUE"),
    (b"A\r\n2\r\n", "an R file in ASCII form", "save it again without ascii = TRUE"),
    (b"A\r\n3\r\n", "an R file in ASCII form", "save it again without ascii = TRUE"),
    (b"structure(", "R code, as dput writes it", "save the object with saveRDS"),
    (b"\x89HDF", "an HDF5 file", "export the table as CSV"),
    (b"PAR1\x15", "a Parquet file", "export the table as CSV"),
    (
        b"\x28\xb5\x2f\xfd",
        "compressed with Zstandard",
        "decompress it, or pipe it in: zstd -dc FILE | genesift ... -",
    ),
    (b"^DATABASE", "a GEO SOFT file", "download the series matrix file instead"),
    (b"<Header>", "one NanoString lane (RCC)", "export the counts of all samples as one table"),
    (b"%PDF", "a PDF document", "find the table as CSV or .xlsx"),
    (b"<!DOCTYPE", "a web page", "download the file itself, not the page that shows it"),
    (b"version https://git-lfs", "a Git LFS pointer", "fetch the file itself with git lfs pull"),
];

/// Parses a file of any format, which is recognised by its first bytes.
pub fn parse(mut source: Source<'_>, options: &ParseOptions<'_>) -> Result<Grid> {
    let format = recognise(source.peek())?;
    let _span = tracing::info_span!("parse", format = format.name).entered();
    if options.sheet.is_some() && !format.has_sheets {
        let remedy = Remedy::new("leave out ").setting("sheet").text("; a sample sheet is given with ");
        return Err(FormatError::absent(format!(
            "this file ({}) has no worksheets to choose from",
            format.name
        ))
        .help(remedy.setting("labels")));
    }
    let mut grid = (format.parse)(&mut source, options)?;
    if grid.rows.is_empty() {
        return Err(
            FormatError::absent("the table has no rows of data").help("check that the export was complete")
        );
    }
    let stored_bytes = source.stored_bytes();
    (grid.format, grid.checksum) = (format.name, source.checksum()?);
    grid.non_detect.clone_from(&options.non_detect);
    if options.as_sheet || options.as_written { Ok(grid) } else { assays::read(grid, stored_bytes, options) }
}

fn recognise(head: &[u8]) -> Result<&'static Format> {
    if let Some(format) = FORMATS.iter().find(|format| (format.recognises)(head)) {
        return Ok(format);
    }
    if let Some((_, what, help)) = OTHERS.iter().find(|(magic, ..)| head.starts_with(magic)) {
        return Err(FormatError::unsupported(format!("this is {what}")).help(*help));
    }
    if (delimited::FORMAT.recognises)(head) {
        return Ok(&delimited::FORMAT);
    }
    Err(FormatError::unsupported("this is neither text nor a binary format that can be read")
        .help("save the table as CSV, in UTF-8"))
}

/// The first line of `head` that is neither blank nor starts with `comment`, in lower case and cut short.
fn first_statement(head: &[u8], comment: u8) -> Vec<u8> {
    let mut lines = head.split(|&byte| byte == b'\n' || byte == b'\r').map(<[u8]>::trim_ascii);
    let line = lines.find(|line| line.first().is_some_and(|&first| first != comment)).unwrap_or_default();
    line[..line.len().min(200)].to_ascii_lowercase()
}

#[cfg(any(feature = "excel", feature = "mat", feature = "r"))]
fn another_sheet() -> Remedy {
    Remedy::default().setting("sheet").text(" chooses another")
}
