//! Colours and strokes that stay apart for colour-blind readers.

pub(crate) const BLACK: &str = "#1d232a";
pub(crate) const GREY: &str = "#7b848e";
pub(crate) const GRID: &str = "#e6e9ed";
pub(crate) const BLUE: &str = "#0072b2";
pub(crate) const PALE_BLUE: &str = "#cfe4f2";

/// Okabe and Ito's (2008) colours, less the yellow that is lost on white.
const COLOURS: [&str; 7] = [BLUE, "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#3d444c"];
pub(super) const SOLID: &str = "none";
const DASHES: [&str; 5] = [SOLID, "6 3", "1.5 2.5", "8 2.5 1.5 2.5", "12 4"];
const OPACITIES: [f64; 3] = [1.0, 0.5, 0.25];

/// How one series is drawn. When colours run out, lines gain dashes and areas turn paler.
#[derive(Clone, Copy)]
pub(crate) struct Ink {
    pub(crate) colour: &'static str,
    pub(crate) dashes: &'static str,
    pub(crate) opacity: f64,
}

impl Ink {
    /// For lines that only guide the eye, such as chance.
    pub(crate) const GUIDE: Self = Self { colour: GREY, dashes: "4 3", opacity: 1.0 };

    /// How many series get a colour of their own.
    pub(crate) const DISTINCT: usize = COLOURS.len();

    pub(crate) fn nth(series: usize) -> Self {
        let round = series / COLOURS.len();
        Self {
            colour: COLOURS[series % COLOURS.len()],
            dashes: DASHES[round % DASHES.len()],
            opacity: OPACITIES[round % OPACITIES.len()],
        }
    }
}
