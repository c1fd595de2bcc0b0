//! The role that each column is given, and what outranks what.

use fs_data::{Grouping, Kind, OutcomeKind, Planted, ReadErrorKind, Reason, Role};
use rand::Rng;

use super::*;

/// Columns of `rows` cells each, as a file.
fn table(rows: usize, columns: &[(&str, &dyn Fn(usize) -> String)]) -> String {
    let header = Vec::from_iter(columns.iter().map(|(heading, _)| *heading)).join(",");
    let row = |row| Vec::from_iter(columns.iter().map(|(_, cell)| cell(row))).join(",");
    Vec::from_iter([header].into_iter().chain((0..rows).map(row))).join("\n") + "\n"
}

fn measured(row: usize) -> String {
    format!("{}.5", row * 7 % 11)
}

fn halves(first: &'static str, second: &'static str) -> impl Fn(usize) -> String {
    move |row| [first, second][usize::from(row >= 20)].to_owned()
}

fn months(row: usize) -> String {
    format!("{}.25", row * 13 % 40)
}

fn role(reading: &Reading, name: &str) -> (Role, Reason) {
    let column = reading.schema().columns.iter().find(|column| column.name == name).unwrap();
    (column.role, column.reason)
}

fn list(names: &str) -> Vec<String> {
    names.split(',').map(str::to_owned).collect()
}

