//! The exports of assays, with the headings that their makers give them.

use super::*;

pub const SHEET: &str = "sample,condition\nS3,ill\nS1,ill\nS2,well\n";
pub const MAXQUANT: &str = "Protein IDs\tMajority protein IDs\tGene names\tPeptides S1\tIntensity\tIntensity S1\t\
                            LFQ intensity S1\tLFQ intensity S2\tLFQ intensity S3\tOnly identified by site\tReverse\t\
                            Potential contaminant\tid\n\
                            P1;P9\tP1\tALB\t3\t9\t9\t1500\t0\t1700\t\t\t\t0\n\
                            REV__P2\tREV__P2\t\t1\t9\t9\t100\t200\t300\t\t+\t\t1\n\
                            P3\tP3\tKRT1\t1\t9\t9\t100\t200\t300\t\t\t+\t2\n\
                            P4\tP4\tAPP\t1\t9\t9\t100\t200\t300\t+\t\t\t3\n\
                            P5\tP5\tIDS\t2\t9\t9\t400\t500\tNaN\t\t\t\t4\n";
pub const DIA_NN: &str = "Protein.Group\tProtein.Names\tGenes\tN.Sequences\tD:\\ms\\S1.raw\tD:\\ms\\S2.raw\tD:\\ms\\S3.raw\n\
                          P1\tALBU_HUMAN\tALB\t7\t1500\t\t1700\ncRAP-P3\tK2C1\tKRT1\t2\t1\t2\t3\nP5\tIDS_HUMAN\tIDS\t3\t400\t500\t\n";
const PROTEINS: &str = "P1=1500,0,1700 P5=400,500,0 -> ill,well,ill";
pub const OLINK: &str = "SampleID;SampleType;OlinkID;UniProt;Assay;AssayType;PlateID;SampleQC;LOD;NPX\n\
                         S1;SAMPLE;OID1;P1;IL6;assay;A;PASS;0.5;-1.5\nS1;SAMPLE;OID2;P2;TNF;assay;A;PASS;0.5;2\n\
                         S1;SAMPLE;OID3;P1;IL6;assay;A;PASS;0.5;3\nS1;SAMPLE;OID4;;Ext 1;ext_ctrl;A;PASS;0.5;0\n\
                         SC;SAMPLE_CONTROL;OID1;P1;IL6;assay;A;PASS;0.5;9\n\
                         S2;SAMPLE;OID3;P1;IL6;assay;A;WARN;0.5;6\nS2;SAMPLE;OID2;P2;TNF;assay;A;FAIL;0.5;5\n\
                         S2;SAMPLE;OID1;P1;IL6;assay;A;PASS;0.5;< LOD\n\
                         S3;SAMPLE;OID1;P1;IL6;assay;A;PASS;0.5;7\nS3;SAMPLE;OID2;P2;TNF;assay;A;PASS;0.5;8\n";
pub const QUANTSTUDIO: &str = "* Block Type = 96-Well\n* Chemistry = TAQMAN\n\n[Results]\n\
                               Well\tOmit\tSample Name\tTarget Name\tTask\tC\u{442}\tCt SD\n\
                               1\tfalse\tS1\tmiR-21\tUNKNOWN\t30\t0.7\n2\tfalse\tS1\tmiR-21\tUNKNOWN\t31\t0.7\n\
                               3\tfalse\tS1\tU6\tUNKNOWN\t20.25\t\n4\tfalse\tS1\tU6\tUNKNOWN\tUndetermined\t\n\
                               5\tfalse\tS2\tmiR-21\tUNKNOWN\tUndetermined\t\n6\ttrue\tS2\tU6\tUNKNOWN\t35.5\t\n\
                               7\tfalse\tS3\tmiR-21\tUNKNOWN\t29.5\t\n8\tfalse\tS3\tU6\tUNKNOWN\t21.5\t\n\
                               9\tfalse\tH2O\tU6\tNTC\tUndetermined\t\n10\tfalse\t\t\t\t\t\n";
const CTS: &str = "Sample,Group,miR-21,U6,biopsy\nS1,ill,30.5,20.25,benign\nS2,well,Undetermined,,Undetermined\n\
                   S3,ill,29.5,21.5,benign\n";

fn with_sheet(table: &str, sheet: &str, options: ReadOptions) -> Dataset {
    let sheet = file(sheet);
    reading_with(table, &ReadOptions { labels: Some(sheet.to_path_buf()), ..options }).data
}

fn read(table: &str) -> String {
    describe(&with_sheet(table, SHEET, ReadOptions::default()))
}

/// New samples, as a panel of all features of `training` sees them.
fn replayed(training: &Dataset, contents: &str) -> String {
    let (table, options) = (training.table(), ReadOptions::default());
    let new = fs_data::read_for_prediction(file(contents), &options, table.features(), None, table.origin());
    describe_table(&new.unwrap().table)
}

