//! Cells of eight bytes, so that a table with words in it takes no more room than its matrix of numbers.

/// A number, a gap, or the index of a word, which is kept in the payload of a NaN.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell(u64);

impl Cell {
    /// A missing value.
    pub const GAP: Self = Self(0x7ff8_0000_0000_0000);
    const WORD: u64 = 0x7ffc_0000_0000_0000;

    /// A number, or a gap for NaN.
    #[inline(always)]
    pub fn number(value: f64) -> Self {
        if value.is_nan() { Self::GAP } else { Self(value.to_bits()) }
    }

    /// The index of a category among its column's levels.
    #[inline(always)]
    pub fn code(index: u32) -> Self {
        Self(f64::from(index).to_bits())
    }

    #[inline(always)]
    pub(crate) fn of_word(index: usize) -> Self {
        Self(Self::WORD | index as u64)
    }

    /// The number, or NaN for a gap or a word.
    #[inline(always)]
    pub fn value(self) -> f64 {
        f64::from_bits(self.0)
    }

    /// The index of the word, if it is one.
    #[inline(always)]
    pub fn word(self) -> Option<usize> {
        (self.0 >> 32 == Self::WORD >> 32).then_some(self.0 as u32 as usize)
    }
}
