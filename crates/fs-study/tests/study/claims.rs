//! Verdicts on chosen runs, so that each can be worked out by hand.

use approx::assert_abs_diff_eq;
use fs_select::Toolbox;
use fs_study::document::Verdict::*;
use fs_study::document::{Claim, Document, Plot, Value};
use fs_study::{Choices, Shard};

use crate::rigging::{Matrix, rigged, rigged_as, right};
use crate::support::{HEAD, Lab, cell, method};

fn claims(keys: &[&str]) -> String {
    let blocks = Vec::from_iter(keys.iter().map(|keys| format!("{{ text = 'T', method = 'a', {keys} }}")));
    format!("claims = [{}]", blocks.join(", "))
}

/// As published it scores 90 to 98, with a mean of 94; nested, the mean is 84.
fn spread() -> [[Matrix; 5]; 2] {
    [right([90, 92, 94, 96, 98]), right([70, 77, 84, 91, 98])]
}

/// Claims about that method, against one that scores 80 as published and 83 nested.
fn judged(keys: &[&str]) -> Document {
    rigged(&claims(keys), spread(), [right([80; 5]), right([83; 5])])
}

fn share(claim: &Claim) -> f64 {
    claim.share.to_string().parse().unwrap()
}

#[test]
fn verdicts_follow_the_stated_rule() {
    // One sample is one point, so that is the margin.
    let cases = [
        ("kind = 'reaches', column = 'accuracy', value = 75", Holds, ["75.0", "94.0", "84.0"]),
        ("kind = 'reaches', column = 'accuracy', value = 94", AsPublishedOnly, ["94.0", "94.0", "84.0"]),
        ("kind = 'reaches', column = 'accuracy'", Inconclusive, ["96.0", "94.0", "84.0"]),
        ("kind = 'reaches', column = 'accuracy', value = 99.5", NotReproduced, ["99.5", "94.0", "84.0"]),
        (
            "kind = 'reaches', column = 'accuracy', value = 99.5, margin = 6",
            AsPublishedOnly,
            ["99.5", "94.0", "84.0"],
        ),
        ("kind = 'reaches', column = 'error', value = 6", AsPublishedOnly, ["6.0", "6.0", "16.0"]),
        // Two of three replications hold the run of 98.
        ("kind = 'reaches', column = 'best accuracy', value = 99", AsPublishedOnly, ["99.0", "98.0", "84.0"]),
        ("kind = 'reaches', column = 'best accuracy', value = 100", Inconclusive, ["100.0", "98.0", "84.0"]),
        (
            "kind = 'reaches', column = 'best accuracy', value = 99, runs = 1",
            Inconclusive,
            ["99.0", "94.0", "84.0"],
        ),
        // Only the runs of 90 and 92 have fewer than three features.
        (
            "kind = 'reaches', column = 'best accuracy', fewer-than = 3",
            NotReproduced,
            ["96.0", "92.0", "84.0"],
        ),
        ("kind = 'reaches', column = 'best accuracy', fewer-than = 1", NotReproduced, ["96.0", "", "84.0"]),
        // Five runs of ours cannot rule out the best of fifteen.
        (
            "kind = 'reaches', column = 'best accuracy', fewer-than = 3, runs = 15",
            Inconclusive,
            ["96.0", "92.0", "84.0"],
        ),
        (
            "kind = 'reaches', column = 'accuracy', value = 70, fewer-than = 5",
            Holds,
            ["70.0", "93.0", "84.0"],
        ),
        (
            "kind = 'reaches', column = 'accuracy', not-comparable = 'No.'",
            NotComparable,
            ["96.0", "94.0", "84.0"],
        ),
        (
            "kind = 'gains', column = 'accuracy', rivals = ['b'], value = 17",
            AsPublishedOnly,
            ["17.0", "17.5", "1.2"],
        ),
        (
            "kind = 'gains', column = 'accuracy', rivals = ['b'], value = 30",
            NotReproduced,
            ["30.0", "17.5", "1.2"],
        ),
        ("kind = 'improves', column = 'accuracy', rivals = ['b']", AsPublishedOnly, ["6.0", "14.0", "1.0"]),
        ("kind = 'improves', column = 'size', rivals = ['b']", NotReproduced, ["", "0.0", "0.0"]),
        ("kind = 'first', column = 'error'", AsPublishedOnly, ["1st", "1st of 2", "1st of 2"]),
        ("kind = 'first', column = 'sd accuracy', place = 2", Holds, ["2nd", "2nd of 2", "2nd of 2"]),
        (
            "kind = 'significant', column = 'error'",
            AsPublishedOnly,
            ["all tests", "1 of 1 tests", "0 of 1 tests"],
        ),
        (
            "kind = 'differs', column = 'error'",
            AsPublishedOnly,
            ["all tests", "1 of 1 tests", "0 of 1 tests"],
        ),
    ];
    for (claim, (text, verdict, figures)) in judged(&cases.map(|(keys, ..)| keys)).claims.iter().zip(cases) {
        let shown = [&claim.published, &claim.as_published, &claim.nested].map(ToString::to_string);
        assert_eq!((claim.verdict, shown), (verdict, figures.map(str::to_owned)), "{text}");
    }
}

