//! What is known only along with the outcome: follow-up times, and the other outcomes of the label's family. Values
//! alone cannot tell these, so a heading and its values must agree. Of the classes, only the *names* count.

use fs_core::Remedy;
use fs_core::wording::quoted;
use fs_formats::spelling::is_in;
use fs_formats::{Column, Note};

use super::contents::{holds_classes, numbers};
use super::heading::{SHORT_WORD, Says, is_a_fate, is_time_until, subject, tells_of_follow_up};
use super::{Evidence, Inference, Target};
use crate::{Kind, Reason, Role};

/// An event may be told in a few more ways than two, such as `dead of other causes`.
const MOST_EVENT_LEVELS: usize = 5;
/// The longest follow-up is at least this many times the shortest, which a gene's log expression seldom is.
const LEAST_SPREAD: f64 = 3.0;

impl Inference<'_> {
    /// The headings of a duration and of an event that are about the same thing.
    pub(super) fn survival_pair<'c>(
        &self,
        open: &[(usize, &'c Column, Evidence)],
    ) -> Option<(&'c str, &'c str)> {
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

    /// Multi-label and one-hot files have columns `Class-a`, `Class-b` and so on, which tell on each other.
    pub(super) fn leave_out_sister_labels(&mut self, target: Target) {
        let (grid, label) = (self.grid, &self.grid.columns[target.label()].name);
        let start = label.find(['-', '_', '.', ' ', '=']).map(|end| &label[..=end]);
        let Some(start) = start.filter(|start| Says::of(start) == Says::Label) else { return };
        for (index, column) in grid.columns.iter().enumerate() {
            if column.name.starts_with(start) && grid.coded(column).levels.len() <= 2 {
                self.claim(index, Role::Ignored, Reason::OtherOutcome);
            }
        }
    }

    pub(super) fn leave_out_what_follows(&mut self, target: Target) {
        let (grid, label) = (self.grid, &self.grid.columns[target.label()]);
        let classes = if let Target::Classes(_) = target { grid.coded(label).levels } else { Vec::new() };
        let is_survival = matches!(target, Target::Survival { .. });
        // `0` and `1`, or `N` and `R`, may stand for an event.
        let is_code = |class: &String| class.len() == 1 || is_in("-1 yes no true false", class);
        let is_coded = !classes.is_empty() && classes.iter().all(is_code);
        let is_event = is_survival
            || matches!(Says::of(&label.name), Says::Event | Says::FollowUp)
            || classes.iter().any(|class| tells_of_follow_up(class))
            || is_coded && is_a_fate(&label.name);
        let may_be_event = is_event || is_coded && classes.len() == 2 || is_a_fate(&label.name);

        let (mut times, mut other_durations) = (Vec::new(), Vec::new());
        for (index, column, known) in self.open() {
            if column.stored().is_none() {
                continue;
            }
            let is_duration = self.is_duration(column, known);
            let is_its_time = match known.says {
                Says::Event if column.name.len() <= SHORT_WORD => is_event,
                says => may_be_event && (says == Says::Event || is_time_until(&column.name, &label.name)),
            };
            if known.says == Says::FollowUp || is_duration && is_its_time {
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
        let names = times.iter().map(|&time| &grid.columns[time].name);
        let own = names.min_by_key(|time| subject(time) != subject(&label.name));
        if let Some(time) = own.filter(|_| may_be_event && !classes.is_empty()) {
            let remedy = Remedy::new("to use it, predict survival with ").set("time", time);
            let text =
                format!("the classes of {} ignore how long each patient was followed", quoted(&label.name));
            self.notes.push(Note::new(text, remedy.text(" ").set("event", &label.name)));
        }
        times.into_iter().for_each(|index| self.claim(index, Role::Ignored, Reason::FollowUp));
    }

    /// `survival` and `follow-up` head durations as well as events, but `recurrence score` heads neither. `EFS` is
    /// also a gene.
    fn is_duration(&self, column: &Column, known: Evidence) -> bool {
        let is_spread = || {
            let (low, high) =
                numbers(self.grid, column).fold((f64::MAX, 0.0), |(low, high), x| (x.min(low), x.max(high)));
            low >= 0.0 && LEAST_SPREAD * low <= high
        };
        known.kind == Kind::Numbers
            && match known.says {
                Says::Event if column.name.len() <= SHORT_WORD => is_spread(),
                Says::Event => tells_of_follow_up(&column.name),
                says => matches!(says, Says::Duration | Says::FollowUp),
            }
            && !self.has_few_levels(column, known)
    }

    fn is_outcome(&self, column: &Column, known: Evidence) -> bool {
        let has_event_levels =
            || self.grid.coded(column).levels.iter().any(|level| tells_of_follow_up(level));
        let is_headed_so = known.says == Says::Event || is_a_fate(&column.name);
        match known.kind {
            Kind::Categories => is_headed_so || self.has_few_levels(column, known) && has_event_levels(),
            _ => is_headed_so && self.has_few_levels(column, known),
        }
    }

    fn has_few_levels(&self, column: &Column, known: Evidence) -> bool {
        holds_classes(self.grid, column, known.kind)
            && self.grid.coded(column).levels.len() <= MOST_EVENT_LEVELS
    }
}
