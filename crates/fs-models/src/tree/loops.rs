//! The inner loops that the tree kernels share.

const BATCH: usize = 8;

/// Calls `write(look_up(item))` for each item in order. `look_up` must not depend on the writes.
///
/// A read may have to wait until the address of each earlier write is known. Looking up several items
/// before writing any lets the look-ups overlap.
#[inline(always)]
pub(super) fn scatter<T, Found: Copy + Default>(
    items: &[T],
    mut look_up: impl FnMut(&T) -> Found,
    mut write: impl FnMut(Found),
) {
    let (batches, rest) = items.as_chunks::<BATCH>();
    for batch in batches {
        let mut all_found = [Found::default(); BATCH];
        for (found, item) in all_found.iter_mut().zip(batch) {
            *found = look_up(item);
        }
        for found in all_found {
            write(found);
        }
    }
    for item in rest {
        write(look_up(item));
    }
}

/// Moves the items that go left to the front, in order and with no branch, and returns their number.
#[inline(always)]
pub(super) fn partition<T: Copy>(
    items: &mut [T],
    spare: &mut [T],
    mut goes_left: impl FnMut(T) -> bool,
) -> usize {
    const WORD: usize = u64::BITS as usize;
    let mut n_left = 0;
    for start in (0..items.len()).step_by(WORD) {
        let run = start..items.len().min(start + WORD);
        let mut sides =
            items[run.clone()].iter().rfold(0, |bits, &item| bits << 1 | u64::from(goes_left(item)));
        for index in run {
            let item = items[index];
            (items[n_left], spare[index - n_left]) = (item, item);
            n_left += (sides & 1) as usize;
            sides >>= 1;
        }
    }
    let right = &mut items[n_left..];
    right.copy_from_slice(&spare[..right.len()]);
    n_left
}

/// The positions of the ones in `bits`, ascending.
#[inline(always)]
pub(super) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
