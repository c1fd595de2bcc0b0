//! Visits of one patient stay together, however the patient is written down.

use super::*;

/// 20 patients with three visits and one class each; the second column is under test.
fn visits(heading: &str, cell: impl Fn(usize) -> String) -> String {
    let rows = (0..60).map(|row| format!("{}.5,{},c{}\n", row * 7 % 11, cell(row), row / 3 % 2));
    format!("x,{heading},class\n{}", rows.collect::<String>())
}

#[track_caller]
fn assert_grouped(data: &Dataset) {
    assert_eq!(names(data), ["x"]);
    assert!(data.groups().unwrap().iter().copied().eq((0..60).map(|row| row / 3)));
}

fn grouped_by(group: &str) -> ReadOptions {
    ReadOptions { group: Some(group.to_owned()), ..ReadOptions::default() }
}

#[test]
fn an_id_that_is_typed_once_holds_for_the_visits_below() {
    let once = |row: usize| if row.is_multiple_of(3) { format!("P{}", row / 3) } else { String::new() };
    assert_grouped(&reading_with(visits("who", once), &grouped_by("who")).data);
    for heading in ["Patient ID", "ID"] {
        let Reading { data, notes, .. } = reading(visits(heading, once));
        assert_grouped(&data);
        assert_eq!(data.table().sample_ids()[4], "P1");
        assert_mentions(&told(&notes), &["filled 40 gaps", heading]);
    }
}

#[test]
fn any_other_gap_among_patients_is_refused() {
    let forgotten = |row: usize| if row == 6 { String::new() } else { format!("P{}", row / 3) };
    assert_mentions(&refusal(visits("patient", forgotten)), &["line 8", "no patient for 1 sample"]);
    let cases_only = |row: usize| if row < 30 { format!("P{row}") } else { String::new() };
    assert_mentions(&refusal_with(visits("who", cases_only), &grouped_by("who")), &["30 samples"]);
}

#[test]
fn gaps_in_a_second_id_or_in_unlabelled_rows_do_not_matter() {
    for text in
        ["patient,MRN,x,class\nP1,,1.5,a\nP2,4711,2.5,b\n", "MRN,x,class\n,0.5,\n17,1.5,a\n4711,2.5,b\n"]
    {
        assert_eq!(reading(text).data.groups(), None);
    }
}

#[test]
fn record_numbers_are_known_by_their_heading() {
    for heading in ["Hospital number", "NHS No", "PID", "Chart #", "medical_record_number"] {
        assert_grouped(&reading(visits(heading, |row| (100 + row / 3 * 7).to_string())).data);
        let few_values = reading(visits(heading, |row| (row % 4).to_string())).data;
        assert_eq!((names(&few_values), few_values.groups()), (vec!["x", heading], None));
    }
}

#[test]
fn record_numbers_are_known_by_their_values() {
    for prefix in ["", "K-", "943 47 "] {
        assert_grouped(&reading(visits("Fall", |row| format!("{prefix}{}", 52_001 + row / 3 * 37))).data);
    }
}

#[test]
fn repeated_measurements_are_not_taken_for_record_numbers() {
    type Cell = fn(usize) -> String;
    let cases: [(&str, Cell); 9] = [
        ("age", |row| (40 + row / 3).to_string()),
        ("platelets", |row| (150_000 + row / 3 * 7000).to_string()),
        ("postcode", |row| (52_001 + row % 15 * 37).to_string()),
        ("reads", |row| (52_001 + row.max(2) * 37).to_string()),
        ("virus", |row| format!("HPV{}", 16 + row / 3 % 10)),
        ("pressure", |row| format!("{}/90", 120 + row / 3)),
        ("NHS", |row| (100 + row / 3 * 7).to_string()),
        ("apgar", |row| format!("{}/9/10", 5 + row % 4)),
        ("stage", |row| format!("T{}", row / 3 % 4)),
    ];
    for (heading, cell) in cases {
        let data = reading(visits(heading, cell)).data;
        assert_eq!((names(&data), data.groups()), (vec!["x", heading], None));
    }
}
