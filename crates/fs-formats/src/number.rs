//! Numbers as people and spreadsheets write them.

use unicode_normalization::UnicodeNormalization;

/// The decimal mark of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    /// As in `1,234.5`.
    Point,
    /// As in `1.234,5`.
    Comma,
    /// Nothing shows it. `1.5` is read, but `1,234` could be either of two numbers and is not.
    Unknown,
}

impl Decimal {
    /// The mark itself, if it is known.
    pub fn mark(self) -> Option<char> {
        match self {
            Self::Point => Some('.'),
            Self::Comma => Some(','),
            Self::Unknown => None,
        }
    }
}

/// A finite number with no ornament: the form that nearly every cell has.
#[inline(always)]
pub(crate) fn parse_plain(text: &[u8], decimal: Decimal) -> Option<f64> {
    if decimal == Decimal::Comma {
        return parse_with_comma(text);
    }
    parse_start(text).and_then(|(value, rest)| rest.is_empty().then_some(value))
}

/// The plain number with a decimal point that `text` starts with, and what follows it.
#[inline(always)]
pub(crate) fn parse_start(text: &[u8]) -> Option<(f64, &[u8])> {
    // Signs come at random, so a branch on one would often be mispredicted.
    let is_negative = *text.first()? == b'-';
    let text = &text[usize::from(is_negative)..];
    if !matches!((*text.first()?, is_negative), (b'0'..=b'9' | b'.', _) | (b'+', false)) {
        return None;
    }
    let (value, length) = fast_float2::parse_partial::<f64, _>(text).ok()?;
    value
        .is_finite()
        .then(|| (f64::from_bits(value.to_bits() | u64::from(is_negative) << 63), &text[length..]))
}

fn parse_with_comma(text: &[u8]) -> Option<f64> {
    let mut swapped = [0; 40];
    let swapped = swapped.get_mut(..text.len())?;
    for (to, &from) in swapped.iter_mut().zip(text) {
        *to = match from {
            b',' => b'.',
            b'.' => return None,
            other => other,
        };
    }
    parse_plain(swapped, Decimal::Point)
}

/// Any number: also with thousands separators, a typographic minus, full-width digits or a per cent sign,
/// and also an infinite one.
pub fn parse(text: &str, decimal: Decimal) -> Option<f64> {
    if let Some(value) = parse_plain(text.as_bytes(), decimal) {
        return Some(value);
    }
    if text.starts_with(|first: char| first.is_ascii_alphabetic()) {
        return fast_float2::parse(text).ok().filter(|value: &f64| value.is_infinite());
    }
    // Only these are folded: full compatibility folding would turn 10² into 102.
    let is_folded = |c: char| c.is_whitespace() || ('\u{ff01}'..='\u{ff5e}').contains(&c);
    let fold = |c: char| match c {
        '\u{2212}' | '\u{2013}' => '-',
        '\u{2019}' => '\'',
        c if is_folded(c) => c.nfkc().next().unwrap_or(c),
        c => c,
    };
    let text: String = text.chars().map(fold).collect();
    let text = text.strip_suffix('%').unwrap_or(&text).trim();
    let (mark, separators) = match decimal {
        Decimal::Point => ('.', ", '"),
        Decimal::Comma => (',', ". '"),
        Decimal::Unknown if text.contains('.') || text.matches(',').count() > 1 => ('.', ", '"),
        Decimal::Unknown => ('.', " '"),
    };
    let (whole, fraction) = text.split_at(text.find(mark).unwrap_or(text.len()));
    let whole = match whole.chars().find(|&c| separators.contains(c)) {
        Some(separator) if is_grouped(whole, separator) => whole.replace(separator, ""),
        Some(_) => return None,
        None => whole.to_owned(),
    };
    fast_float2::parse(whole + &fraction.replacen(mark, ".", 1)).ok().filter(|value: &f64| !value.is_nan())
}

/// The number under either decimal mark; the point is tried first.
pub fn parse_either(text: &str) -> Option<f64> {
    parse(text, Decimal::Point).or_else(|| parse(text, Decimal::Comma))
}

/// Whether it is a number under either decimal mark.
pub fn is_number(text: &str) -> bool {
    parse_either(text).is_some()
}

/// Whether `text` is a whole number in groups of three digits, like `-12,345`.
pub(crate) fn is_grouped(text: &str, separator: char) -> bool {
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    text.trim_start_matches(['-', '+']).split_once(separator).is_some_and(|(first, others)| {
        (1..=3).contains(&first.len())
            && is_digits(first)
            && !first.starts_with('0')
            && others.split(separator).all(|group| group.len() == 3 && is_digits(group))
    })
}

/// Whether a number, once parsed, prints as it is written here.
pub(crate) fn is_shortest_form(text: &[u8]) -> bool {
    let has_point = || text.contains(&b'.');
    let has_leading_zero = matches!(text, [b'0', b'0'..=b'9', ..]);
    let has_trailing_zero = text.ends_with(b"0") && has_point();
    let is_plain = text.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-'));
    is_plain && !has_leading_zero && !has_trailing_zero && (text.len() <= 15 || has_point())
}
