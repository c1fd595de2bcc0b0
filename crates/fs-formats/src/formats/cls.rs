//! GenePattern's CLS: the classes of a GCT file's samples, by position.

use indexmap::IndexSet;

use crate::error::{FormatError, Result};
use crate::source::Source;
use fs_core::wording::quoted;

/// Whether this is a CLS file, which holds labels and no table.
pub fn is_cls(source: &Source<'_>) -> bool {
    let head = source.peek();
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

/// Each sample's class, and the file's checksum.
///
/// Labels are the names themselves, or symbols for them. GenePattern reads a number as the index of a name, and
/// GSEA gives the names to the symbols in order of first appearance. A file on which they disagree is refused.
pub fn parse_cls(mut source: Source<'_>) -> Result<(Vec<String>, String)> {
    let mut lines = Vec::new();
    while let Some((_, text)) = source.next_line()? {
        lines.push(text);
    }
    let [first, names, labels @ ..] = &lines[..] else {
        return Err(FormatError::damaged("it has no labels"));
    };
    let names: IndexSet<&str> = names.trim_start_matches('#').split_whitespace().collect();
    let labels: Vec<&str> = labels.iter().flat_map(|line| line.split_whitespace()).collect();
    let symbols: IndexSet<&str> = labels.iter().copied().collect();
    if counts(first) != Some((labels.len(), names.len())) || symbols.len() > names.len() {
        let (n_labels, n_symbols, n_names) = (labels.len(), symbols.len(), names.len());
        return Err(FormatError::malformed(format!(
            "the counts do not fit the {n_labels} labels of {n_symbols} kinds and the {n_names} class names"
        ))
        .at(1)
        .help("the first line gives the number of samples, the number of classes, and 1"));
    }
    let by_name: Option<Vec<_>> = symbols.iter().map(|symbol| names.get(symbol)).collect();
    let by_index: Option<Vec<_>> =
        symbols.iter().map(|symbol| names.get_index(symbol.parse().ok()?)).collect();
    let by_appearance: Vec<_> = names.iter().take(symbols.len()).collect();
    if by_name.is_none()
        && let Some(by_index) = by_index
        && let Some(at) = (0..symbols.len()).find(|&at| by_index[at] != by_appearance[at])
    {
        let [symbol, indexed, in_turn] = [symbols[at], by_index[at], by_appearance[at]].map(quoted);
        return Err(FormatError::ambiguous(format!(
            "the classes are ambiguous, since their numbers do not first appear in order: {symbol} is {indexed} to \
             GenePattern, but {in_turn} to GSEA"
        ))
        .help("write the classes' names in place of the numbers, in the last line of the CLS file"));
    }
    let classes = by_name.unwrap_or(by_appearance);
    let class = |label| symbols.get_index_of(label).map(|symbol| (*classes[symbol]).to_owned());
    Ok((labels.iter().filter_map(class).collect(), source.checksum()?))
}
