//! Numbers and lists as they read in a sentence.

pub(crate) fn percent(fraction: f64) -> String {
    format!("{:.1}%", 100.0 * fraction)
}

/// A whole number with commas between thousands.
pub(crate) fn grouped(number: usize) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

/// A number of things, as in "1 sample" and "2,000 features".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// A list as in "a, b and c".
pub(crate) fn listed(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().collect();
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// The text with a full stop, unless it has its own ending or is empty.
pub(crate) fn sentence(text: &str) -> String {
    if text.is_empty() || text.ends_with(['.', '?', '!']) { text.to_owned() } else { format!("{text}.") }
}

/// The text with a capital first letter.
pub(crate) fn capitalised(text: &str) -> String {
    let mut symbols = text.chars();
    symbols.next().into_iter().flat_map(char::to_uppercase).chain(symbols).collect()
}

/// The first few names, and how many more there are.
pub fn some_of(names: &[impl AsRef<str>], shown: usize) -> String {
    let listed: Vec<&str> = names.iter().take(shown).map(AsRef::as_ref).collect();
    match names.len() - listed.len() {
        0 => listed.join(", "),
        more => format!("{}, and {more} more", listed.join(", ")),
    }
}

pub(crate) fn whole_percent(fraction: f64) -> String {
    format!("{:.0}%", 100.0 * fraction)
}

/// A number to so many significant digits, with no zeros after them.
pub(crate) fn significant(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    if rounded == 0.0 || (1e-4..1e9).contains(&rounded.abs()) {
        (rounded + 0.0).to_string()
    } else {
        format!("{rounded:e}")
    }
}

/// A p-value to two significant digits, so that a small one never reads as zero.
pub(crate) fn p_value(p: f64) -> String {
    let decimals = (1.0 - p.log10().floor()).clamp(2.0, 9.0) as usize;
    format!("{p:.decimals$}")
}

/// Messages made for a terminal, as they should read on a page.
pub(crate) fn as_sentences(messages: &[String]) -> Vec<String> {
    let parts = |message: &String| {
        let message = message.replacen("\n  ", ": ", 1).replace("\n  ", "; ");
        message.split("\nhelp: ").map(|part| sentence(&capitalised(part))).collect::<Vec<_>>().join(" ")
    };
    messages.iter().map(parts).collect()
}
