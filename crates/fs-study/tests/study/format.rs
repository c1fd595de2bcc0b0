use fs_select::Toolbox;
use fs_study::{Choices, Plan, Shard};

use crate::support::{HEAD, Lab, cell, method, noise};

fn labels(plan: &Plan) -> Vec<String> {
    let mut labels = Vec::from_iter(plan.cells(Shard::default()).iter().map(|cell| cell.label().to_owned()));
    labels.sort();
    labels
}

fn error(lab: &Lab, text: impl AsRef<[u8]>) -> String {
    lab.plan_with(text, &Choices::default(), &Toolbox::default()).err().expect("an error").to_string()
}

const VALID: &str = "format = 1
runs = 5
[[data]]
name = 'noise'
path = 'noise.csv'
[grid]
search = ['gwo', 'de']
[[methods]]
name = '{search}'
recipe.model = 'knn'
[[methods.recipe.stages]]
search = '{search}'
evaluations = 20
[[sections]]
title = 'Scores'
[[sections.show]]
kind = 'scores'
id = 'table'
title = 'Table'
methods = ['gwo']
columns = ['best accuracy']
";

#[test]
fn a_mistake_is_reported_with_its_line() {
    let lab = Lab::new();
    for (right, wrong, expected) in [
        ("format = 1", "format = 3\nnew = 1", "line 1: this is format 3"),
        ("format = 1", "", "line 1: `format` is missing"),
        ("runs", "rnus", "line 2: unknown field `rnus`"),
        ("runs = 5", "runs = 0", "`runs` is 0"),
        ("'noise.csv'", "'nose.csv'", "line 3: data set noise is not at"),
        ("'de'", "'ed'", "line 7: unknown"),
        ("name = '{search}'", "name = 'one'", "line 8: two methods are named one"),
        ("'knn'", "'knn:kk=3'", "line 10: `knn` has no parameter `kk`"),
        ("search = '{search}'", "search = '{serch}'", "line 12: unknown variable `{serch}`"),
        ("evaluations", "evalutions", "line 13: unknown field `evalutions`"),
        ("= 20", "= = 20", "line 13:"),
        ("'scores'", "'score'", "line 17: unknown variant `score`"),
        ("['gwo']", "['gow']", "line 20: there is no method `gow`"),
        ("best accuracy", "best acuracy", "line 21: unknown variant `acuracy`"),
        ("[grid]", "[protocols.nested]\nfolds = 1\n[grid]", "line 7: only the nested protocol"),
    ] {
        let message = error(&lab, VALID.replacen(right, wrong, 1));
        assert!(message.contains("trial.toml, line") && message.contains(expected), "{wrong}: {message}");
    }
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let (lab, windows) = (Lab::new(), format!("\u{feff}{}", VALID.replace('\n', "\r\n")));
    let expected = ["de on noise, nested, runs 1-5", "gwo on noise, nested, runs 1-5"];
    let utf16 = |bytes: fn(u16) -> [u8; 2]| Vec::from_iter(windows.encode_utf16().flat_map(bytes));
    for bytes in
        [VALID.into(), windows.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
    {
        assert_eq!(labels(&lab.plan(bytes)), expected);
    }
    assert!(error(&lab, b"format = 1\ntitle = '\xb5g'").contains("line 2: this is not UTF-8"));
}

#[test]
fn a_profile_sets_runs_and_nested_runs_make_whole_repeats() {
    let lab = Lab::new();
    let text = format!(
        "{HEAD}protocols = {{ as-published = {{}}, nested.folds = 4 }}\nprofiles.big.runs = 6\n{}",
        method("a", "de")
    );
    let plan = |profile: &str| {
        lab.plan_with(
            &text,
            &Choices { profile: Some(profile.to_owned()), ..Choices::default() },
            &Toolbox::default(),
        )
    };
    let expected =
        ["as published, runs 1-5", "as published, runs 6-6", "nested, runs 1-4", "nested, runs 5-8"];
    assert_eq!(labels(&plan("big").unwrap()), expected.map(|runs| format!("a on noise, {runs}")));
    assert!(plan("huge").err().unwrap().to_string().ends_with("choose from default, big"));
}

#[test]
fn absent_data_fall_back_to_a_named_stand_in_which_a_users_file_replaces() {
    let lab = Lab::new();
    let text = format!(
        "format = 1\nruns = 5\nmissing-data-help = 'Fetch it.'\ndata = [{{ name = 'gone', path = 'gone.csv' }}, \
         {{ name = 'lung', sources = [{{ path = 'lung.csv' }}, {{ path = 'noise.csv', stand-in = 'noise' }}] }}]\n{}",
        method("a", "de")
    );
    let plan = lab.plan(&text);
    assert_eq!(
        plan.warnings(),
        ["Absent, and left out: gone. Fetch it.", "Stand-in for lung: noise. Fetch it."]
    );
    assert_eq!(cell(&plan.run(|_| {}).document(), "data", "lung (stand-in)", "file"), "noise.csv");

    lab.write("mine.csv", noise(2));
    let own =
        |name: &str| Choices { data: [(name.to_owned(), lab.path("mine.csv"))].into(), ..Choices::default() };
    let plan = lab.plan_with(&text, &own("lung"), &Toolbox::default()).unwrap();
    assert_eq!(cell(&plan.run(|_| {}).document(), "data", "lung", "file"), "mine.csv");
    let unknown = lab.plan_with(&text, &own("lugn"), &Toolbox::default()).err().unwrap();
    assert!(unknown.to_string().ends_with("choose from gone, lung"));
}

#[test]
fn a_recipe_with_no_search_needs_a_split_to_be_scored_as_published() {
    let text =
        format!("{HEAD}protocols.as-published = {{}}\n[[methods]]\nname = 'all'\nrecipe.model = 'nb'\n");
    assert!(error(&Lab::new(), text).contains("line 5: with no search"));
}
