//! CSV, TSV and their kin, as people save them.

mod cbioportal;
mod header;
mod mark;
mod sample;
mod separator;

use super::Format;
use crate::ParseOptions;
use crate::column::Declared;
use crate::error::{FormatError, Result};
use crate::grid::Grid;
use crate::lexicon::Meaning;
use crate::limits;
use crate::lists::numbered;
use crate::source::Source;
use crate::spelling::is_named;
use crate::text::{Body, Dialect, Layout, line_length};
use cbioportal::Preamble;
use fs_core::wording::{count, quoted};
use header::Header;

pub(super) const FORMAT: Format = Format { name: "delimited text", has_sheets: false, recognises, parse };

const SUMMARIES: &str = "total totals grandtotal subtotal sum summe gesamt mean average median sd stdev";

/// Text has no NULs, save for the odd one that pads a field.
fn recognises(head: &[u8]) -> bool {
    let start = &head[..head.len().min(1024)];
    start.iter().filter(|&&byte| byte < b'\t').count() * 20 <= start.len()
}

fn parse(source: &mut Source<'_>, options: &ParseOptions<'_>) -> Result<Grid> {
    let first_line = &source.lines()[..line_length(source.lines())];
    let declared = match first_line.strip_prefix(b"\"").unwrap_or(first_line) {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator, ..] => {
            Some(Dialect::separated_by(*separator))
        }
        _ => None,
    };
    if declared.is_some() {
        source.consume(first_line.len(), 1)?;
    }
    parse_as(source, declared.filter(|dialect| !b"\r\n\"".contains(&dialect.separator())), options)
}

/// Parses a table, whose dialect is found out unless it is given.
pub(super) fn parse_as(
    source: &mut Source<'_>,
    dialect: Option<Dialect>,
    options: &ParseOptions<'_>,
) -> Result<Grid> {
    let length = sample::buffer(source)?;
    let text = &source.lines()[..length];
    let (dialect, records) = match dialect {
        Some(dialect) => (dialect, sample::records(text, dialect)),
        None => separator::find(text),
    };
    limits::check_shape(0, records.iter().map(|record| record.fields.len()).max().unwrap_or(0))?;
    let preamble = Preamble::find(&records);
    let records = &records[preamble.as_ref().map_or(0, |preamble| preamble.n_records)..];
    let Some(header) = Header::find(records, options) else {
        // This fails if a quote hides the table.
        source.next_record(dialect)?;
        return Err(FormatError::absent("the file is empty").help("check that the export was complete"));
    };
    let decimal = mark::find(&records[header.first_row..], dialect, options, source.line())?;
    let (bytes, lines) = header.extent(records);
    source.consume(bytes, lines)?;

    let is_numbered = header.names.is_none();
    let names = header.names.unwrap_or_else(|| numbered(header.width));
    let mut layout = Layout { decimal, ..Layout::new(dialect, names.len()) };
    for (may_hold_names, name) in layout.may_hold_names.iter_mut().zip(&names) {
        *may_hold_names |= (options.holds_names)(name);
    }
    let mut grid = Body::read(source, &layout)?.into_grid(names, decimal, options.missing);
    grid.is_numbered = is_numbered;
    if header.titles > 0 {
        grid.notes.insert(0, format!("skipped {} above the table", count(header.titles, "line")).into());
    }
    if is_numbered && !options.no_header {
        grid.note("the first row is data, so the columns are named by number");
    }
    drop_summaries(&mut grid);
    if let Some(preamble) = preamble {
        preamble.declare(&mut grid);
    }
    if header.omits_row_names {
        take_row_names(&mut grid)?;
    }
    Ok(grid)
}

/// Drops the last rows if they start with a word like `Total` that no other row starts with, or hold only
/// prose.
fn drop_summaries(grid: &mut Grid) {
    const MOST: usize = 10;
    for _ in 0..MOST {
        let Some((&last, above)) = grid.rows.split_last() else { return };
        let mut filled = grid
            .columns
            .iter()
            .map(|column| (column, grid.text(last, column)))
            .filter(|(_, text)| !text.is_empty());
        let Some((column, text)) = filled.next() else { return };
        let is_footnote = text.contains(' ') && grid.columns.len() > 2 && filled.next().is_none();
        // `Patient 7` below `Patient 6` is a sample with no values.
        let stem = |text: &str| text.replace(char::is_numeric, "");
        if !(is_footnote || is_named(SUMMARIES, &text))
            || above.iter().any(|&row| stem(&grid.text(row, column)) == stem(&text))
        {
            return;
        }
        grid.note(format!("left out the row {} below the table", quoted(&text)));
        grid.rows.pop();
    }
}

/// R leaves the heading of its row names out. Were another heading missing, all would be shifted by one, so
/// the first column has to look like R's row names: distinct, and no measurements.
fn take_row_names(grid: &mut Grid) -> Result<()> {
    let first = &grid.columns[0];
    let is_measured =
        grid.meanings(first).filter_map(Meaning::number).any(|value| value < 0.0 || value.fract() != 0.0);
    if grid.has_repeats(first) && !grid.is_text(first) || is_measured {
        return Err(FormatError::malformed("the header has one field fewer than the rows")
            .at(grid.rows.first().and_then(|&row| grid.line(row)))
            .help("give every column a name"));
    }
    grid.columns[0].declared = Declared::RowNames;
    grid.note("the header is one field short, so the first column names the rows");
    Ok(())
}
