//! The files of an experiment's report.

use crate::document::{Claim, Document, Section, Table};

use crate::claims::{claims_html, claims_with_times};
use crate::page::{Caption, Page, file_name};
use crate::table::html::HtmlTable;
use crate::words::sentence;
use crate::{File, plot, table};

const REPORT: &str = "report.html";
const TIMES: &str = "time.html";

const PROTOCOLS: &str = "Each claim is set beside three results of ours. As published follows our reading of the \
    study's protocol, in which the samples that are scored also guide the selection. Nested scores only samples that \
    the selection never saw. Shuffled labels repeats the study's protocol where there is nothing to find. \
    A control, such as random search, runs under that protocol too.";

/// An experiment's `report.html`, with `tables/<id>.csv`, `tables/<id>.tex` and `figures/<id>.svg`.
///
/// Timings go to a page of their own, `time.html`. They appear only in files with `time` in their names, so
/// every other file is the same, byte for byte, whenever the results are.
pub fn study_files(study: &Document) -> Vec<File> {
    let mut report = Writer::new(study, &study.title);
    add_overview(&mut report.page, study, "");
    report.page.paragraph(&study.summary);
    report.page.callout("caution", &study.warnings);
    if !study.readings.is_empty() {
        report.page.section("Readings");
        add_readings(&mut report.page, study);
    }
    if let Some(claims) = study.claims_table() {
        report.page.section("Claims");
        report.page.paragraph(PROTOCOLS);
        report.page.paragraph(&study.verdict_rule);
        let mut caption = report.export(&claims);
        if let Some(each) = study.readings_table() {
            let csv = table::csv::render(&each, Some(&study.profile));
            caption = report.page.attach(caption, "CSV by reading", format!("tables/{}.csv", each.id), csv);
        }
        report.page.html_table(caption, claims_html(&study.claims));
    }
    study.sections.iter().for_each(|section| report.section(section, false));

    let mut files = Vec::new();
    let timed_claims = Claim::table("claims-time", "Claims about time", &study.timed_claims);
    if timed_claims.is_some() || study.sections.iter().any(|section| holds(section, true)) {
        let mut times = Writer::new(study, &format!("{}: timings", study.title));
        times.page.link("", "Back to the results", REPORT);
        if let Some(claims) = timed_claims {
            let caption = times.export(&claims);
            times.page.html_table(caption, claims_html(&study.timed_claims));
        }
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

/// `index.html`, with an overview of each study and then its claims. It expects a study's [files](study_files) in a folder beside it,
/// named after the study.
pub fn index_page(studies: &[Document]) -> File {
    let mut page = Page::new("Published claims, run again", None);
    page.paragraph(PROTOCOLS);
    for study in studies {
        page.section(&study.title);
        page.styled("subtitle", study.citation.as_deref().unwrap_or_default());
        add_overview(&mut page, study, &format!("{}/", file_name(&study.name)));
        let path = format!("{}/{REPORT}", file_name(&study.name));
        page.link("", &format!("All tables and figures of {} →", study.name), &path);
    }
    for study in studies.iter().filter(|study| !study.claims.is_empty()) {
        page.section(&format!("Claims of {}", study.name));
        page.paragraph(&study.summary);
        page.callout("caution", &study.warnings);
        add_readings(&mut page, study);
        let caption = Caption::new(format!("Claims of {}", study.name), with_profile("", study));
        page.html_table(caption, claims_html(&claims_with_times(study)));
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

/// The figure's file lies in the study's `folder`, as seen from the page.
fn add_overview(page: &mut Page, study: &Document, folder: &str) {
    page.paragraph(&study.overview.join(" "));
    if let Some(figure) = &study.headline {
        page.figure_in(folder, &figure.id, Caption::new(&figure.title, &figure.caption), plot::draw(figure));
    }
}

fn add_readings(page: &mut Page, study: &Document) {
    if !study.readings.is_empty() {
        page.paragraph("The study's text allows these readings. Each is run, and shown below the claims that it bears on.");
        page.list(&Vec::from_iter(
            study.readings.iter().map(|reading| format!("“{}”: {}", reading.name, reading.basis)),
        ));
    }
}

impl Table {
    /// The table as CSV that is safe to open in a spreadsheet.
    pub fn to_csv(&self) -> String {
        table::csv::render(self, None)
    }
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
