//! Genes in rows, and labels from a second file.

use super::*;

const COUNTS: &str =
    "gene\tdescription\tLength\tS-1\tS-2\tS-3\nTP53\tp53\t900\t1\t2\t3\nMYC\tmyc\t700\t4\t5\t6\n";
const COUNTS_READ: &str = "TP53=1,2,3 MYC=4,5,6 -> a,b,b";

fn joined(data: &str, sheet: &str) -> Result<Reading, String> {
    let sheet = file(sheet);
    let options = ReadOptions { labels: Some(sheet.to_path_buf()), ..ReadOptions::default() };
    read_bytes("in", data.as_bytes(), &options).map_err(|error| error.to_string())
}

#[test]
fn a_sheet_is_joined_by_id_in_either_orientation() {
    let in_rows = "sample,TP53,MYC\nS-1,1,4\nS-2,2,5\nS-3,3,6\n";
    for sheet in [
        "sample,age,condition\nS-3,50,b\nS-1,61,a\nS-2,72,b\n",
        "condition,file\nb,S-3\na,S-1\nb,S-2\n",
        "S-3,b\nS-1,a\nS-2,b\n",
        "sample,condition\ns.3,b\ns.1,a\ns.2,b\n",
        "sample,condition\nraw/S-3.CEL,b\nraw/S-1.CEL,a\nraw/S-2.CEL,b\n",
    ] {
        for data in [COUNTS, in_rows] {
            assert_eq!(
                joined(data, sheet).map(|reading| describe(&reading.data)).as_deref(),
                Ok(COUNTS_READ),
                "{sheet}"
            );
        }
    }
}

#[test]
fn unmatched_ids_are_named() {
    let reading = joined(COUNTS, "sample,class\nS-9,a\nS-3,b\nS-1,a\n").unwrap();
    assert_eq!(describe(&reading.data), "TP53=1,3 MYC=4,6 -> a,b");
    assert_mentions(&told(&reading.notes), &["lacks 1 sample: `S-2`", "`S-9`"]);
}

#[test]
fn a_sheet_is_never_joined_by_position() {
    assert_mentions(
        &joined(COUNTS, "sample,class\nP-1,a\nP-2,b\nP-3,b\n").unwrap_err(),
        &["`P-1`", "never by position"],
    );
    let numbered = joined(",x\n0,1.5\n1,2.5\n2,1\n3,7\n", ",class\n0,a\n1,b\n2,a\n3,b\n");
    assert_mentions(&numbered.unwrap_err(), &["never by position"]);
    let other_tissue = joined("gene,1_tumour,2_tumour\nMYC,1.5,2\n", "sample,class\n1_blood,a\n2_blood,b\n");
    assert_mentions(&other_tissue.unwrap_err(), &["never by position"]);
}

#[test]
fn a_sheet_that_contradicts_itself_is_refused() {
    assert_mentions(
        &joined(COUNTS, "sample,class\nS-1,a\nS-2,b\nS-1,b\n").unwrap_err(),
        &["line 4", "`S-1`"],
    );
}

#[test]
fn a_row_of_labels_shows_that_genes_are_in_rows() {
    let text = ",S1,S2,S3\nclass,a,b,b\nTP53,1,2,3\nMYC,4,5,6\n";
    let data = reading(text).data;
    assert_eq!(describe(&data), COUNTS_READ);
    assert_eq!(data.table().sample_ids(), ["S1", "S2", "S3"]);
    assert_mentions(&refusal(text.replace(",5,", ",low,")), &["line 4", "`MYC`", "`S2`"]);
}

#[test]
fn a_cls_file_labels_a_gct_file() {
    let gct = "#1.2\n2\t3\nName\tDescription\tS1\tS2\tS3\nTP53\tna\t1\t2\t3\nMYC\tna\t4\t5\t6\n";
    for cls in ["3 2 1\n# a b\n0 1 1 \n\n", "3 2 1\n#b a\na b b\n", "3 2 1\n# a b\nx y y\n"] {
        assert_eq!(describe(&joined(gct, cls).unwrap().data), COUNTS_READ, "{cls}");
    }
    assert_mentions(&joined(gct, "2 2 1\n# a b\n0 1\n").unwrap_err(), &["2 labels for 3 samples"]);
}

