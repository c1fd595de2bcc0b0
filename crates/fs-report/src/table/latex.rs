//! Tables to `\input` into a paper.

use std::ops::Range;

use crate::document::{Table, Value};

use super::{Grouping, Typesetting, groupings, headings, typesettings};
use crate::words::sentence;

/// The lines that fit on a page below a caption. A longer table continues in further floats, which unlike a
/// `longtable` can each shrink to the width of the text.
const LINES_ON_A_PAGE: usize = 36;
/// The letters that fit on one line of a wrapped column.
const LETTERS_ON_A_LINE: usize = 36;

pub(crate) fn render(table: &Table, caption: &str) -> String {
    let (kinds, groupings) = (typesettings(table), groupings(table));
    let layout: String =
        kinds.iter().map(|&kind| if kind == Typesetting::Numbers { 'r' } else { 'l' }).collect();
    let (title, head) = (escape(&sentence(&table.title)), head(table));
    let mut latex = "% Needs \\usepackage{booktabs,graphicx}.\n".to_owned();
    for rows in pages(table) {
        let first = rows.start;
        let caption = match first {
            0 => format!("\\caption{{{title} {}}}", escape(caption)),
            _ => format!("\\addtocounter{{table}}{{-1}}\\caption[]{{{title} Continued.}}"),
        };
        let grouping = |row| if row == first { Grouping::default() } else { groupings[row] };
        let body: String = rows.map(|row| body_row(table, &kinds, row, grouping(row))).collect();
        latex += &format!(
            "\\begin{{table}}[htbp]\n\\centering\\small\n{caption}\\smallskip\n\
             \\resizebox{{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}}{{!}}{{%\n\
             \\begin{{tabular}}{{{layout}}}\n{head}{body}\\bottomrule\n\\end{{tabular}}}}\n\\end{{table}}\n"
        );
    }
    latex
}

/// The rows of each page.
fn pages(table: &Table) -> Vec<Range<usize>> {
    let (mut pages, mut start, mut used) = (Vec::new(), 0, 0);
    for (row, values) in table.rows.iter().enumerate() {
        let longest = values.iter().map(|value| value.to_string().chars().count()).max();
        let lines = longest.unwrap_or_default().div_ceil(LETTERS_ON_A_LINE).max(1);
        if row > start && used + lines > LINES_ON_A_PAGE {
            pages.push(start..row);
            (start, used) = (row, 0);
        }
        used += lines;
    }
    pages.push(start..table.rows.len());
    pages
}

fn head(table: &Table) -> String {
    let (spans, headings) = headings(table);
    let mut head = "\\toprule\n".to_owned();
    if !spans.is_empty() {
        head += &line(
            spans.iter().map(|span| format!("\\multicolumn{{{}}}{{c}}{{{}}}", span.width, escape(span.name))),
        );
        let mut before = 0;
        for span in spans {
            if !span.name.is_empty() {
                head += &format!("\\cmidrule(lr){{{}-{}}}\n", before + 1, before + span.width);
            }
            before += span.width;
        }
    }
    head + &line(headings.into_iter().map(escape)) + "\\midrule\n"
}

fn body_row(table: &Table, kinds: &[Typesetting], row: usize, grouping: Grouping) -> String {
    let cells = table.rows[row].iter().zip(kinds).enumerate().map(|(column, (value, &kind))| {
        let mut text = if column < grouping.blank { String::new() } else { cell(value) };
        if kind == Typesetting::Sentences {
            // Lists of parameters have commas but no spaces.
            let breakable = text.replace(',', ",\\allowbreak{}");
            text = format!("\\parbox[t]{{6cm}}{{\\raggedright {breakable}\\strut}}");
        }
        if table.best.contains(&(row, column)) { format!("\\textbf{{{text}}}") } else { text }
    });
    format!("{}{}", if grouping.starts_group { "\\addlinespace\n" } else { "" }, line(cells))
}

fn line(cells: impl Iterator<Item = String>) -> String {
    format!("{} \\\\\n", cells.collect::<Vec<_>>().join(" & "))
}

fn cell(value: &Value) -> String {
    let printed = value.to_string();
    match (value, printed.split_once('e')) {
        (Value::Missing, _) => "--".to_owned(),
        (Value::Text(text), _) => escape(text),
        (_, Some((digits, power))) => format!("${digits} \\times 10^{{{power}}}$"),
        (_, None) => printed.replace('-', "$-$"),
    }
}

/// Symbols that pdfLaTeX knows only in mathematics. Gene names use the Greek ones.
const MATHEMATICAL: [(char, &str); 20] = [
    ('<', "<"),
    ('>', ">"),
    ('|', "|"),
    ('−', "-"),
    ('≤', "\\leq"),
    ('≥', "\\geq"),
    ('≈', "\\approx"),
    ('α', "\\alpha"),
    ('β', "\\beta"),
    ('γ', "\\gamma"),
    ('δ', "\\delta"),
    ('ε', "\\epsilon"),
    ('ζ', "\\zeta"),
    ('η', "\\eta"),
    ('κ', "\\kappa"),
    ('λ', "\\lambda"),
    ('μ', "\\mu"),
    ('σ', "\\sigma"),
    ('χ', "\\chi"),
    ('Δ', "\\Delta"),
];

fn escape(text: &str) -> String {
    let mut out = String::new();
    for symbol in text.chars() {
        match symbol {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => out.extend(['\\', symbol]),
            '\\' => out.push_str("\\textbackslash{}"),
            '~' => out.push_str("\\textasciitilde{}"),
            '^' => out.push_str("\\textasciicircum{}"),
            // At the start of a row these would be options of the line break before it.
            '[' | '*' | '(' if out.trim().is_empty() => out.extend(['{', symbol, '}']),
            '-' if out.ends_with('-') => out.push_str("{}-"),
            _ if symbol.is_control() => out.push(' '),
            _ => match MATHEMATICAL.iter().find(|(known, _)| *known == symbol) {
                Some((_, command)) => out.extend(["$", command, "$"]),
                None => out.push(symbol),
            },
        }
    }
    out
}
