//! A study's claims beside what was found, for a page or for Markdown.

use crate::document::{Claim, Document, Value, Verdict};

use crate::element::{Element, tag};
use crate::table::html;

const FIGURES: [&str; 4] = ["Published", "Ours, as published", "Ours, nested", "Ours, shuffled labels"];

fn figures(claim: &Claim) -> [&Value; 4] {
    [&claim.published, &claim.as_published, &claim.nested, &claim.shuffled]
}

pub(crate) fn claims_html(claims: &[Claim]) -> Element {
    let numbers = FIGURES.map(|heading| tag("th").class("number").text(heading));
    let verdict = tag("th").class("verdict-heading").text("Verdict");
    let headings = [tag("th").text("Claim")].into_iter().chain(numbers).chain([verdict]);
    let rows = claims.iter().map(|claim| {
        let remark = (!claim.remark.is_empty()).then(|| tag("span").class("remark").text(&claim.remark));
        let style = match claim.verdict {
            Verdict::Holds => "verdict holds",
            Verdict::AsPublishedOnly => "verdict as-published-only",
            Verdict::NotReproduced => "verdict not-reproduced",
            _ => "verdict",
        };
        tag("tr")
            .class("group")
            .child(tag("th").text(&claim.text).children(remark))
            .children(figures(claim).map(|value| html::fill(tag("td").class("number"), value)))
            .child(tag("td").class(style).text(claim.verdict.label()))
    });
    html::assemble(headings, rows).class("claims")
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
