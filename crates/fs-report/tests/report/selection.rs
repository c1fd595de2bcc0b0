use fs_core::Seed;
use fs_data::{Dataset, Feature, Planted, Table};
use fs_report::{File, estimate_svg, methods_paragraph, predictions_csv, selection_files, verdict};
use fs_select::{Answer, Assess, Panel, Recipe, Request, Source, Toolbox};

use crate::{AWKWARD, contents, csv_rows, visible_text};

const SEARCH: &str =
    "model = 'nb'\nstages = [{ filter = 'anova', keep = 8, search = 'de', evaluations = 120 }]";

fn request(recipe: &str) -> Request {
    let assess = Assess::With("5x2".parse().unwrap());
    Request { details: true, assess, ..Request::new(Recipe::from_toml(recipe).unwrap()) }
}

fn select(data: &Dataset, request: &Request) -> (Answer, Panel) {
    fs_select::select(data, request, &Toolbox::default()).unwrap()
}

fn files(answer: &Answer) -> Vec<File> {
    selection_files(answer, &Toolbox::default())
}

fn planted(effect: f64) -> Dataset {
    Planted { effect, ..Planted::default() }.generate(Seed(1)).unwrap()
}

#[test]
fn the_first_line_says_whether_there_is_signal() {
    let first_line = |effect| verdict(&select(&planted(effect), &request(SEARCH)).0).remove(0);
    assert!(first_line(0.0).starts_with("There is no evidence of signal"));
    assert!(first_line(2.0).contains("above the 50.0% of chance"));
}

#[test]
fn the_first_line_follows_the_verdict_and_owns_up_to_telling_gaps() {
    let (mut answer, _) = select(&planted(0.0), &Request { permutations: Some(0), ..request(SEARCH) });
    (answer.signal, answer.telling_gaps) = (Some(true), vec!["IL6".into()]);
    let first = verdict(&answer).remove(0);
    assert!(
        first.contains("of chance by a permutation test")
            && first.contains("missing")
            && first.contains("IL6")
    );
}

#[test]
fn batches_proxies_and_reference_genes_are_shown() {
    let in_batches = |batch: fn(usize) -> usize| {
        let data = planted(2.0).with_batches(&Vec::from_iter((0..60).map(|row| batch(row).to_string())));
        select(&data.unwrap(), &request(SEARCH)).0
    };
    let mut answer = in_batches(|row| row / 20);
    (answer.data.source.proxies, answer.reference) = (vec!["lane".into()], vec!["ACTB".into()]);
    for text in [fs_report::selection_text(&answer), visible_text(contents(&files(&answer), "report.html"))] {
        for part in
            ["within each of the 3 batches", "ignores the batches gives 9", "measuring: lane", "depth: ACTB"]
        {
            assert!(text.contains(part), "{part}: {text}");
        }
    }
    let confounded = in_batches(|row| row % 2);
    assert_eq!(confounded.signal, Some(false));
    assert!(verdict(&confounded)[0].contains("batch and class cannot be told apart"));
}

#[test]
fn the_page_has_all_that_a_reviewer_asks_for() {
    let source =
        Source { checksum: "c0ffee".into(), command: "genesift select a.csv".into(), ..Source::default() };
    let (mut answer, _) =
        select(&planted(1.0), &Request { permutations: Some(3), seed: 7, source, ..request(SEARCH) });
    answer.details.as_mut().unwrap().own.genes[0].substitutes.push(("TP53".into(), 0.9));
    let page = visible_text(contents(&files(&answer), "report.html"));
    let estimate =
        format!("{:.1}% (95% interval", 100.0 * answer.held_out.as_ref().unwrap().scores.balanced_accuracy);
    let wanted = "Majority class|All features|ANOVA filter|optimistic|Permutation test|Confusion matrix|(positive)|\
                  ROC|Precision|calibration|misclassified|Accuracy against panel size|Chosen|Stability|higher in|\
                  TP53|Heat map|Convergence|seed was 7|c0ffee|genesift select a.csv";
    for part in wanted.split('|').chain([estimate.as_str(), &methods_paragraph(&answer, &Toolbox::default())])
    {
        assert!(page.contains(part), "{part}");
    }
    assert!(visible_text(&estimate_svg(&answer).unwrap()).contains("shuffled labels"));
}

