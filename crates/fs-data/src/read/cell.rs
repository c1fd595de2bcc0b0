//! Cells of eight bytes, so that a table with words in it takes no more room than its matrix of numbers.

use std::borrow::Cow;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;
use rayon::prelude::*;

use super::number::{self, Decimal};
use super::spelling::{decode, is_in};

/// A number, a gap, or the index of a word, which is kept in the payload of a NaN.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Cell(u64);

impl Cell {
    pub const GAP: Self = Self(0x7ff8_0000_0000_0000);
    const WORD: u64 = 0x7ffc_0000_0000_0000;

    #[inline(always)]
    pub fn number(value: f64) -> Self {
        if value.is_nan() { Self::GAP } else { Self(value.to_bits()) }
    }

    #[inline(always)]
    fn of_word(index: usize) -> Self {
        Self(Self::WORD | index as u64)
    }

    /// The number, or NaN for a gap or a word.
    #[inline(always)]
    pub fn value(self) -> f64 {
        f64::from_bits(self.0)
    }

    #[inline(always)]
    pub fn word(self) -> Option<usize> {
        (self.0 >> 32 == Self::WORD >> 32).then_some(self.0 as u32 as usize)
    }
}

/// The distinct words of a table that is being parsed.
#[derive(Default)]
pub(super) struct Words {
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
    pub fn absorb(&mut self, other: &mut Self, cells: &mut [Cell]) {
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
        let mut lexicon = Lexicon {
            words: Vec::new(),
            missing_words: missing.iter().map(|word| word.trim().to_lowercase()).collect(),
            missing_numbers: missing.iter().filter_map(|word| number::parse(word, decimal)).collect(),
            decimal,
        };
        let words = Vec::from_iter(self.all).into_par_iter().with_min_len(1024);
        let texts = words.map(|word| decode(&word).into_owned());
        lexicon.words = texts.map(|text| (lexicon.meaning_of(&text), text)).collect();
        lexicon
    }
}

/// Two numbers that tell apart all texts of up to 15 bytes: their length, and both their ends, which may overlap.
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

/// What a cell stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Meaning {
    Gap,
    Number(f64),
    /// A gap among numbers but a category among words, as `-` and `none` are.
    Nothing,
    /// A number only under another decimal mark than the file's.
    Misspelt,
    Text,
}

const GAPS: &str =
    "na n/a n.a. nan -nan <na> null \\n ? . #n/a #na #nv #div/0! #value! #num! #ref! #null! #name?";
const NOTHINGS: &str = "- -- --- \u{2013} \u{2014} none missing";

/// The words of a parsed table, and their meanings.
pub(super) struct Lexicon {
    words: Vec<(Meaning, String)>,
    missing_words: Vec<String>,
    missing_numbers: Vec<f64>,
    decimal: Decimal,
}

impl Lexicon {
    #[inline]
    pub fn meaning(&self, cell: Cell) -> Meaning {
        match cell.word() {
            Some(word) => self.words[word].0,
            None if cell == Cell::GAP => Meaning::Gap,
            None => self.meaning_of_number(cell.value()),
        }
    }

    /// The cell as it was written, but with a plain number in its shortest form.
    pub fn text(&self, cell: Cell) -> Cow<'_, str> {
        match cell.word() {
            Some(word) => Cow::from(&self.words[word].1),
            None if cell == Cell::GAP => Cow::from(""),
            None => Cow::from(cell.value().to_string()),
        }
    }

    /// Whether the user named numbers, such as -999, that mark a gap.
    pub fn has_missing_numbers(&self) -> bool {
        !self.missing_numbers.is_empty()
    }

    pub fn meaning_of(&self, text: &str) -> Meaning {
        // This spares most ids and gene names the search.
        let may_be_listed = text.len() < 8 && !text.ends_with(|last: char| last.is_ascii_digit());
        let is_among = |words: &str| may_be_listed && is_in(words, text);
        let is_users = !self.missing_words.is_empty() && self.missing_words.contains(&text.to_lowercase());
        if text.is_empty() || is_users {
            Meaning::Gap
        } else if let Some(value) = number::parse(text, self.decimal) {
            self.meaning_of_number(value)
        } else if number::is_number(text) {
            Meaning::Misspelt
        } else if is_among(GAPS) {
            Meaning::Gap
        } else if is_among(NOTHINGS) {
            Meaning::Nothing
        } else {
            Meaning::Text
        }
    }

    fn meaning_of_number(&self, value: f64) -> Meaning {
        if self.missing_numbers.contains(&value) { Meaning::Gap } else { Meaning::Number(value) }
    }
}
