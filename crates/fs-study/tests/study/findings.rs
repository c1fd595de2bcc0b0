//! Stored runs are replaced by chosen ones, so that each number can be worked out by hand.

use fs_study::document::Plot;

use crate::rigging::{rigged, right};
use crate::support::{Lab, cell, method};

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
fn a_mean_over_data_sets_names_its_stand_ins() {
    let data = "data = [{ name = 'x', sources = [{ path = 'noise.csv', stand-in = '' }] }, { name = 'y', path = 'noise.csv' }]";
    let layout = showing("kind = 'scores', per-data = 'mean'");
    let text = format!("format = 1\nruns = 5\n{data}\n{layout}\n{}", method("a", "de"));
    let document = Lab::new().plan(text).run(|_| {}).document();
    assert!(document.sections[0].tables[0].caption.contains("Data: x (stand-in), y."));
}