#[test]
fn maxquant_gives_its_lfq_columns_without_decoys_or_contaminants() {
    let (header, rows) = MAXQUANT.split_once('\n').unwrap();
    assert_eq!(read(MAXQUANT), PROTEINS);
    assert_eq!(read(&format!("{}\n{rows}", header.replace(' ', "."))), PROTEINS, "as R renames them");
    assert_eq!(read(&MAXQUANT.replace("LFQ intensity", "Reporter intensity corrected")), PROTEINS);
    let spelled_out = SHEET.replace("\nS", "\nLFQ intensity S");
    assert_eq!(describe(&with_sheet(MAXQUANT, &spelled_out, ReadOptions::default())), PROTEINS);

    let by_gene = ReadOptions {
        feature_id: Some("Gene names".to_owned()),
        as_feature: vec!["KRT1".to_owned()],
        ..ReadOptions::default()
    };
    assert_eq!(names(&with_sheet(MAXQUANT, SHEET, by_gene)), ["ALB", "KRT1", "IDS"]);
}

#[test]
fn a_protein_that_dia_nn_did_not_find_is_low_in_the_matrix_and_the_report() {
    assert_eq!(read(DIA_NN), PROTEINS);
    let report = "Run\tProtein.Group\tGenes\tPrecursor.Id\tPG.Q.Value\tPG.MaxLFQ\nS1\tP1\tALB\tAAK2\t0.001\t1500\n\
                  S1\tP1\tALB\tCCK2\t0.001\t1500\nS1\tP5\tIDS\tDDK2\t0.001\t400\nS2\tP5\tIDS\tDDK2\t0.001\t500\n\
                  S3\tP1\tALB\tAAK2\t0.001\t1700\nS3\tP5\tIDS\tDDK2\t0.2\t90\n";
    assert_eq!(read(report), PROTEINS);
    let logarithms =
        DIA_NN.replace("1500", "15.5").replace("1700", "17").replace("400", "-4.5").replace("500", "5");
    assert_eq!(read(&logarithms), "P1=15.5,-5,17 P5=-4.5,5,-5 -> ill,well,ill");
}

#[test]
fn olink_is_pivoted_in_any_order_without_its_controls_and_failures() {
    assert_eq!(read(OLINK), "IL6_OID1=-1.5,-2,7 TNF=2,?,8 IL6_OID3=3,6,? -> ill,well,ill");
    let with_class = |line: &str| {
        format!(
            "{line};{}\n",
            [("Sa", "Treatment"), ("S2", "b")]
                .iter()
                .find(|(start, _)| line.starts_with(start))
                .map_or("a", |pair| pair.1)
        )
    };
    assert_eq!(classes(&reading(OLINK.lines().map(with_class).collect::<String>()).data), ["a", "b", "a"]);
}

#[test]
fn nanostring_controls_are_no_features() {
    let counts = "Code Class,Name,Accession,S1,S2,S3\nPositive,POS_A(128),ERCC_1,900,800,700\nNegative,NEG_A(0),ERCC_2,1,2,3\n\
                  Endogenous1,TP53,NM_1,10,20,30\nHousekeeping,ACTB,NM_2,40,50,60\n";
    let in_rows = "sample,POS_A,NEG_A(0),TP53,ACTB\nS1,900,1,10,40\nS2,800,2,20,50\nS3,700,3,30,60\n";
    for table in
        [counts, &counts.replace("Code Class", "Kind").replace("Housekeeping", "Endogenous1"), in_rows]
    {
        assert_eq!(read(table), "TP53=10,20,30 ACTB=40,50,60 -> ill,well,ill");
    }
}

#[test]
fn no_amplification_is_the_last_cycle_and_a_failed_well_is_a_gap() {
    let expected = "miR-21=30.5,40,29.5 U6=20.25,?,21.5 -> ill,well,ill";
    assert_eq!(read(QUANTSTUDIO), expected);
    let bio_rad = "Well,Fluor,Target,Content,Sample,Cq\nA1,FAM,miR-21,Unkn,S1,30.5\nA2,FAM,U6,Unkn,S1,20.25\n\
                   A3,FAM,miR-21,Unkn,S2,NaN\nA4,FAM,U6,Unkn,S2,\nA5,FAM,miR-21,Unkn,S3,29.5\nA6,FAM,U6,Unkn,S3,21.5\n";
    assert_eq!(read(bio_rad), expected);
    assert_eq!(
        read("Target,S1,S2,S3\nmiR-21,30.5,No Ct,29.5\nU6,20.25,,21.5\nlet-7,25.5,26.5,27.5\n"),
        expected.replace(" ->", " let-7=25.5,26.5,27.5 ->")
    );

    let biopsy = " biopsy='benign','Undetermined','benign' ->";
    assert_eq!(describe(&reading(CTS).data), expected.replace(" ->", biopsy));
    let as_gap = ReadOptions { missing: vec!["undetermined".to_owned()], ..ReadOptions::default() };
    assert!(describe(&reading_with(CTS, &as_gap).data).starts_with("miR-21=30.5,?,29.5"));
    assert_mentions(
        &refusal("bmi,glucose,class\n22.5,90.5,a\nUndetermined,110.5,b\n31.5,99.5,a\n"),
        &["not a number"],
    );
}

