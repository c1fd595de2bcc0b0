//! New samples for a panel.

use fs_data::{NewSamples, read_for_prediction};

use super::*;

fn read_for(wanted: &[Feature], contents: &str) -> Result<NewSamples, String> {
    read_for_prediction(file(contents), &ReadOptions::default(), wanted, Some("class"), &Origin::default())
        .map_err(|error| error.to_string())
}

fn genes() -> [Feature; 2] {
    [Feature::numeric("TP53"), Feature::numeric("MYC")]
}

#[test]
fn features_are_matched_by_name_in_any_layout() {
    for contents in [
        "TP53,MYC\n1.5,2\n",
        "myc,other,TP53\n2,anything,1.5\n",
        "id;MYC;TP53\nS1;2;1,5\n",
        "gene\tS1\nMYC\t2\nID1\t9\nTP53\t1.5\n",
        "ensembl,symbol,S1\nENSG2,MYC,2\nENSG1,TP53,1.5\n",
    ] {
        let new = read_for(&genes(), contents).unwrap();
        assert_eq!(
            (describe_table(&new.table).as_str(), &new.labels[..]),
            ("TP53=1.5 MYC=2", &[None][..]),
            "{contents}"
        );
    }
}

#[test]
fn a_panel_of_one_feature_needs_one_column() {
    for contents in ["mean radius\n1.5\n2.5\n", "mean radius\n1,5\n2,5\n"] {
        let new = read_for(&[Feature::numeric("mean radius")], contents).unwrap();
        assert_eq!(describe_table(&new.table), "mean radius=1.5,2.5");
    }
}

#[test]
fn an_absent_feature_is_named() {
    assert_mentions(&read_for(&genes(), "TP53,other\n1.5,2\n").unwrap_err(), &["lacks 1 feature", "`MYC`"]);
}

#[test]
fn ids_and_labels_come_along_and_no_row_is_lost() {
    let new = read_for(&genes(), "id,MYC,TP53,class\nS1,1.5,2,tumor\nS2,3.5,4,\n").unwrap();
    assert_eq!(new.table.sample_ids(), ["S1", "S2"]);
    assert_eq!(new.labels, [Some("tumor".to_owned()), None]);
}

#[test]
fn categories_get_the_codes_of_training() {
    let stage = Feature { name: "stage".to_owned(), levels: ["0", "I", "II"].map(str::to_owned).to_vec() };
    let new = read_for(&[stage], "x,stage\n1.5,II\n2.5,0\n3.5,IV\n4.5,i\n").unwrap();
    assert_eq!(describe_table(&new.table), "stage='II','0',?,'I'");
    assert_mentions(&told(&new.notes), &["`stage`", "`IV`"]);
}

#[test]
fn a_sparse_file_may_omit_a_feature_that_is_zero() {
    let new = read_for(&[Feature::numeric("9"), Feature::numeric("2")], "1 2:0.5\n").unwrap();
    assert_eq!(describe_table(&new.table), "9=0 2=0.5");
}

#[test]
fn a_sample_with_no_values_keeps_its_row() {
    let new = read_for(&genes(), "id,TP53,MYC\nA 1,-,-\nA 2,1.5,2\nA 3,2.5,3\nA 4,,\n").unwrap();
    assert_eq!(describe_table(&new.table), "TP53=?,1.5,2.5,? MYC=?,2,3,?");
}

#[test]
fn a_limit_is_a_number_and_a_word_is_refused_with_advice_that_applies() {
    let new = read_for(&genes(), "TP53,MYC\n<0.1,>9\n1.5,2\n2.5,3\n").unwrap();
    assert_eq!(describe_table(&new.table), "TP53=0.1,1.5,2.5 MYC=9,2,3");
    assert_mentions(&told(&new.notes), &["limit", "`TP53`, `MYC`"]);
    let error = read_for(&genes(), "TP53,MYC\nlow,2\n").unwrap_err();
    assert!(error.contains("--missing") && !error.contains("--categorical"), "{error}");
}

#[test]
fn a_label_under_another_name_is_pointed_out() {
    let new = read_for(&genes(), "TP53,MYC,Diagnosis\n1.5,2,tumor\n").unwrap();
    assert_mentions(&told(&new.notes), &["`Diagnosis`", "--label"]);
}

#[test]
fn versions_of_gene_ids_are_ignored_and_other_near_matches_shown() {
    let new = read_for(&genes(), "gene,S1\nMYC.3,2\nTP53.12,1.5\n").unwrap();
    assert_eq!(describe_table(&new.table), "TP53=1.5 MYC=2");
    assert_mentions(&told(&new.notes), &["`TP53.12` is `TP53`"]);
    let new = read_for(&[Feature::numeric("ENSG01.4")], "ENSG01.5,age\n1.5,60\n").unwrap();
    assert_eq!(describe_table(&new.table), "ENSG01.4=1.5");
    for (ours, theirs) in [("Cav1", "Cav1.2"), ("AC0045.1", "AC0045.3"), ("HLA-A", "HLA.A")] {
        let error = read_for(&[Feature::numeric(ours)], &format!("{theirs},MYC\n1.5,2\n")).unwrap_err();
        assert_mentions(&error, &[&format!("`{theirs}` for `{ours}`")]);
    }
}

