//! Simulated files as users hold them, each of a kind that was once misread.

use std::path::PathBuf;

use fs_data::ReadErrorKind;

use super::*;

fn case(name: &str) -> PathBuf {
    let path = PathBuf::from(format!("{}/../../tests/cases/{name}", env!("CARGO_MANIFEST_DIR")));
    if path.exists() { path } else { path.with_added_extension("gz") }
}

fn beside(sheet: &str) -> ReadOptions {
    ReadOptions { labels: Some(case(sheet)), ..ReadOptions::default() }
}

fn data(name: &str, options: &ReadOptions) -> Dataset {
    fs_data::read(case(name), options).unwrap_or_else(|error| panic!("{error}")).data
}

fn replayed(training: &Dataset, feature: &str, name: &str) -> String {
    let (wanted, origin) = ([Feature::numeric(feature)], training.table().origin());
    let new = fs_data::read_for_prediction(case(name), &ReadOptions::default(), &wanted, None, origin);
    describe_table(&new.unwrap().table)
}

#[test]
fn each_file_has_its_samples_and_only_its_features() {
    let (plain, sheet) = (ReadOptions::default(), beside("assay_sheet.csv"));
    let clinical = ReadOptions { label: Some("OS_STATUS".into()), ..beside("data_clinical_patient.txt") };
    let cases: [(&str, &ReadOptions, [usize; 2]); _] = [
        ("date_ymd.csv date_long.csv ser_Cod.csv", &plain, [60, 4]),
        ("follow_up.csv", &labelled_by("OS_STATUS"), [200, 30]),
        ("metabo_qc.csv", &plain, [40, 60]),
        ("qpcr.csv", &plain, [40, 12]),
        ("diann.tsv nano_train.csv", &sheet, [40, 60]),
        ("proteinGroups.txt", &sheet, [40, 58]),
        ("olink_long.csv", &sheet, [40, 30]),
        ("data_mrna.txt", &clinical, [60, 60]),
        ("featid.tsv", &beside("featid_sheet.csv"), [40, 320]),
        ("cmap.gct", &labelled_by("class"), [36, 6]),
        ("datefmt.arff keel.dat", &plain, [40, 2]),
        ("tabs.arff mixed.arff sparsecomment.arff wt.txt", &plain, [40, 3]),
        #[cfg(feature = "r")]
        ("date.rds int64id.rds", &plain, [40, 2]),
        #[cfg(feature = "r")]
        ("se.rds dge_meta.RData dgc_meta.RData", &plain, [40, 300]),
    ];
    for (names, options, shape) in cases {
        for name in names.split(' ') {
            let data = data(name, options);
            assert_eq!([data.table().n_samples(), data.table().n_features()], shape, "{name}");
        }
    }
    assert_eq!(data("naclass.arff", &plain).classes(), ["AS", "EU", "NA"]);
}

#[test]
fn two_likely_labels_are_a_question() {
    let error = fs_data::read(case("nyha.csv"), &ReadOptions::default()).unwrap_err();
    assert_eq!(error.kind, ReadErrorKind::Ambiguous);
    if cfg!(feature = "mat") {
        let error = fs_data::read(case("tt2.mat"), &ReadOptions::default()).unwrap_err();
        assert_mentions(&error.to_string(), &["--label Ytrain", "--label test_labels"]);
    }
}

#[test]
fn new_samples_are_read_as_training_was() {
    let plain = ReadOptions::default();
    let nines = ReadOptions { missing: vec!["9".into()], ..ReadOptions::default() };
    assert_eq!(replayed(&data("m9.csv", &nines), "score", "m9_new.csv"), "score=?,?,0,1,3");
    assert_eq!(replayed(&data("de.csv", &plain), "leuko", "de_new.csv"), "leuko=12400,13100,6900");
    assert_eq!(replayed(&data("crp.csv", &plain), "crp", "crp_new.csv"), "crp=120,8,5");
    let probes = data("nano_train.csv", &beside("assay_sheet.csv"));
    let [first, second] =
        ["nano_new.csv", "nano_new_sorted.csv"].map(|name| replayed(&probes, "GENE0", name));
    assert!(first.starts_with("GENE0=493,1367,") && first == second, "{first}");
}
