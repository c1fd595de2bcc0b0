//! Whether each kind of claim is met under one protocol.

use fs_eval::Protocol;
use fs_eval::stats::{Side, mean};

use super::Hearing;
use crate::document::{Origin, Value};
use crate::experiment::layout::ClaimKind;
use crate::findings::ALPHA;
use crate::findings::significance::test_runs;
use crate::measure::{Aggregate, Measure, Statistic};
use crate::record::Entrant;

/// As a fraction: two percentage points.
const MARGIN: f64 = 0.02;

/// Values closer than this are tied.
const NOISE: f64 = 1e-9;

/// What one protocol gave.
#[derive(Default)]
pub(super) struct Finding {
    pub value: Value,
    pub met: bool,
    /// What the value does not say, in a few words each.
    details: Vec<String>,
}

impl Finding {
    pub fn remark(&self, heading: &str) -> Option<String> {
        (!self.details.is_empty()).then(|| format!("{heading}: {}.", self.details.join("; ")))
    }
}

impl Hearing<'_> {
    pub fn published(&self) -> Value {
        match self.spec.kind {
            ClaimKind::Reaches => self.spec.column.measure.cell(self.target()),
            ClaimKind::Improves => {
                self.spec.column.measure.cell(self.spec.value.or(self.gain(Origin::Published)))
            }
            ClaimKind::First => Value::text("1st"),
            ClaimKind::Significant => Value::text("all tests"),
        }
    }

    pub fn find(&self, protocol: Protocol) -> Option<Finding> {
        match self.spec.kind {
            ClaimKind::Reaches => self.reaches(protocol),
            ClaimKind::Improves => {
                let gain = self.gain(Origin::Ours(protocol))?;
                Some(Finding {
                    value: self.spec.column.measure.cell(gain),
                    met: gain > self.margin(),
                    details: Vec::new(),
                })
            }
            ClaimKind::First => self.first(Origin::Ours(protocol)),
            ClaimKind::Significant => self.significant(protocol),
        }
    }

    /// The claim's column; picking a run by its held-out score would be selection again, so nested it is a mean.
    fn column(&self, origin: Origin) -> Aggregate {
        let column = self.spec.column;
        let picks_a_run = origin == Origin::Ours(Protocol::Nested) && column.statistic == Statistic::Best;
        if picks_a_run { Aggregate::mean(column.measure) } else { column }
    }

    fn value(&self, entrants: &[&Entrant], origin: Origin) -> Option<f64> {
        self.lens.value(entrants, self.column(origin), origin)
    }

    fn margin(&self) -> f64 {
        MARGIN * self.spec.column.measure.scale()
    }

    /// A study that made one run prints it as a plain figure, which a claim may treat as a best run.
    fn target(&self) -> Option<f64> {
        let plain =
            || self.lens.value(&self.own, Aggregate::mean(self.spec.column.measure), Origin::Published);
        self.spec.value.or_else(|| self.value(&self.own, Origin::Published)).or_else(plain)
    }

    fn gain(&self, origin: Origin) -> Option<f64> {
        Some(self.spec.column.merit(self.value(&self.own, origin)? - self.value(&self.rivals, origin)?))
    }

    fn reaches(&self, protocol: Protocol) -> Option<Finding> {
        let (column, origin) = (self.spec.column, Origin::Ours(protocol));
        let mut value = self.value(&self.own, origin)?;
        let mut details = Vec::new();
        let mut small_enough = true;
        let mean_of = |measure| self.lens.value(&self.own, Aggregate::mean(measure), origin);
        if self.column(origin).statistic == Statistic::Best {
            details.push(format!("mean {}", column.measure.cell(mean_of(column.measure))));
        }
        if let Some(limit) = self.spec.fewer_than.filter(|_| protocol != Protocol::Shuffled) {
            let size = mean_of(Measure::Size)?;
            details.push(format!("{} features on average", Measure::Size.cell(size)));
            if protocol == Protocol::Nested {
                small_enough = size < limit as f64;
            } else if let Some(among_small) = self.among_small_panels(limit, protocol) {
                value = among_small;
            } else {
                small_enough = false;
                details.push(format!("no run had fewer than {limit}"));
            }
        }
        let shortfall = column.merit(self.target()? - value);
        let met = small_enough && shortfall <= self.margin() + NOISE;
        if met && shortfall > NOISE {
            details.push(format!("{} short, within the margin", column.measure.gap(shortfall)));
        }
        Some(Finding { value: column.measure.cell(value), met, details })
    }

    /// The claim's column over the runs with fewer than `limit` features; `None` if a data set has none.
    fn among_small_panels(&self, limit: usize, protocol: Protocol) -> Option<f64> {
        let mut values = Vec::new();
        for facts in &self.lens.data {
            for entrant in &self.own {
                let mut runs = self.lens.results.runs(facts, entrant, protocol)?;
                let small =
                    Vec::from_iter(runs.runs.iter().filter(|run| run.features.len() < limit).cloned());
                runs.runs = &small;
                values.push(runs.summary(self.spec.column)?);
            }
        }
        mean(&values)
    }

    /// The place among the rivals. Places may rest on noise, so the gap to the best rival goes with it.
    pub fn first(&self, origin: Origin) -> Option<Finding> {
        let own = self.value(&self.own, origin)?;
        let mut leads = Vec::new();
        for rivals in self.rivals.chunk_by(|a, b| a.method == b.method) {
            leads.push((self.spec.column.merit(self.value(rivals, origin)? - own), &rivals[0].method));
        }
        let &(lead, rival) = leads.iter().rev().max_by(|a, b| a.0.total_cmp(&b.0))?;
        let ahead = leads.iter().filter(|(lead, _)| *lead > NOISE).count();
        let tied = leads.iter().filter(|(lead, _)| lead.abs() <= NOISE).count();
        let side = if lead > 0.0 { "behind" } else { "ahead of" };
        let gap = format!("{} {side} {rival}", self.spec.column.measure.gap(lead.abs()));
        let details = [(lead.abs() > NOISE).then_some(gap), (tied > 0).then(|| format!("tied with {tied}"))];
        Some(Finding {
            value: Value::Text(format!("{} of {}", ordinal(ahead + 1), leads.len() + 1)),
            met: ahead == 0,
            details: details.into_iter().flatten().collect(),
        })
    }

    fn significant(&self, protocol: Protocol) -> Option<Finding> {
        let measure = self.spec.column.measure;
        let (mut wins, mut tests) = (0, 0);
        for facts in &self.lens.data {
            let runs = |entrant| self.lens.results.runs(facts, entrant, protocol);
            for own in &self.own {
                for rival in &self.rivals {
                    let outcome = test_runs(runs(own)?, runs(rival)?, measure)?;
                    let winner = outcome.ok().and_then(|test| test.winner(measure.better(), ALPHA));
                    wins += usize::from(winner == Some(Side::First));
                    tests += 1;
                }
            }
        }
        (tests > 0).then(|| Finding {
            value: Value::Text(format!("{wins} of {tests} tests")),
            met: wins == tests,
            details: Vec::new(),
        })
    }
}

fn ordinal(place: usize) -> String {
    let suffix = match (place % 100, place % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{place}{suffix}")
}
