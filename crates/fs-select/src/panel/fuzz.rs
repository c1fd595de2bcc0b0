//! A seeded fuzzer of panel files. Each mutant gets a valid checksum, and must then be refused or work.
//!
//! `FUZZ_SECONDS=600 cargo test -p fs-select --lib fuzz -- --ignored --nocapture`

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use fs_core::{OutcomeKind, Seed, Stream};
use fs_data::{Dataset, Feature, NewSamples, Outcome, Planted, Table};
use rand::Rng;
use rand::seq::{IndexedMutRandom, IndexedRandom, IteratorRandom};
use serde_json::{Value, json};

use super::file::checksum;
use crate::validate::Question;
use crate::{Align, Assess, Panel, Recipe, Request, Toolbox, select_any};

/// Numbers with a gap, and a category.
fn patients(kind: OutcomeKind, classes: usize) -> Dataset {
    let planted = Planted { samples: 30, features: 4, classes, informative: 3, effect: 2.0 };
    let data = planted.generate_for(kind, None, Seed(1)).unwrap();
    let (mut features, mut values) = (data.table().features().to_vec(), data.table().values().to_owned());
    features[3] = Feature { name: "site".into(), levels: ["a", "b", "c"].map(String::from).into() };
    values.column_mut(3).indexed_iter_mut().for_each(|(row, level)| *level = (row / 4 % 3) as f64);
    values[[5, 0]] = f64::NAN;
    data.with_table(Table::new(features, data.table().sample_ids().to_vec(), values).unwrap()).unwrap()
}

/// A panel of each model and outcome, with samples for it.
fn originals() -> Vec<(Value, NewSamples)> {
    let models =
        ["knn", "nb", "svm", "svm:kernel=linear", "dt", "rf:trees=2", "dnn:epochs=2", "lda", "pairs"];
    let of_model = |model: &str| Recipe { model: Some(model.parse().unwrap()), ..Recipe::default() };
    let mut jobs = Vec::from_iter(models.map(|model| (patients(OutcomeKind::Classes, 3), of_model(model))));
    let (auto, two) =
        (Recipe { size: Some(4), ..Recipe::preset("auto").unwrap() }, patients(OutcomeKind::Classes, 2));
    let cohorts = Vec::from_iter((0..30).map(|row| if row < 16 { "north" } else { "south" }));
    jobs.push((two.clone().with_cohorts(&cohorts).unwrap(), auto.clone()));
    jobs.push((two, Recipe { sensitivity: Some(0.8), ..auto.clone() }));
    jobs.push((
        patients(OutcomeKind::Survival, 2).with_covariates(&["site"]).unwrap(),
        Recipe { size: Some(3), ..auto.clone() },
    ));
    jobs.push((patients(OutcomeKind::Number, 2), auto));
    let original = |(data, recipe): (Dataset, Recipe)| {
        let request = Request {
            assess: Assess::With(fs_eval::Cv::k_fold(2)),
            permutations: Some(0),
            ..Request::new(recipe)
        };
        let panel = select_any(&data, &request, &Toolbox::default()).unwrap().1;
        (serde_json::from_str(&panel.to_json()).unwrap(), as_new(&data))
    };
    jobs.into_iter().map(original).collect()
}

fn as_new(data: &Dataset) -> NewSamples {
    let (mut labels, mut numbers, mut events) = (vec![None; 30], vec![None; 30], vec![None; 30]);
    for row in 0..30 {
        match data.outcome() {
            Outcome::Classes { labels: own, .. } => labels[row] = Some(data.classes()[own[row]].clone()),
            Outcome::Numbers(own) => numbers[row] = Some(own[row]),
            Outcome::Survival(own) => {
                (numbers[row], events[row]) = (Some(own.time[row]), Some(own.event[row]))
            }
        }
    }
    NewSamples {
        table: data.table().clone(),
        labels,
        numbers,
        events,
        groups: None,
        subgroups: None,
        notes: Vec::new(),
    }
}

/// Changes, repeats or removes one value somewhere in `json`.
fn mutate(json: &mut Value, stream: &mut Stream) {
    match json {
        Value::Object(fields) if !fields.is_empty() && stream.random_bool(0.97) => {
            // The fitted part has most to go wrong.
            let is_fitted = fields.contains_key("fitted") && stream.random_bool(0.5);
            let field = if is_fitted { fields.get_mut("fitted") } else { fields.values_mut().choose(stream) };
            mutate(field.unwrap(), stream);
        }
        Value::Array(items) if !items.is_empty() => match stream.random_range(0..10) {
            0 => items.truncate(stream.random_range(0..items.len())),
            1 => items.push(items.choose(stream).unwrap().clone()),
            2 => items.reverse(),
            _ => mutate(items.choose_mut(stream).unwrap(), stream),
        },
        Value::Bool(flag) => *flag = !*flag,
        _ => {
            let others = json!([
                null,
                0,
                1,
                2,
                3,
                70,
                -1,
                0.5,
                4e9,
                4_000_000_000_u64,
                u64::MAX,
                1e308,
                -1e308,
                1e-320,
                "",
                "a",
                [],
                {}
            ]);
            *json = others.as_array().unwrap().choose(stream).unwrap().clone();
        }
    }
}

/// Whether the file opens. Then all that a user can do with it is done.
fn opens(text: &str, new: &NewSamples, toolbox: &Toolbox) -> bool {
    let Ok(panel) = Panel::from_json(text, toolbox) else { return false };
    _ = (panel.formula(), panel.in_words(), panel.positive());
    for predictions in
        [Align::Check, Align::Cohort].into_iter().flat_map(|align| panel.predict_aligned(&new.table, align))
    {
        _ = panel.validate(new, &predictions, &Question { keeps_known: true, ..Question::default() });
    }
    true
}

/// Tries mutants while `go_on` says so of their count; gives how many were tried, and how many opened.
fn fuzz(seed: u64, go_on: impl Fn(usize) -> bool) -> (usize, usize) {
    let (originals, toolbox, mut stream) = (originals(), Toolbox::default(), Seed(seed).stream());
    let (mut tried, mut opened) = (0, 0);
    while go_on(tried) {
        let (original, new) = &originals[tried % originals.len()];
        let mut file = original.clone();
        (0..stream.random_range(1..3)).for_each(|_| mutate(&mut file, &mut stream));
        if file.is_object() {
            file["checksum"] = checksum(&file).into();
        }
        let outcome = catch_unwind(AssertUnwindSafe(|| opens(&file.to_string(), new, &toolbox)));
        (tried, opened) = (tried + 1, opened + usize::from(outcome.unwrap_or_else(|_| panic!("on {file}"))));
    }
    (tried, opened)
}

#[test]
fn mutants_work_or_are_refused() {
    let (tried, opened) = fuzz(1, |tried| tried < 1000);
    assert!((tried / 10..tried * 9 / 10).contains(&opened), "{opened} of {tried} is no fair mixture");
}

#[test]
#[ignore = "runs for FUZZ_SECONDS of CPU time"]
fn a_long_run_of_mutants_works_or_is_refused() {
    let number = |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let (start, length) = (cpu_time::ProcessTime::now(), Duration::from_secs(number("FUZZ_SECONDS", 10)));
    let (tried, opened) = fuzz(number("FUZZ_SEED", 2), |_| start.elapsed() < length);
    println!("{tried} mutants, {opened} opened");
    assert!(opened > 0);
}
