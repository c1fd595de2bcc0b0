//! Which classes were mistaken for which.

use fs_eval::{Average, Confusion};
use fs_select::Performance;

use super::class_name;
use crate::document::{Table, Value};
use crate::page::{Caption, Page};
use crate::table::html::{Cell, HtmlTable};

/// With longer names than this in all, the columns of a confusion matrix are numbered instead.
const MOST_HEADING_LETTERS: usize = 80;

/// The rates of each class, given the names and sizes of the `classes`.
pub(crate) fn rates(
    page: &mut Page,
    classes: (&[String], &[usize]),
    positive: Option<usize>,
    scores: &Performance,
    brier: Option<f64>,
) {
    let text = format!(
        "Sensitivity is the share of the class that was recognised, and specificity the share of the rest that \
         was not mistaken for it. The predictive values are the shares of calls for the class (PPV, or \
         precision) and against it (NPV) that were right; they hold only where the class is as common as in \
         this table, which counts samples and not patients. The Matthews correlation is {:.2}{}.",
        scores.mcc,
        brier.map(|brier| format!(" and the Brier score {brier:.3}")).unwrap_or_default()
    );
    page.table(
        "by-class",
        Caption::new("Sensitivity and specificity", text),
        &by_class(classes, positive, &scores.confusion),
    );
}

/// The confusion matrix; `columns` ends the caption's first sentence.
pub(crate) fn matrix(page: &mut Page, all: &[String], confusion: &Confusion, columns: &str) {
    /// Dark text stays legible up to this opacity.
    const DARKEST: f64 = 0.5;
    let classes = 0..confusion.n_classes();
    let names = classes.clone().map(|class| class_name(all, class));
    let row = |class| {
        let counts = confusion.row(class).iter().map(|&calls| Value::Count(calls));
        [Value::text(class_name(all, class))].into_iter().chain(counts).collect()
    };
    let table = Table::of(["True ↓ Predicted →"].into_iter().chain(names.clone()), classes.clone().map(row));
    let caption =
        Caption::new("Confusion matrix", format!("Rows are true classes and columns are {columns}"));
    let caption = page.with_csv("confusion", caption, &table);

    let is_numbered =
        names.clone().map(|name| name.chars().count() + 3).sum::<usize>() > MOST_HEADING_LETTERS;
    let heading =
        |class| if is_numbered { format!("[{}]", class + 1) } else { class_name(all, class).to_owned() };
    let headings =
        [table.columns[0].clone()].into_iter().chain(classes.clone().map(heading)).map(Cell::heading);
    let shaded = |class| {
        let name =
            if is_numbered { format!("[{}] {}", class + 1, class_name(all, class)) } else { heading(class) };
        let cells = confusion.row(class).iter().map(|&calls| {
            let mut cell = Cell::of(&Value::Count(calls)).class(if calls == 0 { "faint" } else { "" });
            cell.shade = (calls > 0).then(|| DARKEST * calls as f64 / confusion.support(class) as f64);
            cell
        });
        [Cell::heading(name)].into_iter().chain(cells).collect()
    };
    let style = if is_numbered { "confusion dense" } else { "confusion" };
    page.html_table(caption, HtmlTable::new(style, headings, classes.map(shaded)));
}

/// Each class against the rest; of two classes only the positive one, since the other mirrors it.
pub(crate) fn by_class(
    (all, sizes): (&[String], &[usize]),
    positive: Option<usize>,
    confusion: &Confusion,
) -> Table {
    let scores = [
        Confusion::recall,
        Confusion::specificity,
        Confusion::precision,
        Confusion::negative_predictive_value,
        Confusion::f1,
    ];
    let row = |(class, &samples): (usize, &usize)| {
        let role = if positive == Some(class) { " (positive)" } else { "" };
        let mut row = vec![Value::Text(format!("{}{role}", class_name(all, class))), Value::Count(samples)];
        let was_tested = confusion.support(class) > 0;
        let percent = |score: f64| Value::number(was_tested.then_some(100.0 * score), 1);
        row.extend(scores.map(|score| percent(score(confusion, Average::Class(class)))));
        row
    };
    let only = positive.filter(|_| confusion.n_classes() == 2);
    let classes = (0..confusion.n_classes()).zip(sizes);
    let columns = ["Class", "Samples", "Sensitivity (%)", "Specificity (%)", "PPV (%)", "NPV (%)", "F1 (%)"];
    Table::of(columns, classes.filter(|&(class, _)| only.is_none_or(|only| class == only)).map(row))
}
