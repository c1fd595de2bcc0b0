//! Stored runs are replaced by chosen ones, so that each number can be worked out by hand.

use fs_select::Toolbox;
use fs_study::document::{Document, Plot, Value, Verdict};
use fs_study::{Choices, Experiment, Plan};
use serde_json::json;

use crate::support::{HEAD, Lab, cell, json, method};

type Matrix = [[usize; 2]; 2];

/// Five runs with this many of 100 samples right.
fn right(counts: [usize; 5]) -> [Matrix; 5] {
    counts.map(|count| [[50, 0], [100 - count, count - 50]])
}

/// The findings on methods `a` and `b`, whose as-published and then nested runs are those given.
fn rigged(layout: &str, a: [[Matrix; 5]; 2], b: [[Matrix; 5]; 2]) -> Document {
    let lab = Lab::new();
    lab.write("printed.csv", "table,dataset,method,classifier,metric,value\n1,noise,a,,accuracy_pct,96\n1,noise,b,,accuracy_mean,0.9\n1,noise,a,,n_features_lt,5\n1,noise,a,,fnr:cancer,0.17\n");
    let settings =
        "metric = 'accuracy'\npublished = 'printed.csv'\nprotocols = { as-published = {}, nested = {} }";
    lab.run(&lab.plan(format!("{HEAD}{settings}\n{layout}\n{}{}", method("a", "gwo"), method("b", "de"))));
    for (name, matrices) in [("a", a), ("b", b)] {
        for (protocol, matrices) in ["as-published", "nested"].into_iter().zip(matrices) {
            let path = lab.cells(name, protocol).remove(0);
            let mut stored = json(&path);
            for (run, matrix) in matrices.iter().enumerate() {
                stored["runs"][run]["confusion"] = json!(matrix);
                stored["runs"][run]["features"] = json!(Vec::from_iter(0..=run));
            }
            std::fs::write(path, stored.to_string()).unwrap();
        }
    }
    lab.document()
}

fn showing(item: &str) -> String {
    format!("sections = [{{ title = 'S', show = [{{ id = 't', title = 'T', {item} }}] }}]")
}

#[test]
fn nested_scores_pool_a_repeats_folds_and_stand_beside_the_published_ones() {
    // One fold finds its only tumour, and the others have none: their F1 is 0, but the pooled F1 is 1.
    let mut folds = [[[8, 0], [0, 0]]; 5];
    folds[0] = [[7, 0], [0, 1]];
    let layout = showing(
        "kind = 'scores', columns = ['f1', 'accuracy', 'best accuracy', 'sd accuracy', 'size'], published = ['1']",
    );
    let document = rigged(&layout, [right([90, 92, 94, 96, 98]), folds], [right([80; 5]); 2]);
    for (method, column, expected) in [
        ("a", "F1 %, nested", "100.0"),
        ("a", "accuracy %, published", "96.0"),
        ("b", "accuracy %, published", "90.0"),
        ("a", "accuracy %, as published", "94.0"),
        ("a", "best accuracy %, as published", "98.0"),
        ("a", "SD of accuracy %, as published", "3.2"),
        ("a", "size, published", "< 5"),
        ("a", "size, nested", "3.0"),
    ] {
        assert_eq!(cell(&document, "t", method, column), expected, "{column}");
    }
    assert!(!document.sections[0].tables[0].columns.contains(&"best accuracy %, nested".to_owned()));
}

#[test]
fn a_winner_is_named_by_the_corrected_t_test() {
    // Gaps of 1 to 5: mean 3, variance 2.5. A plain paired test has t = 4.24 and p = 0.013; corrected,
    // t = 3 / sqrt(2.5 * (1/5 + 1/4)) = 2.83, and with 4 degrees of freedom p = 0.047.
    let b = [right([80; 5]); 2];
    let document = rigged("", [right([81, 82, 83, 84, 85]); 2], b);
    assert_eq!(cell(&document, "ranking-noise", "b", "p against first"), "0.047");
    assert!(document.sections[0].tables[0].caption.starts_with("Winner: a,"));
    // Gaps of 1, 1, 3, 4 and 5: a plain test has p = 0.025, and the corrected one p = 0.080.
    let document = rigged("", [right([81, 81, 83, 84, 85]); 2], b);
    assert_eq!(cell(&document, "ranking-noise", "b", "p against first"), "0.080");
    assert!(document.sections[0].tables[0].caption.starts_with("No winner"));
}