#[test]
fn the_share_that_reaches_a_best_of_n_is_the_chance_of_drawing_the_best_run() {
    for runs in [1, 3, 10] {
        let claim =
            &judged(&[&format!("kind = 'reaches', column = 'best accuracy', value = 98, runs = {runs}")])
                .claims[0];
        assert_abs_diff_eq!(share(claim), 100.0 * (1.0 - 0.8_f64.powi(runs)), epsilon = 4.0);
        assert!(runs > 1 || claim.range == Value::text("90.0 to 98.0"));
    }
}

#[test]
fn a_ranking_within_the_noise_is_inconclusive_and_a_steady_one_is_decided() {
    let first = claims(&["kind = 'first', column = 'accuracy'"]);
    let close = &rigged(&first, spread(), [right([98, 96, 94, 92, 91]); 2]).claims[0];
    assert_eq!((close.verdict, close.range.to_string()), (Inconclusive, "1st to 2nd".to_owned()));
    assert!(close.remark.starts_with("As published: 0.20 points behind b."), "{}", close.remark);
    // The same split gives both methods a high or a low score, so one point in every run is a clear gap.
    let steady = &rigged(&first, spread(), [right([91, 93, 95, 97, 99]); 2]).claims[0];
    assert_eq!((steady.verdict, share(steady)), (NotReproduced, 0.0));
}

#[test]
fn a_claim_is_not_reproduced_only_if_no_reading_meets_it() {
    let readings = "readings = [{ name = 'plain', basis = 'p. 1' }, { name = 'other', basis = 'p. 2', suffix = '2' }, \
                    { name = 'printed', basis = 'p. 3', printed-rivals = true }, \
                    { name = 'rival', basis = 'p. 4', rival-suffix = '2' }]";
    let keys = [
        "kind = 'reaches', column = 'accuracy', control = 'b', readings = ['plain', 'other']",
        "kind = 'reaches', column = 'accuracy', value = 99, readings = ['plain', 'other']",
        "kind = 'improves', column = 'accuracy', rivals = ['b'], readings = ['plain', 'other', 'printed']",
        "kind = 'improves', column = 'accuracy', rivals = ['b', 'a'], readings = ['rival']",
    ];
    let methods = [("a", 85), ("a2", 96), ("b", 80)].map(|(name, score)| (name, [right([score; 5]); 2]));
    let document = rigged_as(&format!("{readings}\n{}", claims(&keys)), methods);
    let [met, unmet, gain, behind] = &document.claims[..] else { panic!("four claims") };

    assert_eq!((met.verdict, met.reading.as_str()), (Holds, "other"));
    let rows =
        met.readings.iter().map(|row| (row.verdict, row.as_published.to_string(), row.control.to_string()));
    assert_eq!(
        Vec::from_iter(rows),
        [(NotReproduced, "85.0".into(), "80.0".into()), (Holds, "96.0".into(), String::new())]
    );
    assert_eq!(unmet.verdict, NotReproduced);
    // The study prints 90 for b.
    assert_eq!(
        Vec::from_iter(gain.readings.iter().map(|row| row.as_published.to_string())),
        ["5.0", "16.0", "-5.0"]
    );
    // There is no b2, so the rivals are b and a2, with a mean of 88.
    assert_eq!(behind.as_published.to_string(), "-3.0");
    assert!(
        document.overview[0]
            .starts_with("Of its 4 claims, 2 reproduce (2 under some readings only; 2 also hold")
    );
    assert_eq!(document.readings[1].basis, "p. 2");
}

#[test]
fn the_overview_is_two_sentences_and_a_figure() {
    let document = judged(&[
        "kind = 'reaches', column = 'accuracy', value = 94, headline = 'x', control = 'b'",
        "kind = 'reaches', column = 'best accuracy', value = 100, headline = 'y', control = 'b'",
    ]);
    let expected = [
        "The study's headline accuracy is 94.0 to 100.0%; we get 94.0 to 98.0% by its protocol (the control gets 80.0%), and 84.0% on samples that the selection never saw.",
        "Of its 2 claims, 1 reproduces (none holds on unseen samples), and 1 is inconclusive.",
    ];
    assert_eq!(document.overview, expected);
    let Plot::Bars { categories, series } = document.headline.unwrap().plot else { panic!("not bars") };
    assert_eq!(
        (categories, &series[0].values),
        (vec!["x".to_owned(), "y".to_owned()], &vec![Some(94.0), Some(100.0)])
    );
}

