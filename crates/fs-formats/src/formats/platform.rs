//! GEO's platform tables, which say what each probe measures: the full table, the `.annot` file, or SOFT.

use super::Format;
use crate::cell::Cell;
use crate::error::{FormatError, Result};
use crate::grid::{Grid, Order};
use crate::number::Decimal;
use crate::source::Source;
use crate::spelling::decode;
use crate::words::Words;
use crate::{ParseOptions, limits};

pub(super) const FORMAT: Format = Format { name: "GEO platform", has_sheets: false, recognises, parse };

fn recognises(head: &[u8]) -> bool {
    let starts_with =
        |start: &&str| head.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start.as_bytes()));
    ["#ID =", "^Annotation", "^PLATFORM"].iter().any(starts_with)
}

/// Every cell is text. GEO quotes nothing, so quotes are kept, and it leaves out the empty fields that end a row.
fn parse(source: &mut Source<'_>, options: &ParseOptions<'_>) -> Result<Grid> {
    let (mut names, mut cells, mut lines, mut words) = (Vec::new(), Vec::new(), Vec::new(), Words::default());
    while let Some((line, text)) = source.next_line()? {
        let mut fields = text.split('\t');
        if text.starts_with("!platform_table_end") {
            break;
        } else if !names.is_empty() {
            lines.push(line);
            limits::check_sparse(source.stored_bytes(), lines.len(), names.len())?;
            cells.extend(fields.by_ref().take(names.len()).map(|field| words.cell(field.trim().as_bytes())));
            cells.resize(lines.len() * names.len(), Cell::GAP);
            if fields.next().is_some() {
                return Err(FormatError::damaged("the row has more fields than the header").at(line));
            }
        } else if !text.starts_with(['#', '^', '!']) {
            limits::check_shape(0, fields.clone().count())?;
            names.extend(fields.map(|name| decode(name.as_bytes()).into_owned()));
        }
    }
    let mut grid = Grid::new(names, cells, Order::ByRows, words.interpret(Decimal::Point, options.missing))
        .with_lines(lines);
    grid.is_oriented = true;
    Ok(grid)
}