#[test]
fn the_papers_tests_use_as_published_runs_and_name_the_side_ahead() {
    let (a, b) =
        ([right([81, 82, 83, 84, 85]), right([70; 5])], [right([86, 87, 88, 89, 90]), right([70; 5])]);
    // U = 0, so z = 12.5 / sqrt(25 * 11 / 12) = 2.61.
    let document = rigged(&showing("kind = 'rank-sum', methods = ['a']"), a, b);
    assert_eq!(cell(&document, "t", "b", "p, as published"), "0.009");
    assert_eq!(cell(&document, "t", "b", "ahead, as published"), "b");
    assert!(cell(&document, "t", "b", "ahead, nested").starts_with("undefined"));
    // Between: 10 * 2.5^2 on 1 degree of freedom. Within: 20 on 8.
    let document = rigged(&showing("kind = 'anova'"), a, b);
    assert_eq!(cell(&document, "t", "between methods", "F"), "25.000");
    let document = rigged(&showing("kind = 'boxes', protocols = ['as-published']"), a, b);
    let Plot::Boxes(boxes) = &document.sections[0].figures[0].plot else { panic!("not boxes") };
    assert_eq!(boxes[1].quartiles.map(f64::round), [87.0, 88.0, 89.0]);
}

#[test]
fn verdicts_follow_the_stated_rule() {
    use Verdict::*;
    let cases = [
        ("kind = 'reaches', column = 'accuracy'", AsPublishedOnly, ["96.0", "94.0", "84.0"]),
        ("kind = 'reaches', column = 'accuracy', value = 96.1", NotReproduced, ["96.1", "94.0", "84.0"]),
        ("kind = 'reaches', column = 'accuracy', value = 86", Holds, ["86.0", "94.0", "84.0"]),
        ("kind = 'reaches', column = 'error', value = 4", AsPublishedOnly, ["4.0", "6.0", "16.0"]),
        (
            "kind = 'reaches', column = 'best accuracy', value = 100",
            AsPublishedOnly,
            ["100.0", "98.0", "84.0"],
        ),
        (
            "kind = 'reaches', column = 'best accuracy', fewer-than = 3",
            NotReproduced,
            ["96.0", "92.0", "84.0"],
        ),
        (
            "kind = 'reaches', column = 'best accuracy', fewer-than = 1",
            NotReproduced,
            ["96.0", "98.0", "84.0"],
        ),
        (
            "kind = 'reaches', column = 'accuracy', not-comparable = 'No.'",
            NotComparable,
            ["96.0", "94.0", "84.0"],
        ),
        // Panels have 1 to 5 features: some run has fewer than 3, but the mean is 3.
        (
            "kind = 'reaches', column = 'accuracy', value = 80, fewer-than = 3",
            AsPublishedOnly,
            ["80.0", "91.0", "84.0"],
        ),
        (
            "kind = 'reaches', column = 'accuracy', value = 80, fewer-than = 4",
            Holds,
            ["80.0", "92.0", "84.0"],
        ),
        ("kind = 'improves', column = 'accuracy', rivals = ['b']", AsPublishedOnly, ["6.0", "14.0", "1.0"]),
        ("kind = 'first', column = 'error'", Holds, ["1st", "1st of 2", "1st of 2"]),
        ("kind = 'first', column = 'sd accuracy'", NotReproduced, ["1st", "2nd of 2", "2nd of 2"]),
        (
            "kind = 'significant', column = 'error'",
            AsPublishedOnly,
            ["all tests", "1 of 1 tests", "0 of 1 tests"],
        ),
    ];
    let claims = cases.map(|(claim, ..)| format!("{{ text = '', method = 'a', {claim} }}")).join(", ");
    let a = [right([90, 92, 94, 96, 98]), right([70, 77, 84, 91, 98])];
    let document = rigged(&format!("claims = [{claims}]"), a, [right([80; 5]), right([83; 5])]);
    for (claim, (text, verdict, figures)) in document.claims.iter().zip(cases) {
        let shown = [&claim.published, &claim.as_published, &claim.nested].map(ToString::to_string);
        assert_eq!((claim.verdict, shown), (verdict, figures.map(str::to_owned)), "{text}");
    }
}

