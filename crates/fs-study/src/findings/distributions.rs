//! Figures of single runs: boxes, histograms, and the diagnostics of an ANOVA.

use fs_eval::Protocol;
use fs_eval::stats::{self, BoxPlot, Histogram, Summary};

use super::exhibit::Exhibit;
use crate::document::{BarSeries, BoxSummary, Figure, Plot, Series};

const BINS: usize = 10;

pub(super) fn boxes(exhibit: &Exhibit<'_>, protocol: Protocol) -> Option<Figure> {
    let (names, samples) = exhibit.samples(protocol);
    let summarise = |(name, sample): (String, &Vec<f64>)| {
        let BoxPlot { summary, whiskers, outliers } = BoxPlot::of(sample).ok()?;
        let quartiles = [summary.lower_quartile, summary.median, summary.upper_quartile];
        Some(BoxSummary { name, quartiles, whiskers, outliers })
    };
    let boxes = names.into_iter().zip(&samples).filter_map(summarise).collect();
    let caption = format!(
        "Quartiles of {} runs; whiskers end at the last run within 1.5 box lengths.",
        samples.first()?.len()
    );
    Some(exhibit.figure(&caption, "", &exhibit.measure().heading(), Plot::Boxes(boxes)))
}

pub(super) fn histogram(exhibit: &Exhibit<'_>, protocol: Protocol) -> Option<Figure> {
    let (names, samples) = exhibit.samples(protocol);
    let histograms = Histogram::of_each(&samples, BINS).ok()?;
    let counts = |histogram: &Histogram| histogram.counts.iter().map(|&count| Some(count as f64)).collect();
    let series = names.into_iter().zip(&histograms).map(|(name, histogram)| BarSeries {
        name,
        origin: None,
        values: counts(histogram),
    });
    let plot = Plot::Histogram { edges: histograms.first()?.edges.clone(), series: series.collect() };
    Some(exhibit.figure("", &exhibit.measure().heading(), "runs", plot))
}

pub(super) fn residuals(exhibit: &Exhibit<'_>, protocol: Protocol) -> Option<Figure> {
    let points = stats::residuals(&exhibit.samples(protocol).1);
    let x_label = format!("method's mean {}", exhibit.measure().heading());
    let plot = scatter(&points, (0.0, 0.0))?;
    Some(exhibit.figure("Each run's distance from its method's mean.", &x_label, "residual", plot))
}

pub(super) fn qq(exhibit: &Exhibit<'_>, protocol: Protocol) -> Option<Figure> {
    let points = stats::residuals(&exhibit.samples(protocol).1);
    let residuals = Vec::from_iter(points.into_iter().map(|[_, residual]| residual));
    let plot = scatter(&stats::normal_qq(&residuals).ok()?, (0.0, Summary::of(&residuals).ok()?.sd?))?;
    Some(exhibit.figure("Normal residuals would follow the line.", "normal quantile", "residual", plot))
}

fn scatter(points: &[[f64; 2]], reference: (f64, f64)) -> Option<Plot> {
    let series =
        Series { name: "runs".to_owned(), points: points.iter().map(|&point| point.into()).collect() };
    (!points.is_empty()).then(|| Plot::Scatter { series: vec![series], reference: Some(reference) })
}