fn survival() -> ReadOptions {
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
fn follow_up_times_are_no_features() {
    let cases = [
        ("OS_MONTHS", "OS_STATUS", ["0:LIVING", "1:DECEASED"]),
        ("Survival Months", "class", ["Alive", "Dead"]),
        ("time", "class", ["nonrecurrent", "recurrent"]),
        ("Time", "Outcome", ["N", "R"]),
        ("futime", "fustat", ["0", "1"]),
        ("days_to_last_contact", "vital_status", ["0", "1"]),
        ("follow-up", "relapse", ["no", "yes"]),
        ("OS.time", "OS", ["0", "1"]),
        ("months on study", "death", ["0", "1"]),
        ("OS (mo)", "OS status", ["Alive", "Dead"]),
        ("dfs_t", "dfs_e", ["0", "1"]),
        ("N_Days", "Status", ["C", "D"]),
        ("TTP", "progression", ["0", "1"]),
        ("overallsurvival", "death", ["0", "1"]),
        ("disease-free interval", "class", ["good", "poor"]),
        ("days_to_mets", "metastasis", ["no", "yes"]),
        ("graft_days", "graft_failure", ["0", "1"]),
        ("length of follow-up", "class", ["survivor", "non-survivor"]),
        ("time", "prognosis", ["good", "poor"]),
    ];
    for (time, label, [first, second]) in cases {
        let text = table(
            40,
            &[("age_years", &months), (time, &months), ("x", &measured), (label, &halves(first, second))],
        );
        let found = reading_with(&text, &labelled_by(label));
        assert_eq!(
            (names(&found.data), role(&found, time).1),
            (vec!["age_years", "x"], Reason::FollowUp),
            "{time}"
        );
        assert_mentions(&told(&found.notes), &[time, "--as-feature"]);
        assert_eq!(told(&found.notes).contains("--event"), time != "disease-free interval", "{time}");
        for options in [
            ReadOptions { as_feature: list(time), ..labelled_by(label) },
            ReadOptions { literal: true, ..labelled_by(label) },
        ] {
            assert_eq!(names(&reading_with(&text, &options).data), ["age_years", time, "x"]);
        }
    }
}

#[test]
fn a_duration_is_a_feature_beside_a_diagnosis_or_beside_the_true_follow_up() {
    let text =
        table(40, &[("time", &months), ("symptom days", &months), ("class", &halves("tumor", "normal"))]);
    assert_eq!(names(&reading(text).data), ["time", "symptom days"]);
    let text =
        table(40, &[("time", &months), ("symptom days", &months), ("class", &halves("alive", "dead"))]);
    assert_eq!(names(&reading(text).data), ["symptom days"]);
}

#[test]
fn a_measurement_is_no_follow_up_time_for_a_word_in_its_heading() {
    let expression = |row: usize| format!("{}.25", 6 + row * 3 % 4 + row / 8);
    let columns: [(&str, &dyn Fn(usize) -> String); 6] = [
        ("EFS", &expression),
        ("survivin", &months),
        ("vital capacity", &months),
        ("steps per day", &months),
        ("QT interval", &months),
        ("death", &halves("0", "1")),
    ];
    assert_eq!(reading_with(table(40, &columns), &labelled_by("death")).data.table().n_features(), 5);
}

#[test]
fn other_outcomes_of_the_labels_family_are_no_features() {
    let flag = |row: usize| (row % 2).to_string();
    let text = table(
        40,
        &[
            ("OS_STATUS", &halves("0:LIVING", "1:DECEASED")),
            ("DFS_STATUS", &flag),
            ("DFS_MONTHS", &months),
            ("last seen", &|row| ["Alive", "Dead"][row % 2].to_owned()),
            ("ER_STATUS", &flag),
            ("recurrence score", &months),
        ],
    );
    assert_eq!(names(&reading_with(text, &labelled_by("OS_STATUS")).data), ["ER_STATUS", "recurrence score"]);
}

#[test]
fn dates_in_any_usual_spelling_are_no_features() {
    let spellings = [
        "202303D",
        "D032023",
        "202303D0830",
        "D Mar 2023",
        "\"March D, 2023\"",
        "DMAR2023",
        "2023/03/D 08:30",
        "D.03.23",
        "\"Mon, D Mar 2023\"",
        "D. März 2023",
        "2023年3月D日",
        "20D-03",
        "Mar-20D",
        "450D",
        "16800D000",
        "16800D000000",
        "2303D",
        "20D03",
        "Jun-D",
        "D-Apr",
        "2023-WD",
        "20D",
        "450D.25",
    ];
    for spelling in spellings {
        let date = |row: usize| spelling.replacen('D', &format!("{:02}", 1 + row * 5 % 28), 1);
        let found = reading(table(40, &[("x", &measured), ("when", &date), ("class", &halves("a", "b"))]));
        assert_eq!(role(&found, "when"), (Role::Ignored, Reason::Dates), "{spelling}");
    }
    for heading in ["scan date", "year of diagnosis"] {
        let text = table(
            40,
            &[("x", &measured), (heading, &|row| (2001 + row % 9).to_string()), ("class", &halves("a", "b"))],
        );
        assert_eq!(names(&reading(text).data), ["x"], "{heading}");
    }
}

#[test]
fn serial_numbers_are_no_features_under_any_heading() {
    let serials: [&dyn Fn(usize) -> usize; 5] = [
        &|row| 1000 + row * row,
        &|row| 900 - 3 * row,
        &|row| 500 + row * 17 % 60,
        &|row| [5000, 100][row / 30] + 13 * row,
        &|row| [1000, 2000][row / 30] + row * 7 % 30,
    ];
    for serial in serials {
        let serial = &|row| serial(row).to_string();
        let found = reading(table(60, &[("x", &measured), ("Lfd", serial), ("class", &halves("a", "b"))]));
        assert_eq!((names(&found.data), role(&found, "Lfd").1), (vec!["x"], Reason::Serial));
    }
}

#[test]
fn the_positive_class_is_the_disease_or_the_event_even_if_it_is_the_commoner() {
    let pairs = [
        ["Solid Tissue Normal", "Primary Tumor"],
        ["0:LIVING", "1:DECEASED"],
        ["0:DiseaseFree", "1:Recurred/Progressed"],
        ["no-recurrence-events", "recurrence-events"],
        ["nonresponder", "responder"],
        ["unaffected", "affected"],
        ["tumor-adjacent normal", "tumor"],
        ["healthy donor", "sepsis"],
        ["cirrhosis", "carcinoma"],
        ["B", "M"],
        ["-1", "1"],
        ["-", "+"],
        ["ER-", "ER+"],
        ["adjacent", "HCC"],
        ["wild-type", "mutant"],
    ];
    for [negative, positive] in pairs {
        let text = table(24, &[("x", &measured), ("class", &halves(positive, negative))]);
        let data = reading(text).data;
        assert_eq!(data.classes()[data.positive().unwrap()], positive);
    }
}

#[test]
fn a_plain_survival_pair_is_a_question_with_survival_first() {
    for (time, event) in [
        ("time", "status"),
        ("time", "event"),
        ("OS_MONTHS", "OS_STATUS"),
        ("OS.time", "OS"),
        ("futime", "fustat"),
    ] {
        let message = refusal(table(40, &[(time, &months), (event, &halves("0", "1")), ("x", &measured)]));
        let (survival, status) = (
            message.find(&format!("--time {time} --event {event}")),
            message.find(&format!("--label {event}")),
        );
        assert!(survival.is_some() && survival < status, "{message}");
    }
}

#[test]
fn events_are_read_in_any_plain_code() {
    let with = |censored, event| {
        table(30, &[("time", &months), ("status", &halves(censored, event)), ("x", &measured)])
    };
    for [censored, event] in [
        ["0", "1"],
        ["1", "2"],
        ["0.0", "1.0"],
        ["Alive", "Dead"],
        ["censored", "event"],
        ["FALSE", "TRUE"],
        ["no", "yes"],
        ["0:LIVING", "1:DECEASED"],
    ] {
        let data = reading_with(with(censored, event), &survival()).data;
        let found = data.outcome().survival().unwrap();
        assert!(found.event.iter().copied().eq((0..30).map(|row| row >= 20)), "{event}");
        assert_eq!((found.time[1], names(&data)), (13.25, vec!["x"]));
    }
    assert_mentions(&refusal_with(with("A", "D"), &survival()), &["--positive A", "--positive D"]);
    let chosen = reading_with(with("1", "2"), &ReadOptions { positive: Some("1".into()), ..survival() });
    assert_eq!(chosen.data.outcome().survival().unwrap().n_events(), 20);
    let censored = ReadOptions { event: Some("censored".into()), ..survival() };
    assert_mentions(
        &refusal_with(with("0", "1").replace("status", "censored"), &censored),
        &["--positive 0"],
    );
}

#[test]
fn unusable_survival_is_refused_and_a_row_without_it_is_left_out() {
    let with = |time: &dyn Fn(usize) -> String, n_events: usize| {
        table(
            30,
            &[("time", time), ("status", &|row| usize::from(row < n_events).to_string()), ("x", &measured)],
        )
    };
    assert_mentions(&refusal_with(with(&|row| (row as i32 - 1).to_string(), 9), &survival()), &["negative"]);
    assert_mentions(&refusal_with(with(&months, 0), &survival()), &["events", "none"]);
    assert_mentions(&refusal_with(with(&months, 3), &survival()), &["events", "only 3"]);
    assert_mentions(&refusal_with(with(&|_| "soon".to_owned(), 9), &survival()), &["line 2", "`soon`"]);
    let with_gap = reading_with(
        with(&|row| if row == 4 { String::new() } else { (row / 9).to_string() }, 9),
        &survival(),
    );
    assert_eq!(with_gap.data.table().n_samples(), 29);
}

#[test]
fn a_continuous_label_is_a_number_and_a_few_whole_numbers_are_classes() {
    let text = table(40, &[("x", &measured), ("ic50", &months), ("grade", &|row| (1 + row % 4).to_string())]);
    let kind = |label, outcome| {
        reading_with(&text, &ReadOptions { outcome, ..labelled_by(label) }).data.outcome().kind()
    };
    assert_eq!(kind("ic50", None), OutcomeKind::Number);
    assert_eq!(kind("grade", None), OutcomeKind::Classes);
    assert_eq!(kind("grade", Some(OutcomeKind::Number)), OutcomeKind::Number);
    assert_mentions(
        &refusal_with(&text, &ReadOptions { outcome: Some(OutcomeKind::Classes), ..labelled_by("ic50") }),
        &["continuous"],
    );
    assert_eq!(
        reading(table(40, &[("y", &months), ("x", &measured)])).data.outcome().numbers().unwrap()[1],
        13.25
    );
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
