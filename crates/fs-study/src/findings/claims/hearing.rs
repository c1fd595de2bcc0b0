//! One claim under one reading, from its runs to its verdict.

use fs_eval::Protocol;

use super::finding::Finding;
use super::replication::{Contest, Series};
use crate::Results;
use crate::document::{Claim, Origin, Support, Value, Verdict};
use crate::experiment::claim::{ClaimKind, ClaimSpec, ReadingSpec};
use crate::experiment::layout::Names;
use crate::findings::lens::Lens;
use crate::measure::{Aggregate, Statistic};
use crate::record::Entrant;

/// A claim as one reading has it, with the entrants that it is about.
pub(super) struct Hearing<'a> {
    pub spec: &'a ClaimSpec,
    reading: &'a ReadingSpec,
    pub lens: Lens<'a>,
    own: Vec<&'a Entrant>,
    rivals: Vec<&'a Entrant>,
    /// What the study's own tables give for the claim.
    pub printed: Option<f64>,
}

impl<'a> Hearing<'a> {
    /// The study's tables know methods by the names that the claim is `written` with.
    pub fn new(
        results: &'a Results,
        written: &'a ClaimSpec,
        reading: &'a ReadingSpec,
        spec: &'a ClaimSpec,
    ) -> Self {
        Self { printed: Self::of(results, reading, written).printed(), ..Self::of(results, reading, spec) }
    }

    fn of(results: &'a Results, reading: &'a ReadingSpec, spec: &'a ClaimSpec) -> Self {
        let lens = Lens::new(results, &spec.data, &spec.classifiers, &[]);
        let own = lens.entrants(&Names::one(&spec.method));
        let mut rivals = lens.entrants(&spec.rivals);
        rivals.retain(|rival| spec.kind != ClaimKind::Reaches && !own.contains(rival));
        Self { spec, reading, lens, own, rivals, printed: None }
    }

    /// The claim's row, and how many replications come near the claim.
    pub fn claim(&self) -> (Claim, usize) {
        let [as_published, nested, shuffled] = Protocol::ALL.map(|protocol| self.find(&self.own, protocol));
        let [support, nested_support] =
            [&as_published, &nested].map(|finding| Some(finding.as_ref()?.support));
        let control = self.spec.control.as_deref().map(|name| self.lens.entrants(&Names::one(name)));
        let control = control.and_then(|control| self.find(&control, Protocol::AsPublished));
        let value =
            |finding: &Option<Finding>| finding.as_ref().map(|found| found.value.clone()).unwrap_or_default();
        let is_target = self.spec.not_comparable.is_none() || !self.spec.kind.is_figure();
        let claim = Claim {
            text: self.spec.text.clone(),
            reading: self.reading.name.clone(),
            published: self.published(),
            as_published: value(&as_published),
            range: as_published.as_ref().map(|found| found.range.clone()).unwrap_or_default(),
            share: Value::number(
                as_published.as_ref().filter(|_| is_target).map(|found| 100.0 * found.share),
                0,
            ),
            control: value(&control),
            nested: value(&nested),
            shuffled: value(&shuffled),
            support,
            verdict: self.verdict(support, nested_support),
            remark: self.remark(as_published.as_ref(), nested.as_ref()),
            context: self.context().unwrap_or_default(),
            absent_data: self.absent_data(),
            readings: Vec::new(),
        };
        (claim, as_published.map_or(0, |found| found.n_near))
    }

    fn verdict(&self, as_published: Option<Support>, nested: Option<Support>) -> Verdict {
        match (as_published, nested) {
            (None, _) => Verdict::NotRun,
            _ if self.objection().is_some() => Verdict::NotComparable,
            (Some(Support::Met), _) if self.has_stand_in() => Verdict::MetOnStandIn,
            (Some(Support::Open), _) if self.has_stand_in() => Verdict::InconclusiveOnStandIn,
            (Some(Support::Unmet), _) if self.has_stand_in() => Verdict::UnmetOnStandIn,
            (Some(Support::Met), Some(Support::Met)) => Verdict::Holds,
            (Some(Support::Met), Some(_)) => Verdict::AsPublishedOnly,
            (Some(Support::Met), None) => Verdict::NotRun,
            (Some(Support::Open), _) => Verdict::Inconclusive,
            (Some(Support::Unmet), _) => Verdict::NotReproduced,
        }
    }

