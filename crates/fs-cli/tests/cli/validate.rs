//! External validation, the operating point, and the files of both reports.

use fs_core::{OutcomeKind, Seed};
use fs_data::{Outcome, Planted};
use serde_json::{Value, json};

use crate::support::Desk;

const TRAINING: usize = 80;
const NEW: usize = 120;

/// A desk with `old.csv`, `new.csv` and `both.csv` from one source, and the panel `o` from the first.
fn cohorts(kind: OutcomeKind, flags: &str) -> Desk {
    let source = Planted { samples: TRAINING + NEW, features: 12, effect: 0.8, ..Planted::default() };
    let data = source.generate_for(kind, None, Seed(3)).unwrap();
    let (heading, outcome) = match kind {
        OutcomeKind::Classes => ("class", ""),
        OutcomeKind::Number => ("dose", "--label dose"),
        OutcomeKind::Survival => ("months,died", "--time months --event died"),
    };
    let line = |row: usize| {
        let truth = match data.outcome() {
            Outcome::Classes { labels, .. } => ["healthy", "tumor"][labels[row]].to_owned(),
            Outcome::Numbers(numbers) => numbers[row].to_string(),
            Outcome::Survival(own) => format!("{},{}", own.time[row], u8::from(own.event[row])),
        };
        let values =
            String::from_iter(data.table().values().row(row).iter().map(|value| format!("{value:.4},")));
        format!("GSM{},{},{values}{truth}\n", 5000 + row, ["f", "m", "m"][row % 3])
    };
    let (desk, genes) = (Desk::new(), String::from_iter((0..12).map(|gene| format!("g{gene},"))));
    for (name, rows) in
        [("old", 0..TRAINING), ("new", TRAINING..TRAINING + NEW), ("both", 70..TRAINING + NEW)]
    {
        desk.write(
            &format!("{name}.csv"),
            format!("sample,sex,{genes}{heading}\n{}", String::from_iter(rows.map(line))),
        );
    }
    desk.run(&format!(
        "select old.csv --drop sex --size 3 --assess 5 --permutations 0 --out o {outcome} {flags}"
    ));
    desk
}

fn column(csv: &str, name: &str) -> Vec<String> {
    let place = csv.lines().next().unwrap().split(',').position(|heading| heading == name).unwrap();
    csv.lines().skip(1).map(|line| line.split(',').nth(place).unwrap().to_owned()).collect()
}

fn numbers(csv: &str, name: &str) -> Vec<f64> {
    column(csv, name).iter().map(|cell| cell.parse().unwrap()).collect()
}

#[track_caller]
fn assert_near(found: &Value, wanted: f64) {
    assert!((found.as_f64().unwrap() - wanted).abs() < 1e-5, "{found}, not {wanted}");
}

#[test]
fn the_scores_are_those_of_the_printed_predictions() {
    let desk = cohorts(OutcomeKind::Classes, "");
    let found = desk.json("validate o new.csv --by sex --prevalence 0.02 --out v");
    let predicted = desk.run("predict o new.csv").0;
    assert_eq!(desk.read("v/predictions.csv"), predicted);
    let ill = Vec::from_iter(column(&desk.read("new.csv"), "class").iter().map(|class| class == "tumor"));
    let (risks, scores) = (numbers(&predicted, "p_tumor"), numbers(&predicted, "score"));
    let count = |test: &dyn Fn(usize) -> bool| (0..NEW).filter(|&row| test(row)).count() as f64;
    let (cases, controls) = (count(&|row| ill[row]), count(&|row| !ill[row]));

    let beaten =
        (0..NEW).filter(|&row| ill[row]).map(|case| count(&|row| !ill[row] && scores[row] < scores[case]));
    assert_near(&found["auc"], beaten.sum::<f64>() / (cases * controls));
    let sensitivity = count(&|row| ill[row] && scores[row] > 0.0) / cases;
    let false_alarms = count(&|row| !ill[row] && scores[row] > 0.0) / controls;
    assert_near(&found["sensitivity"], sensitivity);
    assert_near(
        &found["predictive_values"]["ppv"]["value"],
        sensitivity / (sensitivity + 49.0 * false_alarms),
    );

    let calibration = &found["calibration"][0];
    assert_near(&calibration["predicted"], risks.iter().sum::<f64>() / NEW as f64);
    assert_near(&calibration["observed"], cases / NEW as f64);
    let treated = |is_ill: bool| count(&|row| ill[row] == is_ill && risks[row] >= 0.2) / NEW as f64;
    assert_near(&calibration["net_benefit"][19]["panel"], treated(true) - treated(false) / 4.0);

    let sizes =
        [0, 1].map(|own| json!([found["subgroups"][own]["name"], found["subgroups"][own]["samples"]]));
    assert_eq!(sizes, [json!(["f", 40]), json!(["m", 80])]);
    assert_eq!(found["characteristics"][0], json!({ "name": "Samples", "training": TRAINING, "new": NEW }));
}

