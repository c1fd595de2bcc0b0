//! Ordinary files with nothing to find give no signal, and the verdict keeps its power. The files are simulated.

use fs_core::Seed;
use fs_data::{Dataset, Planted, ReadOptions, Table};
use fs_select::{Answer, Comparison, Recipe, Request, Toolbox};

use crate::support::{planted, recipe, run};

fn case(name: &str, sheet: Option<&str>) -> Dataset {
    let path = |name: &str| format!("{}/cases/{name}.gz", env!("CARGO_MANIFEST_DIR"));
    let options = ReadOptions { labels: sheet.map(|sheet| path(sheet).into()), ..ReadOptions::default() };
    fs_data::read(path(name), &options).unwrap().data
}

fn auto(data: &Dataset) -> Answer {
    run(data, Recipe::preset("auto").unwrap(), "5").0
}

fn quick() -> Recipe {
    recipe("size = 5\nmodel = 'nb'\n[[stages]]\nfilter = 'anova'")
}

/// With the default assessment and permutations.
fn verdict(data: &Dataset) -> Answer {
    fs_select::select(data, &Request::new(quick()), &Toolbox::default()).unwrap().0
}

fn in_batches(data: Dataset, batch: fn(usize) -> usize) -> Dataset {
    let rows = 0..data.labels().len();
    data.with_batches(&Vec::from_iter(rows.map(|row| batch(row).to_string()))).unwrap()
}

#[test]
fn replicates_and_visits_belong_to_their_patients() {
    for (name, patients) in [("reps.csv", 30), ("visits.csv", 40), ("pat_Pt.csv", 30), ("pat_case.csv", 30)] {
        assert_eq!(case(name, None).all_rows().n_patients(), patients, "{name}");
    }
}

#[test]
fn neither_depth_nor_one_large_patient_gives_signal() {
    for (name, sheet) in
        [("one_large_patient.csv", None), ("depth_cov.csv", None), ("salmon.tsv", Some("salmon_sheet.csv"))]
    {
        let scores = auto(&case(name, sheet)).held_out.unwrap().scores;
        assert!(scores.interval.low < 0.5, "{name}: {scores:?}");
    }
}

#[test]
fn a_batch_that_follows_the_class_earns_nothing_and_hides_no_marker() {
    let [null, real] =
        ["batch_null.tsv", "batch_real.tsv"].map(|name| auto(&case(name, Some("batch_sheet.csv"))));
    assert!(null.signal == Some(false) && null.ordinary.unwrap().scores.balanced_accuracy > 0.7);
    assert!(real.signal == Some(true) && real.held_out.unwrap().scores.balanced_accuracy > 0.8);
}

#[test]
fn batches_of_one_class_are_held_out_whole_if_there_are_enough() {
    let many = verdict(&in_batches(planted(60, 20, 5, 2.0), |row| row % 20));
    assert_eq!((many.batches.unwrap().comparison, many.signal), (Comparison::HeldOutWhole, Some(true)));
    let few = verdict(&in_batches(planted(60, 20, 5, 2.0), |row| row % 4));
    assert_eq!((few.batches.unwrap().comparison, few.signal), (Comparison::Confounded, Some(false)));
}

#[test]
fn a_panel_of_counts_makes_the_same_calls_at_any_depth() {
    let (answer, panel) = run(&case("eq_train.csv", None), Recipe::preset("auto").unwrap(), "none");
    assert!((1..=5).contains(&answer.reference.len()));
    let path = format!("{}/cases/eq_new.csv.gz", env!("CARGO_MANIFEST_DIR"));
    let options = ReadOptions::default();
    let new =
        fs_data::read_for_prediction(path, &options, panel.features(), None, panel.origin()).unwrap().table;
    let calls = |factor: &dyn Fn(usize) -> f64| {
        let mut values = new.values().to_owned();
        values.indexed_iter_mut().for_each(|((row, _), count)| *count *= factor(row));
        let scaled = Table::new(new.features().to_vec(), new.sample_ids().to_vec(), values).unwrap();
        panel.predict(&scaled).unwrap().labels
    };
    let as_given = calls(&|_| 1.0);
    assert!(as_given.iter().enumerate().filter(|&(row, &call)| call == row % 2).count() > 54);
    assert_eq!(calls(&|row| [0.25, 4.0, 1.7][row % 3]), as_given);
}

#[test]
fn shuffles_run_only_where_the_interval_leaves_the_verdict_open() {
    let clear = verdict(&planted(60, 30, 5, 2.0));
    assert!(clear.signal == Some(true) && clear.permutation.is_none());
    let weak = Planted { samples: 60, features: 30, informative: 5, effect: 0.6, classes: 2 };
    let answers = Vec::from_iter((0..12).map(|seed| verdict(&weak.generate(Seed(seed)).unwrap())));
    let by_interval = |answer: &&Answer| answer.held_out.as_ref().unwrap().scores.interval.low > 0.5;
    let by_verdict = |answer: &&Answer| answer.signal == Some(true);
    assert!(answers.iter().filter(by_verdict).count() > answers.iter().filter(by_interval).count());
    for answer in &answers {
        assert!(answer.permutation.iter().all(|test| (test.p_value <= 0.05) == by_verdict(&answer)));
    }
}

#[test]
fn leaving_one_out_gives_noise_an_auc_of_one_half() {
    let auc = |data: &Dataset, model: &str| {
        run(data, recipe(&format!("model = '{model}'")), "loo").0.held_out.unwrap().scores.auc.unwrap()
    };
    assert_eq!(auc(&case("constant.csv", None), "svm"), 0.5);
    let noise = Planted { samples: 20, features: 2, informative: 0, ..Planted::default() };
    let mean =
        (0..100).map(|seed| auc(&noise.generate(Seed(seed)).unwrap(), "logistic")).sum::<f64>() / 100.0;
    assert!((mean - 0.5).abs() < 0.05, "{mean}");
}

#[test]
fn a_forward_search_ignores_the_order_of_columns() {
    let [first, second] = ["order_a.csv", "order_b.csv"].map(|name| {
        let mut features =
            run(&case(name, None), recipe("size = 3\n[[stages]]\nsearch = 'forward'"), "none").0.features;
        features.sort();
        features
    });
    assert_eq!(first, second);
}

#[test]
fn a_protein_that_only_the_cases_have_is_not_drowned_in_noise() {
    let answer = run(&case("diann.tsv", Some("assay_sheet.csv")), Recipe::preset("auto").unwrap(), "5x5").0;
    assert!(
        answer.features.contains(&"P10000".to_owned()) && answer.features.len() <= 3,
        "{:?}",
        answer.features
    );
    assert!(answer.held_out.unwrap().scores.balanced_accuracy > 0.85);
}
