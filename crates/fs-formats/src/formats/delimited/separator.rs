//! The separator of a text table.

use super::sample::{Sampled, records, usual_width};
use crate::text::Dialect;

/// The separator that yields the most rows of one width and the most numbers in them, and the records under
/// it.
pub(super) fn find(sample: &[u8]) -> (Dialect, Vec<Sampled>) {
    // From the likeliest to occur within a field to the least, which wins a tie.
    let present = b" ,|;\t".iter().filter(|&&separator| memchr::memchr(separator, sample).is_some());
    let scored = present.filter_map(|&separator| {
        let dialect = Dialect::separated_by(separator);
        let records = records(sample, dialect);
        Some((score(&records, dialect)?, (dialect, records)))
    });
    // A single column has no separator.
    let single_column = || (Dialect::TABS, records(sample, Dialect::TABS));
    scored.max_by_key(|&(score, _)| score).map_or_else(single_column, |(_, best)| best)
}

fn score(records: &[Sampled], dialect: Dialect) -> Option<usize> {
    let (width, n_rows) = usual_width(records)?;
    let (first, last) = (records.first()?, records.last()?);
    let n_single = records.iter().filter(|record| record.fields.len() == 1 && !record.is_comment()).count();
    let is_one_column = last.fields.len() == 1 && n_single >= n_rows;
    // A heading over numbers like `1,5` is one column too.
    let are_all_numbers = || records[1..].iter().all(|record| record.n_numbers() == record.fields.len());
    let has_decimal_commas =
        dialect.separator() == b',' && width == 2 && first.fields.len() == 1 && are_all_numbers();
    if is_one_column || has_decimal_commas {
        return None;
    }
    let rows = records.iter().filter(|record| record.fields.len() == width);
    // Spaces also split numbers off prose, and thousands off numbers.
    let weight = if dialect.separator() == b' ' { 1 } else { 2 };
    Some(weight * rows.map(|record| 2 + record.n_numbers()).sum::<usize>())
}
