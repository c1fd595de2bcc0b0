//! LIBSVM and SVMlight: `label index:value ...`, with zeros omitted. Features are named by their index.

use super::sparse::{SparseRows, split_index};
use super::{Format, first_statement};
use crate::cell::Cell;
use crate::column::{Column, Declared};
use crate::error::{FormatError, Result};
use crate::grid::{Grid, Order};
use crate::number::Decimal;
use crate::source::Source;
use crate::words::Words;
use crate::{ParseOptions, limits};
use fs_core::wording::quoted;

pub(super) const FORMAT: Format = Format { name: "LIBSVM", has_sheets: false, recognises, parse };

/// A first row of only zeros is a bare label, so the first row that has more decides.
fn recognises(head: &[u8]) -> bool {
    let mut lines = head.split(|&byte| byte == b'\n' || byte == b'\r').take(100);
    let decisive = lines.find_map(|line| {
        let line = String::from_utf8_lossy(&first_statement(line, b'#')).into_owned();
        (!line.is_empty() && line.parse::<f64>().is_err()).then_some(line)
    });
    decisive.is_some_and(|line| {
        let mut tokens = line.split_whitespace().filter(|token| !token.starts_with("qid:"));
        tokens.next().is_some_and(|label| !label.contains([',', ';']))
            && tokens.next().and_then(entry).is_some()
    })
}

fn entry(token: &str) -> Option<(usize, f64)> {
    let (index, rest) = split_index(token.as_bytes())?;
    Some((index, fast_float2::parse(rest.strip_prefix(b":")?).ok()?))
}

fn parse(source: &mut Source<'_>, options: &ParseOptions<'_>) -> Result<Grid> {
    let (mut rows, mut labels) = (SparseRows::default(), Vec::new());
    let (mut last_index, mut counts_from_zero) = (0, false);
    while let Some((line, text)) = source.next_line()? {
        let mut tokens = text.split('#').next().unwrap_or_default().split_ascii_whitespace();
        let Some(label) = tokens.next() else { continue };
        let malformed = |token| {
            FormatError::malformed(format!("{} is out of place", quoted(token)))
                .at(line)
                .help("a LIBSVM row is a label, then index:value pairs")
        };
        if label.contains(':') {
            return Err(malformed(label));
        }
        labels.push(label.parse::<f64>().map_or_else(|_| label.to_owned(), |number| number.to_string()));
        rows.start_row(line);
        for token in tokens.filter(|token| !token.starts_with("qid:")) {
            let (index, value) = entry(token).ok_or_else(|| malformed(token))?;
            limits::check_shape(0, index).map_err(|error| error.at(line))?;
            (last_index, counts_from_zero) = (last_index.max(index), counts_from_zero || index == 0);
            rows.push(index, Cell::number(value));
        }
    }
    let cells = rows.fill(&vec![Cell::number(0.0); last_index + 1], source.stored_bytes())?;
    let names = (0..=last_index).map(|index| index.to_string()).collect();
    let lexicon = Words::default().interpret(Decimal::Point, options.missing);
    let mut grid = Grid::new(names, cells, Order::ByRows, lexicon).with_lines(rows.lines);
    if !counts_from_zero {
        grid.columns.remove(0);
    }
    grid.columns.iter_mut().for_each(|column| column.declared = Declared::Numbers);
    grid.columns.push(Column::annotation("label", Declared::Label, labels));
    (grid.is_oriented, grid.omits_zeros) = (true, true);
    Ok(grid)
}
