//! What a format declares is read as declared.

use super::*;

pub const KEEL: &str = "@relation r\n@attribute Class {case, control}\n@attribute a real[-3,3]\n@attribute spare real\n\
                        @attribute stage {very late, early}\n@inputs a, stage\n@outputs Class\n@data\n\
                        case, 0.5, 1.5, very late\ncontrol, <null>, 2.5, early\n";
pub const MIXED_ARFF: &str = "@relation r\n@attribute a numeric\n@attribute day date yyyyMMdd\n@attribute b {'?',t}\n\
                              @attribute class {NA,EU}\n@data\n1.5\t20200514\t'?'\tNA\n2.5 20200301 ? EU % blanks\n\
                              {0 3.5, 1 20200101} % a brace }\n4.5,20200102,t,EU\n";
pub const CBIOPORTAL: &str = "#Patient\tAge\tGrade\tStatus\n#Its code\tIn years\tOf the tumour\tAt last contact\n\
                              #STRING\tNUMBER\tSTRING\tSTRING\n#1\t1\t1\t1\nPATIENT_ID\tAGE\tGRADE\tOS_STATUS\n\
                              A\t[Not Available]\t1\t0:LIVING\nB\t61\t3\t1:DECEASED\nC\t47\t3\t[Unknown]\nD\t52\t3\t0:LIVING\n";

#[test]
fn keel_names_its_inputs_and_its_output() {
    assert_eq!(describe(&reading(KEEL).data), "a=0.5,? stage='very late','early' -> case,control");
    assert_mentions(&refusal(KEEL.replace("@outputs Class", "@outputs Klass")), &["@outputs"]);
}

#[test]
fn arff_levels_are_no_gaps_and_its_rows_take_any_form() {
    assert_eq!(describe(&reading(MIXED_ARFF).data), "a=1.5,2.5,3.5,4.5 b='?',?,'?','t' -> NA,EU,NA,EU");
    let gaps = ReadOptions { missing: vec!["?".to_owned()], ..ReadOptions::default() };
    assert_eq!(reading_with(MIXED_ARFF, &gaps).data.table().n_missing(), 3, "the user outranks the format");
    assert_mentions(&refusal(MIXED_ARFF.replace("t,EU", "t,EU,{3}")), &["line 10", "weight"]);
}

#[test]
fn a_declared_level_is_one_in_new_samples_too() {
    let training =
        reading("@relation r\n@attribute region {NA,EU}\n@attribute c {u,v}\n@data\nNA,u\nEU,v\nNA,v\n").data;
    let (table, options) = (training.table(), ReadOptions::default());
    let path = file("id,region\nA,NA\nB,\nC,EU\n");
    let new = fs_data::read_for_prediction(path, &options, table.features(), None, table.origin()).unwrap();
    assert_eq!(describe_table(&new.table), "region='NA',?,'EU'");
}

#[test]
fn a_sparse_row_may_follow_many_batches_of_dense_ones() {
    let head = "@relation r\n@attribute a numeric\n@attribute c {u,v}\n@data\n";
    let data =
        reading(format!("{head}{}{{1 v}}\n{}", "0.25,u\n".repeat(200_000), "0.5,u\n".repeat(200_000))).data;
    assert_eq!(data.table().column(0)[199_999..200_002], [0.25, 0.0, 0.5]);
    assert_eq!(data.labels().len(), 400_001);
}

#[test]
fn the_null_of_gct_is_a_gap_unless_it_could_be_a_measurement() {
    let gct = |other: &str| {
        format!("#1.3\n1\t4\t0\t1\nid\tA\tB\tC\tD\nclass\tu\tv\t-666\tu\nTP53\t-666\t{other}\t3\t4\n")
    };
    assert_eq!(describe(&reading(gct("2")).data), "TP53=?,2,4 -> u,v,u");
    assert_eq!(describe(&reading(gct("-512")).data), "TP53=-666,-512,4 -> u,v,u");
}

const SERIES: &str = "!Series_title\t\"t\"\n!Sample_title\t\"a\"\t\"b\"\t\"c\"\n\
                      !Sample_characteristics_ch1\t\"state: pool\"\t\"state: pool\"\t\"state: pool\"\n\
                      !Sample_characteristics_ch2\t\"state: ill\"\t\"state: well\"\t\"state: ill\"\n\
                      !Sample_characteristics_ch2\t\"arm: x\"\t\"arm: x\"\t\"arm: y\"\n\
                      !Sample_description\t\"lib_a\"\t\"lib_b\"\t\"lib_c\"\n\
                      !series_matrix_table_begin\nID_REF\tGSM1\tGSM2\tGSM3\np1\t1.5\t2\t3\n!series_matrix_table_end\n";

