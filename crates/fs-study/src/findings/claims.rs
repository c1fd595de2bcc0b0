//! Verdicts on a study's claims, by one stated rule.

use fs_eval::stats::{Side, mean};

use super::ALPHA;
use super::lens::Lens;
use super::significance::test_runs;
use crate::Results;
use crate::document::{Claim, Origin, Value, Verdict};
use crate::experiment::layout::{ClaimKind, ClaimSpec, Names};
use crate::measure::{Column, Measure, Statistic};
use crate::protocol::Protocol;
use crate::record::Entrant;

/// As a fraction: two percentage points.
const MARGIN: f64 = 0.02;

/// Values closer than this are tied.
const NOISE: f64 = 1e-9;

/// More absent data sets than this are counted, not named.
const MOST_NAMED: usize = 3;

pub(super) const RULE: &str = "A claim reproduces if it is met as published, and holds if it is also met nested. A \
    figure is met if ours is no more than 2 points worse and the panel is as small as claimed; where the claim is of \
    a best run, nested figures are still means. An improvement is met if it exceeds 2 points, a first place if no \
    rival is ahead, and significance if the method wins every test at p < 0.05. A claim is not comparable if any of \
    its data are a stand-in or absent, or if the published figure cannot be a target. Not reproduced means by our \
    reading and at this profile's budget; it does not show that the study is wrong.";

/// What one protocol gave.
#[derive(Default)]
struct Finding {
    value: Value,
    met: bool,
    /// What the value does not say, in a few words each.
    details: Vec<String>,
}

impl Finding {
    fn remark(&self, heading: &str) -> Option<String> {
        (!self.details.is_empty()).then(|| format!("{heading}: {}.", self.details.join("; ")))
    }
}

struct Judge<'a> {
    spec: &'a ClaimSpec,
    lens: Lens<'a>,
    own: Vec<&'a Entrant>,
    rivals: Vec<&'a Entrant>,
}

pub(super) fn judge(results: &Results, spec: &ClaimSpec) -> Claim {
    let lens = Lens::new(results, &spec.data, &spec.classifiers, &[]);
    let own = lens.entrants(&Names::one(&spec.method));
    let rivals = lens.entrants(&spec.rivals).into_iter().filter(|rival| !own.contains(rival)).collect();
    let judge = Judge { spec, lens, own, rivals };
    let [as_published, nested, shuffled] = Protocol::ALL.map(|protocol| judge.find(protocol));
    let outcome = match (&as_published, &nested) {
        (Some(Finding { met: false, .. }), _) => Verdict::NotReproduced,
        (Some(_), Some(nested)) if nested.met => Verdict::Holds,
        (Some(_), Some(_)) => Verdict::AsPublishedOnly,
        _ => Verdict::NotRun,
    };
    let objection = judge.objection(outcome);
    let verdict =
        if objection.is_some() && outcome != Verdict::NotRun { Verdict::NotComparable } else { outcome };
    let [as_published, nested, shuffled] = [as_published, nested, shuffled].map(Option::unwrap_or_default);
    let shuffled_mean = judge.shuffled_mean();
    let remarks = [
        objection,
        as_published.remark("As published"),
        nested.remark("Nested"),
        shuffled_mean,
        judge.context(),
    ];
    Claim {
        text: spec.text.clone(),
        published: judge.published(),
        as_published: as_published.value,
        nested: nested.value,
        shuffled: shuffled.value,
        verdict,
        remark: Vec::from_iter(remarks.into_iter().flatten()).join(" "),
    }
}

