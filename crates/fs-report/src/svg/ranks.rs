//! The critical-difference diagram (Demšar 2006): methods on a line of mean ranks, with a bar joining those
//! that the test cannot tell apart.

use crate::document::RankedMethod;

use super::axis::Axis;
use super::drawing::{Drawing, WIDE};
use super::ink::{BLACK, GREY, Ink};
use super::shapes::{Anchor, curve, dot, label, line, shortened, widest};

/// The height of the line of ranks.
const LINE: f64 = 58.0;
const CLIQUE_PITCH: f64 = 8.0;
const NAME_PITCH: f64 = 19.0;

pub(super) fn draw(
    methods: &[RankedMethod],
    critical_difference: f64,
    cliques: &[(usize, usize)],
    ink: Ink,
) -> Drawing {
    let name =
        |method: &RankedMethod| format!("{} ({:.2})", shortened(&method.name, 190.0), method.mean_rank);
    let names: Vec<String> = methods.iter().map(name).collect();
    let margin = widest(&names).max(120.0) + 26.0;
    let axis =
        Axis::with_ticks("", 1.0, methods.len().max(2) as f64, Vec::new()).between(margin, WIDE - margin);
    let on_left = methods.len().div_ceil(2);
    let first_name = LINE + 20.0 + CLIQUE_PITCH * cliques.len() as f64;
    let mut drawing = Drawing::new(WIDE, first_name + NAME_PITCH * on_left as f64);
    draw_scale(&mut drawing, &axis, critical_difference);

    for (place, (method, name)) in methods.iter().zip(&names).enumerate() {
        // The worst method takes the top row on the right, so that no two leaders cross.
        let (row, end, gap, anchor) = if place < on_left {
            (place, margin - 14.0, -5.0, Anchor::End)
        } else {
            (methods.len() - 1 - place, WIDE - margin + 14.0, 5.0, Anchor::Start)
        };
        let (x, y) = (axis.at(method.mean_rank), first_name + NAME_PITCH * row as f64);
        drawing.add(curve([[x, LINE], [x, y], [end, y]], Ink { colour: GREY, ..Ink::nth(0) }, 1.0));
        drawing.add(dot([x, LINE], 2.5, BLACK));
        drawing.add(label([end + gap, y], name, anchor));
    }
    for (level, &(first, last)) in cliques.iter().enumerate() {
        if let Some([first, .., last]) = methods.get(first..=last) {
            let y = LINE + 12.0 + CLIQUE_PITCH * level as f64;
            let bar =
                line([axis.at(first.mean_rank) - 3.0, y], [axis.at(last.mean_rank) + 3.0, y], ink.colour);
            drawing.add(bar.attr("stroke-width", 4).attr("stroke-linecap", "round"));
        }
    }
    drawing
}

/// The line of ranks and, above it, a ruler as long as the critical difference.
fn draw_scale(drawing: &mut Drawing, axis: &Axis, critical_difference: f64) {
    const RULER: f64 = 22.0;
    let ([left, right], worst) = (axis.ends, axis.high as usize);
    drawing.add(line([left, LINE], [right, LINE], BLACK));
    drawing.add(label([left - 19.0, LINE - 14.0], "Mean rank (1 is best)", Anchor::End).attr("fill", GREY));
    for rank in 1..=worst {
        let x = axis.at(rank as f64);
        drawing.add(line([x, LINE - 5.0], [x, LINE], BLACK));
        if (rank - 1) % worst.div_ceil(24) == 0 {
            drawing.add(label([x, LINE - 14.0], &rank.to_string(), Anchor::Middle));
        }
    }
    let mut title = format!("Critical difference: {critical_difference:.2}");
    let end = axis.at(1.0 + critical_difference);
    if end > right {
        title += ", more than the whole scale";
    } else {
        drawing.add(line([end, RULER - 4.0], [end, RULER + 4.0], BLACK));
    }
    drawing.add(line([left, RULER - 4.0], [left, RULER + 4.0], BLACK));
    drawing.add(line([left, RULER], [end.min(right), RULER], BLACK));
    drawing.add(label([left, RULER - 13.0], &title, Anchor::Start));
}
