//! Cells of eight bytes, so that a table with words in it takes no more room than its matrix of numbers.

use std::borrow::Cow;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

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
pub(super) struct Words(IndexSet<Box<[u8]>, RandomState>);

impl Words {
    /// The cell that stands for `text`, which is a gap if that is empty.
    pub fn cell(&mut self, text: &[u8]) -> Cell {
        if text.is_empty() {
            return Cell::GAP;
        }
        let index = self.0.get_index_of(text).unwrap_or_else(|| self.0.insert_full(text.into()).0);
        Cell(Cell::WORD | index as u64)
    }

    /// Takes over the words of `other`, and renumbers the `cells` that refer to them.
    pub fn absorb(&mut self, other: &Self, cells: &mut [Cell]) {
        let renumbered: Vec<Cell> = other.0.iter().map(|word| self.cell(word)).collect();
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
        let texts = self.0.into_iter().map(|word| decode(&word).into_owned());
        lexicon.words = texts.map(|text| (lexicon.meaning_of(&text), text)).collect();
        lexicon
    }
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
        let is_among = |words: &str| text.len() < 8 && is_in(words, text);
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
