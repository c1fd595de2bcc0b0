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
fn a_validation_names_the_classes_that_it_lacks() {
    let desk = Desk::new();
    desk.write("train.csv", "x,class\n1.5,a\n2.5,a\n3.5,a\n4.5,b\n5.5,b\n6.5,b\n");
    desk.write("new.csv", "x,class\n1.5,a\n");
    desk.run("select train.csv --assess none --out o");
    assert!(desk.run("predict o new.csv").1.contains("no sample is labelled b"));
}
