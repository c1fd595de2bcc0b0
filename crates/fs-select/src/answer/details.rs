//! What a report shows beyond the panel and its estimate.

use super::run::{Reportable, Run};
use super::{Details, SampleFolds, baselines, genes};
use crate::error::Result;
use crate::fold::both;
use crate::panel::Rule;

pub fn gather<E: Reportable>(run: &Run<'_, E>, rule: &Rule) -> Result<Details<E>> {
    // Values are described on a scale that all cohorts share.
    let rows = run.rows();
    let comparable = if run.task.recipe.reads_ranks() {
        rows.with_reference().comparable_data()
    } else {
        rows.comparable_data()
    };
    let run = &Run { data: &comparable, ..*run };
    let Run { data, selection, assessment, .. } = *run;
    let frequencies = assessment.map(|assessment| genes::frequencies(assessment, data.table().n_features()));
    let (own, comparisons) = both(
        run.rows(),
        || E::details(run, rule, frequencies.as_deref()),
        || assessment.map(|assessment| baselines::compare::<E>(&run.task, assessment)),
    );
    let (baselines, size_curve) = comparisons.transpose()?.unwrap_or_default();
    let searches = selection.stages.iter().filter_map(|stage| stage.search.as_ref());
    let results = assessment.into_iter().flat_map(|assessment| assessment.results());
    Ok(Details {
        baselines,
        size_curve,
        fold_sizes: results.map(|result| result.selection.features.len()).collect(),
        folds: assessment
            .map(|assessment| by_sample(&assessment.folds, data.table().sample_ids()))
            .unwrap_or_default(),
        runners_up: genes::runners_up(data, &selection.features, frequencies.as_deref().unwrap_or_default()),
        heat_map: genes::heat_map(data, &selection.features),
        convergence: (searches.filter(|score| !score.trace.is_empty()))
            .map(|score| score.trace.iter().copied().chain([(score.evaluations, score.fitness)]).collect())
            .collect(),
        formula: None,
        own: own?,
    })
}

fn by_sample(folds: &fs_data::Folds, ids: &[String]) -> Vec<SampleFolds> {
    let unplaced = |id: &String| SampleFolds { id: id.clone(), folds: vec![None; folds.repeats().len()] };
    let mut samples = Vec::from_iter(ids.iter().map(unplaced));
    for fold in 0..folds.n_folds() {
        let (repeat, number) = (fold / folds.per_repeat(), fold % folds.per_repeat());
        folds.test(fold).iter().for_each(|&row| samples[row].folds[repeat] = Some(number));
    }
    samples
}
