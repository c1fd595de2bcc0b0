//! The report of one selection. Its outline is the same for every outcome; [`Shown`] fills in what differs.

pub(crate) mod classes;
mod cohorts;
mod effects;
pub(crate) mod estimate;
mod heat_map;
mod methods;
pub(crate) mod numbers;
mod panel;
mod sheets;
mod size;
pub(crate) mod survival;
pub(crate) mod verdict;

use fs_select::answer::{DataSummary, Details};
use fs_select::{Answer, AnyAnswer, Classes, Numbers, Reportable, Survival, Toolbox, each_answer};
pub use sheets::predictions_csv;
pub use verdict::batches_in_words;

use crate::File;
use crate::page::Page;
use crate::words::{as_sentences, count, grouped, listed, some_of};

/// What the report of one kind of outcome has of its own.
pub(crate) trait Shown: Reportable {
    /// What the headline measure means, as a sentence.
    const MEASURE: &str;
    /// How its interval was made, to follow "the interval".
    const INTERVAL: &str;

    /// The scores beside the headline, in a sentence or two.
    fn other_scores(answer: &Answer<Self>, scores: &Self::Scores) -> String;

    /// Shows the panel's features one by one.
    fn features(page: &mut Page, answer: &Answer<Self>, own: &Self::Details);

    /// Shows the held-out predictions.
    fn predictions(
        page: &mut Page,
        answer: &Answer<Self>,
        scores: &Self::Scores,
        own: Option<&Self::Details>,
    );

    /// The contents of `features.csv`.
    fn features_csv(answer: &Answer<Self>, own: &Self::Details) -> String;

    /// The contents of `predictions.csv`.
    fn predictions_csv(answer: &Answer<Self>, own: Option<&Self::Details>) -> String;
}

/// The answer of a selection, for any outcome. A reference to an [`Answer`] or an [`AnyAnswer`] converts to it.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum AnswerRef<'a> {
    Classes(&'a Answer<Classes>),
    Numbers(&'a Answer<Numbers>),
    Survival(&'a Answer<Survival>),
}

macro_rules! refers_to {
    ($($outcome:ident),+) => {
        $(impl<'a> From<&'a Answer<$outcome>> for AnswerRef<'a> {
            fn from(answer: &'a Answer<$outcome>) -> Self {
                Self::$outcome(answer)
            }
        })+
    };
}
refers_to!(Classes, Numbers, Survival);

impl<'a> From<&'a AnyAnswer> for AnswerRef<'a> {
    fn from(any: &'a AnyAnswer) -> Self {
        each_answer!(any, answer => answer.into())
    }
}

/// Evaluates an expression with the [`Answer`] that `$any` refers to.
macro_rules! with_answer {
    ($any:expr, $answer:ident => $body:expr) => {
        match $any.into() {
            AnswerRef::Classes($answer) => $body,
            AnswerRef::Numbers($answer) => $body,
            AnswerRef::Survival($answer) => $body,
        }
    };
}

/// `features.csv`, `predictions.csv`, `folds.csv` and `report.html`, with the page's figures in `figures/` and its
/// tables in `tables/`. The `toolbox` describes the methods that were used.
///
/// Whatever the answer lacks is left out: most of the page needs its [details](Answer::details), and held-out
/// predictions need an assessment.
pub fn selection_files<'a>(answer: impl Into<AnswerRef<'a>>, toolbox: &Toolbox) -> Vec<File> {
    with_answer!(answer, answer => files(answer, toolbox))
}

/// What a selection found, a sentence or two to a line. The first line is the held-out estimate, and says so if
/// there is no evidence of signal.
pub fn verdict<'a>(answer: impl Into<AnswerRef<'a>>) -> Vec<String> {
    with_answer!(answer, answer => verdict::lines(answer).into_iter().chain(cohorts::line(answer)).chain(verdict::asides(answer)).collect())
}

