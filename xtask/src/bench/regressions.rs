//! Whole selections for each outcome, the elastic net's paths, and logistic regression on large tables.

use std::path::Path;

use anyhow::Result;
use fs_core::OutcomeKind;
use fs_data::{Dataset, Matrix, Outcome, Planted, Samples, Scale};
use fs_eval::Cv;
use fs_models::{ElasticNet, Logistic, Model};
use fs_select::{Assess, Recipe, Request, Toolbox, select_any};
use rand::Rng;
use serde_json::{Value, json};

use super::inputs::{Inputs, SEED, samples};
use super::rivals::Job;
use super::{Case, timing};

/// The shape of the lymphoma study of Rosenwald et al. (2002).
const LYMPHOMA: Planted = Planted { samples: 240, features: 7399, classes: 2, informative: 30, effect: 0.5 };
const SQUARE: Planted = Planted { samples: 2000, features: 2000, classes: 2, informative: 60, effect: 0.3 };
const MANY_CLASSES: Planted =
    Planted { samples: 1000, features: 2000, classes: 100, informative: 500, effect: 2.0 };
/// The cells, genes and types of a single-cell table, and the share of its counts that are not zero.
const CELLS: (usize, usize, usize) = (20_000, 5000, 8);
const EXPRESSED: f64 = 0.07;
/// A path has this many penalties, each this share of the last.
const PATH: (usize, f64) = (40, 0.96);

pub fn cases(inputs: &Inputs) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for (kind, first_penalty) in
        [(OutcomeKind::Survival, 0.4), (OutcomeKind::Number, 0.7), (OutcomeKind::Classes, 0.2)]
    {
        let data = LYMPHOMA.generate_for(kind, None, SEED)?;
        let prepared = samples(&data, Scale::Standard);
        let path = hand_over(&prepared, &inputs.scratch().join(kind.to_string()))?;
        for net in [ElasticNet::LASSO, ElasticNet::default()] {
            let falling =
                std::iter::successors(Some(first_penalty / net.mix), |penalty| Some(penalty * PATH.1));
            let (penalties, prepared) = (Vec::from_iter(falling.take(PATH.0)), prepared.clone());
            let name = if kind == OutcomeKind::Survival { "scikit-survival" } else { "scikit-learn" };
            let arguments = json!({ "path": path, "mix": net.mix, "penalties": penalties });
            cases.push(Case {
                name: format!("240 x 7399, {kind}, path with mix {}", net.mix),
                rival: Job { name, function: "regressions.net_path", arguments },
                ours: Box::new(move || timing::seconds(|| Ok(net.path(&prepared, &penalties)?))),
                target: 2.0,
            });
        }
        cases.push(whole_selection(data, path));
    }
    let dense = |planted: Planted| planted.generate(SEED).map(|data| samples(&data, Scale::Standard));
    for (name, prepared) in [
        ("2000 x 2000, 2 classes", dense(SQUARE)?),
        ("2000 x 2000, 6 classes", dense(Planted { classes: 6, ..SQUARE })?),
        ("1000 x 2000, 100 classes", dense(MANY_CLASSES)?),
        ("20000 x 5000 sparse cells", cells()),
    ] {
        let path = hand_over(&prepared, &inputs.scratch().join(name))?;
        cases.push(Case {
            name: format!("{name}, logistic"),
            rival: Job {
                name: "scikit-learn",
                function: "regressions.logistic",
                arguments: json!({ "path": path }),
            },
            ours: Box::new(move || timing::seconds(|| Ok(Logistic::default().fit(&prepared, SEED)?))),
            target: 2.0,
        });
    }
    Ok(cases)
}

fn whole_selection(data: Dataset, path: Value) -> Case {
    let (name, function) = match data.outcome().kind() {
        OutcomeKind::Survival => ("nested Coxnet", "regressions.nested_coxnet"),
        OutcomeKind::Number => ("nested LassoCV", "regressions.nested_lasso"),
        OutcomeKind::Classes => ("nested lasso", "regressions.nested_logistic"),
    };
    Case {
        name: format!("240 x 7399, {}, default selection with a five-fold estimate", data.outcome().kind()),
        rival: Job { name, function, arguments: json!({ "path": path }) },
        ours: Box::new(move || {
            // The rival's five folds, where the default would repeat them and may add a permutation test.
            let request = Request {
                assess: Assess::With(Cv::k_fold(5)),
                permutations: Some(0),
                ..Request::new(Recipe::preset("auto")?)
            };
            let toolbox = Toolbox::default();
            timing::seconds(|| Ok(select_any(&data, &request, &toolbox)?))
        }),
        target: 10.0,
    }
}

/// Sparse counts over about their standard deviation. One gene in twenty is twice as often seen in one type.
fn cells() -> Samples {
    let ((n_cells, n_genes, n_types), mut stream) = (CELLS, SEED.stream());
    let mut matrix = Matrix::zeros(n_cells, n_genes);
    for (gene, column) in matrix.columns_mut().enumerate() {
        for (cell, value) in column.iter_mut().enumerate() {
            let is_marked = gene % (20 * n_types) == cell % n_types;
            if stream.random_bool(if is_marked { 2.0 * EXPRESSED } else { EXPRESSED }) {
                *value = 2.0 * f32::from(stream.random_range(1..4_u8));
            }
        }
    }
    Samples::new(matrix, (0..n_cells).map(|cell| cell % n_types).collect(), n_types)
}

/// Writes the columns as raw floats and the outcome as JSON, and returns the path of the former.
fn hand_over(samples: &Samples, path: &Path) -> Result<Value> {
    let columns = (0..samples.matrix().n_columns()).flat_map(|column| samples.matrix().column(column));
    std::fs::write(path, Vec::from_iter(columns.flat_map(|value| value.to_ne_bytes())))?;
    let outcome = match samples.outcome() {
        Outcome::Classes { labels, .. } => json!([labels]),
        Outcome::Numbers(numbers) => json!([numbers]),
        Outcome::Survival(survival) => json!([survival.time, survival.event]),
    };
    std::fs::write(path.with_extension("json"), outcome.to_string())?;
    Ok(json!(path))
}
