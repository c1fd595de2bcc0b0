//! The role that each column is given, and what outranks what.

use fs_data::{Grouping, Kind, Planted, ReadErrorKind, Reason, Role};
use rand::Rng;

use super::*;

/// Columns of `rows` cells each, as a file.
pub fn table(rows: usize, columns: &[(&str, &dyn Fn(usize) -> String)]) -> String {
    let header = Vec::from_iter(columns.iter().map(|(heading, _)| *heading)).join(",");
    let row = |row| Vec::from_iter(columns.iter().map(|(_, cell)| cell(row))).join(",");
    Vec::from_iter([header].into_iter().chain((0..rows).map(row))).join("\n") + "\n"
}

pub fn measured(row: usize) -> String {
    format!("{}.5", row * 7 % 11)
}

pub fn halves(first: &'static str, second: &'static str) -> impl Fn(usize) -> String {
    move |row| [first, second][usize::from(row >= 20)].to_owned()
}

pub fn months(row: usize) -> String {
    format!("{}.25", row * 13 % 40)
}

pub fn role(reading: &Reading, name: &str) -> (Role, Reason) {
    let column = reading.schema().columns.iter().find(|column| column.name == name).unwrap();
    (column.role, column.reason)
}

pub fn list(names: &str) -> Vec<String> {
    names.split(',').map(str::to_owned).collect()
}

pub fn survival() -> ReadOptions {
    ReadOptions { time: Some("time".into()), event: Some("status".into()), ..ReadOptions::default() }
}

/// `patients` with `visits` each and `width` features, in which a visit differs from its patient by `noise`.
fn replicates(
    heading: &str,
    id: impl Fn(usize, usize) -> String,
    [patients, visits, width]: [usize; 3],
    noise: f64,
) -> String {
    let mut rng = fs_core::Seed(7).stream();
    let mut text =
        format!("{heading},{}class\n", String::from_iter((0..width).map(|gene| format!("m{gene},"))));
    for patient in 0..patients {
        let own = Vec::from_iter((0..width).map(|_| rng.random::<f64>()));
        for visit in 0..visits {
            let values = own.iter().map(|value| format!("{:.3},", value + noise * rng.random::<f64>()));
            text += &format!("{},{}c{}\n", id(patient, visit), String::from_iter(values), patient % 2);
        }
    }
    text
}

#[track_caller]
fn assert_sets_of(size: usize, data: &Dataset) {
    let groups = data.groups().expect("groups");
    let is_right = |a: usize, b: usize| (groups[a] == groups[b]) == (a / size == b / size);
    assert!((0..groups.len()).all(|a| (0..a).all(|b| is_right(a, b))), "{groups:?}");
}

#[test]
fn every_column_has_a_role_a_kind_and_a_reason() {
    let text = table(
        40,
        &[
            ("", &|row| row.to_string()),
            ("patient", &|row| format!("P{}", row / 2)),
            ("seen", &|row| format!("2021-03-{:02}", 1 + row % 28)),
            ("plate", &|row| (row % 2).to_string()),
            ("TP53", &measured),
            ("smoker", &|row| ["yes", "no"][row % 3 % 2].to_owned()),
            ("diagnosis", &halves("tumor", "normal")),
        ],
    );
    let reading = reading(text);
    let found = Vec::from_iter(
        reading.schema().columns.iter().map(|column| (column.role, column.kind, column.reason)),
    );
    let expected = [
        (Role::Ignored, Kind::Numbers, Reason::Serial),
        (Role::Patient, Kind::Categories, Reason::Heading),
        (Role::Ignored, Kind::Dates, Reason::Dates),
        (Role::Batch, Kind::Numbers, Reason::Heading),
        (Role::Feature, Kind::Numbers, Reason::Default),
        (Role::Feature, Kind::Categories, Reason::Default),
        (Role::Outcome, Kind::Categories, Reason::Heading),
    ];
    assert_eq!(found, expected);
    assert_eq!(reading.schema().grouped_by, [Grouping::Column("patient".to_owned())]);
    assert_eq!(reading.data.batch_names(), ["0", "1"]);
}

