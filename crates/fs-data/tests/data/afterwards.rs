//! The outcome, and the columns that are known only afterwards.

use fs_data::{OutcomeKind, Reason, Role};

use super::schema::{halves, list, measured, months, role, survival, table};
use super::*;

#[test]
fn follow_up_times_are_no_features() {
    let cases = [
        ("OS_MONTHS", "OS_STATUS", ["0:LIVING", "1:DECEASED"]),
        ("Survival Months", "class", ["Alive", "Dead"]),
        ("time", "class", ["nonrecurrent", "recurrent"]),
        ("Time", "Outcome", ["N", "R"]),
        ("futime", "fustat", ["0", "1"]),
        ("days_to_last_contact", "vital_status", ["0", "1"]),
        ("follow-up", "relapse", ["no", "yes"]),
        ("OS.time", "OS", ["0", "1"]),
        ("months on study", "death", ["0", "1"]),
        ("OS (mo)", "OS status", ["Alive", "Dead"]),
        ("dfs_t", "dfs_e", ["0", "1"]),
        ("N_Days", "Status", ["C", "D"]),
        ("TTP", "progression", ["0", "1"]),
        ("overallsurvival", "death", ["0", "1"]),
        ("disease-free interval", "class", ["good", "poor"]),
        ("days_to_mets", "metastasis", ["no", "yes"]),
        ("graft_days", "graft_failure", ["0", "1"]),
        ("length of follow-up", "class", ["survivor", "non-survivor"]),
        ("time", "prognosis", ["good", "poor"]),
    ];
    for (time, label, [first, second]) in cases {
        let text = table(
            40,
            &[("age_years", &months), (time, &months), ("x", &measured), (label, &halves(first, second))],
        );
        let found = reading_with(&text, &labelled_by(label));
        assert_eq!(
            (names(&found.data), role(&found, time).1),
            (vec!["age_years", "x"], Reason::FollowUp),
            "{time}"
        );
        assert_mentions(&told(&found.notes), &[time, "--as-feature"]);
        assert_eq!(told(&found.notes).contains("--event"), time != "disease-free interval", "{time}");
        for options in [
            ReadOptions { as_feature: list(time), ..labelled_by(label) },
            ReadOptions { literal: true, ..labelled_by(label) },
        ] {
            assert_eq!(names(&reading_with(&text, &options).data), ["age_years", time, "x"]);
        }
    }
}

#[test]
fn a_duration_is_a_feature_beside_a_diagnosis_or_beside_the_true_follow_up() {
    let text =
        table(40, &[("time", &months), ("symptom days", &months), ("class", &halves("tumor", "normal"))]);
    assert_eq!(names(&reading(text).data), ["time", "symptom days"]);
    let text =
        table(40, &[("time", &months), ("symptom days", &months), ("class", &halves("alive", "dead"))]);
    assert_eq!(names(&reading(text).data), ["symptom days"]);
}

#[test]
fn a_measurement_is_no_follow_up_time_for_a_word_in_its_heading() {
    let expression = |row: usize| format!("{}.25", 6 + row * 3 % 4 + row / 8);
    let columns: [(&str, &dyn Fn(usize) -> String); 6] = [
        ("EFS", &expression),
        ("survivin", &months),
        ("vital capacity", &months),
        ("steps per day", &months),
        ("QT interval", &months),
        ("death", &halves("0", "1")),
    ];
    assert_eq!(reading_with(table(40, &columns), &labelled_by("death")).data.table().n_features(), 5);
}

#[test]
fn other_outcomes_of_the_labels_family_are_no_features() {
    let flag = |row: usize| (row % 2).to_string();
    let text = table(
        40,
        &[
            ("OS_STATUS", &halves("0:LIVING", "1:DECEASED")),
            ("DFS_STATUS", &flag),
            ("DFS_MONTHS", &months),
            ("last seen", &|row| ["Alive", "Dead"][row % 2].to_owned()),
            ("ER_STATUS", &flag),
            ("recurrence score", &months),
        ],
    );
    assert_eq!(names(&reading_with(text, &labelled_by("OS_STATUS")).data), ["ER_STATUS", "recurrence score"]);
}

#[test]
fn dates_in_any_usual_spelling_are_no_features() {
    let spellings = [
        "202303D",
        "D032023",
        "202303D0830",
        "D Mar 2023",
        "\"March D, 2023\"",
        "DMAR2023",
        "2023/03/D 08:30",
        "D.03.23",
        "\"Mon, D Mar 2023\"",
        "D. März 2023",
        "2023年3月D日",
        "20D-03",
        "Mar-20D",
        "450D",
        "16800D000",
        "16800D000000",
        "2303D",
        "20D03",
        "Jun-D",
        "D-Apr",
        "2023-WD",
        "20D",
        "450D.25",
    ];
    for spelling in spellings {
        let date = |row: usize| spelling.replacen('D', &format!("{:02}", 1 + row * 5 % 28), 1);
        let found = reading(table(40, &[("x", &measured), ("when", &date), ("class", &halves("a", "b"))]));
        assert_eq!(role(&found, "when"), (Role::Ignored, Reason::Dates), "{spelling}");
    }
    for heading in ["scan date", "year of diagnosis"] {
        let text = table(
            40,
            &[("x", &measured), (heading, &|row| (2001 + row % 9).to_string()), ("class", &halves("a", "b"))],
        );
        assert_eq!(names(&reading(text).data), ["x"], "{heading}");
    }
}

