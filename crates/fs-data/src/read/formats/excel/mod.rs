//! Excel workbooks, new and old.

mod worksheet;

use std::io::{self, Cursor, Read};

use calamine::{Reader, SheetType, SheetVisible, Sheets, Xls, XlsOptions, Xlsx};

use super::{Format, delimited};
use crate::read::ReadOptions;
use crate::read::error::{ReadError, Result};
use crate::read::grid::Grid;
use crate::read::limits::Budget;
use crate::read::source::Source;
use crate::read::text::Dialect;
use crate::wording::{listed, quoted};
use worksheet::Worksheet;

const XLSX: &[u8] = b"PK\x03\x04";
const XLS: &[u8] = b"\xd0\xcf\x11\xe0";

pub(super) const FORMAT: Format = Format {
    name: "Excel workbook",
    recognises: |head| head.starts_with(XLSX) || head.starts_with(XLS),
    parse,
};

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

fn parse(source: &mut Source<'_>, options: &ReadOptions) -> Result<Grid> {
    let bytes = source.rest()?;
    let open = if bytes.starts_with(XLS) { open_xls } else { open_xlsx };
    // Calamine may panic on a damaged file.
    let (sheet, note) =
        std::panic::catch_unwind(|| chosen_sheet(&mut open(&bytes)?, bytes.len() as u64, options))
            .unwrap_or_else(|_| Err(ReadError::damaged("its structure is inconsistent")))?;
    let text = sheet.into_text();
    let mut grid = delimited::parse_as(&mut Source::new(text.as_bytes())?, Some(Dialect::TABS), options)?;
    grid.notes.extend(note);
    Ok(grid)
}

fn open_xls(bytes: &[u8]) -> Result<Workbook<'_>> {
    // Every sheet is laid out in full on opening, with its empty cells.
    let mut options = XlsOptions::default();
    options.max_cells = bytes.len().max(1 << 20);
    Xls::new_with_options(Cursor::new(bytes), options).map(Sheets::Xls).map_err(|error| {
        ReadError::new(format!("the workbook is damaged, truncated or protected by a password: {error}"))
            .help("save it again with no password, as .xlsx or CSV")
    })
}

fn open_xlsx(bytes: &[u8]) -> Result<Workbook<'_>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(ReadError::damaged)?;
    if archive.index_for_name("xl/workbook.xml").is_none() {
        return Err(ReadError::new("this is a zip archive, but no .xlsx workbook")
            .help("unpack it, or save the table as .xlsx or CSV"));
    }
    // Every part is first unpacked into nothing, since the sizes that an archive declares may be false.
    let mut budget = Budget::new(bytes.len() as u64);
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(ReadError::damaged)?;
        while let step @ 1.. = io::copy(&mut part.by_ref().take(1 << 20), &mut io::sink())? {
            budget.spend(step as usize)?;
        }
    }
    Xlsx::new(Cursor::new(bytes)).map(Sheets::Xlsx).map_err(ReadError::damaged)
}

/// The worksheet that the user named, or else the visible one with the most cells, and a note on that choice.
fn chosen_sheet(
    workbook: &mut Workbook<'_>,
    stored: u64,
    options: &ReadOptions,
) -> Result<(Worksheet, Option<String>)> {
    let all = workbook.sheet_names();
    let eligible = workbook.sheets_metadata().iter().filter(|sheet| match &options.sheet {
        Some(name) => sheet.name.trim().to_lowercase() == name.trim().to_lowercase(),
        None => sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible,
    });
    let mut fullest: Option<(String, Worksheet)> = None;
    for name in eligible.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
        let sheet = read_sheet(workbook, &name, stored)?;
        if fullest.as_ref().is_none_or(|(_, other)| sheet.n_cells() > other.n_cells()) {
            fullest = Some((name, sheet));
        }
    }
    let names = listed(&all);
    let Some((name, sheet)) = fullest else {
        let wanted = options.sheet.as_deref().map_or("in view".to_owned(), quoted);
        return Err(ReadError::new(format!("there is no worksheet {wanted}"))
            .help(format!("choose among {names} with --sheet")));
    };
    let note =
        format!("read the worksheet {}, the fullest of {names}; --sheet chooses another", quoted(&name));
    Ok((sheet, (all.len() > 1 && options.sheet.is_none()).then_some(note)))
}

fn read_sheet(workbook: &mut Workbook<'_>, name: &str, stored: u64) -> Result<Worksheet> {
    let mut sheet = Worksheet::new(stored);
    if let Sheets::Xlsx(workbook) = workbook {
        // Cell by cell, since a whole range would take four times the room of the table.
        let mut cells = workbook.worksheet_cells_reader(name).map_err(ReadError::damaged)?;
        while let Some(cell) = cells.next_cell().map_err(ReadError::damaged)? {
            let (row, column) = cell.get_position();
            sheet.push(row as usize, column as usize, &cell.get_value().clone().into())?;
        }
    } else {
        let range = workbook.worksheet_range(name).map_err(ReadError::damaged)?;
        let (top, _) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            sheet.push(top as usize + row, column, value)?;
        }
    }
    Ok(sheet)
}
