//! Which columns hold the outcome, and which others are known only along with it.

use fs_core::wording::{listed, quoted};
use fs_core::{OutcomeKind, Remedy};
use fs_formats::lists::only;
use fs_formats::spelling::is_in;
use fs_formats::{Coded, Column, Grid, Note};

use super::contents::numbers;
use super::heading::{Says, names_features, subject, tells_of_follow_up};
use super::{Evidence, Inference, is_annotation};
use crate::read::error::ReadErrorKind::{Ambiguous, Conflict, NoSuchColumn};
use crate::read::error::{ReadError, Result};
use crate::read::names::require;
use crate::{Kind, Reason, Role};

/// Up to this many different numbers are always classes, and more than that many never are.
const FEW_NUMBERS: usize = 10;
const MANY_NUMBERS: usize = 30;
/// An event may be told in a few more ways than two, such as `dead of other causes`.
const MOST_EVENT_LEVELS: usize = 5;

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
        candidates
            .retain(|&(_, column, known)| known.says == Says::Label || holds_classes(grid, column, known));
        let stands_out = |&(index, column, known): &(usize, &Column, Evidence)| {
            let is_at_edge = index == 0 || index + 1 == grid.columns.len();
            (is_annotation(column) || is_at_edge || known.kind != Kind::Numbers) && !is_background(known.says)
        };
        let mut named: Vec<_> = candidates.iter().filter(|(.., known)| known.says.names_label()).collect();
        if self.options.literal && named.iter().any(|(.., known)| known.says == Says::Label) {
            named.retain(|(.., known)| known.says == Says::Label);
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

    /// The headings of a duration and of an event that are about the same thing.
    fn survival_pair<'c>(&self, open: &[(usize, &'c Column, Evidence)]) -> Option<(&'c str, &'c str)> {
        let mut times = open.iter().filter(|&&(_, column, known)| self.is_duration(column, known));
        times.find_map(|&(_, time, _)| {
            let is_its_event = |&&(_, event, known): &&(usize, &Column, Evidence)| {
                subject(&event.name) == subject(&time.name)
                    && !matches!(known.says, Says::Duration | Says::FollowUp)
                    && self.has_few_levels(event, known)
            };
            Some((time.name.as_str(), open.iter().find(is_its_event)?.1.name.as_str()))
        })
    }

    /// Leaves out follow-up times and the other outcomes of the label's family. Only the *names* of the classes count.
    pub(super) fn leave_out_what_follows(&mut self, target: Target) {
        let (grid, label) = (self.grid, &self.grid.columns[target.label()]);
        let classes = if let Target::Classes(_) = target { grid.coded(label).levels } else { Vec::new() };
        // Multi-label and one-hot files have columns `Class-a`, `Class-b` and so on, which tell on each other.
        let family = label.name.find(['-', '_', '.', ' ', '=']).map(|end| &label.name[..=end]);
        if let Some(family) = family.filter(|start| Says::of(start) == Says::Label) {
            for (index, column) in
                grid.columns.iter().enumerate().filter(|(_, column)| column.name.starts_with(family))
            {
                if grid.coded(column).levels.len() <= 2 {
                    self.claim(index, Role::Ignored, Reason::OtherOutcome);
                }
            }
        }
        if self.options.literal {
            return;
        }
        let is_survival = matches!(target, Target::Survival { .. });
        let is_event = is_survival
            || matches!(Says::of(&label.name), Says::Event | Says::FollowUp)
            || classes.iter().any(|class| tells_of_follow_up(class));
        // `0` and `1`, or `N` and `R`, may stand for an event too.
        let is_code = |class: &String| class.len() == 1 || is_in("yes no true false", class);
        let may_be_event = is_event || classes.len() == 2 && classes.iter().all(is_code);

        let (mut times, mut other_durations) = (Vec::new(), Vec::new());
        for (index, column, known) in
            self.open().into_iter().filter(|(_, column, _)| column.stored().is_some())
        {
            let is_duration = self.is_duration(column, known);
            let is_its_time = || [String::new(), subject(&label.name)].contains(&subject(&column.name));
            let is_follow_up = is_duration && may_be_event && (known.says == Says::Event || is_its_time());
            if known.says == Says::FollowUp || is_follow_up {
                times.push(index);
            } else if is_duration {
                other_durations.push(index);
            } else if is_event && self.is_outcome(column, known) {
                self.claim(index, Role::Ignored, Reason::OtherOutcome);
            }
        }
        if times.is_empty() && is_event && !is_survival {
            times = other_durations;
        }
        if let (Some(&time), Target::Classes(_), true) = (times.first(), target, may_be_event) {
            let time = times
                .iter()
                .find(|&&time| subject(&grid.columns[time].name) == subject(&label.name))
                .unwrap_or(&time);
            let remedy =
                Remedy::new("to use it, predict survival with ").set("time", &grid.columns[*time].name);
            let text =
                format!("the classes of {} ignore how long each patient was followed", quoted(&label.name));
            self.notes.push(Note::new(text, remedy.text(" ").set("event", &label.name)));
        }
        times.into_iter().for_each(|index| self.claim(index, Role::Ignored, Reason::FollowUp));
    }

    /// `survival` and `follow-up` head durations as well as events, but `recurrence score` heads neither.
    fn is_duration(&self, column: &Column, known: Evidence) -> bool {
        let is_headed_so = matches!(known.says, Says::Duration | Says::FollowUp)
            || known.says == Says::Event && tells_of_follow_up(&column.name);
        is_headed_so && known.kind == Kind::Numbers && !self.has_few_levels(column, known)
    }

    fn is_outcome(&self, column: &Column, known: Evidence) -> bool {
        let has_event_levels =
            || self.grid.coded(column).levels.iter().any(|level| tells_of_follow_up(level));
        let is_headed_so = known.says == Says::Event || column.name.eq_ignore_ascii_case("status");
        match known.kind {
            Kind::Categories => is_headed_so || self.has_few_levels(column, known) && has_event_levels(),
            _ => is_headed_so && self.has_few_levels(column, known),
        }
    }

    fn has_few_levels(&self, column: &Column, known: Evidence) -> bool {
        holds_classes(self.grid, column, known) && self.grid.coded(column).levels.len() <= MOST_EVENT_LEVELS
    }
}

/// Whether a heading is of what has few values in most studies, and is seldom what is to be predicted.
fn is_background(says: Says) -> bool {
    matches!(says, Says::Trait | Says::Batch | Says::Site)
}

fn holds_classes(grid: &Grid, column: &Column, known: Evidence) -> bool {
    (known.kind != Kind::Numbers || numbers(grid, column).all(|value| value.fract() == 0.0)) && {
        let coded = grid.coded(column);
        coded.levels.len() > 1 && coded.has_repeats() && !has_too_many_values(grid, &coded)
    }
}

/// Whether the values are measurements or names rather than classes.
fn has_too_many_values(grid: &Grid, coded: &Coded) -> bool {
    let numbers: Vec<f64> =
        coded.levels.iter().filter_map(|level| grid.lexicon.meaning_of(level).number()).collect();
    let is_fine = numbers.iter().any(|value| value.fract() != 0.0) || 4 * numbers.len() > coded.n_present();
    crate::read::target::are_mostly_distinct(coded)
        || numbers.len() > if is_fine { FEW_NUMBERS } else { MANY_NUMBERS }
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
