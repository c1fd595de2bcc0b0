//! Text and numbers that are dates.

use std::ops::Range;

/// The months in English, and where they differ in German, French, Spanish and Italian.
const MONTHS: &str = "january february march april may june july august september october november december \
                      märz mrz mai juni juli oktober dezember janvier février mars avril juin juillet août septembre \
                      octobre novembre décembre enero febrero marzo abril mayo junio julio agosto septiembre octubre \
                      noviembre diciembre gennaio febbraio aprile maggio giugno luglio settembre ottobre dicembre";
const YEARS: Range<u64> = 1900..2100;
/// The most days that a study is taken to span.
const LONGEST_STUDY: f64 = 4000.0;
/// How dates are counted, with the widest spread of one column: in years, in a spreadsheet's days from 2000 to 2039,
/// and in Unix seconds or milliseconds from 2001 to 2033.
const COUNTS: [(Range<f64>, f64); 4] = [
    (1910.0..2040.0, 100.0),
    (36_526.0..51_136.0, LONGEST_STUDY),
    (1e9..2e9, LONGEST_STUDY * 86_400.0),
    (1e12..2e12, LONGEST_STUDY * 86_400_000.0),
];
/// Of dates like `20240902`, one in this many may be mistyped, or a code for an unknown day.
const DATES_PER_STRAY: usize = 5;

/// Whether `text` reads like `2024-09-02`, `2.9.2024`, `9/2/24`, `02SEP24`, `Mon, September 2nd, 2024`, `2024-09`,
/// `Sep-24` or `2024Q3`, with or without a time.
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
    let is_month_number = |part: &str| is_day(part) && part.parse().is_ok_and(|month: u8| month <= 12);
    let are_day_and_month = |a, b| is_day(a) && (is_day(b) || is_month(b)) || is_month(a) && is_day(b);
    match parts[..] {
        [year, a, b] if is_year(year) => are_day_and_month(a, b) || matches!(a, "Q" | "W") && b.len() <= 2,
        // Apgar scores are written like `8/9/10`.
        [a, b, "10"] if [a, b].iter().all(|&score| score.len() == 1 || score == "10") => false,
        [a, b, year] => are_day_and_month(a, b) && (is_year(year) || is_short_year(year)),
        [a, b] => [(a, b), (b, a)].into_iter().any(|(year, month)| {
            is_year(year) && (is_month(month) || is_month_number(month))
                || is_short_year(year) && is_short_month(month) && text.contains('-')
        }),
        _ => false,
    }
}

/// Whether numbers are dates: counted in one of the usual ways, or written out in digits.
pub(crate) fn are_dates(numbers: impl Iterator<Item = f64> + Clone) -> bool {
    let Some(first) = numbers.clone().next() else { return false };
    let are_counted = COUNTS.iter().any(|(range, spread)| {
        numbers.clone().all(|number| range.contains(&number) && (number - first).abs() <= *spread)
    });
    are_counted
        || numbers.clone().take(DATES_PER_STRAY).any(is_written_out)
            && DATES_PER_STRAY * numbers.clone().filter(|&number| !is_written_out(number)).count()
                <= numbers.count()
}

/// Whether a number reads like `20240902`, `02092024`, `240902` or `202409`, with or without a time.
fn is_written_out(number: f64) -> bool {
    let mut digits = number as u64;
    while digits >= 100_000_000 {
        digits /= 100;
    }
    let is_day = |month, day| (1..=12).contains(&month) && (1..=31).contains(&day);
    let (head, tail) = (digits / 10_000, digits % 10_000);
    let has_year_first = is_day(tail / 100, tail % 100);
    match digits {
        _ if number.fract() != 0.0 => false,
        100_000..400_000 => has_year_first || YEARS.contains(&(digits / 100)) && is_day(digits % 100, 1),
        _ if YEARS.contains(&head) && has_year_first => true,
        _ => YEARS.contains(&tail) && (is_day(head / 100, head % 100) || is_day(head % 100, head / 100)),
    }
}

/// Whether `text` reads like `2-Sep`, `02.Sep` or `Sep-02`, as a spreadsheet writes the gene `SEPT2`; but `OCT-4` and
/// `Jun-1` are genes.
pub(crate) fn is_day_and_month(text: &str) -> bool {
    let Some((first, last)) = text.split_once(['-', '/', '.']) else { return false };
    let is_day = |part: &str| part.len() <= 2 && part.parse::<u8>().is_ok();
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

fn is_short_month(part: &str) -> bool {
    part.len() == 3 && is_month(part)
}

/// A month's name, or its first three letters or more.
fn is_month(part: &str) -> bool {
    (3..="septiembre".len()).contains(&part.len()) && {
        let part = part.to_lowercase();
        MONTHS.split(' ').any(|month| month.starts_with(&part))
    }
}
