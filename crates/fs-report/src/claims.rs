//! A study's claims beside what was found, for a page or for Markdown.

use crate::document::{Claim, Document, Value, Verdict};

use crate::table::html::{Cell, HtmlTable};

const FIGURES: [&str; 4] = ["Published", "Ours, as published", "Ours, nested", "Ours, shuffled labels"];

fn figures(claim: &Claim) -> [&Value; 4] {
    [&claim.published, &claim.as_published, &claim.nested, &claim.shuffled]
}

pub(crate) fn claims_html(claims: &[Claim]) -> HtmlTable {
    let numbers = FIGURES.map(|heading| Cell::heading(heading).class("number"));
    let verdict = Cell::heading("Verdict").class("verdict-heading");
    let headings = [Cell::heading("Claim")].into_iter().chain(numbers).chain([verdict]);
    let rows = claims.iter().map(|claim| {
        let style = match claim.verdict {
            Verdict::Holds => "verdict holds",
            Verdict::AsPublishedOnly => "verdict as-published-only",
            Verdict::NotReproduced => "verdict not-reproduced",
            _ => "verdict",
        };
        let mut text = Cell::heading(&claim.text);
        text.remark.clone_from(&claim.remark);
        let numbers = figures(claim).map(|value| Cell::of(value).class("number"));
        let verdict = Cell::of(&Value::text(claim.verdict.label())).class(style);
        [text].into_iter().chain(numbers).chain([verdict]).collect()
    });
    HtmlTable::new("claims", headings, rows)
}

/// The claims of these studies as one Markdown table.
pub fn claims_markdown(studies: &[Document]) -> String {
    let mut table = format!("| Study | Profile | Claim | {} | Verdict | Remark |\n", FIGURES.join(" | "));
    table += "| --- | --- | --- | ---: | ---: | ---: | ---: | --- | --- |\n";
    for study in studies {
        for claim in &study.claims {
            let cells = [&study.name, &study.profile, &claim.text].map(String::clone).into_iter();
            let cells = cells.chain(figures(claim).map(Value::to_string));
            for cell in cells.chain([claim.verdict.label().to_owned(), claim.remark.clone()]) {
                table += &format!("| {} ", escape_markdown(&cell));
            }
            table += "|\n";
        }
    }
    table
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
