//! Files from public repositories, which are not ours to ship. Their readings were checked with pandas and SciPy.
//!
//! `REAL_FILES=FOLDER cargo test -p fs-data --all-features --test data real_files -- --ignored`

use std::path::PathBuf;

use super::*;

#[test]
#[ignore = "needs the files in REAL_FILES"]
fn real_files_read_as_other_tools_read_them() {
    let folder = PathBuf::from(std::env::var_os("REAL_FILES").expect("REAL_FILES names a folder"));
    let plain = ReadOptions::default;
    let sheet = |name: &str| ReadOptions { labels: Some(folder.join(name)), ..plain() };
    let cases: [(&str, ReadOptions, [usize; 2], &[usize]); 19] = [
        ("GSE19161_series_matrix.txt.gz", plain(), [658, 0], &[29, 32]),
        ("GSE51280_series_matrix.txt.gz", labelled_by("pam50_call"), [123, 29], &[19, 2, 3]),
        ("test_dataset_50x38.gct", sheet("all_aml_train.cls"), [50, 0], &[27, 11]),
        ("test_p100.gct", labelled_by("pert_type"), [96, 1], &[3, 93]),
        ("heart.c.arff", plain(), [13, 7], &[165, 138]),
        ("medical-train.arff", labelled_by("Class-4-753_0"), [1449, 0], &[235, 98]),
        ("pasilla_gene_counts.tsv", sheet("pasilla_sample_annotation.csv"), [14599, 0], &[3, 4]),
        (
            "feat_crc_zeller_msb_mocat_specI.tsv",
            sheet("num_metadata_crc_zeller_msb_mocat_specI.tsv"),
            [1754, 0],
            &[61, 27, 53],
        ),
        ("data_set_ALL_AML_train.csv.gz", sheet("actual.csv"), [7129, 0], &[27, 11]),
        ("data_set_ALL_AML_independent.csv.gz", sheet("actual.csv"), [7129, 0], &[20, 14]),
        ("data_clinical_patients.txt", labelled_by("OS_STATUS"), [0, 0], &[721, 87]),
        ("anneal.arff", plain(), [38, 0], &[8, 99, 684, 67, 40]),
        ("GSE51280_series_matrix.txt.gz", labelled_by("clinicalbenefit"), [123, 29], &[12, 12]),
        ("medical-train.arff", plain(), [1449, 0], &[321, 12]),
        ("wdbc.data", plain(), [30, 0], &[357, 212]),
        ("BreastTissue.csv", plain(), [9, 0], &[22, 21, 14, 15, 16, 18]),
        ("dataR2.xlsx", plain(), [9, 0], &[52, 64]),
        ("colon.mat", plain(), [2000, 0], &[40, 22]),
        ("heart_scale", plain(), [13, 0], &[150, 120]),
    ];
    for (name, options, features_and_gaps, counts) in cases {
        let data = fs_data::read_for_inspection(folder.join(name), &options).unwrap().data;
        assert_eq!([data.table().n_features(), data.table().n_missing()], features_and_gaps, "{name}");
        assert_eq!(data.class_counts(), counts, "{name}");
        if name.starts_with("pasilla") {
            assert!(
                data.table().sample_ids().iter().zip(classes(&data)).all(|(id, class)| id.starts_with(class))
            );
        }
    }
}