#[test]
fn serial_numbers_are_no_features_under_any_heading() {
    let serials: [&dyn Fn(usize) -> usize; 5] = [
        &|row| 1000 + row * row,
        &|row| 900 - 3 * row,
        &|row| 500 + row * 17 % 60,
        &|row| [5000, 100][row / 30] + 13 * row,
        &|row| [1000, 2000][row / 30] + row * 7 % 30,
    ];
    for serial in serials {
        let serial = &|row| serial(row).to_string();
        let found = reading(table(60, &[("x", &measured), ("Lfd", serial), ("class", &halves("a", "b"))]));
        assert_eq!((names(&found.data), role(&found, "Lfd").1), (vec!["x"], Reason::Serial));
    }
}

#[test]
fn the_positive_class_is_the_disease_or_the_event_even_if_it_is_the_commoner() {
    let pairs = [
        ["Solid Tissue Normal", "Primary Tumor"],
        ["0:LIVING", "1:DECEASED"],
        ["0:DiseaseFree", "1:Recurred/Progressed"],
        ["no-recurrence-events", "recurrence-events"],
        ["nonresponder", "responder"],
        ["unaffected", "affected"],
        ["tumor-adjacent normal", "tumor"],
        ["healthy donor", "sepsis"],
        ["cirrhosis", "carcinoma"],
        ["B", "M"],
        ["-1", "1"],
        ["-", "+"],
        ["ER-", "ER+"],
        ["adjacent", "HCC"],
        ["wild-type", "mutant"],
    ];
    for [negative, positive] in pairs {
        let text = table(24, &[("x", &measured), ("class", &halves(positive, negative))]);
        let data = reading(text).data;
        assert_eq!(data.classes()[data.positive().unwrap()], positive);
    }
}

#[test]
fn a_plain_survival_pair_is_a_question_with_survival_first() {
    for (time, event) in [
        ("time", "status"),
        ("time", "event"),
        ("OS_MONTHS", "OS_STATUS"),
        ("OS.time", "OS"),
        ("futime", "fustat"),
    ] {
        let message = refusal(table(40, &[(time, &months), (event, &halves("0", "1")), ("x", &measured)]));
        let (survival, status) = (
            message.find(&format!("--time {time} --event {event}")),
            message.find(&format!("--label {event}")),
        );
        assert!(survival.is_some() && survival < status, "{message}");
    }
}

#[test]
fn events_are_read_in_any_plain_code() {
    let with = |censored, event| {
        table(30, &[("time", &months), ("status", &halves(censored, event)), ("x", &measured)])
    };
    for [censored, event] in [
        ["0", "1"],
        ["1", "2"],
        ["0.0", "1.0"],
        ["Alive", "Dead"],
        ["censored", "event"],
        ["FALSE", "TRUE"],
        ["no", "yes"],
        ["0:LIVING", "1:DECEASED"],
    ] {
        let data = reading_with(with(censored, event), &survival()).data;
        let found = data.outcome().survival().unwrap();
        assert!(found.event.iter().copied().eq((0..30).map(|row| row >= 20)), "{event}");
        assert_eq!((found.time[1], names(&data)), (13.25, vec!["x"]));
    }
    assert_mentions(&refusal_with(with("A", "D"), &survival()), &["--positive A", "--positive D"]);
    let chosen = reading_with(with("1", "2"), &ReadOptions { positive: Some("1".into()), ..survival() });
    assert_eq!(chosen.data.outcome().survival().unwrap().n_events(), 20);
    let censored = ReadOptions { event: Some("censored".into()), ..survival() };
    assert_mentions(
        &refusal_with(with("0", "1").replace("status", "censored"), &censored),
        &["--positive 0"],
    );
}

#[test]
fn unusable_survival_is_refused_and_a_row_without_it_is_left_out() {
    let with = |time: &dyn Fn(usize) -> String, n_events: usize| {
        table(
            30,
            &[("time", time), ("status", &|row| usize::from(row < n_events).to_string()), ("x", &measured)],
        )
    };
    assert_mentions(&refusal_with(with(&|row| (row as i32 - 1).to_string(), 9), &survival()), &["negative"]);
    assert_mentions(&refusal_with(with(&months, 0), &survival()), &["events", "none"]);
    assert_mentions(&refusal_with(with(&months, 3), &survival()), &["events", "only 3"]);
    assert_mentions(&refusal_with(with(&|_| "soon".to_owned(), 9), &survival()), &["line 2", "`soon`"]);
    let with_gap = reading_with(
        with(&|row| if row == 4 { String::new() } else { (row / 9).to_string() }, 9),
        &survival(),
    );
    assert_eq!(with_gap.data.table().n_samples(), 29);
}

#[test]
fn a_continuous_label_is_a_number_and_a_few_whole_numbers_are_classes() {
    let text = table(40, &[("x", &measured), ("ic50", &months), ("grade", &|row| (1 + row % 4).to_string())]);
    let kind = |label, outcome| {
        reading_with(&text, &ReadOptions { outcome, ..labelled_by(label) }).data.outcome().kind()
    };
    assert_eq!(kind("ic50", None), OutcomeKind::Number);
    assert_eq!(kind("grade", None), OutcomeKind::Classes);
    assert_eq!(kind("grade", Some(OutcomeKind::Number)), OutcomeKind::Number);
    assert_mentions(
        &refusal_with(&text, &ReadOptions { outcome: Some(OutcomeKind::Classes), ..labelled_by("ic50") }),
        &["continuous"],
    );
    assert_eq!(
        reading(table(40, &[("y", &months), ("x", &measured)])).data.outcome().numbers().unwrap()[1],
        13.25
    );
}
