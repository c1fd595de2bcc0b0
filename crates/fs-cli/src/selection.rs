//! Printing a selection, for `select` and `report`.

use anyhow::Result;
use fs_select::Answer;

use crate::output::{print, print_json};

pub fn show(answer: &Answer, json: bool) -> Result<()> {
    if json { print_json(&answer.without_details()) } else { print(fs_report::selection_text(answer)) }
}