    pub fn absent_data(&self) -> Vec<String> {
        self.lens.results.outline.left_out.iter().filter(|name| self.spec.data.picks(name)).cloned().collect()
    }

    pub fn has_stand_in(&self) -> bool {
        self.lens.data.iter().any(|facts| facts.stand_in.is_some())
    }

    fn target(&self) -> Option<f64> {
        self.spec.value.or(self.printed)
    }

    fn published(&self) -> Value {
        match self.spec.kind {
            ClaimKind::Reaches | ClaimKind::Improves => self.spec.column.measure.cell(self.target()),
            ClaimKind::Gains => Value::number(self.target(), 1),
            ClaimKind::First => Value::Text(super::finding::ordinal(self.spec.place.unwrap_or(1))),
            ClaimKind::Significant | ClaimKind::Differs => Value::text("all tests"),
        }
    }

    /// The claim's figure, worked out from the study's tables.
    fn printed(&self) -> Option<f64> {
        let side = |entrants: &[&'a Entrant]| self.side(entrants, Origin::Published);
        let column = Aggregate::mean(self.spec.column.measure);
        let contest = self.contest(column, side(&self.own)?, side(&self.rivals)?, Protocol::AsPublished);
        contest.replicate(&contest.every_run()).figure
    }

    fn find(&self, own: &[&'a Entrant], protocol: Protocol) -> Option<Finding> {
        let (origin, written) = (Origin::Ours(protocol), self.spec.column);
        let rivals_are_printed = self.reading.printed_rivals && protocol == Protocol::AsPublished;
        let rivals = self.side(&self.rivals, if rivals_are_printed { Origin::Published } else { origin })?;
        // To pick a run by its held-out score would be selection again, and the best of one run is that run.
        let is_mean = written.statistic == Statistic::Best
            && (protocol == Protocol::Nested || self.spec.runs == Some(1));
        let column = if is_mean { Aggregate::mean(written.measure) } else { written };
        Finding::of(&self.contest(column, self.side(own, origin)?, rivals, protocol))
    }

    fn contest(
        &self,
        column: Aggregate,
        own: Vec<Series<'a>>,
        rivals: Vec<Series<'a>>,
        protocol: Protocol,
    ) -> Contest<'a> {
        Contest {
            spec: self.spec,
            column,
            protocol,
            target: self.target(),
            n_sets: self.lens.data.len(),
            own,
            rivals,
        }
    }

    /// The values of these entrants on each data set; `None` unless all are there.
    fn side(&self, entrants: &[&'a Entrant], origin: Origin) -> Option<Vec<Series<'a>>> {
        let column = self.spec.column;
        let series = |set: usize, lens: &Lens<'a>, entrant: &'a Entrant| match origin {
            Origin::Ours(protocol) => {
                Series::of_runs(set, entrant, lens.results.runs(lens.data[0], entrant, protocol)?, self.spec)
            }
            Origin::Published => {
                // A study that made one run prints a plain figure, which a claim may treat as a best run.
                let printed = |column| lens.value(&[entrant], column, origin);
                let plain = || {
                    printed(Aggregate::mean(column.measure)).filter(|_| column.statistic == Statistic::Best)
                };
                let overall = || self.lens.value(&[entrant], column, origin);
                Some(Series::fixed(set, entrant, printed(column).or_else(plain).or_else(overall)?))
            }
        };
        let sets = Vec::from_iter(self.lens.each_data());
        let pairs =
            entrants.iter().flat_map(|&entrant| sets.iter().enumerate().map(move |set| (set, entrant)));
        pairs.map(|((set, lens), entrant)| series(set, lens, entrant)).collect()
    }
}