impl Judge<'_> {
    /// Why our figures cannot be set against the study's.
    fn objection(&self, outcome: Verdict) -> Option<String> {
        let left_out = self.lens.results.outline.left_out.iter().filter(|name| self.spec.data.picks(name));
        let left_out = Vec::from_iter(left_out.map(String::as_str));
        let stand_in = self.lens.data.iter().any(|facts| facts.stand_in.is_some());
        let absent = if left_out.len() > MOST_NAMED {
            format!("{} data sets", left_out.len())
        } else {
            left_out.join(", ")
        };
        let data = match (stand_in, left_out.is_empty()) {
            _ if self.lens.data.is_empty() => return Some(format!("No data: {absent}.")),
            (false, true) => None,
            (true, true) => Some("On stand-in data".to_owned()),
            (true, false) => Some(format!("On stand-in data, without {absent}")),
            (false, false) => Some(format!("Without {absent}")),
        };
        // A comparison of methods still says something on other data; a figure does not.
        let met = match outcome {
            _ if self.spec.kind == ClaimKind::Reaches => "",
            Verdict::Holds => ", it is met as published and nested",
            Verdict::AsPublishedOnly => ", it is met as published only",
            Verdict::NotReproduced => ", it is not met as published",
            _ => "",
        };
        self.spec.not_comparable.clone().or(data.map(|data| format!("{data}{met}.")))
    }

    /// What the figures should be read against: guessing, or the study's own tables where they disagree.
    fn context(&self) -> Option<String> {
        match (self.spec.kind, self.spec.column.measure, &self.lens.data[..]) {
            (ClaimKind::Reaches, Measure::Accuracy, [facts]) => {
                let (samples, largest) = (facts.n_samples(), facts.largest_class());
                let share = 100.0 * largest as f64 / samples as f64;
                Some(format!("The largest class is {share:.1}% of {samples} samples."))
            }
            (ClaimKind::First, ..) => {
                let printed = self.first(Origin::Published).filter(|printed| !printed.met)?;
                Some(format!("By the study's tables for these data it is {}.", printed.value))
            }
            _ => None,
        }
    }

    /// The shuffled figure of a best run is a best too, and so is not to be set against a nested mean.
    fn shuffled_mean(&self) -> Option<String> {
        let Column { statistic, measure } = self.spec.column;
        let mean = self.lens.value(&self.own, Column::mean(measure), Origin::Ours(Protocol::Shuffled))?;
        (statistic == Statistic::Best).then(|| format!("Shuffled: mean {}.", measure.cell(mean)))
    }

    fn published(&self) -> Value {
        match self.spec.kind {
            ClaimKind::Reaches => self.spec.column.measure.cell(self.target()),
            ClaimKind::Improves => {
                self.spec.column.measure.cell(self.spec.value.or(self.gain(Origin::Published)))
            }
            ClaimKind::First => Value::text("1st"),
            ClaimKind::Significant => Value::text("all tests"),
        }
    }

    fn find(&self, protocol: Protocol) -> Option<Finding> {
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
    fn column(&self, origin: Origin) -> Column {
        let column = self.spec.column;
        let picks_a_run = origin == Origin::Ours(Protocol::Nested) && column.statistic == Statistic::Best;
        if picks_a_run { Column::mean(column.measure) } else { column }
    }

    fn value(&self, entrants: &[&Entrant], origin: Origin) -> Option<f64> {
        self.lens.value(entrants, self.column(origin), origin)
    }

    fn margin(&self) -> f64 {
        MARGIN * self.spec.column.measure.scale()
    }

    /// A study that made one run prints it as a plain figure, which a claim may treat as a best run.
    fn target(&self) -> Option<f64> {
        let plain = || self.lens.value(&self.own, Column::mean(self.spec.column.measure), Origin::Published);
        self.spec.value.or_else(|| self.value(&self.own, Origin::Published)).or_else(plain)
    }

    fn gain(&self, origin: Origin) -> Option<f64> {
        Some(self.spec.column.merit(self.value(&self.own, origin)? - self.value(&self.rivals, origin)?))
    }

    fn reaches(&self, protocol: Protocol) -> Option<Finding> {
        let (column, origin) = (self.spec.column, Origin::Ours(protocol));
        let (mut value, mut details, mut small_enough) = (self.value(&self.own, origin)?, Vec::new(), true);
        let mean_of = |measure| self.lens.value(&self.own, Column::mean(measure), origin);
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
        for (facts, entrant) in
            self.lens.data.iter().flat_map(|facts| self.own.iter().map(move |own| (facts, own)))
        {
            let mut runs = self.lens.results.runs(facts, entrant, protocol)?;
            let small = Vec::from_iter(runs.runs.iter().filter(|run| run.features.len() < limit).cloned());
            runs.runs = &small;
            values.push(runs.summary(self.spec.column)?);
        }
        mean(&values)
    }

    /// The place among the rivals. Places may rest on noise, so the gap to the best rival goes with it.
    fn first(&self, origin: Origin) -> Option<Finding> {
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
            for (own, rival) in
                self.own.iter().flat_map(|own| self.rivals.iter().map(move |rival| (own, rival)))
            {
                let outcome = test_runs(runs(own)?, runs(rival)?, measure)?;
                wins += usize::from(
                    outcome.is_ok_and(|test| test.winner(measure.better(), ALPHA) == Some(Side::First)),
                );
                tests += 1;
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
