//! The words of a table that is being parsed, each stored once.

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::cell::Cell;
use crate::lexicon::Lexicon;
use crate::number::Decimal;

/// The distinct words of a table, from which its [`Lexicon`] is made.
#[derive(Default)]
pub struct Words {
    all: IndexSet<Box<[u8]>, RandomState>,
    /// Short words once more, under keys that are quicker to hash and compare.
    short: HashMap<(u64, u64), Cell>,
}

impl Words {
    /// The cell that stands for `text`, which is a gap if that is empty.
    #[inline(always)]
    pub fn cell(&mut self, text: &[u8]) -> Cell {
        let key = short_key(text);
        key.and_then(|key| self.short.get(&key).copied()).unwrap_or_else(|| self.look_up(text, key))
    }

    fn look_up(&mut self, text: &[u8], key: Option<(u64, u64)>) -> Cell {
        // More words than this are names rather than categories, and seldom come again.
        const MOST_SHORT: usize = 256;
        let mut index = || self.all.get_index_of(text).unwrap_or_else(|| self.all.insert_full(text.into()).0);
        let cell = if text.is_empty() { Cell::GAP } else { Cell::of_word(index()) };
        if let Some(key) = key.filter(|_| self.short.len() < MOST_SHORT) {
            self.short.insert(key, cell);
        }
        cell
    }

    /// Takes over the words of `other`, and renumbers the `cells` that refer to them.
    pub(crate) fn absorb(&mut self, other: &mut Self, cells: &mut [Cell]) {
        other.short.clear();
        let renumbered: Vec<Cell> =
            other.all.drain(..).map(|word| Cell::of_word(self.all.insert_full(word).0)).collect();
        if renumbered.iter().enumerate().all(|(word, cell)| cell.word() == Some(word)) {
            return;
        }
        for cell in cells {
            *cell = cell.word().map_or(*cell, |word| renumbered[word]);
        }
    }

    /// Settles what each word means, given the user's own words for a `missing` value.
    pub fn interpret(self, decimal: Decimal, missing: &[String]) -> Lexicon {
        Lexicon::new(self.all.into_iter().collect(), decimal, missing)
    }
}

/// Two numbers that tell apart all texts of up to 15 bytes: their length, and both their ends, which may
/// overlap.
#[inline(always)]
fn short_key(text: &[u8]) -> Option<(u64, u64)> {
    let (start, end) = match text.len() {
        0 => (0, 0),
        length @ 1..4 => (u64::from(text[0]) << 8 | u64::from(text[length / 2]), u64::from(text[length - 1])),
        4..8 => {
            (u32::from_le_bytes(*text.first_chunk()?).into(), u32::from_le_bytes(*text.last_chunk()?).into())
        }
        8..16 => (u64::from_le_bytes(*text.first_chunk()?), u64::from_le_bytes(*text.last_chunk()?) >> 8),
        _ => return None,
    };
    Some((start, end << 8 | text.len() as u64))
}