#[test]
fn a_validation_tells_what_the_genes_add_to_a_covariate() {
    // A line through one covariate explains its squared correlation with the outcome.
    let desk = cohorts(OutcomeKind::Number, "--covariates g0 --scale standard");
    let (found, new) = (desk.json("validate o new.csv"), desk.read("new.csv"));
    let centred = |name: &str| {
        let values = numbers(&new, name);
        Vec::from_iter(values.iter().map(|value| value - values.iter().sum::<f64>() / NEW as f64))
    };
    let (x, y) = (centred("g0"), centred("dose"));
    let product = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let explained = product(&x, &y).powi(2) / product(&x, &x) / product(&y, &y);
    let alone = found["added_value"]["alone"].as_f64().unwrap();
    assert_near(&json!(alone), explained);
    assert_near(&found["added_value"]["difference"], found["r2"].as_f64().unwrap() - alone);

    for kind in [OutcomeKind::Classes, OutcomeKind::Survival] {
        let desk = cohorts(kind, "--covariates g0");
        let text = desk.run("validate o new.csv").0;
        assert!(text.contains(" to g0: the score is "), "{text}");
        assert_eq!(text.contains("has a hazard ratio of"), kind == OutcomeKind::Survival);
    }
}

#[test]
fn with_one_gene_the_adjusted_hazard_ratio_has_that_genes_wald_statistic() {
    // The risk is then a line in the gene and the covariate, so both regressions span the same model.
    let desk = cohorts(OutcomeKind::Survival, "");
    let select = "--time months --event died --drop sex --covariates g0 --include g1 --size 1 --scale standard --assess none";
    desk.run(&format!("select old.csv {select} --out one"));
    desk.run(&format!("select new.csv {select} --out direct"));
    let wald = |ratio: f64, high: f64| (ratio.ln() / (high / ratio).ln()).abs();
    let (found, direct) = (desk.json("validate one new.csv"), desk.read("direct/features.csv"));
    let (ratio, high) =
        (&found["adjusted_hazard_ratio"]["value"], &found["adjusted_hazard_ratio"]["interval"][1]);
    let wanted = wald(numbers(&direct, "hazard_ratio")[1], numbers(&direct, "high")[1]);
    assert!((wald(ratio.as_f64().unwrap(), high.as_f64().unwrap()) - wanted).abs() < 1e-3);
}

#[test]
fn times_and_covariates_in_other_units_are_named() {
    let desk = cohorts(OutcomeKind::Survival, "");
    // Ages run from 50 to 69, so their median is 59.5.
    let write = |name: &str, source: &str, per_year: usize, per_month: f64| {
        let csv = desk.read(source);
        let [ids, g0, g1, died] = ["sample", "g0", "g1", "died"].map(|name| column(&csv, name));
        let line = |(row, months): (usize, f64)| {
            let (age, time) = ((50 + row * 7 % 20) * per_year, months * per_month);
            format!("{},{age},{},{},{time},{}\n", ids[row], g0[row], g1[row], died[row])
        };
        let lines = String::from_iter(numbers(&csv, "months").into_iter().enumerate().map(line));
        desk.write(name, format!("sample,age,g0,g1,time,died\n{lines}"));
    };
    write("a.csv", "old.csv", 1, 1.0);
    write("b.csv", "new.csv", 1, 1.0);
    write("c.csv", "new.csv", 12, 30.0);
    let flags = "--time time --event died --covariates age --size 1 --assess none";
    desk.run(&format!("select a.csv {flags} --out aged"));
    for (line, medians) in [
        (format!("select a.csv FILE {flags}"), "59.5 in a, but 714 in c"),
        ("validate aged FILE --align cohort".to_owned(), "59.5 in training, but 714 in this cohort"),
    ] {
        let [alike, unlike] = ["b.csv", "c.csv"].map(|file| desk.run(&line.replace("FILE", file)).1);
        assert!(!alike.contains("different units"), "{alike}");
        assert!(
            unlike.contains(&format!("`age` may be in different units: its median is {medians}")),
            "{unlike}"
        );
        assert!(unlike.contains("time` may be in different units"), "{unlike}");
    }
}

