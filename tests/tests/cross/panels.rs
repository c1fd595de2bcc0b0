//! Saved panels.

use fs_core::Seed;
use fs_data::{Feature, Planted, Table};
use fs_select::{Align, Panel, Recipe, SelectError, Toolbox};
use ndarray::Axis;

use crate::support::*;

fn columns(source: &Table, columns: &[usize]) -> Table {
    let features = columns.iter().map(|&column| source.features()[column].clone()).collect();
    table(features, source.values().select(Axis(1), columns))
}

#[test]
fn every_model_predicts_the_same_after_saving() {
    let data = bundled("heart-cleveland");
    for recipe in every_model() {
        let (_, panel) = run(&data, recipe, "none");
        let reopened = Panel::from_json(&panel.to_json(), &Toolbox::default()).unwrap();
        assert_eq!(reopened.predict(data.table()), panel.predict(data.table()), "{}", panel.model());
    }
}

#[test]
fn features_are_matched_by_name_and_an_absent_one_is_named() {
    let data = planted(40, 6, 3, 3.0);
    let (_, panel) = run(&data, recipe("size = 3\n[[stages]]\nfilter = 'anova'"), "5");
    let expected = panel.predict(data.table()).unwrap();
    assert_eq!(panel.predict(&columns(data.table(), &[2, 5, 0, 1])).unwrap(), expected);
    assert_eq!(panel.predict(&columns(data.table(), &[0, 1, 2])).unwrap(), expected);
    let error = panel.predict(&columns(data.table(), &[0, 2, 4])).unwrap_err();
    assert_eq!(error.to_string(), "the data lack features of the panel: 2");
}

#[test]
fn one_column_never_stands_for_two_features_that_differ_in_case() {
    let data = planted(20, 2, 2, 2.0);
    let named =
        |names: [&str; 2]| table(names.map(Feature::numeric).into(), data.table().values().to_owned());
    let train = fs_data::Dataset::new(named(["CAT", "Cat"]), &class_names(&data)).unwrap();
    let (_, panel) = run(&train, recipe("model = 'nb'"), "none");
    let error = panel.predict(&named(["CAT", "other"])).unwrap_err();
    assert_eq!(error.to_string(), "the data lack features of the panel: Cat");
}

#[test]
fn categories_are_matched_by_name() {
    let data = bundled("heart-cleveland");
    let (_, panel) = run(&data, recipe("model = 'logistic'"), "none");
    let (mut features, mut values) = (data.table().features().to_vec(), data.table().values().to_owned());
    for (feature, mut column) in
        features.iter_mut().zip(values.columns_mut()).filter(|(f, _)| f.is_category())
    {
        feature.levels.insert(0, "a level that training never saw".to_owned());
        column += 1.0;
    }
    assert_eq!(panel.predict(&table(features, values)), panel.predict(data.table()));
}

#[test]
fn a_forgotten_log_transform_is_noticed_in_either_direction() {
    let raw = bundled("colon");
    let logs = table(raw.table().features().to_vec(), raw.table().values().mapv(f64::ln));
    let logged = fs_data::Dataset::new(logs, &class_names(&raw)).unwrap();
    for (train, other) in [(&raw, &logged), (&logged, &raw)] {
        let (_, panel) = run(train, recipe("size = 5\n[[stages]]\nfilter = 'anova'"), "none");
        assert_eq!(panel.predict(train.table()).unwrap().drift, []);
        assert!(matches!(panel.predict(other.table()), Err(SelectError::OtherScale { .. })));
        assert_eq!(panel.predict_aligned(other.table(), Align::None).unwrap().drift.len(), 5);
    }
}

#[test]
fn probabilities_are_calibrated_on_new_patients() {
    let design = Planted { samples: 400, features: 30, informative: 4, effect: 0.7, classes: 2 };
    let new = Planted { samples: 20_000, ..design }.generate(Seed(2)).unwrap();
    for recipe in [
        Recipe::preset("auto").unwrap(),
        recipe("model = 'nb'"),
        recipe("model = 'knn'"),
        recipe("model = 'svm'"),
    ] {
        let (answer, panel) = run(&design.generate(Seed(1)).unwrap(), recipe, "5x2");
        let probabilities = panel.predict(new.table()).unwrap().probabilities.mapv(|p| p as f32);
        let bins = fs_eval::calibration_curve(new.labels(), probabilities.view(), Some(1), 10);
        let gap: f64 =
            bins.iter().map(|bin| (bin.predicted - bin.observed).abs() * bin.count as f64 / 20_000.0).sum();
        assert!(gap < 0.06, "{}: {gap}", answer.recipe);
    }
}

#[test]
fn damaged_and_newer_panels_are_refused_by_name() {
    let (_, panel) = run(&planted(20, 3, 1, 2.0), recipe("model = 'nb'"), "none");
    let text = panel.to_json();
    let error = |text: &str| Panel::from_json(text, &Toolbox::default()).err().unwrap().to_string();
    assert!(error(&text.replace("\"format\":2", "\"format\":3")).contains("newer genesift"));
    assert!(error(&text[..text.len() / 2]).contains("damaged"));
    assert!(error(&text.replacen("\"spread\":", "\"spread\":1", 1)).contains("checksum"));
    assert!(error(&text.replace("{\"name\":\"1\"},", "")).contains("checksum"));

    let reformatted =
        serde_json::to_string_pretty(&serde_json::from_str::<serde_json::Value>(&text).unwrap()).unwrap();
    assert_eq!(Panel::from_json(&reformatted, &Toolbox::default()).unwrap().to_json(), text);
    assert!(error(&reformatted.replace("\"name\": \"1\"", "\"name\": \"TP53\"")).contains("checksum"));
}
