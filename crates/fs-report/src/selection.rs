//! The report of one selection.

mod classes;
mod curves;
mod estimate;
mod hard_samples;
mod heat_map;
mod methods;
mod panel;
mod sheets;
mod size;
mod verdict;

pub use estimate::estimate_svg;
use fs_select::answer::{DataSummary, Details};
use fs_select::{Answer, Toolbox};
pub use methods::methods_paragraph;
pub use sheets::predictions_csv;
pub use verdict::{selection_text, verdict};

use crate::File;
use crate::page::Page;
use crate::words::{capitalised, count, grouped, listed, sentence};

/// `features.csv`, `predictions.csv` and `report.html`, with its figures in `figures/` and its tables in `tables/`.
/// The `toolbox` describes the methods that were used.
///
/// Whatever the answer lacks is left out: most of the page needs its [details](Answer::details), and held-out
/// predictions need an assessment.
pub fn selection_files(answer: &Answer, toolbox: &Toolbox) -> Vec<File> {
    let no_details = Details::default();
    let details = answer.details.as_ref().unwrap_or(&no_details);
    let mut files = vec![
        File::new("features.csv", sheets::features(answer, details)),
        File::new("predictions.csv", sheets::held_out_predictions(&answer.data, &details.own.samples)),
    ];
    files.extend(report(answer, details, toolbox).finish("report.html"));
    files
}

fn report(answer: &Answer, details: &Details, toolbox: &Toolbox) -> Page {
    let data = &answer.data;
    let mut title = format!("A panel of {}", count(answer.features.len(), "feature"));
    if !data.source.name.is_empty() {
        title += &format!(" from {}", data.source.name);
    }
    let mut page = Page::new(&title, Some(&table_in_words(data))).numbered();
    let has_signal = answer.held_out.as_ref().is_some_and(|held_out| held_out.scores.shows_signal());
    page.callout(if has_signal { "lead" } else { "lead caution" }, &verdict(answer));
    page.callout("caution", &as_sentences(&data.source.warnings));

    estimate::section(&mut page, answer);
    panel::section(&mut page, answer, details);
    if let Some(held_out) = &answer.held_out {
        page.section("Predictions in detail");
        classes::tables(&mut page, data, held_out, details);
        curves::figures(&mut page, &data.classes, held_out.scores.auc, &details.own.curves);
        hard_samples::table(&mut page, data, &details.own.samples);
    }
    size::section(&mut page, answer, details);
    methods::section(&mut page, answer, toolbox);
    if !data.source.notes.is_empty() {
        page.section("How the table was read");
        page.list(&as_sentences(&data.source.notes));
    }
    page
}

/// As in "2,000 features and 62 samples (22 “normal” and 40 “tumor”)".
fn table_in_words(data: &DataSummary) -> String {
    const MOST_NAMED: usize = 8;
    let patients = data.patients.map(|patients| format!(" from {}", count(patients, "patient")));
    let classes = if data.classes.len() <= MOST_NAMED {
        let sized = data.classes.iter().zip(&data.class_counts);
        format!("({})", listed(sized.map(|(class, &size)| format!("{} “{class}”", grouped(size)))))
    } else {
        format!("in {} classes", data.classes.len())
    };
    let (features, samples) = (count(data.features, "feature"), count(data.samples, "sample"));
    format!("{features} and {samples}{} {classes}", patients.unwrap_or_default())
}

/// Messages made for a terminal, as they should read on a page.
fn as_sentences(messages: &[String]) -> Vec<String> {
    let parts = |message: &String| {
        message.split("\nhelp: ").map(|part| sentence(&capitalised(part))).collect::<Vec<_>>().join(" ")
    };
    messages.iter().map(parts).collect()
}

/// A stored answer may have been edited, so its class numbers are not trusted.
fn class_name(data: &DataSummary, class: usize) -> &str {
    data.classes.get(class).map_or("?", String::as_str)
}

/// A class within a phrase: "higher in tumor", but "higher in class 1".
fn class_in_words(data: &DataSummary, class: usize) -> String {
    let name = class_name(data, class);
    if name.chars().filter(|symbol| symbol.is_alphabetic()).count() > 1 {
        name.to_owned()
    } else {
        format!("class {name}")
    }
}