#[test]
fn reads_that_belong_to_no_gene_are_no_features() {
    let counts = format!("{COUNTS}__no_feature\t\t\t7\t8\t9\n");
    let reading = joined(&counts, "sample,condition\nS-1,a\nS-2,b\nS-3,b\n").unwrap();
    assert_eq!(describe(&reading.data), COUNTS_READ);
    assert_mentions(&told(&reading.notes), &["`__no_feature`"]);
}

#[test]
fn rising_record_numbers_join_a_sheet() {
    let rows = |cell: fn(usize) -> String| {
        String::from_iter((0..8).map(|row| format!("{},{}\n", 100 + 3 * row, cell(row))))
    };
    let data = format!("PID,x\n{}", rows(|row| format!("{row}.5")));
    let sheet = format!("PID,class\n{}", rows(|row| ["a", "b"][row / 4].to_owned()));
    assert_eq!(classes(&joined(&data, &sheet).unwrap().data).concat(), "aaaabbbb");
}

#[test]
fn a_column_of_the_sheet_becomes_a_feature_on_request() {
    let sheet = file("sample,age,sex,class\nS3,70,f,b\nS1,50,m,a\nS2,,f,b\n");
    let options = ReadOptions {
        labels: Some(sheet.to_path_buf()),
        as_feature: vec!["sex".to_owned(), "age".to_owned()],
        ..ReadOptions::default()
    };
    for counts in ["gene,S1,S2,S3\nTP53,1.5,2,3\n", "sample,TP53\nS1,1.5\nS2,2\nS3,3\n"] {
        let data = reading_with(counts, &options).data;
        assert_eq!(describe(&data), "TP53=1.5,2,3 age=50,?,70 sex='m','f','f' -> a,b,b");
        let wanted = data.table().features();
        let new = fs_data::read_for_prediction(file(counts), &options, wanted, None, data.table().origin());
        assert_eq!(describe_table(&new.unwrap().table), describe_table(data.table()));
        assert_mentions(
            &as_in_training(&data, &["TP53", "age"], counts).unwrap_err(),
            &["`age`", "--labels"],
        );
    }
}

#[test]
fn samples_are_joined_to_a_sheet_of_their_patients() {
    let data = "gene,TCGA-A1-01-01A,TCGA-A1-01-06A,TCGA-A1-011-01A\nTP53,1.5,2,3\n";
    let data = joined(data, "PATIENT_ID,class\nTCGA-A1-011,b\nTCGA-A1-01,a\nTCGA-A1-02,b\n").unwrap().data;
    assert_eq!((describe(&data).as_str(), data.groups()), ("TP53=1.5,2,3 -> a,a,b", Some(&[0, 0, 1][..])));
}

#[test]
fn a_few_of_many_probes_that_begin_like_ids_of_the_sheet_are_no_samples() {
    let probes = String::from_iter((0..40).map(|probe| format!("{probe}_at,1.5,2.5\n")));
    let sheet = "patient,class\n1,a\n2,a\n3,b\n4,a\n5,b\n6,b\n";
    assert_eq!(classes(&joined(&format!("probe,5,1\n{probes}"), sheet).unwrap().data), ["b", "a"]);
}

#[test]
fn a_table_with_no_features_can_only_be_inspected() {
    let sheet = file("sample,class\nS1,a\nS2,b\nS3,b\n");
    let found = fs_data::read_for_inspection(&sheet, &ReadOptions::default()).unwrap();
    assert_eq!((found.data.class_counts(), fs_data::inspect(&found.data).len()), (vec![1, 2], 1));
    let error = fs_data::read(&sheet, &ReadOptions::default()).unwrap_err();
    assert_mentions(&error.to_string(), &["no features", "--labels"]);
}

#[test]
fn ids_that_fit_both_sides_of_a_table_are_a_question() {
    let error =
        joined("id,1,2,3\n1,1.5,2,3\n2,4,5,6\n3,7,8,9\n", "sample,class\n1,a\n2,b\n3,b\n").unwrap_err();
    assert_mentions(&error, &["--transpose", "--id id"]);
}