#[test]
fn new_samples_get_the_non_detects_of_training() {
    let long_run = reading_with(
        CTS.replace("29.5", "42.5"),
        &ReadOptions { drop: vec!["biopsy".to_owned()], ..ReadOptions::default() },
    );
    assert_eq!(replayed(&long_run.data, "Sample,miR-21,U6\nN1,Undetermined,\n"), "miR-21=45 U6=?");
    assert_eq!(
        replayed(&long_run.data, "Sample,miR-21,U6\nN1,Undetermined,20.5\nN2,30.5,21.5\n"),
        "miR-21=45,30.5 U6=20.5,21.5"
    );

    let proteins = with_sheet(DIA_NN, SHEET, ReadOptions::default());
    assert_eq!(replayed(&proteins, "sample,P1,P5\nN1,,300\n"), "P1=0 P5=300");
}

#[test]
fn a_literal_reading_knows_no_profiles() {
    let data = with_sheet(
        &DIA_NN.replace(".raw", ""),
        SHEET,
        ReadOptions { literal: true, ..ReadOptions::default() },
    );
    assert_eq!(describe_table(data.table()), "P1=1500,?,1700 cRAP-P3=1,2,3 P5=400,500,?");
}

#[test]
fn cbioportal_names_each_gene_whatever_the_order() {
    let matrix = "Hugo_Symbol\tEntrez_Gene_Id\tS1\tS2\tS3\nTP53\t7157\t1.5\t2\tNA\n\t99\t4\t5\t6\nA\t1\t7\t8\t9\nA\t2\t1\t1\t2\n";
    assert_eq!(read(matrix), "TP53=1.5,2,? 99=4,5,6 A_1=7,8,9 A_2=1,1,2 -> ill,well,ill");
}

#[test]
fn pooled_controls_and_blanks_are_no_patients() {
    let table = |names: &str, labels: &str| {
        let rows: String = (0..10).map(|row| format!("m{row},1.5,2.5,3.5,4.5,5.5,6.5\n")).collect();
        format!("Sample,{names}\nLabel,{labels}\n{rows}")
    };
    let ids = |names, labels| reading(table(names, labels)).data.table().sample_ids().join(",");
    assert_eq!(ids("A,B,C,D,E,F", "a,control,a,control,Pooled QC,solvent blank"), "A,B,C,D");
    assert_eq!(ids("A,B,C,D,run_QC01,Blank2", "a,b,a,b,b,b"), "A,B,C,D");
    assert_eq!(ids("A,B,C,D,QC1,Blank1", "1,2,1,2,0,9"), "A,B,C,D");
    assert_eq!(ids("ON1,ON2,ON3,ON4,QC1,QC2", "a,b,a,b,a,b"), "ON1,ON2,ON3,ON4,QC1,QC2");
}

#[test]
fn a_long_table_is_pivoted_or_refused() {
    let long = |header: &str| {
        let row =
            |at: usize| format!("P{},g{},{}.5,{}\n", at / 12, at % 12, at % 17, ["a", "b"][at / 12 % 2]);
        format!("{header},class\n{}", (0..144).map(row).collect::<String>())
    };
    let data = reading(long("sample,gene,expression")).data;
    assert_eq!((data.labels().len(), data.table().n_features(), data.table().column(1)[1]), (12, 12, 13.5));
    assert_mentions(
        &refusal(long("sample,gene,expression") + "P0,g0,9.5,a\n"),
        &["line 146", "several rows"],
    );
    assert_mentions(&refusal(long("who,what,level")), &["long table", "`who`", "`what`", "--group"]);
    let rows = (0..900).map(|at| format!("D{},IL{},{}.5,c{}\n", at / 30, at % 30, at % 17, at / 30 % 2));
    assert_mentions(
        &refusal(format!("Donor,Cytokine,pg,class\n{}", String::from_iter(rows))),
        &["long table"],
    );
    let visits = ReadOptions { group: Some("who".to_owned()), ..ReadOptions::default() };
    assert_eq!(reading_with(long("who,what,level"), &visits).data.labels().len(), 144);
    assert_eq!(
        names(&reading("id,cp,chol,target\nA,1,200,no\nB,3,250,yes\nC,2,190,no\n").data),
        ["cp", "chol"]
    );
}