#[test]
fn repeated_names_go_by_position_only_in_the_layout_of_training() {
    let training = reading("A,B,C,A,D,class\n1.5,2,3,4,5,a\n5.5,6,7,8,9,b\n").data;
    let new = |wanted, header| {
        as_in_training(&training, &[wanted], &format!("{header}\n0.5,1,2,3,4\n")).map(|new| new.column(0)[0])
    };
    assert_eq!(new("A__2", "A,B,C,A,D"), Ok(3.0));
    assert_eq!(new("A__2", "D,A__2,C,B,A"), Ok(1.0));
    assert_eq!(new("B", "D,A,C,B,A"), Ok(3.0));
    for (wanted, header) in [
        ("A", "D,A,C,B,A"),
        ("A__2", "D,A,C,B,A"),
        ("A", "A,A,B,C,A"),
        ("A", "A,A,X,Y,Z"),
        ("B", "A,B,B,C,D"),
    ] {
        assert_mentions(&new(wanted, header).unwrap_err(), &["which copy", wanted]);
    }
}

#[test]
fn new_samples_are_named_by_the_column_of_training() {
    let training = reading("Patient ID,x,class\nP1,1.5,a\nP2,2.5,b\n").data;
    let new = as_in_training(&training, &["x"], "doctor,Patient ID,x\nLee,P7,1.5\nKim,P7,2.5\n").unwrap();
    assert_eq!(new.sample_ids(), ["P7", "P7"]);
}

#[test]
fn a_first_sample_with_one_word_for_every_value_is_no_row_of_units() {
    let training = reading("x,y,class\n1.5,2.5,a\n3.5,4.5,b\n").data;
    let refusal = as_in_training(&training, &["x", "y"], "id,x,y\nA,ND,ND\nB,1,2\nC,3,4\n").unwrap_err();
    assert_mentions(&refusal, &["ND", "--missing"]);
}

#[test]
fn codes_for_gaps_and_the_decimal_mark_are_those_of_training() {
    let options = ReadOptions { missing: vec!["9".to_owned()], ..ReadOptions::default() };
    let training = reading_with("id;score;leuko;x;class\nA;9;5.506;1,5;a\nB;2;12.768;2,5;b\n", &options).data;
    let new =
        as_in_training(&training, &["score", "leuko"], "id;leuko;score\nN1;12.400;9\nN2;6.900;1\n").unwrap();
    assert_eq!(describe_table(&new), "score=?,1 leuko=12400,6900");
    let in_points = as_in_training(&training, &["x"], "id,x\nN1,0.5\n").unwrap();
    assert_eq!(describe_table(&in_points), "x=0.5");
}

#[test]
fn a_table_in_memory_is_read_by_the_schema_of_training_too() {
    let options = ReadOptions { missing: vec!["9".to_owned()], ..ReadOptions::default() };
    let training = reading_with("x,class\n1.5,a\n2.5,b\n", &options).data;
    let memory = fs_data::Memory {
        columns: vec![("x".to_owned(), fs_data::ColumnValues::Numbers(vec![9.0, 3.0]))],
        sample_ids: Some(vec!["A".to_owned(), "B".to_owned()]),
        matrix: None,
    };
    let (table, options) = (training.table(), ReadOptions::default());
    let new =
        fs_data::read_memory_for_validation(memory, &options, table.features(), None, table.origin(), None)
            .unwrap();
    assert_eq!((describe_table(&new.table).as_str(), &*new.table.sample_ids()[1]), ("x=?,3", "B"));
}

#[test]
fn a_panel_keeps_only_the_part_of_the_schema_that_it_needs() {
    let training = reading("sample,seen,A,B,class\nS1,2021-03-01,1.5,2,a\nS2,2021-03-02,2.5,3,b\n").data;
    let origin = training.table().origin().for_panel(&[Feature::numeric("B")]);
    assert!(origin.schema().columns.iter().map(|column| column.name.as_str()).eq(["sample", "B", "class"]));
}

#[test]
fn numbered_features_are_found_on_the_side_where_training_had_them() {
    let sheet = file("sample,class\n2,a\n3,b\n");
    let options = ReadOptions { labels: Some(sheet.to_path_buf()), ..ReadOptions::default() };
    let text = format!(
        "id,2,3\n{}",
        String::from_iter((1..10).map(|probe| format!("{probe},{probe}.5,{probe}.25\n")))
    );
    let training = reading_with(&text, &options).data;
    assert_eq!(training.table().n_features(), 9);
    assert_eq!(describe_table(&as_in_training(&training, &["3"], &text).unwrap()), "3=3.5,3.25");
}

#[test]
fn true_times_and_events_come_along_in_the_codes_of_training() {
    let rows = String::from_iter((0..12).map(|row| format!("{row}.5,{},{}.25\n", 1 + row % 2, row * 5 % 7)));
    let options = ReadOptions { time: Some("t".into()), event: Some("e".into()), ..ReadOptions::default() };
    let training = reading_with(format!("t,e,x\n{rows}"), &options).data;
    let (wanted, origin) = (training.table().features(), training.table().origin());
    let new =
        read_for_prediction(file("x,e,t\n1.5,1,3\n2.5,,\n"), &ReadOptions::default(), wanted, None, origin)
            .unwrap();
    assert_eq!((new.numbers, new.events), (vec![Some(3.0), None], vec![Some(false), None]));
}
