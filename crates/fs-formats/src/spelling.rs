//! When two spellings are the same word.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// Text in UTF-8 or else Windows-1252, with accents composed and no padding.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let trim = |text| str::trim_matches(text, |c: char| c.is_whitespace() || c == '\0' || c == '\u{feff}');
    match str::from_utf8(bytes) {
        Ok(text) if text.is_ascii() => trim(text).into(),
        Ok(text) => trim(text).nfc().collect(),
        Err(_) => encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0.trim().to_owned().into(),
    }
}

/// What is left of a name or category without its letter case, spacing and final full stop. Genotypes keep
/// their case, since `AA`, `Aa` and `aa` are three things.
pub fn key(text: &str) -> String {
    if is_genotype(text) {
        return text.to_owned();
    }
    let mut key: String = text.nfkc().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase).collect();
    key.truncate(key.trim_end_matches('.').len());
    key
}

/// Whether `text` gives an allele twice, in any letter case, for one locus or several: `Aa`, `AaBb`, `A/a`, `Wt/wt`.
fn is_genotype(text: &str) -> bool {
    match text.split_once(['/', '|']) {
        Some((first, second)) => first.eq_ignore_ascii_case(second),
        None => text
            .as_bytes()
            .chunks(2)
            .all(|pair| matches!(pair, [a, b] if a.is_ascii_alphabetic() && a.eq_ignore_ascii_case(b))),
    }
}

/// The lower-case words of a column name: `patient`, `id` for `Patient ID`, `patient_id` and `patientID`.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(name.len() + 2);
    let mut previous = ' ';
    for c in name.chars() {
        if previous.is_lowercase() && c.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
        previous = c;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// Whether `word` is in a space-separated `list`, in any letter case.
pub fn is_in(list: &str, word: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|listed| listed.eq_ignore_ascii_case(word.as_bytes()))
}

/// Whether a column's whole name, without spaces or punctuation, is in a space-separated `list`.
pub fn is_named(list: &str, name: &str) -> bool {
    // No listed name holds a digit, and most gene names do.
    !name.bytes().any(|byte| byte.is_ascii_digit()) && is_in(list, &words(name).concat())
}
