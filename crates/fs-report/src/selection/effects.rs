//! The features of a panel for a number or for survival, with their effects.

use fs_select::answer::Effect;

use super::panel::{self, MOST_SHOWN, fitted, frequency_cell, substitutes_cell};
use super::sheets::{single, substitutes};
use crate::document::Value;
use crate::page::Page;
use crate::table::csv::Csv;
use crate::table::html::{Cell, HtmlTable};

/// The table of features, whose effect is called `heading` and has this `meaning`.
pub(super) fn table(page: &mut Page, effects: &[Effect], is_assessed: bool, heading: &str, meaning: &str) {
    let shown = &effects[..effects.len().min(MOST_SHOWN)];
    let has_substitutes = shown.iter().any(|effect| !effect.substitutes.is_empty());
    let numbers =
        ["Chosen", heading, "95% low", "95% high"].map(|heading| Cell::heading(heading).class("number"));
    let headings = [Cell::heading("Feature")]
        .into_iter()
        .chain(numbers)
        .chain(has_substitutes.then(|| Cell::heading("Close substitutes (r)")));
    let rows = shown.iter().map(|effect| {
        let chosen = if effect.is_covariate {
            Cell::of(&Value::text("covariate")).class("number")
        } else {
            frequency_cell(effect.frequency)
        };
        [fitted(Cell::heading(name(effect))), chosen]
            .into_iter()
            .chain(estimates(effect).map(|number| Cell::of(&Value::number(number, 2)).class("number")))
            .chain(has_substitutes.then(|| substitutes_cell(&effect.substitutes)))
            .collect()
    });
    let style = if has_substitutes { "genes dense" } else { "" };
    page.html_table(
        panel::caption(is_assessed, effects.len(), meaning),
        HtmlTable::new(style, headings, rows),
    );
}

pub(super) fn name(effect: &Effect) -> String {
    effect.level.as_ref().map_or_else(|| effect.name.clone(), |level| format!("{}: {level}", effect.name))
}

pub(super) fn csv(effects: &[Effect], heading: &str) -> String {
    let mut file =
        Csv::new(["feature", "level", "covariate", "frequency", heading, "low", "high", "substitutes"]);
    for effect in effects {
        let about = [
            effect.name.clone(),
            effect.level.clone().unwrap_or_default(),
            effect.is_covariate.to_string(),
            single(effect.frequency),
        ];
        file.row(
            about.into_iter().chain(estimates(effect).map(single)).chain([substitutes(&effect.substitutes)]),
        );
    }
    file.finish()
}

fn estimates(effect: &Effect) -> [Option<f64>; 3] {
    [effect.effect, effect.interval.map(|ends| ends.low), effect.interval.map(|ends| ends.high)]
}