/// The [`verdict`] and then the panel, for a terminal.
pub fn selection_text<'a>(answer: impl Into<AnswerRef<'a>>) -> String {
    const MOST_NAMED: usize = 100;
    let answer = answer.into();
    let panel = with_answer!(answer, answer => {
        let verb = if answer.data.classes.is_empty() { "fitted" } else { "classified" };
        let (size, names) = (answer.features.len(), some_of(&answer.features, MOST_NAMED));
        [format!("Panel of {size}, {verb} by {}:\n{names}", answer.model)].into_iter().chain(answer.rule.clone()).chain(panel::companions(answer))
    }.collect::<Vec<_>>());
    format!("{}\n\n{}", verdict(answer).join("\n"), panel.join("\n"))
}

/// What was done and found, with the version, the seed and the data's checksum. The `toolbox` describes and
/// cites the methods.
pub fn methods_paragraph<'a>(answer: impl Into<AnswerRef<'a>>, toolbox: &Toolbox) -> String {
    with_answer!(answer, answer => methods::paragraph(answer, toolbox))
}

/// The report's first figure as a standalone SVG: the held-out estimate and its interval, beside the
/// baselines and the optimistic search score. `None` if the selection was not assessed.
pub fn estimate_svg<'a>(answer: impl Into<AnswerRef<'a>>) -> Option<String> {
    with_answer!(answer, answer => estimate::svg(answer))
}

fn files<E: Shown>(answer: &Answer<E>, toolbox: &Toolbox) -> Vec<File> {
    let details = answer.details.as_ref();
    let own = details.map(|details| &details.own);
    let features = own.map_or_else(|| sheets::names(&answer.features), |own| E::features_csv(answer, own));
    let mut files = vec![
        File::new("features.csv", features),
        File::new("predictions.csv", E::predictions_csv(answer, own)),
    ];
    files.extend(
        details.and_then(|details| sheets::folds(&details.folds)).map(|folds| File::new("folds.csv", folds)),
    );
    files.extend(report(answer, details, toolbox).finish("report.html"));
    files
}

fn report<E: Shown>(answer: &Answer<E>, details: Option<&Details<E>>, toolbox: &Toolbox) -> Page {
    let data = &answer.data;
    let mut title = format!("A panel of {}", count(answer.features.len(), "feature"));
    if !data.source.name.is_empty() {
        title += &format!(" from {}", data.source.name);
    }
    let mut page = Page::new(&title, Some(&table_in_words(data))).numbered();
    let is_good = answer.signal == Some(true)
        && answer.telling_gaps.is_empty()
        && answer.added_value.as_ref().is_none_or(|added| added.is_shown());
    page.callout(if is_good { "lead" } else { "lead caution" }, &verdict::lines(answer));
    page.callout("caution", &as_sentences(&data.source.warnings));

    estimate::section(&mut page, answer);
    cohorts::section(&mut page, answer);
    panel::section(&mut page, answer);
    if let Some(held_out) = &answer.held_out {
        page.section("Predictions in detail");
        E::predictions(&mut page, answer, &held_out.scores, details.map(|details| &details.own));
    }
    if let Some(details) = details {
        size::section(&mut page, answer, details);
    }
    match details.map(|details| &details.formula) {
        Some(Some(formula)) => crate::formula::section(&mut page, formula),
        Some(None) if answer.rule.is_none() => page.styled(
            "subtitle",
            "This model has no short formula, so panel.json is its only full statement. For one that can be \
             written out, select a small panel with the model “logistic”.",
        ),
        _ => {}
    }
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
    let outcome = match (data.events, data.classes.len()) {
        (Some(events), _) => format!(" ({})", count(events, "event")),
        (None, 0) => format!(", with the outcome “{}”", data.source.label),
        (None, ..=MOST_NAMED) => {
            let sized = data.classes.iter().zip(&data.class_counts);
            format!(" ({})", listed(sized.map(|(class, &size)| format!("{} “{class}”", grouped(size)))))
        }
        (None, classes) => format!(" in {classes} classes"),
    };
    let (features, samples) = (count(data.features, "feature"), count(data.samples, "sample"));
    format!("{features} and {samples}{}{outcome}", patients.unwrap_or_default())
}