#[test]
fn the_figures_of_a_claim_about_time_stay_with_the_timings() {
    let document = judged(&["kind = 'reaches', column = 'time', value = 1e9"]);
    assert_eq!(
        (document.claims[0].verdict, &document.claims[0].as_published),
        (NotComparable, &Value::Missing)
    );
    assert!(document.timed_claims[0].as_published.is_numeric());
    assert!(document.timed_claims[0].remark.contains("In our runs it is met."));
}

#[test]
fn a_verdict_says_when_it_is_on_a_stand_in_and_absent_data_give_none() {
    let keys = ["'x'", "'y'", "'y', 'z'", "'z'"]
        .map(|data| format!("kind = 'reaches', column = 'accuracy', value = 1, data = [{data}]"));
    let text = format!(
        "format = 1\nruns = 5\nmissing-data-help = ''\nprotocols = {{ as-published = {{}}, nested = {{}} }}\n\
         data = [{{ name = 'x', sources = [{{ path = 'noise.csv', stand-in = '' }}] }}, {{ name = 'y', path = 'y.csv' }}, \
         {{ name = 'z', path = 'noise.csv' }}]\n{}\n{}",
        claims(&keys.each_ref().map(String::as_str)),
        method("a", "de")
    );
    let Document { claims, overview, .. } = Lab::new().plan(text).run(|_| {}).document();
    assert_eq!(
        Vec::from_iter(claims.iter().map(|claim| claim.verdict)),
        [MetOnStandIn, NotRun, NotComparable, Holds]
    );
    assert_eq!(
        overview,
        [
            "Of its 4 claims, 1 reproduces (1 also holds on unseen samples); on stand-in data 1 is met; 1 cannot be compared, and 1 lacks data or results."
        ]
    );
    assert_eq!(Vec::from_iter(claims.iter().map(|claim| claim.absent_data.concat())), ["", "y", "y", ""]);
}

#[test]
fn a_check_of_seeds_runs_only_what_the_verdicts_rest_on() {
    let (lab, claim) = (Lab::new(), claims(&["kind = 'reaches', column = 'accuracy', readings = ['other']"]));
    lab.write("printed.csv", "table,dataset,method,classifier,metric,value\n1,noise,a,,accuracy_pct,50\n");
    let methods = String::from_iter(
        [("a", "de"), ("a2", "gwo"), ("b", "ga")].map(|(name, search)| method(name, search)),
    );
    let text = format!(
        "{HEAD}published = 'printed.csv'\nprotocols = {{ as-published = {{}}, nested = {{}} }}\n\
         readings = [{{ name = 'other', basis = '', suffix = '2' }}]\n{claim}\n{methods}"
    );
    let whole = lab.plan(&text).run(|_| {}).document().claims.remove(0);
    let plan = lab.plan(&text).for_verdicts();
    let mut labels = Vec::from_iter(plan.cells(Shard::default()).iter().map(|cell| cell.label().to_owned()));
    labels.sort();
    assert_eq!(labels, ["a on noise, as published, runs 1-5", "a2 on noise, as published, runs 1-5"]);
    let part = plan.run(|_| {}).document().claims.remove(0);
    assert!(whole.support.is_some());
    assert_eq!((part.support, part.range), (whole.support, whole.range));
}

#[test]
fn a_source_can_keep_some_classes_and_fill_its_gaps() {
    let lab = Lab::new();
    let rows = (0..30).map(|row| {
        format!(
            "{},{}.5,{}\n",
            if row == 0 { String::new() } else { format!("{row}.25") },
            row % 7,
            ["x", "y", "z"][row % 3]
        )
    });
    lab.write("three.csv", format!("g1,g2,class\n{}", String::from_iter(rows)));
    let text = "format = 1\nruns = 5\nmethods = [{ name = 'a', recipe.model = 'nb' }]\n\
                data = [{ name = 'd', sources = [{ path = 'three.csv', classes = ['x', 'z'], fill-gaps = 100 }] }]";
    let document = lab.plan(text).run(|_| {}).document();
    assert_eq!(["classes", "gaps"].map(|column| cell(&document, "data", "d", column)), ["x 10, z 10", "0"]);
    let unknown =
        lab.plan_with(text.replace("'z'", "'w'"), &Choices::default(), &Toolbox::default()).err().unwrap();
    assert!(unknown.to_string().starts_with("data set d: there is no class `w`"), "{unknown}");
    lab.write("genes.txt", "g1\n");
    let listed = text.replace("fill-gaps = 100", "read.candidates = 'genes.txt'");
    let refusal = lab.plan_with(listed, &Choices::default(), &Toolbox::default()).err().unwrap();
    assert!(refusal.to_string().contains("a list of candidates"), "{refusal}");
}
