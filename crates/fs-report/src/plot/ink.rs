//! Colours and strokes that stay apart for colour-blind readers.

use crate::document::{Origin, Protocol};

pub(crate) const BLACK: &str = "#1d232a";
pub(crate) const GREY: &str = "#7b848e";
pub(super) const GRID: &str = "#e6e9ed";
pub(crate) const BLUE: &str = "#0072b2";
pub(crate) const VERMILION: &str = "#d55e00";

/// Okabe and Ito's (2008) colours, less the yellow that is lost on white.
const COLOURS: [&str; 7] = [BLUE, VERMILION, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#3d444c"];
/// Seven more, from those and Paul Tol's, that leave blue and vermilion to the protocols.
const OTHER_COLOURS: [&str; 7] =
    ["#332288", "#009e73", "#e69f00", "#cc79a7", "#88ccee", "#882255", "#999933"];
const DASHES: [Option<&str>; 5] = [None, Some("6 3"), Some("1.5 2.5"), Some("8 2.5 1.5 2.5"), Some("12 4")];
const OPACITIES: [f64; 3] = [1.0, 0.5, 0.25];

/// How one series is drawn. When colours run out, lines gain dashes and areas turn paler.
#[derive(Clone, Copy)]
pub(crate) struct Ink {
    pub(crate) colour: &'static str,
    pub(crate) dashes: Option<&'static str>,
    pub(crate) opacity: f64,
}

impl Ink {
    /// For lines that only guide the eye, such as chance.
    pub(crate) const GUIDE: Self = Self { colour: GREY, dashes: Some("4 3"), opacity: 1.0 };

    /// How many series get a colour of their own.
    pub(crate) const DISTINCT: usize = COLOURS.len();

    pub(crate) const fn solid(colour: &'static str) -> Self {
        Self { colour, dashes: None, opacity: 1.0 }
    }

    pub(crate) fn with_opacity(self, opacity: f64) -> Self {
        Self { opacity, ..self }
    }

    /// The colour of an area.
    pub(super) fn fill(self) -> String {
        let alpha =
            if self.opacity < 1.0 { format!("{:02x}", (255.0 * self.opacity) as u8) } else { String::new() };
        format!("{}{alpha}", self.colour)
    }

    /// The colour of a line, which dashes lighten enough.
    pub(super) fn stroke(self) -> String {
        if self.dashes.is_some() { self.colour.to_owned() } else { self.fill() }
    }

    pub(crate) fn nth(series: usize) -> Self {
        Self::from_palette(COLOURS, series)
    }

    /// For a method or classifier, which must not be taken for a protocol.
    pub(super) fn nth_other(series: usize) -> Self {
        Self::from_palette(OTHER_COLOURS, series)
    }

    /// The same in every figure: blue for held-out scores, vermilion for optimistic ones.
    pub(super) fn of(origin: Origin) -> Self {
        let colour = match origin {
            Origin::Published => "#3d444c",
            Origin::Ours(Protocol::AsPublished) => VERMILION,
            Origin::Ours(Protocol::Nested) => BLUE,
            Origin::Ours(Protocol::Shuffled) => "#a9b1ba",
        };
        Self::solid(colour)
    }

    fn from_palette(colours: [&'static str; Self::DISTINCT], series: usize) -> Self {
        let round = series / colours.len();
        Self {
            colour: colours[series % colours.len()],
            dashes: DASHES[round % DASHES.len()],
            opacity: OPACITIES[round % OPACITIES.len()],
        }
    }
}