#[test]
fn geo_channels_are_kept_apart() {
    let read = |label| describe(&reading_with(SERIES, &labelled_by(label)).data);
    assert_eq!(read("state:ch2"), "p1=1.5,2,3 -> ill,well,ill");
    assert_eq!([read("arm"), read("arm:ch2")], ["p1=1.5,2,3 -> x,x,y"; 2]);
    assert_mentions(&refusal_with(SERIES, &labelled_by("state")), &["`state:ch1`", "`state:ch2`"]);
}

#[test]
fn a_series_with_no_table_is_a_sample_sheet() {
    let series = SERIES.replace("p1\t1.5\t2\t3\n", "");
    assert_mentions(&refusal(&series), &["no values", "--labels"]);
    let sheet = file(series);
    let options = ReadOptions { labels: Some(sheet.to_path_buf()), ..labelled_by("state:ch2") };
    for header in ["GSM2,GSM3,GSM1", "b,c,a", "lib_b,lib_c,lib_a"] {
        let data = reading_with(format!("gene,{header}\nTP53,1.5,2,3\nMYC,4,5,6\n"), &options).data;
        assert_eq!(describe(&data), "TP53=1.5,2,3 MYC=4,5,6 -> well,ill,ill");
    }
}

#[test]
fn the_header_of_cbioportal_is_its_fifth_line() {
    for text in [CBIOPORTAL.to_owned(), CBIOPORTAL.replace('\t', ",")] {
        let data = reading_with(text, &labelled_by("OS_STATUS")).data;
        assert_eq!(describe(&data), "AGE=?,61,52 GRADE='1','3','3' -> 0:LIVING,1:DECEASED,0:LIVING");
    }
}

#[test]
fn the_clinical_tables_of_tcga_have_three_rows_of_header() {
    let text = "bcr_patient_barcode\tvital_status\tage\nbcr_patient_barcode\tvital_status\tage_at_diagnosis\n\
                CDE_ID:2003301\tCDE_ID:5\tCDE_ID:2006657\nTCGA-A1-01\tAlive\t61\nTCGA-A1-02\tDead\t[Not Available]\n";
    assert_eq!(describe(&reading_with(text, &labelled_by("vital_status")).data), "age=61,? -> Alive,Dead");
}

#[test]
fn a_cls_file_on_which_genepattern_and_gsea_disagree_is_refused() {
    let cls = file("3 2 1\n# b a\n1 0 0\n");
    let options = ReadOptions { labels: Some(cls.to_path_buf()), ..ReadOptions::default() };
    let message = refusal_with("gene,S1,S2,S3\nTP53,1,2,3\n", &options);
    assert_mentions(&message, &["ambiguous", "`1` is `a` to GenePattern, but `b` to GSEA", "names"]);
}

#[test]
fn a_line_beyond_the_limit_is_refused_even_if_it_ends() {
    use std::io::Read;

    let line = std::io::repeat(b'x').take(140 << 20).chain(&b",2\nw,3\n"[..]);
    let source = fs_formats::Source::new(b"a,b\nu,1\n".chain(line)).unwrap();
    let error = fs_formats::parse(source, &fs_formats::ParseOptions::default()).err().unwrap();
    assert_eq!((error.kind, error.line), (fs_formats::ErrorKind::TooLarge, Some(3)));
}

#[cfg(feature = "excel")]
#[test]
fn a_placeholder_is_not_taken_for_the_result_of_a_formula() {
    assert_mentions(&refusal(witness("placeholders.xlsx")), &["line 2", "formula"]);
    assert_mentions(&refusal(witness("formula.xls")), &["line 3", "formula"]);
    assert_eq!(describe(&reading(witness("results.xlsx")).data), "a=0,2.5 twice=0,5 -> u,v");
}

#[cfg(feature = "mat")]
#[test]
fn a_matlab_file_with_two_readings_asks() {
    assert_mentions(&refusal(witness("two-sides.mat")), &["--label Ytrain", "--label Ytest"]);
    assert_eq!(
        classes(&reading_with(witness("two-sides.mat"), &labelled_by("Ytrain")).data),
        ["1", "-1", "1", "-1"]
    );
    assert_mentions(&refusal(witness("cube.mat")), &["`cube`", "cannot be read", "--sheet X"]);
}

