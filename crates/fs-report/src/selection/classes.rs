//! Which classes were mistaken for which.

use crate::document::{Table, Value};
use fs_eval::{Average, Confusion, Cv};
use fs_select::HeldOut;
use fs_select::answer::{DataSummary, Details};

use super::class_name;
use crate::element::{Element, tag};
use crate::page::{Caption, Page};
use crate::table::html::{self, assemble};
use crate::words::grouped;

/// With longer names than this in all, the columns of a confusion matrix are numbered instead.
const MOST_HEADING_LETTERS: usize = 80;

pub(super) fn tables(page: &mut Page, data: &DataSummary, held_out: &HeldOut, details: &Details) {
    let confusion = &held_out.scores.confusion;
    let mut text =
        "Rows are true classes and columns are held-out predictions; shading is the share of the row."
            .to_owned();
    if let Cv::KFold { repeats: repeats @ 2.., .. } = held_out.cv {
        text += &format!(" A sample counts once in each of the {repeats} repeats.");
    }
    page.table(&Caption::new("Confusion matrix", text), confusion_matrix(data, confusion));

    let text = format!(
        "Sensitivity is the share of the class that was recognised, and specificity the share of the rest that \
         was not mistaken for it. The predictive values are the shares of calls for the class (PPV, or \
         precision) and against it (NPV) that were right; they hold only where the class is as common as in \
         this table. The Matthews correlation is {:.2}{}.",
        held_out.scores.mcc,
        details.brier.map(|brier| format!(" and the Brier score {brier:.3}")).unwrap_or_default()
    );
    page.table(&Caption::new("Sensitivity and specificity", text), html::render(&by_class(data, confusion)));
}

fn confusion_matrix(data: &DataSummary, confusion: &Confusion) -> Element {
    let classes = 0..confusion.n_classes();
    let numbered =
        data.classes.iter().map(|name| name.chars().count() + 3).sum::<usize>() > MOST_HEADING_LETTERS;
    let headings = classes.clone().map(|class| {
        if numbered {
            tag("th").text(format!("[{}]", class + 1))
        } else {
            tag("th").text(class_name(data, class))
        }
    });
    let rows = classes.map(|class| {
        let number = if numbered { format!("[{}] ", class + 1) } else { String::new() };
        let cells = confusion.row(class).iter().map(|&calls| shaded(calls, confusion.support(class)));
        tag("tr").child(tag("th").text(number).text(class_name(data, class))).children(cells)
    });
    let corner = tag("th").text("True ↓ Predicted →");
    assemble([corner].into_iter().chain(headings), rows).class(if numbered {
        "confusion dense"
    } else {
        "confusion"
    })
}

fn shaded(calls: usize, of: usize) -> Element {
    /// Dark text stays legible up to this opacity.
    const DARKEST: f64 = 0.5;
    if calls == 0 {
        return tag("td").class("faint").text(0);
    }
    let opacity = DARKEST * calls as f64 / of as f64;
    tag("td").attr("style", format!("background:rgba(0,114,178,{opacity:.2})")).text(grouped(calls))
}

/// Each class against the rest; of two classes only the positive one, since the other mirrors it.
fn by_class(data: &DataSummary, confusion: &Confusion) -> Table {
    let scores = [
        Confusion::recall,
        Confusion::specificity,
        Confusion::precision,
        Confusion::negative_predictive_value,
        Confusion::f1,
    ];
    let row = |(class, &samples): (usize, &usize)| {
        let role = if data.positive == Some(class) { " (positive)" } else { "" };
        let mut row = vec![Value::Text(format!("{}{role}", class_name(data, class))), Value::Count(samples)];
        let was_tested = confusion.support(class) > 0;
        let percent = |score: f64| Value::number(was_tested.then_some(100.0 * score), 1);
        row.extend(scores.map(|score| percent(score(confusion, Average::Class(class)))));
        row
    };
    let only = data.positive.filter(|_| confusion.n_classes() == 2);
    let classes = (0..confusion.n_classes()).zip(&data.class_counts);
    let columns = ["Class", "Samples", "Sensitivity (%)", "Specificity (%)", "PPV (%)", "NPV (%)", "F1 (%)"];
    Table {
        columns: columns.map(str::to_owned).into(),
        key_columns: 1,
        rows: classes.filter(|&(class, _)| only.is_none_or(|only| class == only)).map(row).collect(),
        ..Table::default()
    }
}
