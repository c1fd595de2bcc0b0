//! GenePattern's CLS: the classes of a GCT file's samples, by position.

use indexmap::IndexSet;

use crate::read::error::{ReadError, Result};
use crate::read::source::Source;

pub(in crate::read) fn recognises(head: &[u8]) -> bool {
    let head = String::from_utf8_lossy(&head[..head.len().min(200)]);
    let mut lines = head.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
    lines.next().and_then(counts).is_some() && lines.next().is_some_and(|line| line.starts_with('#'))
}

/// The numbers of samples and classes in a first line like `38 2 1`.
fn counts(line: &str) -> Option<(usize, usize)> {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        [samples, classes, "1"] => Some((samples.parse().ok()?, classes.parse().ok()?)),
        _ => None,
    }
}

/// Each sample's class. Labels are the names themselves, indices of names from 0, or else symbols that
/// stand for the names in order of first appearance.
pub(in crate::read) fn parse(source: &mut Source<'_>) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    while let Some((_, text)) = source.next_line()? {
        lines.push(text);
    }
    let [first, names, labels @ ..] = &lines[..] else { return Err(ReadError::damaged("it has no labels")) };
    let names: IndexSet<&str> = names.trim_start_matches('#').split_whitespace().collect();
    let labels: Vec<&str> = labels.iter().flat_map(|line| line.split_whitespace()).collect();
    let symbols: IndexSet<&str> = labels.iter().copied().collect();
    if counts(first) != Some((labels.len(), names.len())) || symbols.len() > names.len() {
        let (n_labels, n_symbols, n_names) = (labels.len(), symbols.len(), names.len());
        return Err(ReadError::new(format!(
            "the counts do not fit the {n_labels} labels of {n_symbols} kinds and the {n_names} class names"
        ))
        .at(1)
        .help("the first line gives the number of samples, the number of classes, and 1"));
    }
    let by_name = || symbols.iter().map(|symbol| names.get(symbol)).collect::<Option<Vec<_>>>();
    let by_index = || symbols.iter().map(|symbol| names.get_index(symbol.parse().ok()?)).collect();
    let classes = by_name().or_else(by_index).unwrap_or_else(|| names.iter().collect());
    Ok(labels
        .iter()
        .filter_map(|label| symbols.get_index_of(label))
        .map(|symbol| (*classes[symbol]).to_owned())
        .collect())
}
