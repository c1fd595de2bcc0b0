//! The numbers of a table, column after column. A large table of mostly zeros keeps only the rest.

use std::borrow::Cow;
use std::sync::OnceLock;

use rayon::prelude::*;

/// A table of fewer values is small enough as it is.
const LARGE: usize = 1 << 24;
/// Zeros are left out if no more than one value in this many is something else.
const VALUES_PER_ENTRY: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct Values {
    n_rows: usize,
    /// Every value. With `entries`, it is laid out only if it is asked for.
    whole: OnceLock<Vec<f64>>,
    /// For each column, the rows that are not zero, and their values.
    entries: Option<Vec<(Vec<u32>, Vec<f64>)>>,
}

impl Values {
    pub fn new(n_rows: usize, whole: Vec<f64>) -> Self {
        Self { n_rows, whole: whole.into(), entries: None }
    }

    /// Leaves out the zeros, if that saves much.
    pub fn compact(&mut self) {
        let Some(whole) = self.whole.get().filter(|whole| whole.len() >= LARGE) else { return };
        let count = |column: &[f64]| column.iter().filter(|value| value.to_bits() != 0).count();
        let counts: Vec<usize> = whole.par_chunks(self.n_rows).map(count).collect();
        if VALUES_PER_ENTRY * counts.iter().sum::<usize>() <= whole.len() {
            self.entries = Some(whole.par_chunks(self.n_rows).zip(counts).map(entries).collect());
            self.whole.take();
        }
    }

    #[inline]
    pub fn whole(&self) -> &[f64] {
        let columns = 0..self.entries.as_ref().map_or(0, Vec::len);
        self.whole.get_or_init(|| columns.flat_map(|index| self.column(index).into_owned()).collect())
    }

    pub fn whole_mut(&mut self) -> &mut [f64] {
        self.whole();
        self.entries = None;
        self.whole.get_mut().expect("just laid out")
    }

    /// One column, without laying out the others.
    #[inline]
    pub fn column(&self, index: usize) -> Cow<'_, [f64]> {
        if let Some(whole) = self.whole.get() {
            return Cow::Borrowed(&whole[index * self.n_rows..][..self.n_rows]);
        }
        let mut column = vec![0.0; self.n_rows];
        for (rows, values) in self.entries.iter().map(|entries| &entries[index]) {
            rows.iter().zip(values).for_each(|(&row, &value)| column[row as usize] = value);
        }
        Cow::Owned(column)
    }

    pub fn n_missing(&self) -> usize {
        let gaps = |values: &[f64]| values.iter().filter(|value| value.is_nan()).count();
        match &self.entries {
            Some(entries) => entries.iter().map(|(_, values)| gaps(values)).sum(),
            None => gaps(self.whole()),
        }
    }
}

/// Those `count` rows of a column that are not zero, and their values.
fn entries((column, count): (&[f64], usize)) -> (Vec<u32>, Vec<f64>) {
    let (mut rows, mut found) = (vec![0; count + 1], 0);
    for (row, value) in (0..).zip(column) {
        rows[found] = row;
        found += usize::from(value.to_bits() != 0);
    }
    rows.truncate(count);
    let values = rows.iter().map(|&row| column[row as usize]).collect();
    (rows, values)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_table_of_mostly_zeros_gives_back_every_value() {
        let (n_rows, mut whole) = (4096, vec![0.0; LARGE]);
        let planted = [(0, 2.5), (4095, f64::NAN), (4096, -0.0), (LARGE - 1, -7.0)];
        planted.iter().for_each(|&(place, value)| whole[place] = value);
        let mut values = Values::new(n_rows, whole);
        values.compact();
        for (place, value) in planted {
            assert_eq!(values.column(place / n_rows)[place % n_rows].to_bits(), value.to_bits());
        }
        assert_eq!((values.n_missing(), &values.column(2)[..]), (1, &[0.0; 4096][..]));
        assert!(values.whole.get().is_none());
        values.whole_mut()[1] = 3.0;
        assert_eq!((&values.column(0)[..3], values.whole()[LARGE - 1]), (&[2.5, 3.0, 0.0][..], -7.0));
    }
}
