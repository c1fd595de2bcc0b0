//! Text that is a date.

/// The months in English, and those that differ in German.
const MONTHS: [&str; 16] = [
    "Jan", "Feb", "Mar", "Mrz", "Apr", "May", "Mai", "Jun", "Jul", "Aug", "Sep", "Oct", "Okt", "Nov", "Dec",
    "Dez",
];

/// Whether `text` reads like `2024-09-02`, `2.9.2024`, `9/2/24` or `02-Sep-24`, with or without a time.
pub(crate) fn is_date(text: &str) -> bool {
    let [Some(first), Some(middle), Some(last), None] = parts(text) else { return false };
    // Apgar scores are written like `8/9/10`.
    let are_scores = [first, middle, last].iter().all(|&part| part.len() == 1 || part == "10");
    let has_short_year =
        is_short(last) && last.len() == 2 && (text.contains('/') && !are_scores || is_month(middle));
    (is_short(middle) || is_month(middle))
        && (is_year(first) && is_short(last) || is_short(first) && (is_year(last) || has_short_year))
}

/// Whether `text` reads like `2-Sep`, `02.Sep` or `Sep-02`; but `OCT-4` and `Jun-1` are genes.
pub(crate) fn is_day_and_month(text: &str) -> bool {
    let [Some(first), Some(last), None, _] = parts(text) else { return false };
    is_short(first) && is_month(last) || MONTHS.contains(&first) && !first.starts_with('J') && is_short(last)
}

fn parts(text: &str) -> [Option<&str>; 4] {
    let is_iso_time = text.as_bytes().get(10) == Some(&b'T');
    let date = if is_iso_time { &text[..10] } else { text.split([' ', '_']).next().unwrap_or_default() };
    let mut parts = date.split(['-', '/', '.']);
    std::array::from_fn(|_| parts.next())
}

fn is_month(part: &str) -> bool {
    MONTHS.iter().any(|month| month.eq_ignore_ascii_case(part))
}

fn is_short(part: &str) -> bool {
    matches!(part.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9'])
}

fn is_year(part: &str) -> bool {
    part.len() == 4 && part.parse().is_ok_and(|year: u16| (1900..2100).contains(&year))
}
