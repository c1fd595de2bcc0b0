//! The fast way through a table's body, for the fields that need no unescaping or trimming.
//!
//! Most fields are a few bytes long, so searching for each one's end and parsing it digit by digit would be mostly
//! overhead. Instead, a block of text is cut into spans at every byte that may end a field, and all spans are tried
//! as numbers, both with vector instructions. Whatever is not plain is left to [`Fields`](super::Fields).

use std::ops::Range;

use fs_core::simd::fearless_simd::u8x64;
use fs_core::simd::*;

use super::digits::{self, TAIL_BYTES};
use super::fields::Dialect;

const BLOCK_BYTES: usize = 2048;
const VECTOR_BYTES: usize = 64;
/// Stops are written out this many at a time, needed or not, which spares a branch that cannot be predicted.
const STOPS_A_ROUND: usize = 12;
/// Enough for a block in which every byte is a stop, and for what is written past its end.
const ROOM: usize = BLOCK_BYTES + 2 * VECTOR_BYTES;

/// The spans of one block of a text at a time.
pub(super) struct Scanner<'a> {
    text: &'a [u8],
    dialect: Dialect,
    decimal_mark: u8,
    /// The position of the block in the text.
    offset: usize,
    /// A copy of the block, with room before it for the first span's tail.
    bytes: [u8; ROOM],
    /// Span `i` lies between the bytes at `stops[i]` and `stops[i + 1]`.
    stops: [u16; ROOM],
    /// Each span as a number, or NaN.
    numbers: [f64; ROOM],
    /// The spans that have not been passed yet.
    spans: Range<usize>,
    /// The bytes up to the end of each span, and its first one.
    tails: [[u8; TAIL_BYTES]; ROOM],
    firsts: [u8; ROOM],
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a [u8], dialect: Dialect, decimal_mark: u8) -> Self {
        Self {
            text,
            dialect,
            decimal_mark,
            offset: 0,
            bytes: [0; ROOM],
            stops: [TAIL_BYTES as u16 - 1; ROOM],
            numbers: [0.0; ROOM],
            spans: 0..0,
            tails: [[0; TAIL_BYTES]; ROOM],
            firsts: [0; ROOM],
        }
    }

    /// Reads plain fields of one record, from the one at `position` on, and gives the position at which the last
    /// one ends. For each, `take` gets the next of `columns`, the text, and its value if it is a short number.
    #[inline(always)]
    pub fn take_plain<T: Copy>(
        &mut self,
        position: usize,
        columns: &[T],
        mut take: impl FnMut(T, &[u8], Option<f64>),
    ) -> Option<usize> {
        self.seek(position);
        let mut next = self.spans.start;
        for &column in columns {
            let Some((span, last)) = self.plain_field(next) else { break };
            let goes_on = self.stop_after(last) == self.dialect.separator;
            if !goes_on && !matches!(self.stop_after(last), b'\n' | b'\r') {
                break;
            }
            take(column, self.span(span), Some(self.numbers[span]).filter(|number| !number.is_nan()));
            next = last + 1;
            if !goes_on {
                break;
            }
        }
        (std::mem::replace(&mut self.spans.start, next) < next).then(|| self.position_of_stop(next))
    }

    /// If the field that starts with span `first` is plain, the span that holds its text, and its last span.
    #[inline(always)]
    fn plain_field(&self, first: usize) -> Option<(usize, usize)> {
        if first >= self.spans.end {
            return None;
        }
        if !self.numbers[first].is_nan() || is_plain(self.span(first)) {
            return Some((first, first));
        }
        if !self.span(first).is_empty() {
            return None;
        }
        if self.stop_after(first) != b'"' {
            // Between blanks, nothing is no field.
            return (self.dialect.separator != b' ').then_some((first, first));
        }
        let (inner, last) = (first + 1, first + 2);
        let is_closed = last < self.spans.end && self.stop_after(inner) == b'"' && self.span(last).is_empty();
        (is_closed && !self.dialect.is_arff && is_plain(self.span(inner))).then_some((inner, last))
    }

    #[inline(always)]
    fn span(&self, index: usize) -> &[u8] {
        &self.bytes[usize::from(self.stops[index]) + 1..usize::from(self.stops[index + 1])]
    }

    #[inline(always)]
    fn stop_after(&self, span: usize) -> u8 {
        self.bytes[usize::from(self.stops[span + 1])]
    }

    #[inline(always)]
    fn position_of_stop(&self, index: usize) -> usize {
        self.offset + usize::from(self.stops[index]) - TAIL_BYTES
    }

    /// Passes the spans before the field at `position`, and scans the next block if none is left.
    #[inline(always)]
    fn seek(&mut self, position: usize) {
        while !self.spans.is_empty() && self.position_of_stop(self.spans.start + 1) < position {
            self.spans.start += 1;
        }
        if self.spans.is_empty() {
            self.scan(position);
        }
    }

    #[inline(never)]
    fn scan(&mut self, position: usize) {
        let block = &self.text[position..self.text.len().min(position + BLOCK_BYTES)];
        self.bytes[TAIL_BYTES..][..block.len()].copy_from_slice(block);
        self.offset = position;
        fs_core::vectorized!(simd => {
            self.spans = 0..self.find_stops(simd, block.len());
            self.parse_numbers();
        });
    }

    /// Fills `stops` for a block of `length` bytes, and gives the number of spans.
    #[inline(always)]
    fn find_stops<S: Simd>(&mut self, simd: S, length: usize) -> usize {
        let (end, mut n_spans) = (TAIL_BYTES + length, 0);
        let [a, b] = self.dialect.separators();
        for start in (TAIL_BYTES..end).step_by(VECTOR_BYTES) {
            let bytes = u8x64::from_slice(simd, &self.bytes[start..][..VECTOR_BYTES]);
            let line_ends = bytes.simd_eq(b'\n') | bytes.simd_eq(b'\r');
            let found = (bytes.simd_eq(a) | bytes.simd_eq(b) | bytes.simd_eq(b'"') | line_ends).to_bitmask();
            let mut bits = found & u64::MAX >> (start + VECTOR_BYTES).saturating_sub(end);
            let count = bits.count_ones() as usize;
            for round in self.stops[n_spans + 1..].as_chunks_mut::<STOPS_A_ROUND>().0 {
                for stop in round {
                    *stop = start as u16 + bits.trailing_zeros() as u16;
                    bits &= bits.wrapping_sub(1);
                }
                if bits == 0 {
                    break;
                }
            }
            n_spans += count;
        }
        n_spans
    }

    /// Fills `numbers`. The bytes are first gathered, so that the arithmetic has them side by side.
    #[inline(always)]
    fn parse_numbers(&mut self) {
        // Whole vectors, so that no scalar loop is left to finish.
        let n_padded = self.spans.end.next_multiple_of(8);
        let (tails, firsts) = (&mut self.tails[..n_padded], &mut self.firsts[..n_padded]);
        let (befores, ends) = (&self.stops[..n_padded], &self.stops[1..=n_padded]);
        for span in 0..self.spans.end.min(n_padded) {
            let end = usize::from(ends[span]);
            tails[span] = *self.bytes[..end].last_chunk().unwrap_or(&[0; TAIL_BYTES]);
            firsts[span] = self.bytes[usize::from(befores[span]) + 1];
        }
        for (span, number) in self.numbers[..n_padded].iter_mut().enumerate() {
            let length = ends[span].wrapping_sub(befores[span]).wrapping_sub(1);
            *number = digits::parse(&tails[span], length.into(), firsts[span], self.decimal_mark);
        }
    }
}

/// Whether there is text, with no padding and none of ARFF's single quotes before it.
#[inline(always)]
fn is_plain(field: &[u8]) -> bool {
    field.first().is_some_and(|&first| first > b'\'') && field.last().is_some_and(|&last| last > b' ')
}
