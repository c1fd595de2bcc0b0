//! The body of a text table, parsed batch by batch on all threads while the next batch is read.

use rayon::prelude::*;

use super::fields::{Dialect, Fields, line_length};
use super::unclosed_quote;
use crate::read::cell::{Cell, Words};
use crate::read::error::{ReadError, Result};
use crate::read::grid::{Grid, Order};
use crate::read::limits;
use crate::read::number::{self, Decimal};
use crate::read::source::{BATCH_BYTES, Source};
use crate::wording::count;

/// The least text that is worth a task of its own.
const PIECE_BYTES: usize = 128 << 10;

/// What the rows of a table look like.
pub(in crate::read) struct Layout {
    pub dialect: Dialect,
    pub decimal: Decimal,
    /// For each column, whether it may hold names, in which `007`, `1.10` and `12E3` must keep their spelling.
    pub may_hold_names: Vec<bool>,
    /// The start of a line that ends the table.
    pub terminator: Option<&'static [u8]>,
}

/// Parsed rows.
#[derive(Default)]
pub(in crate::read) struct Body {
    cells: Vec<Cell>,
    words: Words,
    lines: Vec<usize>,
    /// The lines of prose that were passed over.
    skipped: Vec<usize>,
    ends_abruptly: bool,
    pub is_terminated: bool,
}

impl Body {
    pub fn into_grid(self, names: Vec<String>, decimal: Decimal, missing: &[String]) -> Grid {
        let lexicon = self.words.interpret(decimal, missing);
        let mut grid = Grid::new(names, self.cells, Order::ByRows, lexicon).with_lines(self.lines);
        grid.ends_abruptly = self.ends_abruptly;
        if let Some(first) = self.skipped.first() {
            let lines = count(self.skipped.len(), "line");
            grid.notes.push(format!("skipped {lines} of comment among the rows, from line {first} on"));
        }
        grid
    }

    fn append(&mut self, mut other: Self, first_line: usize) {
        self.words.absorb(&other.words, &mut other.cells);
        self.cells.extend_from_slice(&other.cells);
        self.lines.extend(other.lines.iter().map(|line| first_line + line));
        self.skipped.extend(other.skipped.iter().map(|line| first_line + line));
        (self.ends_abruptly, self.is_terminated) = (other.ends_abruptly, other.is_terminated);
    }
}

/// The result of parsing some whole lines, which are counted from 0.
#[derive(Default)]
struct Piece {
    body: Body,
    bytes: usize,
    lines: usize,
    error: Option<ReadError>,
    /// The text ended inside a quoted field, whose record is not part of this piece.
    is_unfinished: bool,
}

impl Layout {
    /// A layout of `width` columns, of which the first may hold names.
    pub fn new(dialect: Dialect, width: usize) -> Self {
        let may_hold_names = (0..width).map(|column| column == 0).collect();
        Self { dialect, decimal: Decimal::Point, may_hold_names, terminator: None }
    }

    fn width(&self) -> usize {
        self.may_hold_names.len()
    }

    /// Reads all the remaining rows.
    pub fn read(&self, source: &mut Source<'_>) -> Result<Body> {
        let batch = (self.width() * 32 * rayon::current_num_threads()).clamp(BATCH_BYTES, 32 * BATCH_BYTES);
        let mut body = Body::default();
        loop {
            let is_last = source.is_exhausted();
            let wanted = if is_last { 1 } else { batch.max(source.peek().len() / 2) };
            let mut is_unfinished = false;
            for piece in source.fill_during(wanted, |lines| self.parse_in_parallel(lines))? {
                body.append(piece.body, source.line());
                source.consume(piece.bytes, piece.lines)?;
                if let Some(error) = piece.error {
                    return Err(error.at(source.line()));
                }
                limits::check_shape(body.lines.len(), self.width())?;
                if body.is_terminated {
                    return Ok(body);
                }
                is_unfinished = piece.is_unfinished;
            }
            if is_unfinished {
                source.check_unfinished_record(is_last)?;
            }
            if is_last {
                return Ok(body);
            }
            source.drop_consumed()?;
        }
    }

    /// Cuts the text at line ends, in the hope that none lies within quotes. From where one does, the rest
    /// is parsed again as one piece.
    fn parse_in_parallel(&self, text: &[u8]) -> Vec<Piece> {
        let mut parts = Vec::new();
        let mut rest = text;
        while !rest.is_empty() {
            let least = PIECE_BYTES.min(rest.len());
            parts.extend(rest.split_off(..least + line_length(&rest[least..])));
        }
        let mut pieces: Vec<Piece> = parts.into_par_iter().map(|part| self.parse(part)).collect();
        if let Some(cut) = pieces.iter().position(|piece| piece.is_unfinished) {
            pieces.truncate(cut);
            pieces.push(self.parse(&text[pieces.iter().map(|piece| piece.bytes).sum()..]));
        }
        pieces
    }