#[test]
fn a_validation_says_when_the_aim_of_the_threshold_is_missed() {
    let desk = cohorts(OutcomeKind::Classes, "--sensitivity 0.9");
    assert!(desk.run("validate o new.csv").0.contains("set for a sensitivity of 90%."));
    desk.write(
        "swapped.csv",
        desk.read("new.csv").replace("tumor", "?").replace("healthy", "tumor").replace('?', "healthy"),
    );
    assert!(
        desk.run("validate o swapped.csv")
            .0
            .contains("set for a sensitivity of 90%, which this cohort misses.")
    );
}

#[test]
fn aligning_warns_if_it_changes_the_calls_of_samples_that_were_on_scale() {
    let desk = cohorts(OutcomeKind::Classes, "");
    let new = desk.read("new.csv");
    desk.write("ill.csv", Vec::from_iter(new.lines().filter(|line| !line.ends_with("healthy"))).join("\n"));
    let warns =
        |file: &str| desk.run(&format!("predict o {file} --align cohort")).1.contains("aligning changed");
    assert!(warns("ill.csv") && !warns("old.csv"));
}

#[test]
fn zeros_and_ones_have_the_hazard_ratio_of_a_category() {
    let desk = cohorts(OutcomeKind::Survival, "");
    desk.write("flags.csv", desk.read("old.csv").replace(",f,", ",0,").replace(",m,", ",1,"));
    let ratio = |file: &str| {
        desk.run(&format!(
            "select {file} --time months --event died --covariates sex --size 1 --assess none --out h --force"
        ));
        numbers(&desk.read("h/features.csv"), "hazard_ratio")[0]
    };
    assert!((ratio("flags.csv") - ratio("old.csv")).abs() < 1e-4);
}

#[test]
fn every_outcome_gets_a_report_whose_links_lead_to_files() {
    for (kind, parts) in [
        (OutcomeKind::Classes, "Decision curve|Confusion matrix|ROC curve"),
        (OutcomeKind::Number, "Predictions against the outcome"),
        (OutcomeKind::Survival, "Decision curve|log-rank|Follow-up time"),
    ] {
        let desk = cohorts(kind, "");
        let found = desk.json("validate o new.csv --by sex --out v");
        let slope = &found["calibration"][0]["slope"]["interval"];
        assert!(slope[0].as_f64() > Some(0.0), "{kind}: {slope}");
        let page = desk.read("v/report.html");
        for part in parts.split('|').chain(["Calibration intercept and slope", "By sex", "The two cohorts"]) {
            assert!(page.contains(part), "{kind}: {part}");
        }
        assert!(desk.path("o/calculator.xlsx").is_file() && desk.path("o/folds.csv").is_file());
        for folder in ["o", "v"] {
            let page = desk.read(&format!("{folder}/report.html"));
            let links = page.split("href=\"").skip(1).map(|rest| rest.split('"').next().unwrap());
            links
                .filter(|link| !link.starts_with('#'))
                .for_each(|link| assert!(desk.path(folder).join(link).is_file()));
        }
    }
}

#[test]
fn samples_from_training_are_left_out_whatever_they_are_called() {
    let desk = cohorts(OutcomeKind::Classes, "");
    let clean = desk.json("validate o new.csv");
    assert_eq!(clean["in_training"]["same_values"], json!([]));
    desk.write("renamed.csv", desk.read("both.csv").replace("GSM", "X"));
    let (mixed, notes) = (desk.json("validate o renamed.csv"), desk.run("validate o renamed.csv").1);
    assert_eq!((&mixed["samples"], &mixed["auc"]), (&json!(NEW), &clean["auc"]));
    assert!(notes.contains("found 10 samples from training, left out: `X5070`"), "{notes}");
    assert!(desk.run("validate o old.csv").0.starts_with("This is no external validation"));

    desk.write("namesake.csv", desk.read("new.csv").replace("GSM5100", "GSM5001"));
    assert_eq!(desk.json("validate o namesake.csv")["in_training"]["same_name"], json!(["GSM5001"]));
}

