//! What becomes the label, an id, a patient or a feature when the user says nothing.

use super::*;

/// 24 samples, sorted by class, whose first column is under test.
fn with_first_column(heading: &str, cell: impl Fn(usize) -> String) -> String {
    let rows = (0..24).map(|row| format!("{},{}.5,{}\n", cell(row), row * 7 % 11, ["a", "b"][row / 12]));
    format!("{heading},x,class\n{}", rows.collect::<String>())
}

#[test]
fn ids_and_row_numbers_are_never_features() {
    type Cell = fn(usize) -> String;
    let cases: [(&str, Cell); 7] = [
        ("n", |row| (row + 1).to_string()),
        ("", |row| (row * 7 % 24).to_string()),
        ("Unnamed: 0", |row| (row * 3).to_string()),
        ("ID", |row| (5000 + row * row).to_string()),
        ("patientID", |row| (5000 + row * row).to_string()),
        ("Sample code number", |row| (5000 + row * row).to_string()),
        ("whatever", |row| format!("GSM{row}")),
    ];
    for (heading, cell) in cases {
        let data = reading(with_first_column(heading, cell)).data;
        assert_eq!((names(&data), data.groups()), (vec!["x"], None), "{heading}");
        assert_eq!(data.table().sample_ids()[3], cell(3));
    }
}

#[test]
fn a_measurement_is_kept_however_much_it_looks_like_an_id() {
    for heading in ["ID1", "PID1", "MID", "PT", "lipid"] {
        let unique = with_first_column(heading, |row| (20 + row * 14 % 48).to_string());
        assert_eq!(names(&reading(unique).data), [heading, "x"]);
    }
    let sorted_by_age = with_first_column("age", |row| (20 + 2 * row).to_string());
    assert_eq!(names(&reading(sorted_by_age).data), ["age", "x"]);
    assert_eq!(names(&reading(with_first_column("NO", |row| format!("{row}.25"))).data), ["NO", "x"]);
    assert_eq!(
        names(&reading(with_first_column("patient", |row| (row % 2).to_string())).data),
        ["patient", "x"]
    );
    let spared = ReadOptions { as_feature: vec!["day".to_owned()], ..ReadOptions::default() };
    assert_eq!(
        names(&reading_with(with_first_column("day", |row| row.to_string()), &spared).data),
        ["day", "x"]
    );
}

#[test]
fn a_measurement_that_starts_with_words_is_not_taken_for_free_text() {
    let cell = |row: usize| if row < 5 { format!("<0.{row}") } else { format!("{row}.25") };
    assert_eq!(reading(with_first_column("crp", cell)).data.table().column(0)[3..6], [0.3, 0.4, 5.25]);
}

#[test]
fn a_limit_of_detection_is_read_as_the_limit() {
    let reading = reading("crp;age;class\n1,5;<50;a\n<0,5;>=50;a\n\u{2265} 200;<50;b\n2,5;<50;b\n");
    assert_eq!(describe_table(reading.data.table()), "crp=1.5,0.5,200,2.5 age='<50','>=50','<50','<50'");
    assert_mentions(&told(&reading.notes), &["limit", "`crp`"]);
    assert_mentions(&refusal("crp,class\n1.5,a\n<LOD,a\n2.5,b\n"), &["`<LOD`"]);
}

#[test]
fn dates_are_neither_features_nor_names() {
    for date in ["2021-03-D", "D.3.2021", "3/D/21", "D-Jul-21", "2021-03-DT08:30"] {
        for n_days in [3, 24] {
            let cell = |row: usize| date.replace('D', &format!("{:02}", 1 + row % n_days));
            let Reading { data, notes, .. } = reading(with_first_column("seen", cell));
            assert_eq!((names(&data), data.table().sample_ids()[0].as_str()), (vec!["x"], "1"), "{date}");
            assert_mentions(&told(&notes), &["dates are not features: `seen`"]);
        }
    }
}

#[test]
fn repeated_patient_ids_become_groups() {
    for (heading, prefix) in [
        ("patient", "P"),
        ("subject_id", "10"),
        ("who", "P"),
        ("Study ID", "10"),
        ("case_submitter_id", "T-"),
        ("patient_id_1", "10"),
    ] {
        let data = reading(with_first_column(heading, |row| format!("{prefix}{}", row / 3))).data;
        assert_eq!(names(&data), ["x"]);
        assert!(data.groups().unwrap().iter().copied().eq((0..24).map(|row| row / 3)), "{heading}");
    }
}

#[test]
fn ids_keep_their_spelling() {
    let data = reading("sample,x,class\n007,1.5,a\n7,2.5,b\n12E3,1,a\n12345678901234567891,2,b\n").data;
    assert_eq!(data.table().sample_ids(), ["007", "7", "12E3", "12345678901234567891"]);
}

