//! ROC, precision-recall and calibration curves.

use fs_select::answer::ClassCurves;

use super::class_name;
use crate::document::{Table, Value};
use crate::page::{Caption, Page};
use crate::plot::{Axis, Chart, Drawing, Ink, Point, Swatch, THIRD};

/// The ROC and precision-recall curves, of one class or of each against the rest.
pub(crate) fn discrimination(page: &mut Page, classes: &[String], auc: Option<f64>, curves: &[ClassCurves]) {
    let auc = auc.map(|auc| format!("{auc:.2}")).unwrap_or_else(|| "undefined".to_owned());
    let (roc, precision) = match curves {
        [] => return,
        [only] => (
            format!("For the class “{}”; AUC is {auc}.", class_name(classes, only.class)),
            format!("Average precision is {:.2}.", only.average_precision),
        ),
        _ => (format!("Each class against the rest; the mean AUC is {auc}."), String::new()),
    };
    let plot = Curves { classes, curves };
    let caption = Caption::new(
        "ROC curve",
        format!("{roc} The dot marks the calls that were made, and guessing follows the diagonal."),
    );
    let caption = page.with_csv(
        "roc",
        caption,
        &plot.table(["false positive rate", "sensitivity"], |own| own.roc.clone()),
    );
    page.figure("roc", caption, plot.roc());
    let table = plot.table(["sensitivity", "precision"], |own| own.precision_recall.clone());
    let caption =
        page.with_csv("precision-recall", Caption::new("Precision against sensitivity", precision), &table);
    page.figure("precision-recall", caption, plot.precision_recall());
}

pub(super) fn calibration(page: &mut Page, classes: &[String], curves: &[ClassCurves]) {
    let text = "Samples are grouped by their predicted probability. Good calibration follows the diagonal.";
    if !curves.is_empty() {
        let plot = Curves { classes, curves };
        let bins =
            |own: &ClassCurves| own.calibration.iter().map(|bin| [bin.predicted, bin.observed]).collect();
        let caption = page.with_csv(
            "calibration",
            Caption::new("Calibration", text),
            &plot.table(["predicted", "observed"], bins),
        );
        page.figure("calibration", caption, plot.calibration());
    }
}

struct Curves<'a> {
    classes: &'a [String],
    curves: &'a [ClassCurves],
}

impl Curves<'_> {
    fn table(&self, [x, y]: [&str; 2], points: fn(&ClassCurves) -> Vec<Point>) -> Table {
        let rows = self.curves.iter().flat_map(|own| {
            let name = class_name(self.classes, own.class);
            points(own)
                .into_iter()
                .map(move |[x, y]| vec![Value::text(name), Value::number(x, 4), Value::number(y, 4)])
        });
        Table::of(["class", x, y], rows)
    }

    fn roc(&self) -> Drawing {
        let mut chart = self.square("False positive rate", "Sensitivity");
        chart.guide(0.0, 1.0);
        for (curves, ink) in self.inked() {
            chart.curve(curves.roc.iter().copied().map(in_percent), ink);
            chart.dots([in_percent([1.0 - curves.specificity, curves.sensitivity])], ink, 3.5);
        }
        chart.draw()
    }

    fn precision_recall(&self) -> Drawing {
        let mut chart = self.square("Sensitivity", "Precision");
        // Calling every sample positive is the last point, and what guessing achieves throughout.
        if let [only] = self.curves
            && let Some(&[_, prevalence]) = only.precision_recall.last()
        {
            chart.guide(100.0 * prevalence, 0.0);
        }
        self.inked()
            .for_each(|(curves, ink)| chart.curve(steps(&curves.precision_recall).map(in_percent), ink));
        chart.draw()
    }

    fn calibration(&self) -> Drawing {
        let mut chart = self.square("Predicted probability", "Observed frequency");
        chart.guide(0.0, 1.0);
        for (curves, ink) in self.inked() {
            let points = curves.calibration.iter().map(|bin| in_percent([bin.predicted, bin.observed]));
            chart.curve(points.clone(), ink);
            chart.dots(points, ink, 3.0);
        }
        chart.draw()
    }

    fn square(&self, x_title: &str, y_title: &str) -> Chart {
        let mut chart = Chart::new(Axis::percentages(x_title), Axis::percentages(y_title), THIRD);
        if self.curves.len() <= Ink::DISTINCT {
            self.inked().for_each(|(curves, ink)| {
                chart.key(class_name(self.classes, curves.class), ink, Swatch::Line)
            });
        }
        chart
    }

    /// Each class's curves and ink. More classes than colours are drawn alike, to show their spread.
    fn inked(&self) -> impl Iterator<Item = (&ClassCurves, Ink)> {
        let has_enough = self.curves.len() <= Ink::DISTINCT;
        let ink = move |index| if has_enough { Ink::nth(index) } else { Ink::nth(0).with_opacity(0.35) };
        self.curves.iter().enumerate().map(move |(index, curves)| (curves, ink(index)))
    }
}

fn in_percent(point: Point) -> Point {
    point.map(|share| 100.0 * share)
}

/// Joining the points directly would overstate the precision between them.
fn steps(points: &[Point]) -> impl Iterator<Item = Point> {
    let earlier_recalls = [0.0].into_iter().chain(points.iter().map(|[recall, _]| *recall));
    points
        .iter()
        .zip(earlier_recalls)
        .flat_map(|(&[recall, precision], from)| [[from, precision], [recall, precision]])
}