#[test]
fn two_likely_labels_are_a_question() {
    let text = table(
        40,
        &[
            ("x", &measured),
            ("Class", &|row| ["I", "II"][row % 2].to_owned()),
            ("Outcome", &halves("a", "b")),
        ],
    );
    let error = read_bytes("in", text.as_bytes(), &ReadOptions::default()).unwrap_err();
    assert_eq!(error.kind, ReadErrorKind::Ambiguous);
    assert_mentions(&error.to_string(), &["--label Class", "--label Outcome"]);
    assert_mentions(&refusal(text.replace("Outcome", "Final diagnosis")), &["`Class`", "`Final diagnosis`"]);
    assert_eq!(names(&reading_with(text, &labelled_by("Outcome")).data), ["x", "Class"]);
}

#[test]
fn one_column_cannot_be_given_two_roles() {
    let options = ReadOptions { covariates: list("class"), ..labelled_by("class") };
    assert_mentions(
        &refusal_with("x,class\n1.5,a\n2.5,b\n", &options),
        &["two roles", "--label", "--covariates"],
    );
}

#[test]
fn a_genes_name_gives_it_no_role() {
    let symbols = ["IDS", "ID", "PID", "MRN", "run", "y", "dx", "EFS", "OS"];
    let genes = Vec::from_iter((0..60).map(|gene| {
        symbols
            .get(gene % 30 - (gene % 30).min(20))
            .filter(|_| (20..29).contains(&gene))
            .map_or(format!("G{gene}"), |name| (*name).to_owned())
    }));
    let count = |gene: usize, sample: usize| {
        fs_core::Seed((gene * 40 + sample) as u64).stream().random_range(0..7).to_string()
    };
    let line = |name: &str, cells: Vec<String>| format!("{name},{}\n", cells.join(","));
    let class = halves("alive", "dead");

    let mut in_columns = line("class", genes.clone());
    in_columns.extend(
        (0..40).map(|sample| line(&class(sample), (0..60).map(|gene| count(gene, sample)).collect())),
    );
    let mut in_rows = line("gene", (0..40).map(|sample| format!("S{sample}")).collect())
        + &line("class", (0..40).map(&class).collect());
    in_rows
        .extend((0..60).map(|gene| line(&genes[gene], (0..40).map(|sample| count(gene, sample)).collect())));
    for text in [in_columns, in_rows] {
        assert_eq!(names(&reading(text).data), genes);
    }
}

#[test]
fn deep_within_a_block_only_an_unmistakable_heading_counts() {
    let mut headings = Vec::from_iter((0..120).map(|gene| format!("G{gene}")));
    headings.splice(60..64, ["HLA-DOB", "cell death", "circadian period", "OS_MONTHS"].map(str::to_owned));
    let mut columns =
        Vec::from_iter(headings.iter().map(|name| (name.as_str(), &months as &dyn Fn(usize) -> String)));
    let class = halves("alive", "dead");
    columns.push(("class", &class));
    let found = reading(table(40, &columns));
    assert_eq!((found.data.table().n_features(), role(&found, "OS_MONTHS").1), (119, Reason::FollowUp));
}

#[test]
fn two_labels_that_split_the_rows_alike_are_one() {
    let found = reading(table(
        40,
        &[("x", &measured), ("label", &halves("0", "1")), ("group", &halves("well", "ill"))],
    ));
    assert_eq!((found.label.as_str(), names(&found.data)), ("group", vec!["x"]));
}

#[test]
fn alike_rows_show_patients_under_any_heading() {
    type Id = fn(usize, usize) -> String;
    let cases: [(&str, Id); 13] = [
        ("tube", |patient, visit| format!("V{visit}P{patient:02}")),
        ("tube", |patient, visit| format!("S{patient:03}{visit}")),
        ("sample", |patient, visit| format!("{}{visit}", 101 + patient * 17 % 53)),
        ("tube", |patient, visit| {
            format!("an{}{}", char::from(b'a' + patient as u8), ["Pre", "Mid", "Post"][visit])
        }),
        ("Pt", |patient, _| (100 + patient * 17 % 53).to_string()),
        ("Tier", |patient, _| (patient + 1).to_string()),
        ("who", |patient, visit| format!("{}{patient}", ["ab", "AB"][visit % 2])),
        ("sample", |patient, visit| format!("P{patient:02}_rep{visit}")),
        ("Patient ID", |patient, visit| format!("ABC_{patient:03}_V{visit}")),
        ("tube", |patient, visit| format!("V{visit}-{patient}")),
        ("tube", |patient, visit| format!("P{patient}V{visit}")),
        ("tube", |patient, visit| format!("{patient}{}", ["a", "b", "c"][visit])),
        ("barcode", |patient, visit| format!("TCGA-AA-{patient:04}-0{visit}A-{}R", patient * 3 + visit)),
    ];
    for (heading, id) in cases {
        let data = reading(replicates(heading, id, [16, 3, 12], 0.7)).data;
        assert_sets_of(3, &data);
        assert_eq!(data.table().n_features(), 12, "{heading}");
    }
}

