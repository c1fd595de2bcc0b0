//! The fast way through a table's body, for the fields that need no unescaping or trimming.
//!
//! Whatever is not plain is left to [`Fields`](super::Fields).

use super::block::Block;
use super::fields::Dialect;

/// A cursor over the spans of a text, one block at a time.
pub(super) struct Scanner<'a> {
    text: &'a [u8],
    dialect: Dialect,
    block: Block,
    /// The position of the block in the text.
    offset: usize,
    /// The block's first span that has not been passed.
    next: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a [u8], dialect: Dialect, decimal_mark: u8) -> Self {
        Self { text, dialect, block: Block::new(dialect.separators(), decimal_mark), offset: 0, next: 0 }
    }

    /// Reads plain fields of one record, from the one at `position` on, and gives the position at which the
    /// last one ends. For each, `take` gets the next of `columns`, the text, and its value if it is a short
    /// number.
    #[inline(always)]
    pub fn take_plain<T: Copy>(
        &mut self,
        position: usize,
        columns: &[T],
        mut take: impl FnMut(T, &[u8], Option<f64>),
    ) -> Option<usize> {
        self.seek(position);
        let mut next = self.next;
        for &column in columns {
            let Some((span, last)) = self.plain_field(next) else { break };
            let stop = self.block.stop_after(last);
            let ends_record = stop != self.dialect.separator;
            if ends_record && !matches!(stop, b'\n' | b'\r') {
                break;
            }
            take(column, self.block.text(span), self.block.number(span));
            next = last + 1;
            if ends_record {
                break;
            }
        }
        let has_taken = next > self.next;
        self.next = next;
        has_taken.then(|| self.offset + self.block.end(next - 1))
    }

    /// If the field that starts with span `first` is plain, the span that holds its text, and its last span.
    #[inline(always)]
    fn plain_field(&self, first: usize) -> Option<(usize, usize)> {
        let block = &self.block;
        if first >= block.n_spans() {
            return None;
        }
        if block.number(first).is_some() || is_plain(block.text(first)) {
            return Some((first, first));
        }
        if !block.text(first).is_empty() {
            return None;
        }
        if block.stop_after(first) != b'"' {
            // Between blanks, nothing is no field.
            return (self.dialect.separator != b' ').then_some((first, first));
        }
        // A quoted field is three spans, of which the outer ones are empty.
        let (inner, last) = (first + 1, first + 2);
        let is_closed =
            last < block.n_spans() && block.stop_after(inner) == b'"' && block.text(last).is_empty();
        (is_closed && !self.dialect.is_arff && is_plain(block.text(inner))).then_some((inner, last))
    }

    /// Passes the spans before the field at `position`, and loads the next block if none is left.
    #[inline(always)]
    fn seek(&mut self, position: usize) {
        while self.next < self.block.n_spans() && self.offset + self.block.end(self.next) < position {
            self.next += 1;
        }
        if self.next == self.block.n_spans() {
            self.block.load(&self.text[position..]);
            (self.offset, self.next) = (position, 0);
        }
    }
}

/// Whether there is text, with no padding and none of ARFF's single quotes before it.
#[inline(always)]
fn is_plain(field: &[u8]) -> bool {
    field.first().is_some_and(|&first| first > b'\'') && field.last().is_some_and(|&last| last > b' ')
}
