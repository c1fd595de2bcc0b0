//! `select`.

use crate::support::Desk;

const FILES: [&str; 5] = ["panel.json", "summary.json", "features.csv", "predictions.csv", "report.html"];

#[test]
fn a_panel_is_named_assessed_saved_and_used() {
    let desk = Desk::new();
    let (text, _) = desk.run("select @colon --filter ig --keep 5% --search de --model knn --out o");
    assert!(["Hsa.", "eld-out", "optimistic"].iter().all(|part| text.contains(part)), "{text}");

    let (csv, notes) = desk.run("predict o/panel.json @colon");
    assert_eq!(csv.lines().next(), Some("sample,predicted,p_normal,p_tumor,score"));
    assert_eq!(csv.lines().count(), 63);
    assert!(notes.contains("external validation"), "{notes}");
}

#[test]
fn the_json_has_the_documented_keys() {
    let desk = Desk::new();
    let answer = desk.json("select example:wdbc --search gwo --size 4 --evaluations 123 --assess 3");
    assert_eq!(
        (answer["features"].as_array().unwrap().len(), &answer["search"]["evaluations"]),
        (4, &123.into())
    );
    let held_out = &answer["held_out"];
    for score in
        [&answer["stability"], &held_out["accuracy"], &held_out["auc"], &answer["search"]["accuracy"]]
    {
        assert!(score.is_number(), "{answer}");
    }
    let ordered = [&held_out["interval"][0], &held_out["balanced_accuracy"], &held_out["interval"][1]];
    assert!(ordered.map(|score| score.as_f64().unwrap()).is_sorted());
    assert!(desk.json("select example:wdbc --assess none")["held_out"].is_null());
}

#[test]
fn files_are_identical_at_any_thread_count_and_vector_width() {
    let desk = Desk::new();
    for (index, flags) in [
        "@colon --assess 3",
        "@heart-cleveland --assess 3",
        "@srbct --filter relief --search hho --model svm --evaluations 100 --assess 3",
        "@colon --search gwo --model knn --evaluations 200 --assess 3",
        "@srbct --filter mrmr --keep 40 --search pso --model nb --evaluations 200 --assess 3",
        "@hepatitis --search ga --model rf:trees=10 --balance smote --evaluations 20 --assess 2",
        "@wobc --method gahba-dnn --evaluations 5 --assess 2",
    ]
    .iter()
    .enumerate()
    {
        desk.run(&format!("select {flags} --threads 2 --out wide{index}"));
        desk.command(&format!("select {flags} --threads 1 --out narrow{index}"))
            .env("GENESIFT_SIMD", "avx2")
            .assert()
            .success();
        for file in FILES {
            assert!(
                desk.read(&format!("wide{index}/{file}")) == desk.read(&format!("narrow{index}/{file}")),
                "{flags}: {file}"
            );
        }
    }
}

#[test]
fn earlier_results_are_not_overwritten_unasked() {
    let desk = Desk::new();
    desk.run("select example:wdbc --size 2 --assess none --out o");
    let before = desk.read("o/panel.json");
    assert!(desk.error("select example:wdbc --size 3 --assess none --out o").contains("--force"));
    assert_eq!(desk.read("o/panel.json"), before);
    desk.run("select example:wdbc --size 3 --assess none --out o --force");
    assert_ne!(desk.read("o/panel.json"), before);
}

#[test]
fn the_recorded_command_repeats_the_run() {
    let desk = Desk::new();
    let first =
        desk.json("select example:wdbc --search=de --seed=5 --threads 1 --evaluations 100 --assess 2");
    let command = first["data"]["command"].as_str().unwrap();
    assert_eq!(desk.json(command.strip_prefix("genesift ").unwrap()), first);
}

#[test]
fn a_recipe_file_equals_its_flags_however_it_was_saved() {
    let desk = Desk::new();
    let recipe =
        "\u{feff}model = \"NB\"\r\n[[stages]]\r\nfilter = \"ig\"\r\nkeep = 10\r\nsearch = \"de\"\r\n";
    desk.write("utf8.toml", recipe);
    desk.write("utf16.toml", Vec::from_iter(recipe.encode_utf16().flat_map(u16::to_le_bytes)));
    let expected = desk.json("select example:wdbc --filter ig --keep 10 --search de --model nb --assess 2");
    for file in ["utf8.toml", "utf16.toml"] {
        let answer = desk.json(&format!("select example:wdbc --recipe {file} --assess 2"));
        assert_eq!(
            (&answer["features"], &answer["held_out"]),
            (&expected["features"], &expected["held_out"])
        );
    }
}

#[test]
fn without_signal_the_first_line_says_so() {
    let desk = Desk::new();
    let rows = (0..40).map(|row| format!("{},{},{}\n", row / 2 % 7, row / 2 % 5, ["a", "b"][row % 2]));
    desk.write("twins.csv", format!("g1,g2,class\n{}", String::from_iter(rows)));
    let (text, _) = desk.run("select twins.csv");
    assert!(text.lines().next().unwrap().to_lowercase().contains("no evidence of signal"), "{text}");
}

#[test]
fn a_search_that_optimises_auc_reports_it() {
    // The marker parts the classes, so the AUC is 1 although the fitness, which weighs size, is not 0.
    let desk = Desk::new();
    let rows = (0..30).map(|row| format!("{},{},{}\n", row % 2 * 100 + row, row % 7, ["a", "b"][row % 2]));
    desk.write("t.csv", format!("marker,noise,class\n{}", String::from_iter(rows)));
    let flags = "t.csv --metric auc --evaluations 20";
    assert_eq!(desk.json(&format!("select {flags} --search gwo"))["search"]["auc"], 1.0);
    assert!(desk.run(&format!("select {flags} --search gwo")).0.contains("AUC 1.00) is optimistic"));
    let (ranking, _) = desk.run(&format!("compare {flags} --methods gwo --runs 5"));
    assert!(ranking.contains("held-out AUC  search score"), "{ranking}");
}