    fn parse(&self, text: &[u8]) -> Piece {
        let mut piece = Piece::default();
        piece.body.cells.reserve(text.len() / 4);
        let mut fields = Fields::new(text, self.dialect);
        while !fields.rest().is_empty() {
            if self.terminator.is_some_and(|terminator| fields.rest().starts_with(terminator)) {
                piece.body.is_terminated = true;
                break;
            }
            let first_cell = piece.body.cells.len();
            match self.parse_record(&mut fields, &mut piece.body) {
                Ok(true) => (piece.bytes, piece.lines) = (fields.position(), fields.lines()),
                stopped => {
                    piece.body.cells.truncate(first_cell);
                    (piece.is_unfinished, piece.error) = (stopped.is_ok(), stopped.err());
                    break;
                }
            }
        }
        piece.body.ends_abruptly = !matches!(text.last(), Some(b'\n' | b'\r'));
        piece
    }

    /// Adds the next record to `body`, unless it is blank or a comment. False if the text ends within it.
    fn parse_record(&self, fields: &mut Fields<'_>, body: &mut Body) -> Result<bool> {
        let (start, first_cell) = (fields.clone(), body.cells.len());
        let Some(found) = self.parse_cells(fields, body)? else { return Ok(false) };
        let cells = &body.cells[first_cell..];
        let is_blank = cells.iter().all(|&cell| cell == Cell::GAP) && found <= self.width();
        if found == self.width() && !is_blank && !start.rest().starts_with(b"# ") {
            body.lines.push(start.lines());
            return Ok(true);
        }
        let text = start.rest()[..line_length(start.rest())].trim_ascii();
        let has_other_separator = text.iter().any(|byte| b"\t;|".contains(byte));
        let is_prose =
            found == 1 && !has_other_separator && (text.contains(&b' ') || text.starts_with(b"```"));
        if !is_blank {
            if !(is_prose || text.starts_with(b"#") && !text.starts_with(b"#N/A")) {
                return Err(self.ragged(found));
            }
            body.skipped.push(start.lines());
        }
        body.cells.truncate(first_cell);
        Ok(true)
    }

    /// Adds a record's cells and gives their number, not counting empty ones beyond the table's width.
    fn parse_cells(&self, fields: &mut Fields<'_>, body: &mut Body) -> Result<Option<usize>> {
        let reads_points = self.decimal != Decimal::Comma;
        for (column, &may_be_name) in self.may_hold_names.iter().enumerate() {
            let cell = if reads_points
                && !may_be_name
                && let Some(value) = fields.number()
            {
                Cell::number(value)
            } else {
                let line = fields.lines();
                let Some(text) = fields.field() else { return Ok(None) };
                if fields.lines() > line + usize::from(fields.has_ended_record()) && self.holds_rows(&text) {
                    return Err(unclosed_quote());
                }
                match number::parse_plain(text.trim_ascii(), self.decimal) {
                    Some(value) if !may_be_name || is_shortest_form(&text) => Cell::number(value),
                    _ => body.words.cell(text.trim_ascii()),
                }
            };
            body.cells.push(cell);
            if fields.has_ended_record() {
                return Ok(Some(column + 1));
            }
        }
        let (mut found, mut passed) = (self.width(), self.width());
        while !fields.has_ended_record() {
            let Some(text) = fields.field() else { return Ok(None) };
            passed += 1;
            found = if text.is_empty() { found } else { passed };
        }
        Ok(Some(found))
    }

    /// Whether a field of several lines is really whole rows, swallowed by a stray quote.
    fn holds_rows(&self, field: &[u8]) -> bool {
        let separators = memchr::memchr_iter(self.dialect.separator, field).count();
        self.width() > 2 && separators > 0 && separators.is_multiple_of(self.width() - 1)
    }

    fn ragged(&self, found: usize) -> ReadError {
        let width = self.width();
        let (column, help) = if found < width {
            (
                format!("column {} is absent", found + 1),
                "keep an empty field for each missing value; if this is the last line, the file may be cut short",
            )
        } else {
            (
                format!("column {} has no heading", width + 1),
                "put quotes around a text or number that holds the separator",
            )
        };
        ReadError::new(format!("the row has {} where the table has {width}: {column}", count(found, "field")))
            .help(help)
    }
}

/// Whether a number, once parsed, prints as it is written here.
fn is_shortest_form(text: &[u8]) -> bool {
    let has_leading_zero = matches!(text, [b'0', b'0'..=b'9', ..]);
    let has_trailing_zero = text.ends_with(b"0") && text.contains(&b'.');
    let is_plain = text.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-'));
    is_plain && !has_leading_zero && !has_trailing_zero && (text.len() <= 15 || text.contains(&b'.'))
}