#[test]
fn strangers_with_the_same_few_values_are_not_taken_for_training_samples() {
    let desk = Desk::new();
    let table = |step: usize| {
        let row = |row: usize| {
            format!("{},{},c{}\n", (row * step / 7) % 2, row % 3, (row * step / 7 + row / 50) % 2)
        };
        format!("smoker,grade,class\n{}", String::from_iter((0..60).map(row)))
    };
    desk.write("old.csv", table(3));
    desk.write("new.csv", table(5));
    desk.run("select old.csv --size 2 --assess none --out o");
    assert_eq!(desk.json("validate o new.csv")["in_training"]["same_values"], json!([]));
    assert!(desk.run("validate o old.csv").1.contains("found 60 samples from training"));
}

#[test]
fn a_cohort_of_mostly_cases_is_told_that_its_probabilities_are_too_low() {
    let desk = cohorts(OutcomeKind::Classes, "");
    let new = desk.read("new.csv");
    let kept = new.lines().enumerate().filter(|(row, line)| row % 6 == 0 || line.ends_with("tumor"));
    desk.write("ill.csv", String::from_iter(kept.map(|(_, line)| format!("{line}\n"))));
    assert!(desk.run("validate o ill.csv").0.contains("The predictions are too low"));
    assert!(desk.run("predict o ill.csv").1.contains("The predictions are too low"));

    desk.write(
        "cases.csv",
        String::from_iter(new.split_inclusive('\n').filter(|line| !line.contains("healthy"))),
    );
    let found = desk.json("validate o cases.csv --out v");
    assert!(found["sensitivity"].is_f64() && found["specificity"].is_null() && found["auc"].is_null());
}

#[test]
fn what_cannot_be_validated_is_refused_with_its_cause() {
    let desk = cohorts(OutcomeKind::Classes, "");
    desk.write("unlabelled.csv", desk.read("new.csv").replace("class", "colour"));
    desk.write("recoded.csv", desk.read("new.csv").replace("tumor", "T").replace("healthy", "N"));
    desk.run("validate o new.csv --by g0 --out v");
    for (line, cause) in [
        ("validate o unlabelled.csv", "--label"),
        ("validate o recoded.csv", "none of the panel's classes"),
        ("validate o new.csv --by sample", "120 subgroups"),
        ("validate o new.csv --prevalence 5", "such as 0.9"),
        ("validate o new.csv --out o --force", "holds a selection"),
        ("validate o new.csv --out v", "--force"),
        ("select old.csv --sensitivity 90", "such as 0.9"),
        ("select old.csv --label g0 --specificity 0.9", "does not work with the outcome"),
        ("select @srbct --sensitivity 0.9", "--positive"),
    ] {
        let message = desk.error(line);
        assert!(message.contains(cause), "{line}: {message}");
    }
    assert!(desk.read("v/tables/subgroups.csv").contains("above"));
    desk.run("validate o new.csv --out v --force");
    assert!(!desk.path("v/figures/subgroups.svg").exists());
}

#[test]
fn a_wanted_rate_sets_the_threshold_of_the_panel_and_of_every_fold() {
    for (rate, other) in [("sensitivity", "specificity"), ("specificity", "sensitivity")] {
        let desk = cohorts(OutcomeKind::Classes, &format!("--{rate} 0.95"));
        let summary: Value = serde_json::from_str(&desk.read("o/summary.json")).unwrap();
        for scores in [&summary["held_out"], &desk.json("validate o new.csv")] {
            assert!(
                scores[rate].as_f64() > Some(0.85) && scores[other].as_f64() < Some(0.7),
                "{rate}: {scores}"
            );
            assert!(scores["intervals"][rate][0].as_f64() < scores[rate].as_f64());
        }
        let (threshold, predicted) =
            (summary["resolved"]["threshold"]["score"].as_f64(), desk.run("predict o new.csv").0);
        let mut calls = column(&predicted, "predicted").into_iter().zip(numbers(&predicted, "score"));
        assert!(calls.all(|(class, score)| (class == "tumor") == (Some(score) > threshold)));
    }
}

#[test]
fn survival_that_cannot_be_scored_is_named_and_still_predicted() {
    let desk = cohorts(OutcomeKind::Survival, "");
    let new = desk.read("new.csv");
    desk.write("censored.csv", new.replace(",1\n", ",0\n"));
    assert!(desk.error("validate o censored.csv").contains("nobody outlasted an event"));
    assert_eq!(desk.run("predict o censored.csv").0, desk.run("predict o new.csv").0);

    desk.write("lone.csv", new.replacen(",f,", ",other,", 1));
    assert!(desk.run("validate o lone.csv --by sex").1.contains("`other` has too few outcomes"));
    assert_eq!(desk.json("validate o lone.csv --by sex")["subgroups"].as_array().map(Vec::len), Some(2));
}
