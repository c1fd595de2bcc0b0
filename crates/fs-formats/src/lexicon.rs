//! What the words in a table stand for.

use std::borrow::Cow;

use rayon::prelude::*;

use crate::cell::Cell;
use crate::number::{self, Decimal};
use crate::spelling::{decode, is_in};

/// What a cell stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    /// A missing value.
    Gap,
    /// A number, which may be infinite.
    Number(f64),
    /// A gap among numbers but a category among words, as `-` and `none` are.
    Nothing,
    /// A number only under another decimal mark than the file's.
    Misspelt,
    /// Any other word.
    Text,
}

impl Meaning {
    /// The number, if it is one.
    pub fn number(self) -> Option<f64> {
        if let Self::Number(value) = self { Some(value) } else { None }
    }
}

const GAPS: &str =
    "na n/a n.a. nan -nan <na> null \\n ? . #n/a #na #nv #div/0! #value! #num! #ref! #null! #name?";
/// How TCGA, and the GDC and cBioPortal after it, say why a value is missing.
const EXCUSES: [&str; 7] = [
    "[Not Available]",
    "[Not Applicable]",
    "[Not Evaluated]",
    "[Not Reported]",
    "[Unknown]",
    "[Discrepancy]",
    "'--",
];
const NOTHINGS: &str = "- -- --- \u{2013} \u{2014} none missing";

/// The words of a parsed table, and their meanings.
pub struct Lexicon {
    words: Vec<(Meaning, String)>,
    missing_words: Vec<String>,
    missing_numbers: Vec<f64>,
    decimal: Decimal,
}

impl Lexicon {
    pub(crate) fn new(words: Vec<Box<[u8]>>, decimal: Decimal, missing: &[String]) -> Self {
        let empty = Self {
            words: Vec::new(),
            missing_words: missing.iter().map(|word| word.trim().to_lowercase()).collect(),
            missing_numbers: missing.iter().filter_map(|word| number::parse(word, decimal)).collect(),
            decimal,
        };
        let texts = words.into_par_iter().with_min_len(1024).map(|word| decode(&word).into_owned());
        Self { words: texts.map(|text| (empty.meaning_of(&text), text)).collect(), ..empty }
    }

    /// What a cell stands for.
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

    /// The decimal mark under which the table was read.
    pub fn decimal(&self) -> Decimal {
        self.decimal
    }

    /// Whether the user named numbers, such as -999, that mark a gap.
    pub fn has_missing_numbers(&self) -> bool {
        !self.missing_numbers.is_empty()
    }

    /// What a text would stand for in a cell.
    pub fn meaning_of(&self, text: &str) -> Meaning {
        // This spares most ids and gene names the search.
        let may_be_listed = text.len() < 8 && !text.ends_with(|last: char| last.is_ascii_digit());
        let is_among = |words: &str| may_be_listed && is_in(words, text);
        if text.is_empty() || self.is_named_gap(text) {
            Meaning::Gap
        } else if let Some(value) = number::parse(text, self.decimal) {
            self.meaning_of_number(value)
        } else if number::is_number(text) {
            Meaning::Misspelt
        } else if is_among(GAPS) || is_excuse(text) {
            Meaning::Gap
        } else if is_among(NOTHINGS) {
            Meaning::Nothing
        } else {
            Meaning::Text
        }
    }

    /// The number in a limit of detection, such as `<0.5` or `>= 200`.
    pub fn limit(&self, cell: Cell) -> Option<f64> {
        let text = self.text(cell);
        let bound = text.strip_prefix(['<', '>', '\u{2264}', '\u{2265}'])?;
        number::parse(bound.trim_start_matches(['=', ' ']), self.decimal)
    }

    /// The cell for a text that the table did not have.
    pub fn add(&mut self, text: &str) -> Cell {
        self.words.push((self.meaning_of(text), text.to_owned()));
        Cell::of_word(self.words.len() - 1)
    }

    /// Makes gaps of the words that a format declares to be, in cells and in later texts alike.
    pub(crate) fn declare_gaps(&mut self, is_gap: impl Fn(&str) -> bool) {
        for (meaning, word) in self.words.iter_mut().filter(|(_, word)| is_gap(word)) {
            *meaning = Meaning::Gap;
            self.missing_words.push(word.to_lowercase());
        }
    }

    /// Whether a text is a gap only by custom, as `NA` is, and not by the word of the user or the format.
    pub(crate) fn is_customary_gap(&self, text: &str) -> bool {
        (is_in(GAPS, text) || is_excuse(text) || is_in(NOTHINGS, text)) && !self.is_named_gap(text)
    }

    /// Whether the user or the format named this word as a gap.
    pub(crate) fn is_named_gap(&self, text: &str) -> bool {
        !self.missing_words.is_empty() && self.missing_words.contains(&text.to_lowercase())
    }

    /// Every word in the table.
    pub(crate) fn words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(|(_, word)| word.as_str())
    }

    /// A cell for a text that is a category, whatever it means elsewhere.
    pub(crate) fn add_level(&mut self, text: &str) -> Cell {
        self.words.push((Meaning::Text, text.to_owned()));
        Cell::of_word(self.words.len() - 1)
    }

    fn meaning_of_number(&self, value: f64) -> Meaning {
        if self.missing_numbers.contains(&value) { Meaning::Gap } else { Meaning::Number(value) }
    }
}

fn is_excuse(text: &str) -> bool {
    EXCUSES.iter().any(|excuse| excuse.eq_ignore_ascii_case(text))
}
