//! The critical-difference diagram (Demšar 2006): methods on a line of mean ranks, with a bar joining those
//! that the test cannot tell apart.

use super::drawing::LETTER_WIDTH;
use super::ink::{BLACK, GREY};
use super::{Anchor, Axis, Chart, Drawing, Ink, WIDE, shortened};
use crate::document::RankedMethod;

/// Levels above the line of ranks are in pixels.
const CLIQUE_PITCH: f64 = 8.0;
const NAME_PITCH: f64 = 19.0;

pub(super) fn draw(
    methods: &[RankedMethod],
    critical_difference: f64,
    cliques: &[(usize, usize)],
    ink: Ink,
) -> Drawing {
    let name = |method: &RankedMethod| format!("{} ({:.2})", shortened(&method.name, 28), method.mean_rank);
    let longest = methods.iter().map(|method| name(method).chars().count()).max().unwrap_or_default();
    let (worst, on_left) = (methods.len().max(2) as f64, methods.len().div_ceil(2));
    let first_name = 20.0 + CLIQUE_PITCH * cliques.len() as f64;
    let ruler = first_name + NAME_PITCH * on_left as f64;
    let height = ruler + NAME_PITCH;
    let x = Axis::between("Mean rank (1 is best)", 1.0, worst).with_ticks_every((worst / 24.0).ceil());
    let mut chart = Chart::new(x, Axis::hidden(0.0, height), WIDE)
        .with_height(height)
        .with_sides([LETTER_WIDTH * longest as f64 + 30.0; 2]);
    chart.line([[1.0, 0.0], [worst, 0.0]], Ink::solid(BLACK), 1.0);
    chart.line([[1.0, ruler], [worst.min(1.0 + critical_difference), ruler]], Ink::solid(BLACK), 2.0);

    // The best and the worst method take the lowest rows, so that no two leaders cross.
    let end_of = |place: usize| match place < on_left {
        true => ([1.0, first_name + NAME_PITCH * place as f64], -6.0, Anchor::End),
        false => ([worst, first_name + NAME_PITCH * (methods.len() - 1 - place) as f64], 6.0, Anchor::Start),
    };
    for (place, method) in methods.iter().enumerate() {
        let (end, ..) = end_of(place);
        chart.line([[method.mean_rank, 0.0], [method.mean_rank, end[1]], end], Ink::solid(GREY), 1.0);
    }
    chart.dots(methods.iter().map(|method| [method.mean_rank, 0.0]), Ink::solid(BLACK), 2.5);
    for (level, &(first, last)) in cliques.iter().enumerate() {
        if let Some([first, .., last]) = methods.get(first..=last) {
            let (y, overhang) = (12.0 + CLIQUE_PITCH * level as f64, worst / 250.0);
            chart.line([[first.mean_rank - overhang, y], [last.mean_rank + overhang, y]], ink, 4.0);
        }
    }

    let mut drawing = chart.draw();
    for (place, method) in methods.iter().enumerate() {
        let (end, gap, anchor) = end_of(place);
        let [x, y] = drawing.pixel(end);
        drawing.label([x + gap, y], &name(method), anchor, BLACK);
    }
    let beyond = if 1.0 + critical_difference > worst { ", more than the whole scale" } else { "" };
    let title = format!("Critical difference: {critical_difference:.2}{beyond}");
    drawing.label(drawing.pixel([1.0, ruler + 11.0]), &title, Anchor::Start, BLACK);
    drawing
}
