//! Optimisers alone, and whole wrapper searches.

use anyhow::Result;
use fs_data::Scale;
use fs_meta::{Budget, SubsetProblem};
use serde_json::json;

use super::inputs::{Input, Inputs, SEED};
use super::rivals::Job;
use super::subsets::with_judge;
use super::{Case, timing};

const EVALUATIONS: usize = 1000;
const N_FEATURES: usize = 2000;

/// Our optimisers that mealpy has too. Where it has several forms of one, this is the fastest.
const IN_MEALPY: [(&str, &str); 16] = [
    ("abc", "OriginalABC"),
    ("climb", "OriginalHC"),
    ("de", "OriginalDE"),
    ("eo", "OriginalEO"),
    ("fa", "OriginalFFA"),
    ("ga", "BaseGA"),
    ("gwo", "OriginalGWO"),
    ("hba", "OriginalHBA"),
    ("hho", "OriginalHHO"),
    ("hs", "DevHS"),
    ("mpa", "OriginalMPA"),
    ("mvo", "DevMVO"),
    ("pso", "OriginalPSO"),
    ("sbo", "DevSBO"),
    ("sma", "DevSMA"),
    ("woa", "OriginalWOA"),
];

pub fn optimizers() -> Vec<Case> {
    let case = |(name, rival): (&'static str, &str)| Case {
        name: name.to_owned(),
        ours: Box::new(move || {
            timing::seconds(free_search(name, SubsetProblem::new(N_FEATURES))?).map(per_candidate)
        }),
        rival: Job {
            name: "mealpy",
            function: "swarms.candidate",
            arguments: json!({ "optimizer": rival, "n_features": N_FEATURES, "evaluations": EVALUATIONS }),
        },
        target: 10.0,
    };
    IN_MEALPY.map(case).into()
}

/// A search whose objective costs nothing and favours no size.
pub fn free_search(optimizer: &str, problem: SubsetProblem) -> Result<impl FnMut() -> Result<()> + use<>> {
    let optimizer = fs_meta::registry().parse(optimizer)?;
    let scramble = |features: &[usize], _: &[usize]| {
        ((features.len() + features[features.len() / 2]) * 7919 % 1009) as f64 / 1009.0
    };
    Ok(move || {
        let solution = problem.minimize(&*optimizer, &scramble, Budget::Evaluations(EVALUATIONS), SEED)?;
        anyhow::ensure!(solution.evaluations == EVALUATIONS, "the search ended before its budget");
        Ok(())
    })
}

pub fn per_candidate(seconds: f64) -> f64 {
    seconds / EVALUATIONS as f64
}

pub fn wrappers(inputs: &Inputs) -> Result<Vec<Case>> {
    let searches = [
        ("colon", "gwo:population=30", "holdout:0.2", "mafese", "swarms.mafese_gwo"),
        ("wdbc", "ga:population=30", "5", "sklearn-genetic-opt", "swarms.genetic"),
    ];
    let case = |(data, optimizer, cv, name, function): (_, &'static str, &'static str, _, _)| {
        let input = inputs.packaged(data)?;
        Ok(Case {
            name: format!("{data}, {optimizer}, cv {cv}"),
            rival: Job {
                name,
                function,
                arguments: json!({ "path": input.path, "evaluations": EVALUATIONS }),
            },
            ours: Box::new(move || timing::seconds(|| wrapper(&input, optimizer, cv))),
            target: 50.0,
        })
    };
    searches.into_iter().map(case).collect()
}

/// Scales, splits and searches. Neither side remembers subsets, so every evaluation is paid for.
fn wrapper(input: &Input, optimizer: &str, cv: &str) -> Result<f64> {
    let (optimizer, samples) = (fs_meta::registry().parse(optimizer)?, input.samples(Scale::Standard));
    let problem = SubsetProblem { cache: false, ..SubsetProblem::new(samples.n_features()) };
    with_judge(&samples, "knn:k=5", cv, |judge| {
        let error = |features: &[usize], _: &[usize]| judge.error(features).ok();
        Ok(problem.minimize_serial(&*optimizer, error, Budget::Evaluations(EVALUATIONS), SEED)?.fitness)
    })
}
