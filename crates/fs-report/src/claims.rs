//! A study's claims beside what was found, for a page or for Markdown.

use crate::document::{Claim, Document, Value, Verdict};
use crate::table::html::{Cell, HtmlTable};

const FIGURES: [&str; 7] = [
    "Published",
    "Ours, as published",
    "Range",
    "% that meet it",
    "Control",
    "Ours, nested",
    "Ours, shuffled labels",
];

fn figures(claim: &Claim) -> [&Value; 7] {
    let Claim { published, as_published, range, share, control, nested, shuffled, .. } = claim;
    [published, as_published, range, share, control, nested, shuffled]
}

/// A row of a table of claims.
enum Line<'a> {
    /// A claim with one reading.
    Whole(&'a Claim),
    /// A claim whose readings follow.
    Heading(&'a Claim),
    Reading(&'a Claim),
}

impl<'a> Line<'a> {
    fn all(claims: impl IntoIterator<Item = &'a Claim>) -> impl Iterator<Item = Self> {
        claims.into_iter().flat_map(|claim| {
            let first = if claim.readings.is_empty() { Self::Whole(claim) } else { Self::Heading(claim) };
            [first].into_iter().chain(claim.readings.iter().map(Self::Reading))
        })
    }

    /// Its words, its figures, its remark and its verdict. What the readings show is not repeated above them.
    fn parts(&self) -> (&'a str, Vec<Option<&'a Value>>, String, Verdict) {
        let (Self::Whole(claim) | Self::Heading(claim) | Self::Reading(claim)) = *self;
        let (text, shown, remark) = match self {
            Self::Whole(_) => (&claim.text, 0..FIGURES.len(), claim.remarks()),
            Self::Heading(_) => (&claim.text, 0..1, claim.context.clone()),
            Self::Reading(_) => (&claim.reading, 1..FIGURES.len(), claim.remark.clone()),
        };
        let figures = figures(claim).into_iter().enumerate();
        (
            text,
            figures.map(|(place, value)| shown.contains(&place).then_some(value)).collect(),
            remark,
            claim.verdict,
        )
    }
}

pub(crate) fn claims_html(claims: &[Claim]) -> HtmlTable {
    let numbers = FIGURES.map(|heading| Cell::heading(heading).class("number"));
    let verdict = Cell::heading("Verdict").class("verdict-heading");
    let headings = [Cell::heading("Claim, and its readings"), verdict].into_iter().chain(numbers);
    let row = |line: Line<'_>| {
        let (text, figures, remark, verdict) = line.parts();
        let style = match verdict {
            _ if matches!(line, Line::Reading(_)) => "verdict",
            Verdict::Holds => "verdict holds",
            Verdict::AsPublishedOnly => "verdict as-published-only",
            Verdict::Inconclusive => "verdict inconclusive",
            Verdict::NotReproduced => "verdict not-reproduced",
            _ => "verdict",
        };
        let mut text = Cell::heading(text);
        text.remark = remark;
        let numbers =
            figures.into_iter().map(|value| Cell::of(value.unwrap_or(&Value::text(""))).class("number"));
        let verdict = Cell::of(&Value::text(verdict.label())).class(style);
        [text, verdict].into_iter().chain(numbers).collect()
    };
    let mut table = HtmlTable::new("claims", headings, Line::all(claims).map(row));
    let rows = table.body.iter_mut().zip(Line::all(claims));
    rows.filter(|(_, line)| matches!(line, Line::Reading(_))).for_each(|(row, _)| row.class = "reading");
    table
}

/// The readings and claims of these studies as Markdown, each study under a heading of the third level.
pub fn claims_markdown(studies: &[Document]) -> String {
    Vec::from_iter(studies.iter().map(study_markdown)).join("\n")
}

/// For pages that need not repeat byte for byte.
pub(crate) fn claims_with_times(study: &Document) -> Vec<Claim> {
    let timed = |claim: &Claim| study.timed_claims.iter().find(|timed| timed.text == claim.text);
    study.claims.iter().map(|claim| timed(claim).unwrap_or(claim).clone()).collect()
}

fn study_markdown(study: &Document) -> String {
    let mut text =
        format!("### Claims of {}\n\n{}\n\n", escape_markdown(&study.name), escape_markdown(&study.summary));
    for reading in &study.readings {
        text += &format!("- *{}*: {}\n", escape_markdown(&reading.name), escape_markdown(&reading.basis));
    }
    text += if study.readings.is_empty() { "" } else { "\n" };
    text += &format!("| Claim, and its readings | Verdict | {} | Remark |\n", FIGURES.join(" | "));
    text += &format!("| --- | --- |{} --- |\n", " ---: |".repeat(FIGURES.len()));
    for line in Line::all(&claims_with_times(study)) {
        let (words, figures, remark, verdict) = line.parts();
        let (words, verdict) = match line {
            Line::Reading(_) => (format!("↳ *{}*", escape_markdown(words)), verdict.label().to_owned()),
            _ => (escape_markdown(words), format!("**{}**", verdict.label())),
        };
        let figures = figures
            .into_iter()
            .map(|value| value.map(|value| escape_markdown(&value.to_string())).unwrap_or_default());
        let cells =
            Vec::from_iter([words, verdict].into_iter().chain(figures).chain([escape_markdown(&remark)]));
        text += &format!("| {} |\n", cells.join(" | "));
    }
    text
}

fn escape_markdown(text: &str) -> String {
    let mut out = String::new();
    for symbol in text.chars() {
        if "\\`*_[]<>|&~$".contains(symbol) {
            out.push('\\');
        }
        out.push(if symbol.is_control() { ' ' } else { symbol });
    }
    out
}
