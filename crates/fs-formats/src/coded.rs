//! A column seen as categories: a label, an id, a patient or a text feature.

use std::hash::Hash;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use crate::cell::Cell;
use crate::lexicon::{Lexicon, Meaning};
use crate::natural_order;
use crate::spelling;

/// Distinct texts, and for each row the index of its text, or `None` for a gap.
#[derive(Clone, Debug)]
pub struct Coded {
    /// The distinct texts.
    pub levels: Vec<String>,
    /// Each row's index among them.
    pub codes: Vec<Option<u32>>,
}

impl Coded {
    /// Numbers the `keys` in order of first appearance. Each distinct one is spelled once; `None` makes it a
    /// gap.
    pub fn new<K: Copy + Hash + Eq>(
        keys: impl Iterator<Item = K>,
        spell: impl Fn(K) -> Option<String>,
    ) -> Self {
        let (mut levels, mut known) = (Vec::new(), HashMap::default());
        let mut add = |key| {
            levels.push(spell(key)?);
            Some(levels.len() as u32 - 1)
        };
        let codes = keys.map(|key| *known.entry(key).or_insert_with(|| add(key))).collect();
        Self { levels, codes }
    }

    /// Cells as categories.
    pub fn of_cells(cells: impl Iterator<Item = Cell>, lexicon: &Lexicon) -> Self {
        Self::new(cells, |cell| {
            (lexicon.meaning(cell) != Meaning::Gap).then(|| lexicon.text(cell).into_owned())
        })
    }

    /// The number of rows that are no gap.
    pub fn n_present(&self) -> usize {
        self.codes.iter().flatten().count()
    }

    /// Whether two rows share a level.
    pub fn has_repeats(&self) -> bool {
        self.levels.len() < self.n_present()
    }

    /// The number of rows of each level.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.levels.len()];
        self.codes.iter().flatten().for_each(|&code| counts[code as usize] += 1);
        counts
    }

    /// Merges levels that differ only in case or spacing into their commonest spelling, and sorts the levels.
    /// Also returns the spellings that were given up.
    pub fn tidy(mut self) -> (Self, Vec<String>) {
        let mut spellings: IndexMap<String, Vec<usize>, RandomState> = IndexMap::default();
        for (code, level) in self.levels.iter().enumerate() {
            spellings.entry(spelling::key(level)).or_default().push(code);
        }
        let mut merged: Vec<Vec<usize>> = spellings.into_values().collect();
        if merged.len() < self.levels.len() {
            let counts = self.counts();
            merged.iter_mut().for_each(|codes| codes.sort_by_key(|&code| std::cmp::Reverse(counts[code])));
        }
        merged.sort_by(|a, b| natural_order(&self.levels[a[0]], &self.levels[b[0]]));

        let mut recoded = vec![0; self.levels.len()];
        let (mut levels, mut given_up) = (Vec::new(), Vec::new());
        for (new, codes) in (0..).zip(&merged) {
            codes.iter().for_each(|&old| recoded[old] = new);
            let mut texts = codes.iter().map(|&old| std::mem::take(&mut self.levels[old]));
            levels.extend(texts.next());
            given_up.extend(texts);
        }
        self.codes.iter_mut().flatten().for_each(|code| *code = recoded[*code as usize]);
        (Self { levels, codes: self.codes }, given_up)
    }
}
