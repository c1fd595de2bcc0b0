use approx::assert_abs_diff_eq;
use serde_json::Value;

use crate::support::{HEAD, Lab, bundled, cell, method};

const PROTOCOLS: &str = "protocols = { as-published = {}, nested = {}, shuffled = {} }\n";

const OVERFITTER: &str = "
[[methods]]
name = 'hybrid'
recipe.model = 'nb'
recipe.stages = [{ filter = 'anova', keep = 20, search = 'de:population=10', inner = 'holdout:0.3', evaluations = 200 }]

[[sections]]
title = 'Scores'
show = [{ kind = 'scores', id = 'scores', title = 'Scores', protocols = ['as-published', 'nested', 'shuffled'] }]
";

fn scores(data: &std::path::Path) -> [f64; 3] {
    let text = format!(
        "format = 1\nruns = 20\ndata = [{{ name = 'd', path = '{}' }}]\n{PROTOCOLS}{OVERFITTER}",
        data.display()
    );
    let document = Lab::new().plan(text).run(|_| {}).document();
    let score = |protocol| cell(&document, "scores", "hybrid", &format!("balanced accuracy %, {protocol}"));
    ["as published", "nested", "shuffled labels"].map(|protocol| score(protocol).parse().unwrap())
}

#[test]
fn only_the_published_protocol_finds_signal_in_noise() {
    let [as_published, nested, shuffled] = scores("noise.csv".as_ref());
    assert!(as_published > 90.0 && shuffled > 90.0, "{as_published} {shuffled}");
    assert!((35.0..65.0).contains(&nested), "{nested}");
}

#[test]
fn real_signal_survives_nesting_but_not_shuffling() {
    let [_, nested, shuffled] = scores(&bundled("wdbc"));
    assert!(nested > 90.0 && shuffled < 65.0, "{nested} {shuffled}");
}

fn matrix(confusion: &Value) -> [[f64; 2]; 2] {
    serde_json::from_value(confusion.clone()).unwrap()
}

#[test]
fn methods_share_a_runs_splits_and_runs_differ() {
    // With all 200 features forced in, a search has no choice, so only the splits decide its scores.
    let lab = Lab::new();
    let fixed = |search| method(search, search) + "recipe.size = 200\n";
    lab.run(&lab.plan(format!("{HEAD}{PROTOCOLS}{}{}", fixed("gwo"), fixed("random"))));
    for protocol in ["as-published", "nested", "shuffled"] {
        let confusions = |method| {
            let runs = lab.runs(method, protocol);
            Vec::from_iter(
                runs.iter().map(|run| [matrix(&run["confusion"]), matrix(&run["search"]["confusion"])]),
            )
        };
        assert_eq!(confusions("gwo"), confusions("random"));
        assert!(confusions("gwo").windows(2).any(|pair| pair[0] != pair[1]));
    }
}

#[test]
fn a_nested_repeat_holds_out_each_row_once_and_its_fitness_is_the_held_out_one() {
    let lab = Lab::new();
    lab.run(&lab.plan(format!("{HEAD}{}", method("a", "de"))));
    let runs = lab.runs("a", "nested");
    assert_eq!(runs.len(), 5);
    for run in runs {
        let [[a, b], [c, d]] = matrix(&run["confusion"]);
        assert_eq!((a + b, c + d), (4.0, 4.0));
        assert_eq!(matrix(&run["search"]["confusion"]).as_flattened().iter().sum::<f64>(), 32.0);
        let share = run["features"].as_array().unwrap().len() as f64 / 200.0;
        let expected = 0.99 * (b + c) / 8.0 + 0.01 * share;
        assert_abs_diff_eq!(run["search"]["fitness"].as_f64().unwrap(), expected, epsilon = 1e-12);
    }
}
