//! What `predict` says about new samples, and its external validation.

use serde_json::json;

use crate::support::Desk;

/// A desk with the panel `o`, of `Age` and `Smoker`: those over 50 are ill.
fn clinic() -> Desk {
    let desk = Desk::new();
    let row = |n: usize| {
        let (age, class) = if n.is_multiple_of(2) { (30 + n / 2, "healthy") } else { (55 + n / 2, "ill") };
        format!("{age}.123456,{},{class}\n", ["never", "former", "current"][n % 3])
    };
    desk.write("train.csv", format!("Age,Smoker,class\n{}", String::from_iter((0..40).map(row))));
    desk.run("select train.csv --size 2 --positive ill --out o");
    desk
}

#[test]
fn each_filled_value_is_named() {
    let desk = clinic();
    desk.write("new.csv", "id,age,smoker\nann,,never\nbob,60,vapes\ncy,35,never\ndee,,\n");
    let (_, notes) = desk.run("predict o new.csv");
    for part in [
        "`Age` for samples ann, dee",
        "`Smoker` for samples bob, dee",
        "every feature was filled for sample dee",
    ] {
        assert!(notes.contains(part), "{notes}");
    }
    let rows = &desk.json("predict o new.csv")["predictions"];
    assert_eq!(
        [0, 1, 2].map(|row| rows[row]["filled"].clone()),
        [json!(["Age"]), json!(["Smoker"]), json!([])]
    );
}

#[test]
fn a_feature_that_all_of_several_samples_lack_is_refused() {
    let desk = clinic();
    desk.write("empty.csv", "id,Age,Smoker\nann,,never\nbob,,former\n");
    assert!(desk.error("predict o empty.csv").contains("none of the 2 samples has a usable value for `Age`"));
    desk.write("coded.csv", "id,Age,Smoker\nann,40,0\nbob,60,1\n");
    assert!(desk.error("predict o coded.csv").contains("current, former, never"));
    desk.write("one.csv", "id,Age,Smoker\nann,,never\n");
    assert!(desk.run("predict o one.csv").1.contains("`Age` for sample ann"));
}

#[test]
fn a_value_far_out_is_traced_to_its_sample() {
    let desk = clinic();
    desk.write(
        "new.csv",
        "patient,Age,Smoker\nP1,40,never\nP1,610,never\nP2,75,never\nP3,50,never\nP4,60,never\n",
    );
    let (_, notes) = desk.run("predict o new.csv");
    assert!(
        notes.contains("`Age` is 610 for sample P1 (row 2), against 30.12 to 74.12 in training"),
        "{notes}"
    );
}

#[test]
fn the_validation_counts_patients_and_follows_the_positive_class() {
    let desk = clinic();
    // Four patients with three visits each; the last is ill at 31, and is missed.
    let patients = ["a,30,never,healthy", "b,35,never,healthy", "c,70,never,ill", "d,31,never,ill"];
    let visits = String::from_iter((0..12).map(|visit| format!("v{visit},{}\n", patients[visit % 4])));
    desk.write("new.csv", format!("sample,who,Age,Smoker,class\n{visits}"));
    let validation = |flags| desk.json(&format!("predict o new.csv {flags}"))["validation"].clone();

    // Wilson's interval for 3 of 4, and for 9 of 12.
    for (flags, patients, low) in [("--group who", 4, 0.3006), ("--id who", 4, 0.3006), ("", 12, 0.4677)] {
        let scores = validation(flags);
        assert_eq!(scores["patients"], patients);
        assert!((scores["interval"][0].as_f64().unwrap() - low).abs() < 1e-4, "{scores}");
    }
    assert_eq!(validation("")["sensitivity"], 0.5);
    assert_eq!(validation("--positive Healthy")["sensitivity"], 1.0);
    assert!(desk.error("predict o new.csv --positive nope").contains("its classes are healthy, ill"));
}

#[test]
fn scores_that_need_an_absent_class_are_left_out() {
    let desk = clinic();
    desk.write("new.csv", "Age,Smoker,class\n35,never,healthy\n");
    let (_, notes) = desk.run("predict o new.csv");
    assert!(
        notes.contains("no sample is labelled ill") && notes.contains("specificity        100.0%"),
        "{notes}"
    );
    assert!(!["balanced", "sensitivity", "F1", "MCC"].iter().any(|score| notes.contains(score)), "{notes}");
    assert!(desk.json("predict o new.csv")["validation"]["sensitivity"].is_null());
}

#[test]
fn no_reading_flag_is_ignored_in_silence() {
    let desk = clinic();
    assert!(desk.error("predict o train.csv --drop age,Nope").contains("cannot drop `Age`"));
    assert!(desk.error("predict o train.csv --drop Sm*").contains("cannot drop `Smoker`"));
    assert!(desk.run("predict o train.csv --drop Nope").1.contains("--drop has no effect"));
    assert!(desk.error("predict o train.csv --group Nope").contains("`Nope`"));
}

#[test]
fn a_panel_without_signal_and_a_call_against_the_larger_p_are_pointed_out() {
    let desk = Desk::new();
    // Each value of x has one rare sample and three common ones.
    let rows =
        (0..80).map(|row| format!("{},{}\n", row / 4 % 5, if row % 4 == 0 { "rare" } else { "common" }));
    desk.write("twins.csv", format!("x,class\n{}", String::from_iter(rows)));
    desk.run("select twins.csv --filter anova --model knn:k=3 --metric balanced-accuracy --out o");
    let (csv, notes) = desk.run("predict o twins.csv");
    assert!(notes.contains("no evidence of signal"), "{notes}");
    let rare = csv.lines().filter(|line| line.contains(",rare,")).count();
    assert!(rare > 0 && notes.contains(&format!("for {rare} of 80, `predicted` is not")), "{csv}{notes}");
    assert!(!clinic().run("predict o train.csv").1.contains("warning"));
}

#[test]
fn a_panel_of_counts_per_million_predicts_alike_at_any_depth() {
    let desk = Desk::new();
    let counts = |depth: usize| {
        let row = |row: usize| {
            let [marker, other, bulk] =
                [10 + row + 40 * (row % 2), 30 + row % 7, 900].map(|count| count * depth);
            format!("{marker},{other},{bulk},c{}\n", row % 2)
        };
        format!("marker,other,bulk,class\n{}", (0..20).map(row).collect::<String>())
    };
    desk.write("counts.csv", counts(1));
    desk.write("deeper.csv", counts(4));
    desk.write("alone.csv", "marker\n12\n");
    desk.run("select counts.csv --normalize cpm --size 1 --include marker --out panel");
    assert!(desk.read("panel/report.html").contains("divided by their total"));
    assert_eq!(desk.run("predict panel deeper.csv").0, desk.run("predict panel counts.csv").0);
    assert!(desk.error("predict panel alone.csv").contains("total over 3 features"));
    assert!(desk.error("predict panel counts.csv --normalize none").contains("--normalize cpm"));
}
