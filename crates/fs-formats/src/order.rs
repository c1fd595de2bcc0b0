//! The order in which people expect classes and categories.

use std::cmp::Ordering;

/// Orders numbers by value, and text alphabetically with runs of digits by value.
///
/// ```
/// let mut sizes = ["10-14", "5-9", "0-4"];
/// sizes.sort_by(|a, b| fs_formats::natural_order(a, b));
/// assert_eq!(sizes, ["0-4", "5-9", "10-14"]);
/// ```
pub fn natural_order(a: &str, b: &str) -> Ordering {
    let number = |text: &str| text.parse::<f64>().ok().filter(|value| value.is_finite());
    match (number(a), number(b)) {
        (Some(a), Some(b)) => a.total_cmp(&b),
        (Some(_), None) => Ordering::Less,
        (None, Some(_)) => Ordering::Greater,
        (None, None) => runs(a).cmp(runs(b)),
    }
    .then_with(|| a.cmp(b))
}

/// Runs of digits and of other characters; of two numbers, the longer is the greater.
fn runs(text: &str) -> impl Iterator<Item = (bool, usize, Vec<u8>)> {
    text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(|run| {
        if run[0].is_ascii_digit() {
            let digits: Vec<u8> = run.iter().copied().skip_while(|&digit| digit == b'0').collect();
            (false, digits.len(), digits)
        } else {
            (true, 0, run.to_ascii_lowercase())
        }
    })
}
