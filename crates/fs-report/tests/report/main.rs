//! The promises of `fs-report`, checked on the files that it returns.

mod sample;
mod selection;
mod study;

use fs_report::File;

/// A name with something special for each of HTML, CSV, LaTeX and Markdown.
const AWKWARD: &str = r#"=<b>"A"&B_1,|50%\x"#;

fn contents<'a>(files: &'a [File], name: &str) -> &'a str {
    &files.iter().find(|file| file.name == name).unwrap_or_else(|| panic!("no {name}")).contents
}

/// Parses a page or figure strictly, and checks that it neither runs nor fetches anything, and that every
/// number in it is one.
fn parse(markup: &str) -> roxmltree::Document<'_> {
    let document = roxmltree::Document::parse(markup.trim_start_matches("<!DOCTYPE html>\n")).unwrap();
    for node in document.descendants() {
        assert!(!["script", "link", "img"].contains(&node.tag_name().name()));
        for value in node.attributes().map(|attribute| attribute.value()) {
            assert!(!value.contains("NaN") && !value.contains("inf") && !value.contains("://"), "{value}");
        }
    }
    document
}

/// The words that a reader sees.
fn visible_text(markup: &str) -> String {
    parse(markup).descendants().filter(|node| node.is_text()).filter_map(|node| node.text()).collect()
}

fn csv_rows(text: &str) -> Vec<Vec<String>> {
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    reader.into_records().map(|row| row.unwrap().iter().map(str::to_owned).collect()).collect()
}
