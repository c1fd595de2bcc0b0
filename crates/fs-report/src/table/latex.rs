//! Tables to `\input` into a paper.

use fs_study::document::{Table, Value};

use super::{Column, columns, repeated_keys, starts_group};
use crate::words::sentence;

/// A table with more rows than this may break across pages.
const ROWS_ON_A_PAGE: usize = 45;

pub(crate) fn render(table: &Table, caption: &str) -> String {
    let kinds = columns(table);
    let layout: String = kinds.iter().map(|&kind| alignment(kind)).collect();
    let caption = format!("\\caption{{{}}}", escape(&format!("{} {caption}", sentence(&table.title))));
    let headings = line(table.columns.iter().map(|heading| escape(heading)));
    let head = format!("\\toprule\n{headings}\\midrule\n");
    let body: String = (0..table.rows.len()).map(|row| body_row(table, row)).collect();
    if table.rows.len() > ROWS_ON_A_PAGE {
        return format!(
            "% Needs \\usepackage{{booktabs,longtable}}.\n\
             {{\\footnotesize\\setlength{{\\tabcolsep}}{{3pt}}\n\\begin{{longtable}}{{{layout}}}\n\
             {caption} \\\\\n{head}\\endfirsthead\n{head}\\endhead\n{body}\\bottomrule\n\\end{{longtable}}}}\n"
        );
    }
    format!(
        "% Needs \\usepackage{{booktabs,graphicx}}.\n\\begin{{table}}[htbp]\n\\centering\\small\n{caption}\n\
         \\resizebox{{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}}{{!}}{{%\n\
         \\begin{{tabular}}{{{layout}}}\n{head}{body}\\bottomrule\n\\end{{tabular}}}}\n\\end{{table}}\n"
    )
}

fn alignment(kind: Column) -> &'static str {
    match kind {
        Column::Numbers => "r",
        Column::Words => "l",
        Column::Sentences => "p{0.3\\linewidth}",
    }
}

fn body_row(table: &Table, row: usize) -> String {
    let blank = repeated_keys(table, row);
    let cells = table.rows[row].iter().enumerate().map(|(column, value)| {
        if column < blank {
            String::new()
        } else if table.best.contains(&(row, column)) {
            format!("\\textbf{{{}}}", cell(value))
        } else {
            cell(value)
        }
    });
    format!("{}{}", if starts_group(table, row) { "\\addlinespace\n" } else { "" }, line(cells))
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
