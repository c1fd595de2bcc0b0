//! Raw counts, and the depth to which they were sequenced.

use fs_data::Normalize;

use super::*;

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

#[test]
fn one_new_sample_with_gaps_in_its_profile_is_named() {
    let training = reading_with("A,B,class\n250,750,a\n500,500,b\n", &normalized(Normalize::Cpm)).data;
    assert_mentions(
        &as_in_training(&training, &["A"], "id,A,B\nS1,1,2\nS2,1,\n").unwrap_err(),
        &["`S2` lack 1"],
    );
}
