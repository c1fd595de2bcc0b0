//! What a released version stored still opens. The files in `tests/stored/` are never regenerated.

use std::path::Path;

use crate::support::Desk;

/// A scratch copy of the files of one format version.
fn stored(version: &str) -> Desk {
    fn copy(from: &Path, to: &Path) {
        std::fs::create_dir_all(to).unwrap();
        for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
            if entry.path().is_dir() {
                copy(&entry.path(), &to.join(entry.file_name()));
            } else {
                std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
            }
        }
    }
    let desk = Desk::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(version), &desk.path(""));
    desk
}

#[test]
fn a_stored_panel_of_each_model_predicts_as_it_did() {
    let desk = stored("1");
    let models = ["knn", "nb", "svm-rbf", "svm-linear", "dt", "rf", "dnn", "lda", "logistic"];
    for model in models.into_iter().chain(["auto", "with-estimate"]) {
        let (now, then) = (
            desk.run(&format!("predict panels/{model}.json table.csv")).0,
            desk.read(&format!("panels/{model}.csv")),
        );
        assert_eq!(now.lines().count(), then.lines().count(), "{model}");
        // Later versions add columns at the end.
        let rows = now.lines().zip(then.lines());
        for (now, then) in rows.flat_map(|(now, then)| now.split(',').zip(then.split(','))) {
            let is_close = now
                .parse::<f64>()
                .ok()
                .zip(then.parse::<f64>().ok())
                .is_some_and(|(a, b)| (a - b).abs() < 1e-3);
            assert!(now == then || is_close, "{model}: {now}, not {then}");
        }
    }
}

/// Every value of `then` is in `now`, which may have further keys.
fn assert_holds(now: &serde_json::Value, then: &serde_json::Value) {
    match then {
        serde_json::Value::Object(fields) => {
            fields.iter().for_each(|(key, field)| assert_holds(&now[key], field))
        }
        serde_json::Value::Array(items) => {
            assert_eq!(now.as_array().map(Vec::len), Some(items.len()));
            items.iter().enumerate().for_each(|(index, item)| assert_holds(&now[index], item));
        }
        _ => assert_eq!(now, then),
    }
}

#[test]
fn a_stored_summary_opens_whole() {
    let desk = stored("1");
    let text = desk.read("selection/summary.json");
    let reopened = serde_json::to_string(&fs_select::Answer::from_json(&text).unwrap()).unwrap();
    let parsed = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    let (mut then, now) = (parsed(&text), parsed(&reopened));
    then["format"] = 2.into();
    assert_holds(&now, &then);
    assert_eq!(now["resolved"]["model"], then["model"]);
    desk.run("report selection");
    assert!(desk.read("selection/report.html").contains("Confusion matrix"));
}

#[test]
fn a_stored_experiment_file_runs_and_its_results_are_reported() {
    let desk = stored("1");
    desk.run("run comparison/experiment.toml --out again");
    let (ranking, _) = desk.run("report comparison");
    assert!(["gwo", "random", "anova"].iter().all(|method| ranking.contains(method)), "{ranking}");
}

#[test]
fn a_panel_of_format_1_is_never_stopped_and_cannot_be_aligned() {
    let desk = stored("1");
    let shifted =
        |cell: &str| cell.parse::<f64>().map_or(cell.to_owned(), |value| (value + 50.0).to_string());
    let line = |line: &str| Vec::from_iter(line.split(',').map(shifted)).join(",") + "\n";
    desk.write("shifted.csv", String::from_iter(desk.read("table.csv").lines().map(line)));
    assert!(
        desk.run("predict panels/logistic.json shifted.csv").1.contains("far outside the training range")
    );
    assert!(
        desk.error("predict panels/logistic.json shifted.csv --align cohort").contains("select it again")
    );
}
