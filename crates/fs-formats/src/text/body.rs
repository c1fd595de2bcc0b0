//! The body of a text table, in batches: while one is parsed on all threads, the next is read and the one
//! before is added to the table.

use rayon::prelude::*;

use super::layout::Layout;
use super::{Fields, Records, line_length};
use crate::cell::Cell;
use crate::error::{FormatError, Result};
use crate::grid::{Grid, Order};
use crate::limits;
use crate::number::Decimal;
use crate::source::{BATCH_BYTES, Source};
use crate::words::Words;
use fs_core::wording::count;

/// The least text that is worth a task of its own.
const PIECE_BYTES: usize = 128 << 10;
/// From this size on, allocators grow a vector by mapping pages and not by copying it. Unused room costs
/// nothing.
const LARGE_CELLS: usize = 4 << 20;

/// Parsed rows.
#[derive(Default)]
pub(crate) struct Body {
    pub cells: Vec<Cell>,
    pub words: Words,
    /// The line of each row.
    pub lines: Vec<usize>,
    /// The lines of prose that were passed over.
    pub(super) skipped: Vec<usize>,
    ends_abruptly: bool,
    /// The rows ended at the layout's terminator.
    pub is_terminated: bool,
}

/// Where the parsing of a piece stopped.
#[derive(Default)]
pub(super) enum Stop {
    #[default]
    AtEnd,
    AtTerminator,
    /// The text ends inside a quoted field, whose record is left for later.
    InQuotes,
    AtError(FormatError),
}

/// Some whole lines, parsed. A piece is used again for later batches, which spares page faults.
#[derive(Default)]
struct Piece {
    /// Its lines count from 0.
    body: Body,
    fields: Fields,
    first_line: usize,
    n_bytes: usize,
    n_lines: usize,
    stop: Stop,
}

impl Body {
    /// Reads all the remaining rows.
    pub fn read(source: &mut Source<'_>, layout: &Layout) -> Result<Self> {
        let batch = (layout.width() * 32 * rayon::current_num_threads()).clamp(BATCH_BYTES, 32 * BATCH_BYTES);
        let (mut body, mut n_rows) = (Self::default(), 0);
        let (mut pieces, mut earlier) = (Vec::new(), Vec::new());
        loop {
            let is_last = source.is_exhausted();
            let wanted = if is_last { 1 } else { batch.max(source.peek().len() / 2) };
            source.fill_during(wanted, |text| {
                rayon::join(|| body.append(&mut earlier), || parse_batch(text, layout, &mut pieces))
            })?;
            for piece in &mut pieces {
                piece.first_line = source.line();
                source.consume(piece.n_bytes, piece.n_lines)?;
                n_rows += piece.body.lines.len();
                limits::check_shape(n_rows, layout.width())?;
                match &piece.stop {
                    Stop::AtEnd => {}
                    Stop::AtTerminator => body.is_terminated = true,
                    Stop::InQuotes => source.check_unfinished_record(is_last)?,
                    Stop::AtError(error) => return Err(error.clone().at(source.line())),
                }
            }
            source.next_batch()?;
            if is_last || body.is_terminated {
                body.append(&mut pieces);
                return Ok(body);
            }
            std::mem::swap(&mut pieces, &mut earlier);
        }
    }

    /// Moves the rows of `pieces` to the end.
    fn append(&mut self, pieces: &mut [Piece]) {
        if self.cells.len() > LARGE_CELLS / 32 {
            self.cells.reserve(LARGE_CELLS.saturating_sub(self.cells.len()));
        }
        for Piece { body, first_line, .. } in pieces {
            self.words.absorb(&mut body.words, &mut body.cells);
            self.cells.append(&mut body.cells);
            self.lines.extend(body.lines.drain(..).map(|line| *first_line + line));
            self.skipped.extend(body.skipped.drain(..).map(|line| *first_line + line));
            self.ends_abruptly = body.ends_abruptly;
        }
    }

    pub fn into_grid(self, names: Vec<String>, decimal: Decimal, missing: &[String]) -> Grid {
        let lexicon = self.words.interpret(decimal, missing);
        let mut grid = Grid::new(names, self.cells, Order::ByRows, lexicon).with_lines(self.lines);
        grid.ends_abruptly = self.ends_abruptly;
        if let Some(first) = self.skipped.first() {
            let lines = count(self.skipped.len(), "line");
            grid.note(format!("skipped {lines} of comment among the rows, from line {first} on"));
        }
        grid
    }
}

/// Parses `text` into `pieces`, of which only the last can stop early. The text is cut at line ends, in the
/// hope that none lies within quotes; from where one does, the rest is parsed again as one piece.
fn parse_batch(text: &[u8], layout: &Layout, pieces: &mut Vec<Piece>) {
    let mut parts = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let least = PIECE_BYTES.min(rest.len());
        parts.extend(rest.split_off(..least + line_length(&rest[least..])));
    }
    pieces.resize_with(parts.len(), Piece::default);
    pieces.par_iter_mut().zip(parts).for_each(|(piece, part)| piece.parse(part, layout));

    let Some(last) = pieces.iter().position(|piece| !matches!(piece.stop, Stop::AtEnd)) else { return };
    pieces.truncate(last + 1);
    if matches!(pieces[last].stop, Stop::InQuotes) {
        let start = pieces[..last].iter().map(|piece| piece.n_bytes).sum();
        pieces[last] = Piece::default();
        pieces[last].parse(&text[start..], layout);
    }
}

impl Piece {
    fn parse(&mut self, text: &[u8], layout: &Layout) {
        let mut records = Records::new(text, layout.dialect);
        self.body.ends_abruptly = !matches!(text.last(), Some(b'\n' | b'\r'));
        self.stop = loop {
            (self.n_bytes, self.n_lines) = records.passed();
            let n_cells = self.body.cells.len();
            if let Err(stop) = layout.parse_record(&mut records, &mut self.fields, &mut self.body) {
                self.body.cells.truncate(n_cells);
                break stop;
            }
        };
    }
}
