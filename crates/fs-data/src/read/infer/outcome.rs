//! Which columns hold the outcome.

use fs_core::wording::{listed, quoted};
use fs_core::{OutcomeKind, Remedy};
use fs_formats::lists::only;
use fs_formats::{Column, Grid, Note};

use super::contents::{has_too_many_values, holds_classes};
use super::heading::{Says, ends_like_a_label, names_features};
use super::{Evidence, Inference, is_annotation};
use crate::read::error::ReadErrorKind::{Ambiguous, Conflict, NoSuchColumn};
use crate::read::error::{ReadError, Result};
use crate::read::names::require;
use crate::{Kind, Reason, Role};

/// The columns that hold the outcome.
#[derive(Clone, Copy)]
pub(in crate::read) enum Target {
    Classes(usize),
    Number(usize),
    Survival { time: usize, event: usize },
}

impl Target {
    /// The label, or the event.
    pub fn label(self) -> usize {
        let (Self::Classes(index) | Self::Number(index) | Self::Survival { event: index, .. }) = self;
        index
    }
}

impl Inference<'_> {
    pub(super) fn find_outcome(&mut self) -> Result<Target> {
        let (grid, options) = (self.grid, self.options);
        match (&options.time, &options.event, &options.label, options.outcome) {
            (Some(time), Some(event), None, None | Some(OutcomeKind::Survival)) => {
                let (time, event) = (require(grid, time, "time")?, require(grid, event, "event")?);
                self.columns[event].kind = Kind::Categories;
                return Ok(Target::Survival { time, event });
            }
            (None, None, _, kind) if kind != Some(OutcomeKind::Survival) => {}
            _ => {
                let survival =
                    Remedy::new("for survival, give ").setting("time").text(" and ").setting("event");
                return Err(Conflict.because("the outcome is either a time with an event, or a label").help(
                    survival.text("; for classes or a number, give ").setting("label").text(" alone"),
                ));
            }
        }
        let index = match Vec::from_iter(self.with_role(Role::Outcome))[..] {
            [] => self.choose_label()?,
            [index] => index,
            ref declared => return Err(unclear(grid, declared.iter().map(|&index| &grid.columns[index]))),
        };
        let column = &grid.columns[index];
        let is_number = options.outcome.map_or_else(
            || self.columns[index].kind == Kind::Numbers && has_too_many_values(grid, &grid.coded(column)),
            |kind| kind == OutcomeKind::Number,
        );
        if !is_number {
            self.columns[index].kind = Kind::Categories;
        }
        Ok(if is_number { Target::Number(index) } else { Target::Classes(index) })
    }

    fn choose_label(&mut self) -> Result<usize> {
        let grid = self.grid;
        let is_annotated = grid.columns.iter().any(is_annotation);
        let mut open = self.open();
        // Beside a sample sheet, the table holds measurements unless a heading says otherwise.
        open.retain(|(_, column, known)| {
            !is_annotated || is_annotation(column) || known.says != Says::Nothing
        });
        if let Some((time, event)) = self.survival_pair(&open).filter(|_| !self.options.literal) {
            let survival =
                Remedy::new("to predict survival, add\n  ").set("time", time).text(" ").set("event", event);
            return Err(Ambiguous
                .because(format!(
                    "{} and {} look like a follow-up time and its event",
                    quoted(time),
                    quoted(event)
                ))
                .help(survival.text("\nor, to predict only the status, add\n  ").set("label", event)));
        }
        let mut candidates = open.clone();
        candidates.retain(|&(_, column, known)| {
            known.says == Says::Label || holds_classes(grid, column, known.kind)
        });
        let stands_out = |&(index, column, known): &(usize, &Column, Evidence)| {
            let is_at_edge = index == 0 || index + 1 == grid.columns.len();
            (is_annotation(column) || is_at_edge || known.kind != Kind::Numbers) && !is_background(known.says)
        };
        let mut named: Vec<_> = candidates.iter().filter(|(.., known)| known.says.names_label()).collect();
        if self.options.literal && named.iter().any(|(.., known)| known.says == Says::Label) {
            named.retain(|(.., known)| known.says == Says::Label);
        } else if !self.options.literal && !named.is_empty() {
            let is_rival = |(_, column, known): &&(usize, &Column, Evidence)| {
                known.says == Says::Nothing && ends_like_a_label(&column.name)
            };
            named.extend(candidates.iter().filter(is_rival));
        }
        // Columns that split the rows alike give one result, so there is nothing to ask.
        named.sort_by_key(|(.., known)| known.kind == Kind::Numbers);
        let splits = Vec::from_iter(named.iter().map(|(_, column, _)| grid.coded(column).codes));
        if splits.len() > 1 && !self.options.literal && splits.iter().all(|split| *split == splits[0]) {
            named.drain(1..).for_each(|&(copy, ..)| self.claim(copy, Role::Ignored, Reason::OtherOutcome));
        }
        let unbatched = candidates.iter().filter(|(.., known)| known.says != Says::Batch);
        let sole = only(unbatched).filter(|candidate| stands_out(candidate));
        let quantity = || {
            only(open.iter().filter(|(.., known)| known.says.names_label() && known.kind == Kind::Numbers))
        };
        let (&(index, column, known), reason) = match (&named[..], sole, quantity()) {
            ([named], ..) => (*named, Reason::Heading),
            ([], _, Some(quantity)) if !candidates.iter().any(stands_out) => (quantity, Reason::Heading),
            ([], Some(sole), None) => (sole, Reason::OnlyClasses),
            ([], _, quantity) => {
                candidates.sort_by_key(|candidate| !stands_out(candidate));
                return Err(unclear(
                    grid,
                    quantity.into_iter().chain(&candidates).map(|(_, column, _)| *column),
                ));
            }
            _ => return Err(unclear(grid, named.iter().map(|(_, column, _)| *column))),
        };
        if known.says != Says::Label {
            let remedy = Remedy::default().setting("label").text(" chooses another");
            self.notes.push(Note::new(format!("took {} as the label", quoted(&column.name)), remedy));
        }
        self.claim(index, Role::Outcome, reason);
        Ok(index)
    }
}

/// Whether a heading is of what has few values in most studies, and is seldom what is to be predicted.
fn is_background(says: Says) -> bool {
    matches!(says, Says::Trait | Says::Batch | Says::Site)
}

/// The error that offers the `candidates`, of which the likeliest come first.
fn unclear<'a>(grid: &Grid, candidates: impl Iterator<Item = &'a Column>) -> ReadError {
    const OFFERED: usize = 5;
    let names: Vec<&String> = candidates.map(|column| &column.name).collect();
    let has_genes_in_rows = grid.columns.first().is_some_and(|first| names_features(&first.name));
    if names.is_empty() || has_genes_in_rows {
        let remedy = Remedy::new("name it with ").setting("label");
        let remedy =
            remedy.text("; if the classes are in another file, as when genes are in rows, give that with ");
        return NoSuchColumn.because("no column looks like a label").help(remedy.setting("labels"));
    }
    let offer =
        |remedy: Remedy, (place, name)| remedy.text(if place == 0 { "" } else { " or " }).set("label", name);
    Ambiguous
        .because(format!("it is not plain which column is the label: {}", listed(&names)))
        .help(names.iter().take(OFFERED).enumerate().fold(Remedy::new("choose with "), offer))
}
