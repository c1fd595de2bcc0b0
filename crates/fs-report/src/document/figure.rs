//! Figures as data. Every number is finite.

use serde::{Deserialize, Serialize};

use super::Origin;

/// One plot with its labels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// Unique in its document and safe as a file name. It contains `time` if [`timing`](Self::timing) is set.
    pub id: String,
    /// A short title.
    pub title: String,
    /// What is drawn.
    pub caption: String,
    /// The label of the horizontal axis, or of the categories; may be empty.
    pub x_label: String,
    /// The label of the vertical axis, or of the values; may be empty.
    pub y_label: String,
    /// Whether it shows timings, which differ from run to run.
    pub timing: bool,
    /// Where its numbers come from, if all share that.
    pub origin: Option<Origin>,
    /// The least and greatest value of the figures that it is read against, which share its scale.
    pub range: Option<[f64; 2]>,
    /// What to draw.
    pub plot: Plot,
}

/// The kinds of plot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Plot {
    /// Curves, such as convergence or training.
    Lines(Vec<Series>),
    /// One box for each method.
    Boxes(Vec<BoxSummary>),
    /// Grouped bars.
    Bars {
        /// The groups.
        categories: Vec<String>,
        /// The bars within each group.
        series: Vec<BarSeries>,
    },
    /// Counts in shared bins.
    Histogram {
        /// The bins' edges, ascending; one more than the counts of a series.
        edges: Vec<f64>,
        /// Each method's counts.
        series: Vec<BarSeries>,
    },
    /// Points, such as residuals or a normal QQ plot.
    Scatter {
        /// The points.
        series: Vec<Series>,
        /// The intercept and slope of a line that the points should follow.
        reference: Option<(f64, f64)>,
    },
    /// Mean ranks over data sets (Demšar 2006).
    CriticalDifference {
        /// The methods, best first.
        methods: Vec<RankedMethod>,
        /// The smallest difference in mean rank that is significant.
        critical_difference: f64,
        /// The first and last index of each maximal run of methods that do not differ significantly.
        cliques: Vec<(usize, usize)>,
    },
}

impl Plot {
    /// The values that the scale of a box plot, bar chart or histogram must cover.
    pub fn extent(&self) -> Vec<f64> {
        match self {
            Self::Boxes(boxes) => {
                let marks =
                    |item: &BoxSummary| [&item.whiskers[..], &item.quartiles, &item.outliers].concat();
                boxes.iter().flat_map(marks).collect()
            }
            Self::Bars { series, .. } => series
                .iter()
                .flat_map(|series| series.values.iter().flatten().copied())
                .chain([0.0])
                .collect(),
            Self::Histogram { edges, .. } => edges.clone(),
            _ => Vec::new(),
        }
    }
}

/// Named points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    /// The name in the legend.
    pub name: String,
    /// The points as x and y; those of a line ascend in x.
    pub points: Vec<(f64, f64)>,
}

/// One value for each category or bin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BarSeries {
    /// The name in the legend.
    pub name: String,
    /// Where the numbers come from, if that is what tells the series apart.
    pub origin: Option<Origin>,
    /// The heights; `None` leaves a gap.
    pub values: Vec<Option<f64>>,
}

/// Tukey's box.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BoxSummary {
    /// The method.
    pub name: String,
    /// The lower quartile, median and upper quartile.
    pub quartiles: [f64; 3],
    /// The furthest values within 1.5 interquartile ranges of the box, lower first.
    pub whiskers: [f64; 2],
    /// The values beyond the whiskers.
    pub outliers: Vec<f64>,
}

/// A method and its mean rank; 1 is best.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RankedMethod {
    /// The method.
    pub name: String,
    /// Its rank, averaged over the data sets.
    pub mean_rank: f64,
}
