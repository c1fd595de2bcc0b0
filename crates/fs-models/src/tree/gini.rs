//! The split rule: the rows of a node, and the Gini impurity that a cut through them removes.

use fs_core::simd::fearless_simd::u32x8;
use fs_core::simd::*;
use fs_core::vectorized;

use super::loops::set_bits;

/// A training row as one tree sees it: its index, and above that its tag. One word moves in one store.
#[derive(Clone, Copy, Default)]
pub(super) struct Row(u64);

impl Row {
    pub const COPY_BITS: u32 = 4;
    /// A bootstrap draws a row more often than this with probability 2e-14.
    pub const MAX_COPIES: u32 = (1 << Self::COPY_BITS) - 1;

    pub fn new(index: usize, class: usize, copies: u32) -> Self {
        let tag = (class as u32) << Self::COPY_BITS | copies.min(Self::MAX_COPIES);
        Self(u64::from(tag) << 32).with_index(index as u32)
    }

    #[inline(always)]
    pub fn with_index(self, index: u32) -> Self {
        Self(self.0 >> 32 << 32 | u64::from(index))
    }

    /// Its place within a [column of ranks](super::ranks::Ranks::column).
    #[inline(always)]
    pub fn index(self) -> u32 {
        self.0 as u32
    }

    /// The class, and below it the number of copies in the tree's sample.
    #[inline(always)]
    pub fn tag(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// Its entry among the `ranks` of a column.
    #[inline(always)]
    pub fn rank<T: Copy + Into<u32>>(self, ranks: &[T]) -> u32 {
        ranks[self.index() as usize].into()
    }

    #[inline(always)]
    pub fn class(self) -> usize {
        (self.tag() >> Self::COPY_BITS) as usize
    }

    #[inline(always)]
    pub fn copies(self) -> u32 {
        self.tag() & Self::MAX_COPIES
    }
}

/// The best cut of one column: rows up to `rank` go left. Of equal cuts it is the lowest.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub gain: f32,
    pub rank: u32,
}

impl Cut {
    /// Stands for the cut of a column that allows none.
    pub const NONE: Self = Self { gain: -1.0, rank: 0 };

    #[inline(always)]
    pub fn exists(self) -> bool {
        self.gain >= 0.0
    }
}

/// A class that has rows in a node.
#[derive(Clone, Copy)]
pub(super) struct Class {
    pub number: usize,
    /// The weight of one row.
    pub unit: f32,
    /// The weight of all its rows in the node.
    pub weight: f32,
}

/// What a node holds.
#[derive(Default)]
pub(super) struct Tally {
    pub classes: Vec<Class>,
    /// The total weight.
    pub weight: f32,
    /// The number of rows, copies included.
    size: f32,
    /// The least size of a child.
    pub min_leaf: f32,
}

impl Tally {
    pub fn new(min_leaf: usize) -> Self {
        Self { min_leaf: min_leaf as f32, ..Self::default() }
    }

    /// Counts `rows`, given the weight of one row of each class.
    pub fn count(&mut self, rows: &[Row], units: &[f32]) {
        self.classes.clear();
        (self.weight, self.size) = (0.0, 0.0);
        vectorized!(simd => for first in (0..units.len()).step_by(8) {
            self.count_classes_from(simd, first, rows, units);
        });
    }

    /// Counts eight classes, one in each lane.
    #[inline(always)]
    fn count_classes_from<S: Simd>(&mut self, simd: S, first: usize, rows: &[Row], units: &[f32]) {
        let empty_tags = u32x8::from_fn(simd, |lane| Row::new(0, first + lane, 0).tag());
        let mut counts = u32x8::splat(simd, 0);
        for row in rows {
            let copies = empty_tags ^ row.tag();
            counts += copies.simd_le(Row::MAX_COPIES).select(copies, u32x8::splat(simd, 0));
        }
        for lane in set_bits(counts.simd_ne(0).to_bitmask()) {
            let (size, unit) = (counts[lane] as f32, units[first + lane]);
            self.classes.push(Class { number: first + lane, unit, weight: size * unit });
            self.weight += size * unit;
            self.size += size;
        }
    }

    pub fn can_split(&self) -> bool {
        self.classes.len() > 1 && self.size >= 2.0 * self.min_leaf
    }

    /// Each class here, with its share of the weight.
    pub fn shares(&self) -> impl Iterator<Item = (usize, f32)> {
        self.classes.iter().map(|class| (class.number, class.weight / self.weight))
    }

    /// Whether `cut` leaves two pure children, so that no other can beat it.
    pub fn is_perfect(&self, cut: Cut) -> bool {
        const ROUNDING: f32 = 1.0 - 4.0 * f32::EPSILON;
        matches!(self.classes[..], [a, b] if cut.gain >= 2.0 * a.weight * b.weight * ROUNDING)
    }

    /// The weighted impurity that `cut` removes.
    pub fn decrease(&self, cut: Cut) -> f32 {
        cut.gain / self.weight
    }

    /// The gains of sixteen cuts, from how many rows of each of [`Self::classes`] they send left.
    ///
    /// With weights `L` left, `R` right and `T` in all, of which a class has `l` and `t`, the gain is
    /// `Σ (l T - L t)² / (L R)`. That is `T` times the fall in weighted impurity, in a form that does not
    /// subtract one impurity from another and so keeps its precision in large nodes.
    #[inline(always)]
    pub fn gains<S: Simd>(&self, simd: S, left: &[[f32; LANES]]) -> f32x16<S> {
        let classes = &self.classes[..left.len()];
        let mut size = f32x16::from_slice(simd, &left[0]);
        let mut weight = size * classes[0].unit;
        for (count, class) in left[1..].iter().zip(&classes[1..]) {
            let count = f32x16::from_slice(simd, count);
            (size, weight) = (size + count, count.mul_add(class.unit, weight));
        }
        let mut squares = f32x16::splat(simd, 0.0);
        for (count, class) in left.iter().zip(classes) {
            let excess =
                f32x16::from_slice(simd, count).mul_sub(class.unit * self.weight, weight * class.weight);
            squares = excess.mul_add(excess, squares);
        }
        let gain = squares / (weight * (f32x16::splat(simd, self.weight) - weight));
        let allowed = size.simd_ge(self.min_leaf) & size.simd_le(self.size - self.min_leaf);
        allowed.select(gain, f32x16::splat(simd, Cut::NONE.gain))
    }
}

/// The best cut so far in each lane.
pub(super) struct Leaders<S: Simd> {
    pub gains: f32x16<S>,
    pub ranks: u32x16<S>,
}

impl<S: Simd> Leaders<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { gains: f32x16::splat(simd, Cut::NONE.gain), ranks: u32x16::splat(simd, 0) }
    }

    /// Takes the cuts that are `real` and strictly better.
    #[inline(always)]
    pub fn offer(&mut self, gains: f32x16<S>, ranks: u32x16<S>, real: mask32x16<S>) {
        let better = gains.simd_gt(self.gains) & real;
        self.gains = better.select(gains, self.gains);
        self.ranks = better.select(ranks, self.ranks);
    }
}