#[test]
fn a_few_donors_with_many_cells_are_patients_but_tissues_are_not() {
    let read = |id: fn(usize, usize) -> String| reading(replicates("origin", id, [8, 40, 30], 1.5)).data;
    assert_sets_of(40, &read(|donor, _| format!("D{donor}")));
    assert_sets_of(40, &read(|donor, cell| format!("D{donor}_{cell}")));
    assert_eq!(read(|tissue, _| format!("{}ung", char::from(b'a' + tissue as u8))).groups(), None);
}

#[test]
fn a_shared_stem_or_value_is_no_patient_if_its_rows_are_strangers() {
    let stems = replicates(
        "sample",
        |patient, _| format!("{}_{}", ["case", "ctl"][patient % 2], patient / 2),
        [60, 1, 12],
        0.0,
    );
    assert_eq!(reading(stems).data.groups(), None);
    let pulse =
        reading(replicates("pulse", |patient, _| (60 + patient * 7 % 20).to_string(), [60, 1, 12], 0.0));
    assert_eq!((pulse.data.groups(), role(&pulse, "pulse").0), (None, Role::Feature));
}

#[test]
fn what_is_the_same_at_each_visit_stays_a_feature() {
    let id = |patient: usize, _| format!("{},{}", 100 + patient * 17 % 53, 150 + patient * 7 % 19);
    let reading = reading(replicates("Pt,cholesterol", id, [30, 3, 12], 0.5));
    assert_sets_of(3, &reading.data);
    assert_eq!([role(&reading, "Pt").0, role(&reading, "cholesterol").0], [Role::Patient, Role::Feature]);
}

#[test]
fn groupings_are_merged() {
    let id = |patient: usize, visit: usize| format!("P{},K{patient}", 2 * patient + visit / 2);
    let reading = reading(replicates("patient,kin", id, [24, 4, 12], 0.5));
    assert_sets_of(4, &reading.data);
    assert_eq!(reading.schema().grouped_by, ["patient", "kin"].map(|name| Grouping::Column(name.to_owned())));
}

#[test]
fn near_twins_stay_together_unless_the_reading_is_literal_or_the_patients_are_named() {
    let text = replicates("sample", |patient, visit| format!("S{}", 3 * patient + visit), [20, 3, 200], 0.3);
    let found = reading(&text);
    assert_sets_of(3, &found.data);
    assert_eq!(found.schema().grouped_by, [Grouping::NearTwins]);
    assert_eq!(
        reading_with(&text, &ReadOptions { literal: true, ..ReadOptions::default() }).data.groups(),
        None
    );
    assert_sets_of(
        1,
        &reading_with(&text, &ReadOptions { group: Some("sample".into()), ..ReadOptions::default() }).data,
    );
}

#[test]
fn no_role_depends_on_which_class_a_row_has() {
    let text = replicates("code", |patient, _| format!("K{}", 400 + patient), [24, 3, 12], 0.5);
    let mut turns = (0..).map(|row| format!(",c{}\n", row * 7 % 5 % 2));
    let relabelled = String::from_iter(text.lines().map(|line| match line.rsplit_once(",c") {
        Some((start, "0" | "1")) => start.to_owned() + &turns.next().unwrap(),
        _ => format!("{line}\n"),
    }));
    let (first, second) = (reading(text), reading(relabelled));
    assert_ne!(first.data.labels(), second.data.labels());
    assert_eq!((first.schema(), first.data.groups()), (second.schema(), second.data.groups()));
}

#[test]
fn unrelated_samples_are_never_grouped() {
    for seed in 0..5 {
        let data = Planted { samples: 60, features: 100, ..Planted::default() }
            .generate(fs_core::Seed(seed))
            .unwrap();
        let columns = vec![(
            "class".to_owned(),
            fs_data::ColumnValues::Numbers(data.labels().iter().map(|&label| label as f64).collect()),
        )];
        let genes = data.table().features().iter().map(|feature| feature.name.clone()).collect();
        let ids = (0..60).map(|row| format!("S{}_{}", row / 6, row % 6)).collect();
        let memory =
            fs_data::Memory { matrix: Some((genes, data.table().values())), columns, sample_ids: Some(ids) };
        let read = fs_data::read_memory(memory, &ReadOptions::default()).unwrap().data;
        assert_eq!(
            (read.groups(), read.table().values(), read.labels()),
            (None, data.table().values(), data.labels())
        );
    }
}

