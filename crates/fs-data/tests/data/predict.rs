//! New samples for a panel.

use fs_data::{Feature, NewSamples, read_for_prediction};

use super::*;

fn read_for(wanted: &[Feature], contents: &str) -> Result<NewSamples, String> {
    read_for_prediction(file(contents), &ReadOptions::default(), wanted, Some("class"))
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
    assert_mentions(&new.notes.concat(), &["`stage`", "`IV`"]);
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
    assert_mentions(&read_for(&genes(), "TP53,MYC\n<0.1,<0.1\n1.5,2\n2.5,3\n").unwrap_err(), &["`<0.1`"]);
}

#[test]
fn a_label_under_another_name_is_pointed_out() {
    let new = read_for(&genes(), "TP53,MYC,Diagnosis\n1.5,2,tumor\n").unwrap();
    assert_mentions(&new.notes.concat(), &["`Diagnosis`", "--label"]);
}