#[test]
fn an_unclear_or_absent_label_is_refused() {
    assert_mentions(
        &refusal("sex,x,relapse\nf,1.5,yes\nm,2.5,no\nf,0.5,no\n"),
        &["--label", "`relapse`", "`sex`"],
    );
    assert_mentions(&refusal("sex,x\nf,1.5\nm,2.5\nf,0.5\n"), &["--label"]);
    let text = with_first_column("bmi", |row| format!("{}.5", 20 + row));
    assert_mentions(&refusal_with(&text, &labelled_by("outcome")), &["no column `outcome`", "`class`"]);
    assert_mentions(&refusal("x,class\n1.5,a\n2.5,a\n"), &["only one class"]);
}

#[test]
fn rows_without_a_label_are_left_out_and_counted() {
    let reading = reading("x,y,class\n1.5,7,a\n2.5,8,\n3.5,9,NA\n4.5,6,b\n");
    assert_eq!(describe(&reading.data), "x=1.5,4.5 y=7,6 -> a,b");
    assert_mentions(&told(&reading.notes), &["2 samples with no label", "`2`, `3`"]);
}

#[test]
fn repeated_names_are_numbered_without_collision() {
    assert_eq!(
        names(&reading("A,A,A__2,A,class\n1.5,2,3,4,a\n5.5,6,7,8,b\n").data),
        ["A", "A__3", "A__2", "A__4"]
    );
}

#[test]
fn categories_are_not_mistaken_for_gaps_numbers_or_each_other() {
    for levels in
        [["AA", "Aa", "aa"], ["none", "mild", "severe"], ["0", "I", "II"], ["0", "1", "2+"], ["-", "+", "++"]]
    {
        let data = reading(with_first_column("c", |row| levels[row % 3].to_owned())).data;
        assert_eq!((data.table().features()[0].levels.len(), data.table().n_missing()), (3, 0), "{levels:?}");
    }
}

#[test]
fn the_users_gaps_categories_and_drops_are_obeyed() {
    let list = |words: &str| words.split(' ').map(str::to_owned).collect();
    let options = ReadOptions {
        missing: list("-999 ND"),
        categorical: list("site"),
        drop: list("qc*"),
        ..ReadOptions::default()
    };
    let data = reading_with("x,site,qc1,qc2,class\n-999,3,1,1,a\nnd,1,2,2,b\n4.5,3,1,2,a\n", &options).data;
    assert_eq!(describe(&data), "x=?,?,4.5 site='3','1','3' -> a,b,a");
}

#[test]
fn row_numbers_with_gaps_are_no_features_under_the_headings_that_tools_give() {
    for heading in ["X", "...1", "V1", "level_0", "Unnamed: 0.1", "S.No", "Lab No", "SEQN", "SampleID1"] {
        let data = reading(with_first_column(heading, |row| (1 + 3 * row).to_string())).data;
        assert_eq!(names(&data), ["x"], "{heading}");
    }
    for heading in ["V1", "copy number", "sample_1"] {
        let data = reading(with_first_column(heading, |row| (row * 7 % 19).to_string())).data;
        assert_eq!(names(&data), [heading, "x"]);
    }
}

#[test]
fn remarks_are_no_feature() {
    let data = reading(with_first_column("Remarks", |row| ["checked", ""][row / 12].to_owned())).data;
    assert_eq!((names(&data), data.groups()), (vec!["x"], None));
}

#[test]
fn a_first_sample_with_no_numbers_is_not_taken_for_units() {
    let table = |first: &str| format!("x,y,class\n{first}\n1.5,2,a\n2.5,3,b\n");
    assert_eq!(describe(&reading(table("-,-,a")).data), "x=?,1.5,2.5 y=?,2,3 -> a,a,b");
    assert_mentions(&refusal(table("ND,ND,a")), &["line 2", "`ND`"]);
    assert_eq!(describe(&reading(table("mg/l,years,")).data), "x=1.5,2.5 y=2,3 -> a,b");
}

#[test]
fn distinct_numbers_with_leading_zeros_are_ids_under_any_heading() {
    let data = reading("Kennung,dose,class\n007,1.5,a\n008,2.5,a\n021,1,b\n115,3,b\n").data;
    assert_eq!(names(&data), ["dose"]);
    assert_eq!(data.table().sample_ids(), ["007", "008", "021", "115"]);
    assert_eq!(
        names(&reading("month,dose,class\n07,1.5,a\n07,2.5,a\n11,1,b\n03,3,b\n").data),
        ["month", "dose"]
    );
}

#[test]
fn a_nameless_row_of_dashes_is_no_gene() {
    let data = reading("gene,S1,S2,S3\n,-,-,-\nclass,a,b,b\nTP53,1,2,3\n").data;
    assert_eq!(describe(&data), "TP53=1,2,3 -> a,b,b");
}