#[test]
fn batches_are_known_by_a_plain_heading_or_by_name() {
    let with = |heading: &str| {
        table(
            40,
            &[("x", &measured), (heading, &|row| format!("b{}", row / 10)), ("class", &halves("a", "b"))],
        )
    };
    for heading in
        ["batch", "Plate", "run_id", "seq_batch", "Centre", "sequencing run", "PlateNo", "run date"]
    {
        let data = reading(with(heading)).data;
        assert_eq!((names(&data), data.batch_names().len()), (vec!["x"], 4), "{heading}");
        assert_eq!(
            reading_with(with(heading), &ReadOptions { literal: true, ..labelled_by("class") })
                .data
                .batches(),
            None
        );
    }
    let options = ReadOptions { batch: Some("operator".into()), ..ReadOptions::default() };
    assert_eq!(reading_with(with("operator"), &options).data.batch_names().len(), 4);
}

#[test]
fn a_site_is_a_question_only_where_it_matters() {
    let with = |heading, site: &dyn Fn(usize) -> String| {
        table(40, &[("x", &measured), (heading, site), ("class", &halves("a", "b"))])
    };
    let follows = |row: usize| ["north", "south"][usize::from(row >= 16)].to_owned();
    assert_mentions(&refusal(with("site", &follows)), &["--batch site", "--as-feature site"]);
    assert_eq!(names(&reading(with("tumor_site", &follows)).data), ["x", "tumor_site"]);
    assert_eq!(
        names(&reading(with("site", &|row| ["north", "south"][row % 2].to_owned())).data),
        ["x", "site"]
    );
}

#[test]
fn the_other_columns_of_a_sheet_are_kept_aside_or_become_covariates() {
    let sheet = file("sample;age;sex;rin;class\nS3;70;f;7,5;b\nS1;50;m;8;a\nS2;;f;6,5;b\n");
    let options =
        ReadOptions { labels: Some(sheet.to_path_buf()), covariates: list("age"), ..ReadOptions::default() };
    let Reading { data, annotations, .. } = reading_with("gene,S1,S2,S3\nTP53,1.5,2,3\n", &options);
    assert_eq!(
        (describe(&data).as_str(), data.covariates()),
        ("TP53=1.5,2,3 age=50,?,70 -> a,b,b", &[1][..])
    );
    assert_eq!(describe_table(&annotations.unwrap()), "sex='m','f','f' rin=8,6.5,7.5");
}

#[test]
fn features_are_named_by_the_column_that_identifies_them_best() {
    let text = "Type,Description,Name,Accession,S1,S2\nclass,,,,a,b\nmRNA,p53 protein,TP53,NM_1,1,2\nmRNA,myc protein,MYC,NM_2,3,4\n\
                mRNA,ras protein,KRAS,NM_3,5,6\nmRNA,egf receptor,EGFR,NM_4,7,8\nmRNA,raf kinase,BRAF,NM_5,9,1\n";
    let found = reading(text);
    assert_eq!((names(&found.data)[1], found.schema().feature_id.as_deref()), ("MYC", Some("Name")));
    let named_by = |name: &str| ReadOptions { feature_id: Some(name.to_owned()), ..ReadOptions::default() };
    assert_eq!(names(&reading_with(text, &named_by("Accession")).data)[1], "NM_2");
    assert_mentions(&refusal_with(text, &named_by("Symbol")), &["--feature-id", "`Accession`"]);
}

#[test]
fn genotypes_keep_their_case_and_a_limit_among_few_numbers_is_a_number() {
    let text = table(
        24,
        &[
            ("snp", &|row| ["A/A", "A/a", "a/a"][row % 3].to_owned()),
            ("two", &|row| ["AABB", "AaBb", "aabb"][row % 3].to_owned()),
            ("crp", &|row| ["<5", "8", "<5", "12"][row % 4].to_owned()),
            ("class", &halves("a", "b")),
        ],
    );
    let data = reading(text).data;
    assert_eq!(Vec::from_iter(data.table().features().iter().map(|feature| feature.levels.len())), [3, 3, 0]);
    assert_eq!(data.table().column(2)[..4], [5.0, 8.0, 5.0, 12.0]);
}
