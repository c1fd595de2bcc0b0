//! Raw counts, and the depth to which they were sequenced.

use fs_data::Normalize;

use super::*;

/// 12 samples, of which the odd ones are cases, by `n_genes`.
fn table(n_genes: usize, value: impl Fn(usize, usize) -> usize) -> String {
    let header: String = (0..n_genes).map(|gene| format!("G{gene},")).collect();
    let row = |sample: usize| {
        let values: String = (0..n_genes).map(|gene| format!("{},", value(sample, gene))).collect();
        format!("{values}c{}\n", sample % 2)
    };
    format!("{header}class\n{}", (0..12).map(row).collect::<String>())
}

/// From 0 to tens of thousands, in samples whose depths vary a little.
fn count(sample: usize, gene: usize) -> usize {
    (10 + sample / 2) * (gene * 7 % 300) * if gene % 50 == 1 { 100 } else { 1 } / 10
}

fn deeper_in_cases(sample: usize, gene: usize) -> usize {
    count(sample, gene) * (1 + 2 * (sample % 2))
}

fn normalized(normalize: Normalize) -> ReadOptions {
    ReadOptions { normalize, ..ReadOptions::default() }
}

#[test]
fn counts_per_million_leave_categories_and_covariates_alone() {
    let options = ReadOptions { as_feature: vec!["age".to_owned()], ..normalized(Normalize::Cpm) };
    let data = reading_with("A,B,age,sex,class\n1,3,50,f,a\n8,,60,f,b\n", &options).data;
    assert_eq!(describe_table(data.table()), "A=250000,1000000 B=750000,? age=50,60 sex='f','f'");
    let cpm = normalized(Normalize::Cpm);
    assert_mentions(&refusal_with("A,B,class\n1,3,a\n0,0,b\n", &cpm), &["`2` has no counts"]);
    assert_mentions(&refusal_with("A,B,class\n1,-3,a\n2,4,b\n", &cpm), &["`1` has negative"]);
}

#[test]
fn counts_are_normalised_if_their_depth_follows_the_classes() {
    let Reading { data, notes, .. } = reading(table(300, deeper_in_cases));
    assert_mentions(&notes.concat(), &["3.0-fold", "--normalize none"]);
    assert_eq!(data.table().column(7)[0], data.table().column(7)[1]);
    let raw = reading_with(table(300, deeper_in_cases), &normalized(Normalize::None));
    assert_eq!((raw.data.table().column(7)[1], raw.notes.len()), (147.0, 0));
}

#[test]
fn a_few_strong_genes_are_no_difference_in_depth() {
    let strong = |sample, gene| count(sample, gene) * if gene == 51 && sample % 2 == 1 { 100 } else { 1 };
    let Reading { data, notes, .. } = reading(table(300, strong));
    assert!(!data.table().origin().is_per_million());
    assert_mentions(&notes.concat(), &["--normalize cpm"]);
}

#[test]
fn genotypes_intensities_and_narrow_tables_are_no_counts() {
    for text in [
        table(300, |sample, gene| (gene + sample) % 2 + sample % 2),
        table(300, |sample, gene| 20 + deeper_in_cases(sample, gene)),
        table(60, deeper_in_cases),
    ] {
        assert_eq!(reading(text).notes, [""; 0]);
    }
}

#[test]
fn new_samples_are_divided_by_their_totals_over_the_profile_of_training() {
    let text = "A,B,rare,class\n250,749,1,a\n500,499,1,b\n";
    let training = reading_with(text, &normalized(Normalize::Cpm)).data;
    for contents in ["B,age,A,rare\n2,60,1,1\n", "gene,S1\nA,10\nB,30\n"] {
        assert_eq!(as_in_training(&training, &["A"], contents).unwrap().column(0), [250_000.0]);
    }
    for contents in ["A,rare\n1,1\n", "A,B,rare\n1,,1\n"] {
        assert_mentions(&as_in_training(&training, &["A"], contents).unwrap_err(), &["lack 1", "62%"]);
    }
    let of_raw_panel = Origin::default().conform(training.table(), &[]);
    assert_mentions(&of_raw_panel.unwrap_err().to_string(), &["--normalize none"]);
}

/// The table with one more column in front.
fn with_column(table: &str, heading: &str, cell: impl Fn(usize) -> String) -> String {
    let cells = std::iter::once(heading.to_owned()).chain((0..).map(cell));
    cells.zip(table.lines()).map(|(cell, line)| format!("{cell},{line}\n")).collect()
}

#[test]
fn clinical_columns_among_counts_stay_as_they_are() {
    type Cell = fn(usize) -> String;
    let cases: [(&str, Cell, f64); 3] = [
        ("Sex", |sample| (1 + sample / 2 % 2).to_string(), 1.0),
        ("albumin", |sample| format!("4.{}", 5 + sample % 5), 4.5),
        ("platelets", |sample| (250 + sample * 7 % 11).to_string(), 250.0),
    ];
    for (heading, cell, first) in cases {
        let Reading { data, notes, .. } = reading(with_column(&table(300, deeper_in_cases), heading, cell));
        assert_eq!(data.table().column(0)[0], first);
        assert_mentions(&notes.concat(), &["3.0-fold", &format!("not taken for counts: `{heading}`")]);
    }
}

#[test]
fn a_large_clinical_column_does_not_turn_genotypes_into_counts() {
    let genotypes = table(300, |sample, gene| (gene + sample) % 3);
    let cholesterol = |sample: usize| (200 + sample * 7 % 11 + 100 * (sample % 2)).to_string();
    assert_eq!(reading(with_column(&genotypes, "cholesterol", cholesterol)).notes, [""; 0]);
}

#[test]
fn one_new_sample_with_gaps_in_its_profile_is_named() {
    let training = reading_with("A,B,class\n250,750,a\n500,500,b\n", &normalized(Normalize::Cpm)).data;
    assert_mentions(
        &as_in_training(&training, &["A"], "id,A,B\nS1,1,2\nS2,1,\n").unwrap_err(),
        &["`S2` lack 1"],
    );
}