#[test]
fn an_unassessed_panel_claims_nothing() {
    for details in [true, false] {
        let (answer, _) =
            select(&planted(2.0), &Request { assess: Assess::Skip, details, ..request(SEARCH) });
        let files = files(&answer);
        assert!(verdict(&answer)[0].contains("not assessed") && estimate_svg(&answer).is_none());
        assert!(!visible_text(contents(&files, "report.html")).contains("interval"));
        assert_eq!(csv_rows(contents(&files, "features.csv")).len(), 1 + answer.features.len());
        assert_eq!(csv_rows(contents(&files, "predictions.csv")).len(), 1);
    }
}

#[test]
fn the_users_names_stay_text() {
    let plain = planted(2.0);
    let names = |n: usize| (0..n).map(|number| format!("{AWKWARD}{number}"));
    let features = names(plain.table().n_features()).map(Feature::numeric).collect();
    let table = Table::new(features, names(60).collect(), plain.table().values().to_owned()).unwrap();
    let labels: Vec<&str> = plain.labels().iter().map(|&label| ["-1", AWKWARD][label]).collect();
    let data = Dataset::new(table, &labels).unwrap();
    let (answer, panel) = select(&data, &request(SEARCH));

    let files = files(&answer);
    assert!(visible_text(contents(&files, "report.html")).contains(&answer.features[0]));
    let new = predictions_csv(&panel.predict(data.table()).unwrap());
    for sheet in [contents(&files, "features.csv"), contents(&files, "predictions.csv"), &new] {
        assert!(csv_rows(sheet).concat().iter().all(|cell| !cell.starts_with('=')));
    }
    let rows = csv_rows(&new);
    assert_eq!(rows[0], ["sample", "predicted", "p_-1", &format!("p_{AWKWARD}"), "score"]);
    assert_eq!(rows[1][..2], [&format!("'{AWKWARD}0"), "-1"]);
    assert!((rows[1][2..4].iter().map(|cell| cell.parse::<f64>().unwrap()).sum::<f64>() - 1.0).abs() < 1e-7);
}

#[test]
fn the_page_stays_small_for_many_rows_classes_or_features() {
    for (samples, features, classes) in [(20_000, 4, 2), (420, 21, 21), (30, 3000, 3)] {
        let data =
            Planted { samples, features, classes, informative: 4, effect: 1.0 }.generate(Seed(1)).unwrap();
        let (answer, _) =
            select(&data, &Request { assess: Assess::With("2".parse().unwrap()), ..request("model = 'nb'") });
        let files = files(&answer);
        let page = contents(&files, "report.html");
        assert!(page.len() < 300_000 && visible_text(page).contains("Confusion matrix"), "{}", page.len());
        assert_eq!(csv_rows(contents(&files, "features.csv")).len(), 1 + features);
        assert_eq!(csv_rows(contents(&files, "predictions.csv")).len(), 1 + samples);
    }
}

#[test]
fn hard_samples_of_one_name_are_told_apart_by_their_rows() {
    let (mut answer, _) = select(&planted(2.0), &request(SEARCH));
    for (row, sample) in (1..).zip(&mut answer.details.as_mut().unwrap().own.samples) {
        sample.id = "twin".to_owned();
        sample.wrong = if [7, 42].contains(&row) { sample.held_out } else { 0 };
    }
    let files = files(&answer);
    let page = visible_text(contents(&files, "report.html")).replace(char::is_whitespace, "");
    assert!(page.contains("twin7") && page.contains("twin42") && page.matches("twin").count() == 2);
}
