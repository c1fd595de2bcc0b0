//! Text and numbers that are dates.

use std::ops::Range;

/// How the months begin in English, and where that differs in German, French, Spanish and Italian.
const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec mrz mär mai okt dez fév avr jui aoû déc \
                      ene abr ago dic gen mag giu lug set ott";
const YEARS: Range<u64> = 1900..2100;
/// A spreadsheet's numbers for the days of 2000 to 2039, and the most days that a study is taken to span.
const DAY_NUMBERS: Range<f64> = 36_526.0..51_136.0;
const LONGEST_STUDY: f64 = 4000.0;
/// The Unix times of September 2001 to May 2033.
const UNIX_SECONDS: Range<f64> = 1e9..2e9;
const SECONDS_A_DAY: f64 = 86_400.0;

/// Whether `text` reads like `2024-09-02`, `2.9.2024`, `9/2/24`, `02SEP24`, `Mon, September 2nd, 2024` or `2024-09`,
/// with or without a time.
pub(crate) fn is_date(text: &str) -> bool {
    let mut parts = runs(without_time(text));
    parts.retain(|part| !["st", "nd", "rd", "th", "of", "de", "年", "月", "日"].contains(part));
    let is_weekday =
        |part: &str| part.len() >= 3 && part.chars().all(char::is_alphabetic) && text.contains(' ');
    if parts.len() == 4 && is_weekday(parts[0]) && parts[1..3].iter().any(|part| is_month(part)) {
        parts.remove(0);
    }
    let is_day = |part: &str| part.len() <= 2 && part.parse().is_ok_and(|day: u8| (1..=31).contains(&day));
    let is_year = |part: &str| part.len() == 4 && part.parse().is_ok_and(|year| YEARS.contains(&year));
    let is_short_year = |part: &str| part.len() == 2 && part.parse::<u8>().is_ok();
    let is_padded_month =
        |part: &str| part.len() == 2 && part.parse().is_ok_and(|month: u8| (1..=12).contains(&month));
    let are_day_and_month = |a, b| is_day(a) && (is_day(b) || is_month(b)) || is_month(a) && is_day(b);
    match parts[..] {
        [year, a, b] if is_year(year) => are_day_and_month(a, b),
        // Apgar scores are written like `8/9/10`.
        [a, b, "10"] if [a, b].iter().all(|&score| score.len() == 1 || score == "10") => false,
        [a, b, year] => are_day_and_month(a, b) && (is_year(year) || is_short_year(year)),
        [a, b] => [(a, b), (b, a)]
            .into_iter()
            .any(|(year, month)| is_year(year) && (is_month(month) || is_padded_month(month))),
        _ => false,
    }
}

/// Whether whole numbers are all dates: written like `20240902` or `02092024`, with or without a time, or counted
/// in a spreadsheet's days or in Unix seconds.
pub(crate) fn are_dates(mut numbers: impl Iterator<Item = f64> + Clone) -> bool {
    let is_real =
        |year, month, day| YEARS.contains(&year) && (1..=12).contains(&month) && (1..=31).contains(&day);
    let is_written_out = |number: f64| {
        let mut digits = number as u64;
        while digits >= 100_000_000 {
            digits /= 100;
        }
        let (head, tail) = (digits / 10_000, digits % 10_000);
        is_real(head, tail / 100, tail % 100)
            || is_real(tail, head / 100, head % 100)
            || is_real(tail, head % 100, head / 100)
    };
    let Some(first) = numbers.clone().next() else { return false };
    let count_within = |range: Range<f64>, span: f64| {
        numbers.clone().all(|number| range.contains(&number) && (number - first).abs() <= span)
    };
    count_within(DAY_NUMBERS, LONGEST_STUDY)
        || count_within(UNIX_SECONDS, LONGEST_STUDY * SECONDS_A_DAY)
        || numbers.all(is_written_out)
}

/// Whether `number` could be a year of the calendar.
pub(crate) fn is_year(number: f64) -> bool {
    YEARS.contains(&(number as u64))
}

/// Whether `text` reads like `2-Sep`, `02.Sep` or `Sep-02`, as a spreadsheet writes the gene `SEPT2`; but `OCT-4` and
/// `Jun-1` are genes.
pub(crate) fn is_day_and_month(text: &str) -> bool {
    let Some((first, last)) = text.split_once(['-', '/', '.']) else { return false };
    let is_day = |part: &str| part.len() <= 2 && part.parse::<u8>().is_ok();
    let is_short_month = |part: &str| part.len() == 3 && is_month(part);
    let is_capitalised = matches!(first.as_bytes(), [b'A'..=b'I' | b'K'..=b'Z', b'a'..=b'z', ..]);
    is_day(first) && is_short_month(last) || is_capitalised && is_short_month(first) && is_day(last)
}

/// What precedes a time of day such as `08:30`.
fn without_time(text: &str) -> &str {
    let Some((before, _)) = text.split_once(':') else { return text };
    let date = before.trim_end_matches(|c: char| c.is_ascii_digit());
    date.strip_suffix(['T', ' ', '_']).unwrap_or(before)
}

/// The runs of digits and of letters: `02`, `SEP`, `24` for `02SEP24`.
pub(crate) fn runs(text: &str) -> Vec<&str> {
    let mut runs = Vec::new();
    for mut rest in text.split(|c: char| !c.is_alphanumeric()) {
        while let Some(first) = rest.chars().next() {
            let end = rest.find(|c: char| c.is_numeric() != first.is_numeric()).unwrap_or(rest.len());
            runs.push(&rest[..end]);
            rest = &rest[end..];
        }
    }
    runs
}

fn is_month(part: &str) -> bool {
    const LONGEST: usize = "septiembre".len();
    part.len() <= LONGEST && {
        let part = part.to_lowercase();
        MONTHS.split(' ').any(|month| part.starts_with(month))
    }
}