#[test]
fn remarks_give_the_gaps_behind_a_verdict() {
    let claims = "claims = [{ text = '', method = 'b', kind = 'first', column = 'accuracy' }, \
                  { text = '', method = 'a', kind = 'reaches', column = 'accuracy' }]";
    let claims = rigged(claims, [right([95; 5]), right([80; 5])], [right([97; 5]), right([80; 5])]).claims;
    assert_eq!(
        claims[0].remark,
        "As published: 2.00 points ahead of a. Nested: tied with 1. By the study's tables for these data it is 2nd of 2."
    );
    assert_eq!(
        claims[1].remark,
        "As published: 1.00 points short, within the margin. The largest class is 50.0% of 40 samples."
    );
}

#[test]
fn a_gap_too_small_to_print_is_not_shown_as_zero() {
    let claims =
        "claims = [{ text = '', method = 'a', kind = 'reaches', column = 'accuracy', value = 90.001 }]";
    let claims = rigged(claims, [right([90; 5]); 2], [right([80; 5]); 2]).claims;
    assert!(claims[0].remark.starts_with("As published: under 0.01 points short"), "{}", claims[0].remark);
}

#[test]
fn rates_by_class_stand_beside_those_published_under_another_name() {
    let layout = showing("kind = 'classes', published = ['1'], published-as = { tumor = 'cancer' }");
    let document = rigged(&layout, [right([90; 5]), right([80; 5])], [right([80; 5]); 2]);
    let rates = ["published", "as published", "nested"]
        .map(|of| cell(&document, "t-noise", "tumor", &format!("FNR %, {of}")));
    assert_eq!(rates, ["17.0", "20.0", "40.0"]);
}

#[test]
fn the_figures_of_two_protocols_share_a_scale() {
    let document = rigged(&showing("kind = 'boxes'"), [right([100; 5]), right([75; 5])], [right([80; 5]); 2]);
    let ranges = Vec::from_iter(document.sections[0].figures.iter().map(|figure| figure.range));
    assert_eq!(ranges, [Some([75.0, 100.0]); 2]);
}

#[test]
fn every_claim_of_the_studies_has_a_shuffled_figure() {
    for name in ["gahba-dnn", "gw-dto", "igndo"] {
        let study = Experiment::read(format!("{}/../../experiments/{name}.toml", env!("CARGO_MANIFEST_DIR")));
        let smoke = Choices { profile: Some("smoke".to_owned()), ..Choices::default() };
        let plan = Plan::new(&study.unwrap(), &smoke, &Toolbox::default()).unwrap();
        for claim in plan.run(|_| {}).document().claims {
            assert_eq!(claim.shuffled == Value::Missing, claim.verdict == Verdict::NotRun, "{}", claim.text);
        }
    }
}

#[test]
fn a_mean_over_data_sets_names_its_stand_ins() {
    let data = "data = [{ name = 'x', sources = [{ path = 'noise.csv', stand-in = '' }] }, { name = 'y', path = 'noise.csv' }]";
    let layout = showing("kind = 'scores', per-data = 'mean'");
    let text = format!("format = 1\nruns = 5\n{data}\n{layout}\n{}", method("a", "de"));
    let document = Lab::new().plan(text).run(|_| {}).document();
    assert!(document.sections[0].tables[0].caption.contains("Data: x (stand-in), y."));
}

#[test]
fn a_claim_gets_no_verdict_from_a_stand_in_or_from_absent_data() {
    let text = format!(
        "format = 1\nruns = 5\nmissing-data-help = ''\nprotocols = {{ as-published = {{}}, nested = {{}} }}\n\
         data = [{{ name = 'x', sources = [{{ path = 'noise.csv', stand-in = '' }}] }}, {{ name = 'y', path = 'y.csv' }}, \
         {{ name = 'z', path = 'noise.csv' }}]\nclaims = [{}]\n{}",
        ["'x'", "'y'", "'y', 'z'", "'z'"]
            .map(|data| format!("{{ text = '', kind = 'reaches', method = 'a', column = 'accuracy', value = 1, data = [{data}] }}"))
            .join(", "),
        method("a", "de")
    );
    let claims = Lab::new().plan(text).run(|_| {}).document().claims;
    let expected = [Verdict::NotComparable, Verdict::NotRun, Verdict::NotComparable, Verdict::Holds];
    assert_eq!(Vec::from_iter(claims.iter().map(|claim| claim.verdict)), expected);
}
