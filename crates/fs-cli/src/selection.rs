//! Printing a selection, for `select` and `report`.

use anyhow::Result;
use fs_select::AnyAnswer;

use crate::output::{print, print_json};

pub fn show(answer: &AnyAnswer, json: bool) -> Result<()> {
    if json { print_json(&answer.without_details()) } else { print(fs_report::selection_text(answer)) }
}
