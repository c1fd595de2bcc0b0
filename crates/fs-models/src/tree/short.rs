//! The cuts of a small node whose rows all weigh 1, in keys and counts of sixteen bits.
//!
//! It is [`lanes`](super::lanes) at half the width, and gives the same bits: every count is a small whole
//! number, and exact either way.

use fs_core::lanes::sort_lanes;
use fs_core::simd::fearless_simd::{f32x8, i16x16, i32x8, u16x16};
use fs_core::simd::*;

use super::gini::{Cut, Row, Tally};
use super::lanes::Keys;

/// In a node of `T` rows, a class's excess and the product of the children's sizes are at most `T² / 4`.
const MAX_SIZE: f32 = 361.0;
/// What [`halves`] multiplies by.
const SCALE: f32 = 65536.0;

/// Whether the counts of this node fit.
pub(super) fn suits(tally: &Tally) -> bool {
    tally.weight <= MAX_SIZE && tally.classes.iter().all(|class| class.unit == 1.0)
}

/// The best cut in each lane of `keys`, which hold the ranks of `rows`. There is room for each class in `spare`.
#[inline(always)]
pub(super) fn sort_and_sweep<S: Simd>(
    simd: S,
    (keys, tag_bits): (&mut Keys<u16>, u32),
    (rows, tally): (&[Row], &Tally),
    spare: &mut [[i16; LANES]],
    cuts: &mut [Cut],
) {
    for (keys, row) in keys.0.iter_mut().zip(rows) {
        (u16x16::load_array_ref(simd, keys) << tag_bits | row.tag() as u16).store_array(keys);
    }
    sort_lanes(&mut keys.0, rows.len(), u16x16::splat(simd, u16::MAX));
    let keys = &keys.0[..rows.len()];
    // Excesses of a fixed number stay in registers. Of two classes, one's is minus the other's.
    let best = match tally.classes.len() {
        2 => sweep(simd, keys, tag_bits, tally, &mut [[0; LANES]; 1]),
        3 => sweep(simd, keys, tag_bits, tally, &mut [[0; LANES]; 3]),
        4 => sweep(simd, keys, tag_bits, tally, &mut [[0; LANES]; 4]),
        5 => sweep(simd, keys, tag_bits, tally, &mut [[0; LANES]; 5]),
        more => sweep(simd, keys, tag_bits, tally, &mut spare[..more]),
    };
    let none = f32x8::splat(simd, Cut::NONE.gain);
    let gain = |bits: i32x8<S>| bits.simd_lt(0).select(none, bits.bitcast::<f32x8<S>>() * SCALE.recip());
    let gains = gain(best[0].0).combine(none).zip_low(gain(best[1].0).combine(none));
    let ranks =
        (best[0].1 & 0xffff).combine(best[0].1).zip_low((best[1].1 >> 16 & 0xffff).combine(best[1].1));
    for (cut, (&gain, &rank)) in cuts.iter_mut().zip(gains.iter().zip((ranks >> tag_bits).iter())) {
        *cut = Cut { gain, rank: rank as u32 };
    }
}

/// For the even lanes and for the odd: the bits of the best gain times [`SCALE`], and the pair of keys at it.
/// A class's excess is the `l T - L t` of [`Tally::gains`].
#[inline(always)]
fn sweep<S: Simd>(
    simd: S,
    keys: &[[u16; LANES]],
    tag_bits: u32,
    tally: &Tally,
    excesses: &mut [[i16; LANES]],
) -> [(i32x8<S>, i32x8<S>); 2] {
    let tags = ((1 << tag_bits) - 1) as i16;
    let (classes, total) = (&tally.classes[..excesses.len()], i16x16::splat(simd, tally.weight as i16));
    let least_product = (tally.min_leaf * (tally.weight - tally.min_leaf)) as i16;
    let (zero, mut left) = (i16x16::splat(simd, 0), i16x16::splat(simd, 0));
    let mut best = [(i32x8::splat(simd, -1), i32x8::splat(simd, 0)); 2];
    excesses.fill([0; LANES]);
    for (key, next) in keys.iter().zip(&keys[1..]) {
        let key = u16x16::load_array_ref(simd, key).cast_signed();
        let (copies, own) = (key & Row::MAX_COPIES as i16, key & (tags & !Row::MAX_COPIES as i16));
        let mut squares = [f32x8::splat(simd, 0.0); 2];
        for (stored, class) in excesses.iter_mut().zip(classes) {
            let is_member = own.simd_eq((class.number as i16) << Row::COPY_BITS);
            let step = (is_member.to_vector() & total) - class.weight as i32 as i16;
            let excess = i16x16::load_array_ref(simd, stored) + step * copies;
            excess.store_array(stored);
            for (squares, excess) in squares.iter_mut().zip(halves(excess)) {
                *squares =
                    excess.mul_add(excess, if classes.len() == 1 { excess * excess } else { *squares });
            }
        }
        left += copies;
        let product = left * (total - left);
        let is_tied = ((key ^ u16x16::load_array_ref(simd, next).cast_signed()) & !tags).simd_eq(zero);
        // A cut that is not allowed divides by -1, and the bits of a negative gain lie below -1.
        let divisors = halves(product | (is_tied | product.simd_lt(least_product)).to_vector());
        for half in 0..2 {
            let (gain, (top, at)) = ((squares[half] / divisors[half]).bitcast::<i32x8<S>>(), best[half]);
            best[half] = (top.max(gain), gain.simd_gt(top).select(key.bitcast(), at));
        }
    }
    best
}

/// The even lanes and the odd, each times [`SCALE`], which takes no shuffle and rounds nothing.
#[inline(always)]
fn halves<S: Simd>(values: i16x16<S>) -> [f32x8<S>; 2] {
    let pairs = values.bitcast::<i32x8<S>>();
    [(pairs << 16).to_float(), (pairs & !0xffff).to_float()]
}
