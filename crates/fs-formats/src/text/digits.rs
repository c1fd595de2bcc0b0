//! Short decimal numbers, such as `-12.345`, by arithmetic on eight bytes at once. With no branch and no
//! table, a loop over many fields compiles to vector code.

/// A number is read from this many bytes before its end.
pub(super) const TAIL_BYTES: usize = 16;
const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// The number that the last `length` bytes of `tail` spell, of which `first` is the first. It is NaN unless
/// they are a minus or none, then up to `MOST_BYTES` of digits with a decimal `mark` among them or none.
///
/// Up to 8 bytes take half the work. Beyond 15, the digits might not be exact in an `f64`.
#[inline(always)]
pub(super) fn parse<const MOST_BYTES: u64>(tail: &[u8; TAIL_BYTES], length: u64, first: u8, mark: u8) -> f64 {
    let is_negative = first == b'-';
    let length = length.wrapping_sub(u64::from(is_negative));
    let (halves, _) = tail.as_chunks();
    let front = Half::new(halves[0], if MOST_BYTES > 8 { length.saturating_sub(8) } else { 0 }, mark);
    let back = Half::new(halves[1], length, mark);

    let (is_in_front, is_in_back) = (front.mark != 0, back.mark != 0);
    let digits = front.digits * if is_in_back { 10_000_000 } else { 100_000_000 } + back.digits;
    // Read as a 1 among zeros, the mark is the power of ten to divide by.
    let scale = to_float(join(front.mark | back.mark).max(1)) * if is_in_front { 1e8 } else { 1.0 };
    // Both sides are exact, so the quotient is correctly rounded.
    let magnitude = to_float(digits) / scale;

    let has_digit = length > u64::from(is_in_back);
    let has_two_marks = is_in_front & is_in_back;
    let is_number = front.is_valid & back.is_valid & !has_two_marks & has_digit & (length <= MOST_BYTES);
    let value = if is_negative { -magnitude } else { magnitude };
    if is_number { value } else { f64::NAN }
}

/// Eight bytes of a number.
struct Half {
    /// Their value if the mark is left out.
    digits: u64,
    /// A 1 in the byte of the mark, if there is one.
    mark: u64,
    /// They are digits, but for one mark at most.
    is_valid: bool,
}

impl Half {
    /// Reads the last `length` of the `bytes`.
    #[inline(always)]
    fn new(bytes: [u8; 8], length: u64, mark: u8) -> Self {
        let wanted = if length < 8 { !(u64::MAX >> (8 * length)) } else { u64::MAX };
        // Each byte becomes its digit's value, and what precedes the number becomes leading zeros.
        let values = (u64::from_le_bytes(bytes) ^ (EACH_BYTE * u64::from(b'0'))) & wanted;
        // A 1 in each byte that is above 9.
        let others = ((values.wrapping_add(EACH_BYTE * (0x80 - 10)) | values) >> 7) & EACH_BYTE;
        let (at_mark, before_mark) = (others * 0xff, others.saturating_sub(1));
        let marks = EACH_BYTE * u64::from(mark ^ b'0');
        Self {
            digits: join((values & before_mark) << 8 | values & !(before_mark | at_mark)),
            mark: others,
            is_valid: (others & before_mark == 0) & ((values ^ marks) & at_mark == 0),
        }
    }
}

/// The number whose eight digits are these bytes. Each product joins neighbours.
#[inline(always)]
fn join(digits: u64) -> u64 {
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (fours & 0xffff) * 10_000 + (fours >> 32)
}

/// Converts a number below 2^52, for which AVX2 has no instruction, by writing it into the mantissa of 2^52.
#[inline(always)]
fn to_float(number: u64) -> f64 {
    const OFFSET: f64 = (1_u64 << 52) as f64;
    f64::from_bits(OFFSET.to_bits() | number) - OFFSET
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    fn parse(text: &str) -> Option<u64> {
        let line = format!("123456789.-12345{text}").into_bytes();
        let first = text.bytes().next().unwrap_or(b',');
        let (tail, length) = (line.last_chunk().unwrap(), text.len() as u64);
        let bits = |value: f64| (!value.is_nan()).then_some(value.to_bits());
        let value = bits(super::parse::<15>(tail, length, first, b'.'));
        let is_short = text.strip_prefix('-').unwrap_or(text).len() <= 8;
        assert_eq!(bits(super::parse::<8>(tail, length, first, b'.')), value.filter(|_| is_short));
        value
    }

    fn expected(text: &str) -> Option<u64> {
        text.parse().ok().map(f64::to_bits)
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn short_numbers_have_the_bits_that_std_gives(
            text in r"-?([0-9]{0,15}|[0-9]{0,10}\.[0-9]{0,4}|[0-9]{0,3}\.[0-9]{0,11})"
        ) {
            prop_assert_eq!(parse(&text), expected(&text));
        }

        #[test]
        fn other_text_is_declined_or_read_as_std_reads_it(text in r"[-+.]?([0-9]{0,9}[-./:eé ]?){0,3}") {
            prop_assert!(parse(&text).is_none() || parse(&text) == expected(&text));
        }
    }
}
