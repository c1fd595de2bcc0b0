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
        let (treatment, relapse_day) = (["none", "chemo"][class], ["", "7"][class]);
        format!(
            "{row}.5,{},{treatment},{relapse_day},{},{},3,,c{class}\n",
            class * 50 + row,
            row % 3,
            row % 5
        )
    });
    let text =
        format!("x,months,treatment,relapse day,2-Sep,SEPT9,flat,blank,class\n{}", rows.collect::<String>());
    let expected = [
        Finding::GivesLabelAway(owned(&["months", "treatment", "relapse day"])),
        Finding::DuplicateSamples(owned(&["41"])),
        Finding::DatesAsNames(owned(&["2-Sep"])),
        Finding::Constant(owned(&["relapse day", "flat"])),
        Finding::Empty(owned(&["blank"])),
    ];
    assert_eq!(inspect(&reading(text).data), expected);
}

#[test]
fn a_separation_that_chance_explains_is_not_reported() {
    assert_eq!(inspect(&reading("x,class\n1.5,a\n2.5,a\n3.5,a\n4.5,b\n5.5,b\n6.5,b\n").data), []);
}

#[test]
fn a_mistyped_label_is_pointed_out_and_can_be_left_out() {
    let text = "x,class\n1.5,tumor\n2.5,normal\n3.5,tumor\n4.5,normal\n5.5,tumr\n";
    assert_eq!(inspect(&reading(text).data), [Finding::LoneClasses(owned(&["tumr"]))]);
    let options = ReadOptions { missing: owned(&["tumr"]), ..ReadOptions::default() };
    assert_eq!(reading_with(text, &options).data.classes(), ["normal", "tumor"]);
}
