//! A block of text, cut into spans at every byte that may end a field, with every span tried as a number.
//!
//! Most fields are a few bytes long, so searching for each one's end and parsing it digit by digit would be
//! mostly overhead. Here both are done for hundreds of fields at once, with vector instructions.

use fs_core::simd::fearless_simd::u8x64;
use fs_core::simd::*;

use super::digits::{self, TAIL_BYTES};

const BLOCK_BYTES: usize = 2048;
const VECTOR_BYTES: usize = 64;
/// Stops are written out this many at a time, needed or not, which spares a branch that cannot be predicted.
const STOPS_A_ROUND: usize = 12;
/// Enough for a block in which every byte is a stop, and for what is written past its end.
const ROOM: usize = BLOCK_BYTES + 2 * VECTOR_BYTES;

pub(super) struct Block {
    /// They stop a span, as quotes and line ends do.
    separators: [u8; 2],
    decimal_mark: u8,
    /// A copy of the text, with room before it for the first span's tail.
    bytes: [u8; ROOM],
    n_spans: usize,
    /// Span `i` lies between the bytes at `stops[i]` and `stops[i + 1]`.
    stops: [u16; ROOM],
    /// The bytes up to the end of each span, and its first one.
    tails: [[u8; TAIL_BYTES]; ROOM],
    firsts: [u8; ROOM],
    /// Each span as a number, or NaN.
    numbers: [f64; ROOM],
}

impl Block {
    pub fn new(separators: [u8; 2], decimal_mark: u8) -> Self {
        Self {
            separators,
            decimal_mark,
            bytes: [0; ROOM],
            n_spans: 0,
            stops: [TAIL_BYTES as u16 - 1; ROOM],
            tails: [[0; TAIL_BYTES]; ROOM],
            firsts: [0; ROOM],
            numbers: [0.0; ROOM],
        }
    }

    /// Takes as much of the start of `text` as fits. What follows the last stop is no span.
    #[inline(never)]
    pub fn load(&mut self, text: &[u8]) {
        let length = text.len().min(BLOCK_BYTES);
        self.bytes[TAIL_BYTES..][..length].copy_from_slice(&text[..length]);
        fs_core::vectorized!(simd => {
            self.n_spans = self.find_stops(simd, length);
            self.gather();
            if self.has_long_numbers() { self.parse_numbers::<15>() } else { self.parse_numbers::<8>() }
        });
    }

    #[inline(always)]
    pub fn n_spans(&self) -> usize {
        self.n_spans
    }

    #[inline(always)]
    pub fn text(&self, span: usize) -> &[u8] {
        &self.bytes[usize::from(self.stops[span]) + 1..usize::from(self.stops[span + 1])]
    }

    /// The span's value, if it is a short number.
    #[inline(always)]
    pub fn number(&self, span: usize) -> Option<f64> {
        Some(self.numbers[span]).filter(|number| !number.is_nan())
    }

    #[inline(always)]
    pub fn stop_after(&self, span: usize) -> u8 {
        self.bytes[usize::from(self.stops[span + 1])]
    }

    /// The position of the span's stop in the text.
    #[inline(always)]
    pub fn end(&self, span: usize) -> usize {
        usize::from(self.stops[span + 1]) - TAIL_BYTES
    }

    /// Fills `stops` for a block of `length` bytes, and gives the number of spans.
    #[inline(always)]
    fn find_stops<S: Simd>(&mut self, simd: S, length: usize) -> usize {
        let (end, mut n_spans) = (TAIL_BYTES + length, 0);
        let [a, b] = self.separators;
        for start in (TAIL_BYTES..end).step_by(VECTOR_BYTES) {
            let bytes = u8x64::from_slice(simd, &self.bytes[start..][..VECTOR_BYTES]);
            let line_ends = bytes.simd_eq(b'\n') | bytes.simd_eq(b'\r');
            let found = (bytes.simd_eq(a) | bytes.simd_eq(b) | bytes.simd_eq(b'"') | line_ends).to_bitmask();
            let past_end = (start + VECTOR_BYTES).saturating_sub(end);
            let mut bits = found & (u64::MAX >> past_end);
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

    /// Copies the bytes that decide each span's number, so that the arithmetic has them side by side.
    #[inline(always)]
    fn gather(&mut self) {
        let bounds = self.stops[..=self.n_spans].array_windows();
        for ((tail, first), &[before, end]) in self.tails.iter_mut().zip(&mut self.firsts).zip(bounds) {
            *tail = *self.bytes[..usize::from(end)].last_chunk().unwrap_or(&[0; TAIL_BYTES]);
            *first = self.bytes[usize::from(before) + 1];
        }
    }

    /// Whether any span may be a number of more than eight bytes after its sign.
    #[inline(always)]
    fn has_long_numbers(&self) -> bool {
        let is_long = |(first, length): (u8, u16)| {
            matches!(first, b'+'..=b'9') & (length > 8 + u16::from(first == b'-'))
        };
        // A fold with no early exit compiles to vector code.
        firsts_and_lengths(&self.firsts, &self.stops, self.n_spans)
            .fold(false, |any, span| any | is_long(span))
    }

    #[inline(always)]
    fn parse_numbers<const MOST_BYTES: u64>(&mut self) {
        // Whole vectors, so that no scalar loop is left to finish.
        let spans = firsts_and_lengths(&self.firsts, &self.stops, self.n_spans.next_multiple_of(8));
        for ((number, tail), (first, length)) in self.numbers.iter_mut().zip(&self.tails).zip(spans) {
            *number = digits::parse::<MOST_BYTES>(tail, length.into(), first, self.decimal_mark);
        }
    }
}

/// The first byte and the length of `count` spans. Past the block's last span, they are arbitrary.
#[inline(always)]
fn firsts_and_lengths(firsts: &[u8], stops: &[u16], count: usize) -> impl Iterator<Item = (u8, u16)> {
    let lengths =
        stops.iter().zip(&stops[1..]).map(|(&before, &end)| end.wrapping_sub(before).wrapping_sub(1));
    firsts[..count].iter().copied().zip(lengths)
}
