//! What a report shows beyond the panel and its estimate.

use fs_data::Dataset;

use super::{Details, baselines, curves, genes};
use crate::assess::both;
use crate::error::Result;
use crate::{Assessment, Panel, Selection, Task};

pub fn gather(
    data: &Dataset,
    task: &Task<'_>,
    selection: &Selection,
    assessment: Option<&Assessment>,
    panel: &Panel,
) -> Result<Details> {
    let (mut details, comparisons) = both(
        task.train,
        || describe(data, selection, assessment, panel),
        || assessment.map(|assessment| baselines::compare(task, assessment)),
    );
    (details.baselines, details.size_curve) = comparisons.transpose()?.unwrap_or_default();
    Ok(details)
}

/// The details that need no further fit.
fn describe(
    data: &Dataset,
    selection: &Selection,
    assessment: Option<&Assessment>,
    panel: &Panel,
) -> Details {
    let frequencies = assessment.map(|assessment| genes::frequencies(assessment, data.table().n_features()));
    let searches = selection.stages.iter().filter_map(|stage| stage.search.as_ref());
    let mut details = Details {
        genes: genes::describe(data, &selection.features, frequencies.as_deref()),
        runners_up: genes::runners_up(data, &selection.features, frequencies.as_deref().unwrap_or_default()),
        heat_map: genes::heat_map(data, &selection.features),
        convergence: (searches.filter(|score| !score.trace.is_empty()))
            .map(|score| score.trace.iter().copied().chain([(score.evaluations, score.fitness)]).collect())
            .collect(),
        ..Details::default()
    };
    if let Some(assessment) = assessment {
        details.fold_sizes =
            assessment.results().iter().map(|result| result.selection.features.len()).collect();
        let probabilities = assessment.cross_calibrated(&panel.missing_prior());
        details.samples = curves::samples(data, assessment, probabilities.view());
        (details.curves, details.brier) = curves::curves(assessment, probabilities.view());
    }
    details
}
