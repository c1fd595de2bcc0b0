//! Excel workbooks. A worksheet is written out as text, so that it is read just as its CSV export would be.

use std::fmt::Write;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::{Format, contain, delimited};
use crate::read::error::{ReadError, Result};
use crate::read::grid::Grid;
use crate::read::source::Source;
use crate::read::text::Dialect;
use crate::read::{ReadOptions, limits};
use crate::wording::{listed, quoted};

pub(super) const FORMAT: Format =
    Format { name: "Excel workbook", recognises: |head| head.starts_with(b"PK\x03\x04"), parse };

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

fn parse(source: &mut Source<'_>, options: &ReadOptions) -> Result<Grid> {
    let bytes = source.rest()?;
    let (text, note) = contain(|| {
        check_archive(&bytes)?;
        chosen_sheet(
            &mut Xlsx::new(Cursor::new(&bytes[..])).map_err(ReadError::damaged)?,
            bytes.len(),
            options,
        )
    })?;
    let mut grid = delimited::parse_as(&mut Source::new(text.as_bytes())?, Some(Dialect::TABS), options)?;
    grid.notes.extend(note);
    Ok(grid)
}

/// Unpacks every part once into nothing, since the sizes that an archive declares may be false.
fn check_archive(bytes: &[u8]) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(ReadError::damaged)?;
    if archive.index_for_name("xl/workbook.xml").is_none() {
        return Err(ReadError::new("this is a zip archive, but no .xlsx workbook")
            .help("unpack it, or save the table as .xlsx or CSV"));
    }
    let mut expanded = 0;
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(ReadError::damaged)?;
        while let step @ 1.. = io::copy(&mut part.by_ref().take(1 << 20), &mut io::sink())? {
            expanded += step;
            limits::check_expansion(bytes.len() as u64, expanded)?;
        }
    }
    Ok(())
}

/// The text of the worksheet that the user named, or else of the visible one with the most cells.
fn chosen_sheet(
    workbook: &mut Workbook<'_>,
    stored: usize,
    options: &ReadOptions,
) -> Result<(String, Option<String>)> {
    let all = workbook.sheet_names();
    let sheets = workbook.sheets_metadata().iter().filter(|sheet| match &options.sheet {
        Some(name) => sheet.name.trim().to_lowercase() == name.trim().to_lowercase(),
        None => sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible,
    });
    let mut fullest: Option<(String, Worksheet)> = None;
    for name in sheets.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
        let sheet = Worksheet::read(workbook, &name, stored as u64)?;
        if fullest.as_ref().is_none_or(|(_, other)| sheet.n_cells > other.n_cells) {
            fullest = Some((name, sheet));
        }
    }
    let (name, sheet) = fullest.ok_or_else(|| {
        ReadError::new(format!(
            "there is no worksheet {}",
            options.sheet.as_deref().map_or("in view".to_owned(), quoted)
        ))
        .help(format!("choose among {} with --sheet", listed(&all)))
    })?;
    let note = (all.len() > 1 && options.sheet.is_none()).then(|| {
        format!(
            "read the worksheet {}, the fullest of {}; --sheet chooses another",
            quoted(&name),
            listed(&all)
        )
    });
    Ok((sheet.into_text(), note))
}

#[derive(Default)]
struct Worksheet {
    /// Each row as tab-separated text, and the column that this reaches.
    rows: Vec<(String, usize)>,
    first_column: Option<usize>,
    last_column: usize,
    n_cells: usize,
}

impl Worksheet {
    fn read(workbook: &mut Workbook<'_>, name: &str, stored: u64) -> Result<Self> {
        let mut cells = workbook.worksheet_cells_reader(name).map_err(ReadError::damaged)?;
        let (mut sheet, mut expanded) = (Self::default(), 0);
        while let Some(cell) = cells.next_cell().map_err(ReadError::damaged)? {
            if matches!(cell.get_value(), DataRef::Empty) {
                continue;
            }
            let (row, column) = (cell.get_position().0 as usize, cell.get_position().1 as usize);
            sheet.first_column = Some(sheet.first_column.map_or(column, |first| first.min(column)));
            sheet.last_column = sheet.last_column.max(column);
            sheet.n_cells += 1;
            let height = sheet.rows.len().max(row + 1);
            limits::check_sparse(stored, height, sheet.last_column + 1)?;
            sheet.rows.resize(height, (String::new(), 0));
            let (text, reached) = &mut sheet.rows[row];
            if !text.is_empty() && column <= *reached {
                return Err(ReadError::damaged("its cells are out of order").at(row + 1));
            }
            let before = text.len();
            text.extend(std::iter::repeat_n('\t', column - std::mem::replace(reached, column)));
            write_cell(text, cell.get_value()).map_err(ReadError::damaged)?;
            expanded += (text.len() - before) as u64;
            limits::check_expansion(stored, expanded)?;
        }
        Ok(sheet)
    }

    fn into_text(self) -> String {
        let mut whole = String::new();
        for (text, reached) in self.rows {
            if !text.is_empty() {
                whole.push_str(&text[self.first_column.unwrap_or(0)..]);
                whole.extend(std::iter::repeat_n('\t', self.last_column - reached));
            }
            whole.push('\n');
        }
        whole
    }
}

fn write_cell(text: &mut String, value: &DataRef<'_>) -> std::fmt::Result {
    let mut write_quoted =
        |words: &str| write!(text, "\"{}\"", words.replace('"', "\"\"").replace(['\r', '\n'], " "));
    match value {
        DataRef::SharedString(words) => write_quoted(words),
        DataRef::String(words) | DataRef::DateTimeIso(words) | DataRef::DurationIso(words) => {
            write_quoted(words)
        }
        DataRef::Int(number) => write!(text, "{number}"),
        DataRef::Float(number) => write!(text, "{number}"),
        DataRef::Bool(flag) => text.write_str(if *flag { "TRUE" } else { "FALSE" }),
        // Beyond the year 9999 it is no date.
        DataRef::DateTime(date) if date.is_datetime() && (1.0..3e6).contains(&date.as_f64()) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            write!(text, "{year}-{month:02}-{day:02}")
        }
        DataRef::DateTime(duration) => write!(text, "{}", duration.as_f64()),
        DataRef::Error(_) | DataRef::Empty => text.write_str("#N/A"),
    }
}
