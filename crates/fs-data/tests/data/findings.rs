//! What `inspect` points out, and what it leaves alone.

use fs_data::{Finding, inspect};

use super::*;

fn owned(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

#[test]
fn each_kind_of_fault_is_found() {
    let rows = (0..40).chain([0]).map(|row| {
        let class = row % 2;
        let (treatment, second_dose) = (["none", "chemo"][class], ["", "7"][class]);
        format!(
            "{row}.5,{},{treatment},{second_dose},{},{},3,,c{class}\n",
            class * 50 + row,
            row % 3,
            row % 5
        )
    });
    let text = format!(
        "x,months,treatment,second dose,2-Sep,gene_1999,flat,blank,class\n{}",
        rows.collect::<String>()
    );
    let expected = [
        Finding::GivesLabelAway(owned(&["months", "treatment", "second dose"])),
        Finding::DuplicateSamples(owned(&["41"])),
        Finding::DatesAsNames(owned(&["2-Sep"])),
        Finding::Constant(owned(&["second dose", "flat"])),
        Finding::Empty(owned(&["blank"])),
    ];
    assert_eq!(inspect(&reading(text).data), expected);
}

#[test]
fn a_separation_that_chance_explains_is_not_reported() {
    let findings = inspect(&reading("x,class\n1.5,a\n2.5,a\n3.5,a\n4.5,b\n5.5,b\n6.5,b\n").data);
    assert_eq!(findings, [Finding::SmallClasses(owned(&["a", "b"]))]);
}

#[test]
fn a_class_of_under_five_patients_is_pointed_out_and_can_be_left_out() {
    let labels = [["tumor"; 5], ["normal"; 5], ["died"; 5]].concat();
    let rows = labels
        .iter()
        .enumerate()
        .map(|(row, label)| format!("P{},{}.5,{label}\n", row.min(13), row * 7 % 15));
    let text = format!("patient,x,class\n{}", rows.collect::<String>());
    assert_eq!(inspect(&reading(&text).data), [Finding::SmallClasses(owned(&["died"]))]);
    let options = ReadOptions { missing: owned(&["died"]), ..ReadOptions::default() };
    assert_eq!(inspect(&reading_with(text, &options).data), []);
}

#[test]
fn a_code_for_a_gap_is_pointed_out_if_far_from_the_other_values() {
    let rows = (0..12).map(|row| format!("{},{},c{}\n", 30 + 5 * row, 60 + 3 * row, row % 2));
    let text = format!("age,pulse,class\n{}999,99,c0\n-99,70,c1\n", rows.collect::<String>());
    assert_eq!(inspect(&reading(text).data), [Finding::CodesForGaps(owned(&["age = -99", "age = 999"]))]);
}

#[test]
fn a_copy_of_a_number_or_of_an_event_gives_it_away() {
    let rows = (0..30).map(|row| {
        let (dose, event) = (f64::from(row * 7 % 30) + 0.5, row % 2);
        format!("{dose},{},{event},{},{}.5\n", -dose.ln(), 3 * event + row % 3, row * 5 % 13)
    });
    let text = format!("ic50,pIC50,e,copy,x\n{}", rows.collect::<String>());
    assert_eq!(
        inspect(&reading_with(&text, &labelled_by("ic50")).data),
        [Finding::GivesLabelAway(owned(&["pIC50"]))]
    );
    let survival =
        ReadOptions { time: Some("ic50".into()), event: Some("e".into()), ..ReadOptions::default() };
    assert_eq!(
        inspect(&reading_with(&text, &survival).data),
        [Finding::GivesLabelAway(owned(&["pIC50", "copy"]))]
    );
}
