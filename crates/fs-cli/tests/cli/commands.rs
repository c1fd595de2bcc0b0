//! `inspect`, `rank`, `evaluate` and `list`, and what every command does with bad input.

use serde_json::json;

use crate::support::Desk;

#[test]
fn inspect_counts_what_the_source_reports() {
    let seen = Desk::new().json("inspect @colon");
    assert_eq!([&seen["samples"], &seen["features"], &seen["missing"]], [62, 2000, 0]);
    assert_eq!(seen["classes"], json!({"normal": 22, "tumor": 40}));
}

#[test]
fn rank_puts_a_separator_first_and_a_constant_last() {
    let desk = Desk::new();
    desk.write("t.csv", "flat,noise,marker,class\n1,3,0,a\n1,1,0,a\n1,4,0,a\n1,1.5,5,b\n1,5,5,b\n1,2,5,b\n");
    let ranking = desk.json("rank t.csv --filter ig");
    assert_eq!(ranking[0], json!({"feature": "marker", "score": 1.0}));
    assert_eq!(ranking[2], json!({"feature": "flat", "score": 0.0}));
}

#[test]
fn sensitivity_and_specificity_follow_the_positive_class() {
    // The nearest neighbour is wrong for the tumour at 2.6, and for the normal at 2 beside it.
    let desk = Desk::new();
    desk.write(
        "t.csv",
        "x,class\n0,normal\n0.1,normal\n0.3,normal\n2,normal\n2.6,tumor\n9,tumor\n9.5,tumor\n",
    );
    let scores = |flags| {
        let scores = desk.json(&format!("evaluate t.csv --model knn:k=1 --cv loo {flags}"));
        (scores["positive"].clone(), scores["sensitivity"].clone(), scores["specificity"].clone())
    };
    assert_eq!(scores(""), (json!("tumor"), json!(2.0 / 3.0), json!(0.75)));
    assert_eq!(scores("--positive normal"), (json!("normal"), json!(0.75), json!(2.0 / 3.0)));
}

#[test]
fn list_gives_parameters_citations_and_reconstructions() {
    let desk = Desk::new();
    let listed = desk.json("list");
    let find = |kind: &str, name: &str| {
        listed[kind].as_array().unwrap().iter().find(|item| item["name"] == name).unwrap()
    };
    assert_eq!(find("models", "knn")["parameters"][0]["default"], "5");
    assert_eq!(find("searches", "gw-dto")["reconstruction"], true);
    assert!(desk.run("list searches").0.contains("Mirjalili"));
}

#[test]
fn bad_input_gets_a_message_that_names_the_cause() {
    let desk = Desk::new();
    desk.write("ragged.csv", "a,b,class\n1,2,x\n3,4,y\n5,x\n7,8,y\n");
    desk.write("one.csv", "a,b,class\n1,2,x\n3,4,x\n");
    desk.write("infinite.csv", "a,b,class\n1,2,x\n3,inf,y\n5,6,x\n7,8,y\n");
    desk.write("panel.json", "{");
    for (line, expected) in [
        ("select ragged.csv", &["ragged.csv", "line 4"][..]),
        ("select one.csv", &["one class"]),
        ("select infinite.csv", &["infinite.csv", "line 3", "`b`"]),
        ("select absent.csv", &["absent.csv"]),
        ("select example:wdbc --size 50", &["50", "30"]),
        ("select example:wdbc --include nothing", &["`nothing`"]),
        ("select example:wdbc --model knn:n=3", &["`n`", "it takes k"]),
        ("select example:wdbc --assess 1000", &["1000", "569"]),
        ("select example:wdbc --assess holdout:0.001", &["one class only"]),
        ("evaluate example:wdbc --features nothing", &["`nothing`"]),
        ("predict panel.json example:wdbc", &["panel.json", "damaged"]),
    ] {
        let message = desk.error(line);
        assert!(expected.iter().all(|part| message.contains(part)), "{line}: {message}");
    }
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_genesift"));
    let output = command.args(["rank", "example:wdbc"]).stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn completions_know_the_flags() {
    assert!(Desk::new().run("completions bash").0.contains("--max-size"));
}

#[test]
fn the_built_in_example_can_be_compared_on() {
    let desk = Desk::new();
    let (ranking, _) =
        desk.run("compare example:wdbc --methods ig --size 2 --runs 5 --evaluations 5 --out o");
    assert!(ranking.contains("example:wdbc") && desk.path("o/report.html").exists(), "{ranking}");
}

#[test]
fn rank_shows_all_features_if_there_are_fewer_than_asked_for() {
    assert_eq!(Desk::new().json("rank example:wdbc --keep 100").as_array().unwrap().len(), 30);
}

#[test]
fn an_exact_name_wins_and_then_a_unique_one_in_any_case() {
    let desk = Desk::new();
    let rows = (0..12).map(|row| format!("{}.5,{},{},{}\n", row % 5, row % 3, row % 4, ["a", "b"][row % 2]));
    desk.write("t.csv", format!("Age,CAT,Cat,class\n{}", String::from_iter(rows)));
    let included = |name| {
        desk.json(&format!("select t.csv --size 1 --assess none --include {name}"))["features"].clone()
    };
    assert_eq!([included("age"), included("Cat")], [json!(["Age"]), json!(["Cat"])]);
    assert!(desk.error("select t.csv --include cat").contains("`cat`"));
    assert_eq!(desk.json("evaluate t.csv --features AGE"), desk.json("evaluate t.csv --features Age"));
}

#[test]
fn flags_that_are_wrong_whatever_the_data_exit_with_2_and_other_failures_with_1() {
    let desk = Desk::new();
    for (line, code) in [
        ("select example:wdbc --size 0", 2),
        ("select example:wdbc --model foo", 2),
        ("select example:wdbc --metric foo", 2),
        ("select example:wdbc --assess none --permutations 9", 2),
        ("evaluate example:wdbc --model knn:n=1", 2),
        ("rank example:wdbc --filter foo", 2),
        ("compare example:wdbc --methods foo", 2),
        ("compare absent.csv --methods gwo", 1),
        ("select absent.csv", 1),
        ("select example:wdbc --size 50", 1),
    ] {
        assert_eq!(desk.command(line).output().unwrap().status.code(), Some(code), "{line}");
    }
}

#[test]
fn a_flag_that_has_no_effect_gets_a_note() {
    let desk = Desk::new();
    for method in ["--method auto", "--search rfe", "--filter anova"] {
        let line = format!("select example:wdbc {method} --size 2 --assess none --json");
        let (answer, notes) = desk.run(&format!("{line} --evaluations 5"));
        assert!(notes.contains("--evaluations has no effect"), "{notes}");
        let parsed: serde_json::Value = serde_json::from_str(&answer).unwrap();
        assert!(parsed["recipe"]["stages"][0]["evaluations"].is_null());
    }
    assert!(
        !desk.run("select example:wdbc --search de --evaluations 5 --assess none").1.contains("no effect")
    );
    assert!(desk.run("evaluate example:wdbc --metric auc").1.contains("--metric auc has no effect"));
    desk.run("compare @hepatitis --methods auto,gwo --evaluations 10 --runs 5");
}
