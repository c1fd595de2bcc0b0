//! The files of an experiment's report.

use crate::document::{Document, Section, Table};

use crate::claims::claims_html;
use crate::page::{Caption, Page, file_name};
use crate::table::html::HtmlTable;
use crate::words::sentence;
use crate::{File, plot, table};

const REPORT: &str = "report.html";
const TIMES: &str = "time.html";

const PROTOCOLS: &str = "Each claim is set beside three results of ours. As published follows our reading of the \
    study's protocol, in which the samples that are scored also guide the selection. Nested scores only samples that \
    the selection never saw. Shuffled labels repeats the study's protocol where there is nothing to find.";

/// An experiment's `report.html`, with `tables/<id>.csv`, `tables/<id>.tex` and `figures/<id>.svg`.
///
/// Timings go to a page of their own, `time.html`. They appear only in files with `time` in their names, so
/// every other file is the same, byte for byte, whenever the results are.
pub fn study_files(study: &Document) -> Vec<File> {
    let mut report = Writer::new(study, &study.title);
    report.page.paragraph(&study.summary);
    report.page.callout("caution", &study.warnings);
    if let Some(claims) = study.claims_table() {
        report.page.section("Claims");
        report.page.paragraph(PROTOCOLS);
        let caption = report.export(&claims);
        report.page.html_table(caption, claims_html(&study.claims));
    }
    study.sections.iter().for_each(|section| report.section(section, false));

    let mut files = Vec::new();
    if study.sections.iter().any(|section| holds(section, true)) {
        let mut times = Writer::new(study, &format!("{}: timings", study.title));
        times.page.link("", "Back to the results", REPORT);
        study.sections.iter().for_each(|section| times.section(section, true));
        files = times.page.finish(TIMES);
        report.page.section("Timings");
        report.page.link("Timings differ from run to run, so they have ", "a page of their own.", TIMES);
    }
    if !study.notes.is_empty() {
        report.page.section("What the numbers rest on");
        report.page.list(&study.notes);
    }
    [report.page.finish(REPORT), files].concat()
}

/// `index.html`, with each study's claims. It expects a study's [files](study_files) in a folder beside it,
/// named after the study.
pub fn index_page(studies: &[Document]) -> File {
    let mut page = Page::new("Published claims, run again", None);
    page.paragraph(PROTOCOLS);
    for study in studies {
        page.section(&study.title);
        page.styled("subtitle", study.citation.as_deref().unwrap_or_default());
        page.paragraph(&study.summary);
        page.callout("caution", &study.warnings);
        if !study.claims.is_empty() {
            let caption = Caption::new(format!("Claims of {}", study.name), with_profile("", study));
            page.html_table(caption, claims_html(&study.claims));
        }
        let path = format!("{}/{REPORT}", file_name(&study.name));
        page.link("", &format!("All tables and figures of {} →", study.name), &path);
    }
    let mut rules: Vec<&str> = studies.iter().map(|study| study.verdict_rule.as_str()).collect();
    rules.retain(|rule| !rule.is_empty());
    rules.sort_unstable();
    rules.dedup();
    if !rules.is_empty() {
        page.section("How verdicts are reached");
        rules.into_iter().for_each(|rule| page.paragraph(rule));
    }
    page.finish("index.html").remove(0)
}

/// A page of one study.
struct Writer<'a> {
    study: &'a Document,
    page: Page,
}

impl<'a> Writer<'a> {
    fn new(study: &'a Document, title: &str) -> Self {
        Self { study, page: Page::new(title, study.citation.as_deref()) }
    }

    /// Adds the part of a section that is timings, or the part that is not.
    fn section(&mut self, section: &Section, timing: bool) {
        // The text goes with the results, unless the section is all timings.
        let has_text = timing == (holds(section, true) && !holds(section, false));
        if !has_text && !holds(section, timing) {
            return;
        }
        self.page.section(&section.title);
        if has_text {
            section.text.iter().for_each(|paragraph| self.page.paragraph(paragraph));
        }
        for table in section.tables.iter().filter(|table| table.timing == timing) {
            let caption = self.export(table);
            self.page.html_table(caption, HtmlTable::of(table));
        }
        for figure in section.figures.iter().filter(|figure| figure.timing == timing) {
            self.page.figure(&figure.id, Caption::new(&figure.title, &figure.caption), plot::draw(figure));
        }
    }

    /// Keeps a table as CSV and LaTeX, and returns a caption that links to both.
    fn export(&mut self, table: &Table) -> Caption {
        let caption = Caption::new(&table.title, with_profile(&table.caption, self.study));
        let stem = format!("tables/{}", file_name(&table.id));
        let csv = table::csv::render(table, Some(&self.study.profile));
        let latex = table::latex::render(table, &caption.text);
        let caption = self.page.attach(caption, "CSV", format!("{stem}.csv"), csv);
        self.page.attach(caption, "LaTeX", format!("{stem}.tex"), latex)
    }
}

/// Whether a section has a table or figure that is, or is not, a timing.
fn holds(section: &Section, timing: bool) -> bool {
    section.tables.iter().any(|table| table.timing == timing)
        || section.figures.iter().any(|figure| figure.timing == timing)
}

fn with_profile(caption: &str, study: &Document) -> String {
    format!("{} Profile: {}", sentence(caption), sentence(&study.profile)).trim_start().to_owned()
}