#[cfg(feature = "r")]
mod r {
    use super::*;

    const READ: &str = "TP53=1,4,7,0 MYC=0,5,8,11 ID1=3,0,9,12 -> tumor,normal,tumor,normal";

    fn sheet(name: &str) -> ReadOptions {
        ReadOptions { sheet: Some(name.to_owned()), ..ReadOptions::default() }
    }

    #[test]
    fn every_container_gives_its_matrix_and_the_labels_of_its_samples() {
        let containers = ["summarized", "ranged", "single-cell", "reference-class", "dge", "elist"];
        let names =
            containers.iter().chain(&["triplets", "by-rows", "named"]).map(|name| format!("{name}.rds"));
        for name in names.chain(["sparse.RData".to_owned()]) {
            let data = read_bytes(&name, &witness(&name), &ReadOptions::default()).unwrap().data;
            assert_eq!(describe(&data), READ, "{name}");
            assert_eq!(data.table().sample_ids(), ["P1", "P2", "P3", "P4"], "{name}");
        }
    }

    #[test]
    fn another_assay_and_other_feature_names_can_be_chosen() {
        let options = ReadOptions { feature_id: Some("entrez".to_owned()), ..sheet("doubled") };
        let data = reading_with(witness("summarized.rds"), &options).data;
        assert_eq!(describe_table(data.table()), "7157=2,8,14,0 4609=0,10,16,22 3397=6,0,18,24");
    }

    #[test]
    fn an_object_that_cannot_be_read_is_not_passed_over() {
        assert_mentions(&refusal(witness("unknown.rds")), &["`study`", "`Study`", "--sheet small"]);
        assert_eq!(
            describe(&reading_with(witness("unknown.rds"), &sheet("small")).data),
            "a=0.25,0.5 -> u,v"
        );
        assert_mentions(&refusal(witness("delayed.rds")), &["`DelayedMatrix`"]);
        assert_mentions(&refusal(witness("ascii.rds")), &["ascii = TRUE"]);
    }

    #[test]
    fn two_vectors_that_could_be_the_label_are_a_question() {
        assert_mentions(&refusal(witness("two-labels.rds")), &["--label y", "--label outcome"]);
        assert_eq!(describe(&reading_with(witness("two-labels.rds"), &labelled_by("y")).data), READ);
    }

    #[test]
    fn long_integers_dates_and_levels_are_read_as_declared() {
        let file = witness("special.rds");
        let data = reading(&file).data;
        assert_eq!(describe_table(data.table()), "reads=5000000000,-2,?,0 region='NA','EU',?,'NA'");
        assert_eq!(data.table().sample_ids()[..2], ["9007199254740993", "9007199254740994"]);

        let dates = reading(&file).schema().columns[2..4].to_vec();
        assert!(dates.iter().all(|column| column.reason == fs_data::Reason::Dates));
        let as_days = ReadOptions { as_feature: vec![dates[0].name.clone()], ..ReadOptions::default() };
        assert_eq!(reading_with(&file, &as_days).data.table().column(1)[..3], [19_782.0, -1.0, 11_017.0]);
    }

    #[test]
    fn write_table_escapes_quotes_with_a_backslash() {
        for file in ["blanks.txt", "tabs.txt"].map(witness) {
            let expected = "a=0.25,0.5,0.75,1 tube='5\" long','plain','cut to 5\"','plain'";
            assert_eq!(describe_table(reading(file).data.table()), expected);
        }
    }
}

#[test]
fn a_platform_table_is_text_with_stray_quotes_and_short_rows() {
    let table = "ID\tTitle\tGene Symbol\n1007_s_at\t\"5' end, partial\tDDR1 /// MIR4640\n007\tblank\n";
    let soft = format!(
        "^PLATFORM = GPL1\n!Platform_title = x\n#ID = \n!platform_table_begin\n{table}!platform_table_end\n"
    );
    for text in [format!("#ID = Probe\n#Title = \n{table}"), soft] {
        let grid = fs_formats::parse(fs_formats::Source::new(text.as_bytes()).unwrap(), &Default::default())
            .unwrap();
        let texts = |column: usize| Vec::from_iter(grid.texts(&grid.columns[column]));
        assert_eq!([texts(0), texts(2)], [["1007_s_at", "007"], ["DDR1 /// MIR4640", ""]]);
    }
}
