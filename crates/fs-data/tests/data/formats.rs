//! A small file in each format.

use super::*;

pub const ARFF: &str = "% A comment\r\n@RELATION r\r\n@attribute 'blood pressure' REAL\r\n\
                        @attribute site{1,2,3}\r\n@attribute note {'it\\'s, so', \"b\"}\r\n\
                        @attribute sick { no, yes, unused }\r\n\r\n@data\r\n% Rows\r\n\
                        120.5, 3, 'it\\'s, so', yes\r\n?,1,b,no % the last\r\n";
pub const SPARSE_ARFF: &str = "@relation r\n@attribute x numeric\n@attribute c {u,v}\n@attribute sick {no,yes}\n\
                               @data\n{0 1.5, 2 yes}\n{}\n{0 ?,1 'v'}\n";
pub const GEO: &str = "!Series_title\t\"A title\rwith a break\"\n\n!Sample_title\t\"a\"\t\"b\"\t\"c\"\n\
                       !Sample_characteristics_ch1\t\"age: 50\"\t\"state: well\"\t\"age: 61\"\n\
                       !Sample_characteristics_ch1\t\"state: ill\"\t\"\"\t\"state: ill\"\n\
                       !series_matrix_table_begin\n\"ID_REF\"\t\"GSM1\"\t\"GSM2\"\t\"GSM3\"\n\
                       \"1007_s_at\"\t1.5\tnull\t3\n20\t4\t5\t\n!series_matrix_table_end\n";
pub const GCT: &str = "#1.3\n2\t3\t1\t1\nid\tentrez\tS1\tS2\tS3\nkind\tna\ta\tb\tb\n\
                       TP53\t7157\t1\t2\tNA\nMYC\t4609\t4\t5\t6\n";
pub const LIBSVM: &str = "-1\n+1 1:0.5 3:2 # a comment\n-1 qid:4 2:-1\n";

#[test]
fn arff_follows_its_declarations() {
    assert_eq!(
        describe(&reading(ARFF).data),
        "blood pressure=120.5,? site='3','1' note='it's, so','b' -> yes,no"
    );
    assert_eq!(describe(&reading(SPARSE_ARFF).data), "x=1.5,0,? c='u','u','v' -> yes,no,no");
    assert_mentions(&refusal(ARFF.replace("b,no", "b,n")), &["line 11", "`sick`", "`n`"]);
    assert_mentions(&refusal(SPARSE_ARFF.replace("2 yes", "3 yes")), &["line 6", "0 to 2"]);
}

#[test]
fn geo_characteristics_go_by_key_and_line_breaks_shift_nothing() {
    let data = reading(GEO).data;
    assert_eq!(describe(&data), "1007_s_at=1.5,?,3 20=4,5,? -> ill,well,ill");
    assert_eq!(data.table().sample_ids(), ["GSM1", "GSM2", "GSM3"]);
    assert_mentions(&refusal(GEO.replace("!series_matrix_table_end\n", "")), &["truncated"]);
}

#[test]
fn gct_annotations_are_not_data() {
    assert_eq!(describe(&reading(GCT).data), "TP53=1,2,? MYC=4,5,6 -> a,b,b");
    assert_mentions(&refusal(GCT.replace("MYC\t4609\t4\t5\t6\n", "")), &["announces 2 genes but holds 1"]);
}

#[test]
fn libsvm_fills_in_zeros() {
    assert_eq!(describe(&reading(LIBSVM).data), "1=0,0.5,0 2=0,0,-1 3=0,2,0 -> -1,1,-1");
}

#[test]
fn a_format_that_is_not_read_is_named() {
    assert_mentions(&refusal(b"MATLAB 7.3 MAT-file\0\0\0\0"), &["HDF5", "-v7"]);
    assert_mentions(&refusal([0; 100]), &["neither text"]);
}

#[cfg(feature = "excel")]
#[test]
fn workbooks_read_as_openpyxl_and_xlwt_wrote_them() {
    for file in ["book.xlsx", "book.xls"].map(witness) {
        let data = reading(&file).data;
        assert_eq!(describe(&data), "TP53=1.25,?,3.75,0.001 2024-09-02=5,9,?,7 -> tumor,normal,tumor,normal");
        assert_eq!(data.table().sample_ids(), ["007", "008", "011", "015"]);
        let options = ReadOptions { sheet: Some("Results".to_owned()), ..ReadOptions::default() };
        assert_mentions(&refusal_with(&file, &options), &["`Results`", "`About`, `Data`"]);
        assert_mentions(&refusal(&file[..file.len() / 2]), &["truncated"]);
    }
}

