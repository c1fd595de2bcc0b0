//! Describing the features of a panel.

use fs_data::{Dataset, Outcome, Survival};
use fs_eval::stats;
use rayon::prelude::*;

use super::{Gene, HeatMap, substitutes};
use crate::Assessment;

const MAX_RUNNERS_UP: usize = 15;
/// Of a category with more levels, only the commonest are described.
const MAX_LEVELS: usize = 100;
const HEAT_MAP_ROWS: usize = 50;
const HEAT_MAP_COLUMNS: usize = 200;

/// The share of outer folds that chose each feature.
pub fn frequencies<P>(assessment: &Assessment<P>, n_features: usize) -> Vec<f64> {
    let mut counts = vec![0_usize; n_features];
    assessment.results().iter().flat_map(|result| &result.selection.features).for_each(|&at| counts[at] += 1);
    counts.into_iter().map(|count| count as f64 / assessment.results().len() as f64).collect()
}

pub fn runners_up(data: &Dataset, panel: &[usize], frequencies: &[f64]) -> Vec<(String, f64)> {
    let mut outside = frequencies.to_vec();
    panel.iter().filter(|&&feature| feature < frequencies.len()).for_each(|&feature| outside[feature] = 0.0);
    let mut chosen: Vec<_> =
        data.table().features().iter().zip(outside).filter(|(_, share)| *share > 0.0).collect();
    chosen.sort_by(|a, b| b.1.total_cmp(&a.1).then_with(|| a.0.name.cmp(&b.0.name)));
    chosen.into_iter().take(MAX_RUNNERS_UP).map(|(feature, share)| (feature.name.clone(), share)).collect()
}

pub fn describe(data: &Dataset, panel: &[usize], frequencies: Option<&[f64]>) -> Vec<Gene> {
    let classes = data.positive().map_or(0..data.classes().len(), |positive| positive..positive + 1);
    let class_counts = data.class_counts();
    let strength = |gene: &Gene| strength(gene, &class_counts);
    let describe = |&feature: &usize| {
        let contrasts = measures(data, feature).flat_map(|(level, values)| {
            classes.clone().map(move |class| contrast(data, class, level, &values))
        });
        let gene = contrasts.reduce(|best, next| if strength(&next) > strength(&best) { next } else { best });
        Gene {
            name: data.table().features()[feature].name.clone(),
            frequency: frequencies.map(|frequencies| frequencies[feature]),
            ..gene.expect("there is a class and a measure")
        }
    };
    let mut genes: Vec<Gene> = panel.par_iter().map(describe).collect();
    genes.iter_mut().zip(substitutes::find(data, panel)).for_each(|(gene, found)| gene.substitutes = found);
    genes
}

/// A feature as numbers: itself, or an indicator of each level. Gaps stay NaN.
pub fn measures(data: &Dataset, feature: usize) -> impl Iterator<Item = (Option<&str>, Vec<f64>)> {
    let levels = &data.table().features()[feature].levels;
    let column = Vec::from_iter(data.all_rows().values(feature));
    let as_given = levels.is_empty().then(|| (None, column.clone()));
    // Of two levels, the second says all that the first does.
    let mut codes = Vec::from_iter(usize::from(levels.len() == 2)..levels.len());
    if codes.len() > MAX_LEVELS {
        let mut counts = vec![0; levels.len()];
        column.iter().filter(|value| !value.is_nan()).for_each(|&value| counts[value as usize] += 1);
        codes.sort_by_key(|&code| std::cmp::Reverse(counts[code]));
        codes.truncate(MAX_LEVELS);
    }
    let indicator = move |code: usize| {
        let is_level = |&value: &f64| if value.is_nan() { value } else { f64::from(value == code as f64) };
        (Some(levels[code].as_str()), column.iter().map(is_level).collect())
    };
    as_given.into_iter().chain(codes.into_iter().map(indicator))
}

fn contrast(data: &Dataset, class: usize, level: Option<&str>, values: &[f64]) -> Gene {
    let side = |inside: bool| -> Vec<f64> {
        let rows = values.iter().zip(data.labels());
        rows.filter(|&(value, &label)| !value.is_nan() && (label == class) == inside)
            .map(|(&value, _)| value)
            .collect()
    };
    let (inside, rest) = (side(true), side(false));
    Gene {
        name: String::new(),
        frequency: None,
        class,
        level: level.map(str::to_owned),
        effect: stats::hedges_g(&inside, &rest).ok(),
        mean_in_class: stats::mean(&inside).unwrap_or(0.0),
        mean_in_rest: stats::mean(&rest).unwrap_or(0.0),
        substitutes: Vec::new(),
    }
}

/// The effect in standard errors, roughly, so that a class of two samples does not win by chance. A difference
/// with no spread on either side is a perfect separation.
fn strength(gene: &Gene, class_counts: &[usize]) -> f64 {
    let (inside, total) = (class_counts[gene.class], class_counts.iter().sum::<usize>());
    let undefined = if gene.mean_in_class == gene.mean_in_rest { 0.0 } else { f64::INFINITY };
    gene.effect.map_or(undefined, |effect| effect.abs() * (inside as f64 * (total - inside) as f64).sqrt())
}

pub fn heat_map(data: &Dataset, panel: &[usize]) -> HeatMap {
    let mut order = Vec::from_iter(0..data.table().n_samples());
    match data.outcome() {
        Outcome::Classes { labels, .. } => order.sort_by_key(|&row| labels[row]),
        Outcome::Numbers(values) | Outcome::Survival(Survival { time: values, .. }) => {
            order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
        }
    }
    let shown = order.len().min(HEAT_MAP_COLUMNS);
    let rows: Vec<usize> = (0..shown).map(|column| order[column * order.len() / shown]).collect();
    let measures =
        panel.iter().flat_map(|&feature| measures(data, feature).map(move |measure| (feature, measure)));
    let (features, values) = Vec::from_iter(measures.take(HEAT_MAP_ROWS))
        .into_par_iter()
        .map(|(feature, (level, values))| {
            let name = &data.table().features()[feature].name;
            (
                level.map_or_else(|| name.clone(), |level| format!("{name} = {level}")),
                standardised(&values, &rows),
            )
        })
        .unzip();
    HeatMap {
        features,
        samples: rows.iter().map(|&row| data.table().sample_ids()[row].clone()).collect(),
        classes: data.outcome().select(&rows).labels().to_vec(),
        values,
    }
}

fn standardised(values: &[f64], rows: &[usize]) -> Vec<Option<f32>> {
    let present: Vec<f64> = values.iter().copied().filter(|value| !value.is_nan()).collect();
    let summary = stats::Summary::of(&present).ok();
    let (mean, sd) = summary.map_or((0.0, None), |summary| (summary.mean, summary.sd.filter(|&sd| sd > 0.0)));
    let score = |value: f64| ((value - mean) / sd.unwrap_or(1.0) * 100.0).round() as f32 / 100.0;
    rows.iter().map(|&row| Some(score(values[row])).filter(|score| !score.is_nan())).collect()
}
