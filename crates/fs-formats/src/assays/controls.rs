//! Controls that show in any layout: the pooled quality controls and blanks that a mass spectrometer is given between
//! samples, and NanoString's control probes.

use foldhash::HashSet;

use super::profile::key;
use crate::column::{Column, Declared};
use crate::grid::Grid;
use crate::spelling::{is_in, words};
use fs_core::wording::{count, listed};

/// What such injections are called, and the words that may stand beside that in the name of their class.
const NAMES: &str = "qc qcs pqc pooledqc qcpool blank blanks blk";
const CLASSES: &str = "pool pooled quality";
const FILLERS: &str =
    "sample samples control solvent process procedural extraction method reagent water study injection";
/// The headings, or their last words, under which a run's table says what each injection is.
const KINDS: &str = "type sampletype class label group condition role category";
/// A run measures at least this many features.
const LEAST_FEATURES: usize = 10;

impl Grid {
    /// Leaves out the samples and the features that only control an assay. Samples must be in rows; `label` is the
    /// user's.
    pub fn set_controls_aside(&mut self, label: Option<&str>) {
        self.drop_injections(label);
        // Every NanoString panel has the probes `POS_A` to `POS_F` and `NEG_A` to `NEG_H`, written also as `POS_A(128)`.
        let has = |probe| self.columns.iter().any(|column| column.name.starts_with(probe));
        if has("POS_A") && has("NEG_A") {
            for column in &mut self.columns {
                if let [b'P', b'O', b'S', rest @ ..] | [b'N', b'E', b'G', rest @ ..] = column.name.as_bytes()
                    && matches!(rest, [b'_', b'A'..=b'H'] | [b'_', b'A'..=b'H', b'(' | b' ' | b'.', ..])
                {
                    column.declared = Declared::Ignored("a control probe");
                }
            }
        }
    }

    /// Leaves out the rows whose class, type or name says that they are pooled quality controls or blanks. As a
    /// class they would be told from every patient with ease.
    fn drop_injections(&mut self, label: Option<&str>) {
        if self.stored_columns().count() < LEAST_FEATURES {
            return;
        }
        let names = self
            .columns
            .iter()
            .find(|column| column.declared == Declared::RowNames)
            .unwrap_or(&self.columns[0]);
        let tells_kind = |column: &&Column| {
            let may_tell = column.stored().is_none()
                || self.meanings(column).next().is_some_and(|first| first.number().is_none());
            may_tell
                && (column.declared == Declared::Label
                    || label == Some(&column.name)
                    || is_in(KINDS, &key(&column.name))
                    || words(&column.name).last().is_some_and(|last| is_in(KINDS, last))
                    || self.texts(column).all(|text| is_class(&text) || is_in("sample", &text)))
        };
        let kinds: Vec<&Column> = self.columns.iter().filter(tells_kind).collect();
        let is_classed = |row: usize| kinds.iter().any(|kind| is_class(&self.text(row, kind)));
        let is_named = |row: usize| has_word(NAMES, &self.text(row, names));
        let named: Vec<usize> = self
            .rows
            .iter()
            .copied()
            .filter(|&row| self.is_text(names) && is_named(row) && !is_classed(row))
            .collect();
        // Patients from Quebec may be named `QC01` too, but share several classes with other samples.
        let has_shared_classes = |kind: &&Column| {
            let class = |&row: &usize| self.text(row, kind);
            let others = HashSet::from_iter(
                self.rows.iter().filter(|row| named.binary_search(row).is_err()).map(class),
            );
            others.intersection(&named.iter().map(class).collect()).count() > 1
        };
        let are_patients =
            2 * named.len() > self.rows.len() || !named.is_empty() && kinds.iter().any(has_shared_classes);
        let (dropped, kept): (Vec<usize>, Vec<usize>) = self
            .rows
            .iter()
            .partition(|&&row| is_classed(row) || !are_patients && named.binary_search(&row).is_ok());
        if !dropped.is_empty() && !kept.is_empty() {
            let names = listed(dropped.iter().map(|&row| self.text(row, names)));
            self.note(format!(
                "left out {} of pooled quality controls and blanks: {names}",
                count(dropped.len(), "injection")
            ));
            self.rows = kept;
        }
    }
}

/// The words of a text, without the numbers in `QC03`.
fn bare_words(text: &str) -> Vec<String> {
    words(&text.replace(|c: char| c.is_ascii_digit(), " "))
}

fn has_word(list: &str, text: &str) -> bool {
    // Splitting every row of a tall table into words is slow, and few hold one even as a part.
    let holds = |word: &str| {
        text.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
    };
    list.split_ascii_whitespace().any(holds) && bare_words(text).iter().any(|word| is_in(list, word))
}

fn is_class(text: &str) -> bool {
    (has_word(NAMES, text) || has_word(CLASSES, text))
        && bare_words(text).iter().all(|word| [NAMES, CLASSES, FILLERS].iter().any(|list| is_in(list, word)))
}