#[cfg(feature = "excel")]
#[test]
fn a_merged_cell_holds_its_value_in_every_row() {
    for file in ["merged.xlsx", "merged.xls"].map(witness) {
        let options = ReadOptions { id: Some("patient".to_owned()), ..ReadOptions::default() };
        let data = reading_with(file, &options).data;
        assert_eq!(describe(&data), "crp=2.5,3.5,4.5,5.5,6.5 -> relapse,relapse,relapse,stable,stable");
        assert_eq!(data.table().sample_ids(), ["P1", "P1", "P1", "P2", "P2"]);
    }
}

#[cfg(feature = "excel")]
#[test]
fn a_formula_with_no_result_is_not_taken_for_a_gap() {
    assert_mentions(&refusal(witness("formula.xlsx")), &["line 4", "formula"]);
}

#[test]
fn a_worksheet_cannot_be_chosen_from_text() {
    let options = ReadOptions { sheet: Some("Data".to_owned()), ..ReadOptions::default() };
    assert_mentions(&refusal_with("x,class\n1.5,a\n2.5,b\n", &options), &["no worksheets", "--sheet"]);
}

#[cfg(feature = "mat")]
#[test]
fn a_matlab_file_reads_as_scipy_wrote_it() {
    for file in ["samples-in-rows.mat", "genes-in-rows.mat"].map(witness) {
        assert_eq!(
            describe(&reading(&file).data),
            "1=0.25,1,1.75,2.5 2=0.5,1.25,2,2.75 3=0.75,1.5,2.25,3 -> 1,-1,1,-1"
        );
        assert_mentions(&refusal(&file[..file.len() - 9]), &["truncated"]);
    }
}

#[cfg(feature = "mat")]
#[test]
fn matlab_text_gives_names_and_classes() {
    let columns = "TP53=0.25,1,1.75,2.5 MYC=0.5,1.25,2,2.75 NF-κB=0.75,1.5,2.25,3";
    for file in ["cells.mat", "structure.mat"].map(witness) {
        let data = reading(file).data;
        assert_eq!(describe(&data), format!("{columns} -> tumor,normal,tumor,normal"));
        assert_eq!(data.table().sample_ids(), ["P1", "P2", "P3", "P4"]);
    }
    let (path, wanted) = (file(witness("unlabelled.mat")), [Feature::numeric("MYC")]);
    let table =
        fs_data::read_for_prediction(path, &ReadOptions::default(), &wanted, None, &Origin::default())
            .unwrap()
            .table;
    assert_eq!(describe_table(&table), "MYC=0.5,1.25,2,2.75");
    assert_eq!(table.sample_ids(), ["P1", "P2", "P3", "P4"]);
}

#[cfg(feature = "mat")]
#[test]
fn a_sparse_matlab_matrix_is_filled_with_zeros() {
    let data = reading(witness("sparse.mat")).data;
    assert_eq!(describe(&data), "1=0.25,0,0,0 2=0.5,1.25,0,0 3=0.75,1.5,2.25,0 -> 1,-1,1,-1");
}

#[cfg(feature = "r")]
#[test]
fn r_files_read_as_r_wrote_them() {
    let frame = "age=54,?,47,39 TP53=1.25,-2.5,3.75,0.001 TP53__2=5,6,7,8 stage='3','1','1','2' smoker='TRUE','FALSE',?,'TRUE'";
    let matrix = "TP53=0.25,1,1.75,2.5 MYC=0.5,1.25,2,2.75 ID1=0.75,1.5,2.25,3";
    for (name, columns, first_id) in [
        ("frame.rds", frame, "P1"),
        ("frame-v2-bzip2.rds", frame, "P1"),
        ("workspace.RData", matrix, "101"),
        ("workspace-xz.RData", matrix, "101"),
        ("expression-set.rds", matrix, "101"),
    ] {
        let file = witness(name);
        let data = reading(&file).data;
        assert_eq!(describe(&data), format!("{columns} -> tumor,normal,tumor,normal"), "{name}");
        assert_eq!(data.table().sample_ids()[0], first_id);
        assert_mentions(&refusal(&file[..file.len() - 9]), &["truncated"]);
    }
}
