//! The parts of a sample's id that may name its patient.

use std::collections::BTreeSet;
use std::ops::Range;

use fs_formats::Coded;

/// Ids are cut at up to this many places.
const MOST_CUTS: usize = 6;
/// A last digit numbers the replicates if it takes at most this many values, and otherwise just counts.
const MOST_REPLICATES: usize = 6;

/// The sets that parts of the ids make: their first pieces, one piece, or their last pieces. Pieces end at
/// punctuation, as in `P01_rep1`; where the kind of character changes, as in `12b`, `V1P01` and `SmithPre`; or before
/// a last digit, as in `S0071`.
pub fn of(ids: &Coded) -> Vec<Coded> {
    let spaced = Vec::from_iter(ids.levels.iter().map(|id| in_lower_case(id)));
    let fields = spaced.iter().map(|id| id.split(|c: char| !c.is_alphanumeric()).collect()).collect();
    let runs = spaced.iter().map(|id| crate::dates::runs(id)).collect();
    let mut ways: Vec<Vec<Vec<&str>>> = vec![fields, runs];
    if BTreeSet::from_iter(spaced.iter().map(|id| id.chars().last())).len() <= MOST_REPLICATES {
        let ends = spaced.iter().map(|id| id.split_at(id.char_indices().last().map_or(0, |(last, _)| last)));
        ways.push(ends.map(|(start, end)| vec![start, end]).collect());
    }
    ways.dedup();
    let mut stems = Vec::new();
    for pieces in &ways {
        let cut = |keep: &dyn Fn(usize) -> Range<usize>| {
            let stem = |code: u32| {
                let pieces = &pieces[code as usize];
                pieces.get(keep(pieces.len())).filter(|stem| !stem.is_empty()).unwrap_or(pieces)
            };
            Coded::new(ids.codes.iter().map(|&code| code.map(stem)), |stem| stem.map(<[&str]>::concat))
        };
        let most = pieces.iter().map(Vec::len).max().unwrap_or(0).min(MOST_CUTS);
        for k in 1..most {
            stems.extend([cut(&|_| 0..k), cut(&|n| k..n)]);
            stems.extend((k + 1 < most).then(|| cut(&|_| k..k + 1)));
        }
    }
    stems.sort_by(|a, b| a.codes.cmp(&b.codes));
    stems.dedup_by(|a, b| a.codes == b.codes);
    stems
}

/// With a space before each capital that follows a small letter.
fn in_lower_case(id: &str) -> String {
    let mut lower = String::with_capacity(id.len());
    for (before, letter) in std::iter::once(' ').chain(id.chars()).zip(id.chars()) {
        lower.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
        lower.extend(letter.to_lowercase());
    }
    lower
}
