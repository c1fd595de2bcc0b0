//! Excel workbooks, new and old.

mod formulas;
mod merged;
mod quiet;
mod worksheet;

use std::io::{Cursor, Read};

use calamine::{Data, Reader, SheetType, SheetVisible, Sheets, Xls, XlsOptions, Xlsx};

use super::{Format, delimited};
use crate::error::{FormatError, Result};
use crate::grid::Grid;
use crate::limits::Budget;
use crate::source::Source;
use crate::text::Dialect;
use crate::{Note, ParseOptions};
use formulas::Formulas;
use fs_core::Remedy;
use fs_core::wording::{listed, quoted};
use merged::Unmerger;
use worksheet::Worksheet;

const XLSX: &[u8] = b"PK\x03\x04";
const XLS: &[u8] = b"\xd0\xcf\x11\xe0";

pub(super) const FORMAT: Format = Format {
    name: "Excel workbook",
    has_sheets: true,
    recognises: |head| head.starts_with(XLSX) || head.starts_with(XLS),
    parse,
};

struct Workbook<'a> {
    sheets: Sheets<Cursor<&'a [u8]>>,
    /// Listing the merged cells of an .xlsx sheet takes a second pass, which most files are spared.
    may_have_merges: bool,
    /// What its writer may have stored as the result of a formula that it did not compute.
    placeholder: Option<Data>,
}

fn parse(source: &mut Source<'_>, options: &ParseOptions<'_>) -> Result<Grid> {
    let bytes = source.rest()?;
    let open = if bytes.starts_with(XLS) { open_xls } else { open_xlsx };
    let wanted = options.sheet;
    let (sheet, note) =
        quiet::unless_it_panics(|| chosen_sheet(&mut open(&bytes)?, bytes.len() as u64, wanted))
            .unwrap_or_else(|| Err(FormatError::damaged("its structure is inconsistent")))?;
    let text = sheet.into_text();
    // Numbers are written out with a point, whatever the spreadsheet or an earlier file showed.
    let options =
        &ParseOptions { usual_decimal: options.usual_decimal.filter(|&mark| mark == '.'), ..options.clone() };
    let mut grid = delimited::parse_as(&mut Source::new(text.as_bytes())?, Some(Dialect::TABS), options)?;
    grid.notes.extend(note);
    Ok(grid)
}

fn open_xls(bytes: &[u8]) -> Result<Workbook<'_>> {
    // Every sheet is laid out in full on opening, with its empty cells.
    let mut options = XlsOptions::default();
    options.max_cells = bytes.len().max(1 << 20);
    let sheets = Xls::new_with_options(Cursor::new(bytes), options).map_err(|error| {
        FormatError::malformed(format!(
            "the workbook is damaged, truncated or protected by a password: {error}"
        ))
        .help("save it again with no password, as .xlsx or CSV")
    })?;
    Ok(Workbook {
        sheets: Sheets::Xls(sheets),
        may_have_merges: true,
        placeholder: Some(Data::String(String::new())),
    })
}

fn open_xlsx(bytes: &[u8]) -> Result<Workbook<'_>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(FormatError::damaged)?;
    let workbook = archive.index_for_name("xl/workbook.xml");
    if workbook.is_none() {
        return Err(FormatError::unsupported("this is a zip archive, but no .xlsx workbook")
            .help("unpack it, or save the table as .xlsx or CSV"));
    }
    // Every part is first unpacked into nothing, since the sizes that an archive declares may be false.
    let mut budget = Budget::new(bytes.len() as u64);
    let (mut piece, mut may_have_merges, mut awaits_computing) = (Vec::new(), false, false);
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(FormatError::damaged)?;
        let is_workbook = Some(index) == workbook;
        while part.by_ref().take(1 << 20).read_to_end(&mut piece)? > 0 {
            budget.spend(piece.len())?;
            // The word comes at least three times, so the end of a piece cannot hide it.
            may_have_merges |= memchr::memmem::find(&piece, b"mergeCell").is_some();
            awaits_computing |=
                is_workbook && memchr::memmem::find(&piece, b"fullCalcOnLoad=\"1\"").is_some();
            piece.clear();
        }
    }
    let sheets = Xlsx::new(Cursor::new(bytes)).map_err(FormatError::damaged)?;
    Ok(Workbook {
        sheets: Sheets::Xlsx(sheets),
        may_have_merges,
        placeholder: awaits_computing.then_some(Data::Float(0.0)),
    })
}

/// The worksheet that the user named, or else the visible one with the most cells, and a note on that choice.
fn chosen_sheet(
    workbook: &mut Workbook<'_>,
    stored: u64,
    wanted: Option<&str>,
) -> Result<(Worksheet, Option<Note>)> {
    let all = workbook.sheets.sheet_names();
    let eligible = workbook.sheets.sheets_metadata().iter().filter(|sheet| match wanted {
        Some(name) => sheet.name.trim().to_lowercase() == name.trim().to_lowercase(),
        None => sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible,
    });
    let mut fullest: Option<(String, Worksheet, Formulas)> = None;
    for name in eligible.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
        let (sheet, formulas) = read_sheet(workbook, &name, stored)?;
        if fullest.as_ref().is_none_or(|(_, other, _)| sheet.n_cells() > other.n_cells()) {
            fullest = Some((name, sheet, formulas));
        }
    }
    let names = listed(&all);
    let Some((name, sheet, formulas)) = fullest else {
        let wanted = wanted.map_or("in view".to_owned(), quoted);
        return Err(FormatError::absent(format!("there is no worksheet {wanted}"))
            .help(Remedy::new(format!("choose among {names} with ")).setting("sheet")));
    };
    formulas.check()?;
    let note = Note::new(
        format!("read the worksheet {}, the fullest of {names}", quoted(&name)),
        super::another_sheet(),
    );
    Ok((sheet, (all.len() > 1 && wanted.is_none()).then_some(note)))
}

fn read_sheet(workbook: &mut Workbook<'_>, name: &str, stored: u64) -> Result<(Worksheet, Formulas)> {
    let merges = match &mut workbook.sheets {
        Sheets::Xls(sheets) => sheets.merge_cells_by_sheet_name(name).map_err(FormatError::damaged)?,
        Sheets::Xlsx(sheets) if workbook.may_have_merges => {
            sheets.merge_cells_by_sheet_name(name).map_err(FormatError::damaged)?
        }
        _ => Vec::new(),
    };
    let (mut sheet, mut formulas) =
        (Unmerger::new(Worksheet::new(stored), &merges), Formulas::new(workbook.placeholder.clone()));
    if let Sheets::Xlsx(sheets) = &mut workbook.sheets {
        // Cell by cell, since a whole range would take four times the room of the table.
        let mut cells = sheets.worksheet_cells_reader(name).map_err(FormatError::damaged)?;
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(FormatError::damaged)? {
            let value = Data::from(cell.value);
            if cell.formula.is_some() {
                formulas.add(cell.pos, &value);
            }
            sheet.push(cell.pos, value)?;
        }
    } else {
        let range = workbook.sheets.worksheet_range(name).map_err(FormatError::damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            sheet.push((top + row as u32, left + column as u32), value.clone())?;
        }
        let texts = workbook.sheets.worksheet_formula(name).map_err(FormatError::damaged)?;
        let (top, left) = texts.start().unwrap_or_default();
        for position in texts.used_cells().map(|(row, column, _)| (top + row as u32, left + column as u32)) {
            // An empty text is also a real result, so the sheet is judged as one column.
            formulas.add((position.0, 0), range.get_value(position).unwrap_or(&Data::Empty));
        }
    }
    Ok((sheet.finish()?, formulas))
}
