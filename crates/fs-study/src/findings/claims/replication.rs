//! Replications of a study's protocol, drawn from our runs.

use fs_core::Stream;
use fs_eval::Protocol;
use fs_eval::stats::{self, Side, mean};
use rand::Rng;

use crate::experiment::claim::{ClaimKind, ClaimSpec};
use crate::findings::ALPHA;
use crate::findings::significance::test_values;
use crate::measure::Aggregate;
use crate::record::Entrant;
use crate::runs::Runs;

/// Values closer than this are tied.
pub(super) const NOISE: f64 = 1e-9;

/// For each data set, the numbers of the runs that make one replication. Methods share them, as they share splits.
pub(super) type Draw = Vec<Vec<usize>>;

/// The values of one entrant on one data set.
pub(super) struct Series<'a> {
    /// The place of the data set in a [`Draw`].
    set: usize,
    entrant: &'a Entrant,
    /// One for each run, or a single value that stands for any run.
    values: Vec<f64>,
    pub runs: Option<Runs<'a>>,
}

impl<'a> Series<'a> {
    pub fn fixed(set: usize, entrant: &'a Entrant, value: f64) -> Self {
        Self { set, entrant, values: vec![value], runs: None }
    }

    pub fn of_runs(set: usize, entrant: &'a Entrant, runs: Runs<'a>, claim: &ClaimSpec) -> Option<Self> {
        let measure = claim.column.measure;
        let overall = runs.summary(Aggregate::mean(measure))?;
        // Stability belongs to all runs together.
        let mut values = runs.each(measure).unwrap_or_else(|| vec![overall; runs.runs.len()]);
        // A nested score pools its folds, which need not give their mean. The folds then supply only the spread.
        if runs.per_repeat > 1 && !matches!(claim.kind, ClaimKind::Significant | ClaimKind::Differs) {
            let shift = overall - mean(&values)?;
            values.iter_mut().for_each(|value| *value += shift);
        }
        Some(Self { set, entrant, values, runs: Some(runs) })
    }

    fn drawn(&self, draw: &Draw) -> Vec<f64> {
        draw[self.set].iter().map(|&run| self.values[run % self.values.len()]).collect()
    }

    /// The size of each drawn run's panel.
    fn sizes(&self, draw: &Draw) -> impl Iterator<Item = usize> {
        draw[self.set].iter().map(|&run| self.runs.map_or(0, |runs| runs.runs[run].features.len()))
    }
}

/// What one replication gave.
#[derive(Clone, Copy)]
pub(super) struct Replica {
    /// A value, a gain, a place or a count of tests, by the kind of claim; `None` if it has none to offer.
    pub figure: Option<f64>,
    /// By how much it does better than was claimed; negative if it falls short.
    pub slack: f64,
}

/// A claim, with the values of both its sides under one protocol.
pub(super) struct Contest<'a> {
    pub spec: &'a ClaimSpec,
    pub column: Aggregate,
    pub protocol: Protocol,
    pub target: Option<f64>,
    pub n_sets: usize,
    /// Both sides are in the order of their entrants.
    pub own: Vec<Series<'a>>,
    pub rivals: Vec<Series<'a>>,
}

impl<'a> Contest<'a> {
    /// The runs that all methods have.
    pub fn every_run(&self) -> Draw {
        let shared = |set| {
            let on_set = self.own.iter().chain(&self.rivals).filter(|series| series.set == set);
            on_set.filter_map(|series| Some(series.runs?.runs.len())).min().unwrap_or(1)
        };
        (0..self.n_sets).map(|set| (0..shared(set)).collect()).collect()
    }

    /// As many of `runs` as the study made, with replacement. A comparison has no margin to absorb the luck of
    /// our own runs, so its replication draws from a resample of them: few runs then give a wide range.
    pub fn draw(&self, runs: &Draw, random: &mut Stream) -> Draw {
        let mut pick = |from: &[usize], count| {
            Vec::from_iter((0..count).map(|_| from[random.random_range(0..from.len())]))
        };
        let on_set = |runs: &Vec<usize>| {
            let pool = if self.spec.kind.is_figure() { runs.clone() } else { pick(runs, runs.len()) };
            pick(&pool, self.spec.runs.filter(|_| self.protocol != Protocol::Nested).unwrap_or(runs.len()))
        };
        runs.iter().map(on_set).collect()
    }

    pub fn replicate(&self, draw: &Draw) -> Replica {
        let figure = match self.spec.kind {
            ClaimKind::Reaches => self.reached(draw),
            ClaimKind::Gains => self.relative_gain(draw),
            ClaimKind::Improves => self.lead(&self.own, &self.rivals, draw),
            ClaimKind::First => self
                .leads(draw)
                .map(|leads| 1 + leads.iter().filter(|lead| lead.1 < -NOISE).count())
                .map(|place| place as f64),
            ClaimKind::Significant | ClaimKind::Differs => {
                Some(self.tests(draw).iter().filter(|&&passed| passed).count() as f64)
            }
        };
        let slack = figure.and_then(|figure| match self.spec.kind {
            ClaimKind::Reaches => {
                Some(self.column.merit(figure - self.target?)).filter(|_| self.is_small_on_average(draw))
            }
            ClaimKind::Gains => Some(figure - self.target?),
            // A tie is no improvement.
            ClaimKind::Improves => Some(figure - 2.0 * NOISE),
            ClaimKind::First => Some(self.spec.place.unwrap_or(1) as f64 - figure),
            ClaimKind::Significant | ClaimKind::Differs => Some(figure - self.n_tests() as f64),
        });
        Replica { figure, slack: slack.unwrap_or(f64::NEG_INFINITY) }
    }

    /// The limit on size that single runs must meet. Nested figures are of all runs, and shuffled ones have no limit.
    pub fn size_limit(&self) -> Option<usize> {
        self.spec.fewer_than.filter(|_| self.protocol == Protocol::AsPublished)
    }

    fn reached(&self, draw: &Draw) -> Option<f64> {
        let limit = self.size_limit().unwrap_or(usize::MAX);
        let among_small = |series: &Series<'_>| {
            let runs = series.drawn(draw).into_iter().zip(series.sizes(draw));
            self.column.of(&Vec::from_iter(runs.filter(|&(_, size)| size < limit).map(|(value, _)| value)))
        };
        mean_of(self.own.iter().map(among_small))
    }

    pub fn own_sizes(&self, draw: &Draw) -> Vec<f64> {
        self.own.iter().flat_map(|series| series.sizes(draw)).map(|size| size as f64).collect()
    }

    fn is_small_on_average(&self, draw: &Draw) -> bool {
        let limit = self.spec.fewer_than.filter(|_| self.protocol == Protocol::Nested);
        limit.is_none_or(|limit| mean(&self.own_sizes(draw)) < Some(limit as f64))
    }

    /// The mean of every drawn run of the claim's method.
    pub fn own_mean(&self, draw: &Draw) -> Option<f64> {
        mean_of(self.own.iter().map(|series| mean(&series.drawn(draw))))
    }

    fn value<'s>(&self, side: impl IntoIterator<Item = &'s Series<'s>>, draw: &Draw) -> Option<f64> {
        mean_of(side.into_iter().map(|series| self.column.of(&series.drawn(draw))))
    }

    fn lead(&self, own: &[Series<'_>], rivals: &[Series<'_>], draw: &Draw) -> Option<f64> {
        Some(self.column.merit(self.value(own, draw)? - self.value(rivals, draw)?))
    }

    /// The lead over each rival method; `None` if there are none.
    pub fn leads(&self, draw: &Draw) -> Option<Vec<(&'a str, f64)>> {
        let methods = self.rivals.chunk_by(|a, b| a.entrant.method == b.entrant.method);
        let leads =
            methods.map(|rival| Some((rival[0].entrant.method.as_str(), self.lead(&self.own, rival, draw)?)));
        leads.collect::<Option<Vec<_>>>().filter(|leads| !leads.is_empty())
    }

    /// The gain over the rivals with the same data and classifier, as a percentage of their figure, averaged.
    fn relative_gain(&self, draw: &Draw) -> Option<f64> {
        mean_of(self.own.iter().map(|own| {
            let alike = |rival: &&Series<'_>| {
                rival.set == own.set && rival.entrant.classifier == own.entrant.classifier
            };
            let base = self.value(self.rivals.iter().filter(alike), draw).filter(|base| *base != 0.0)?;
            Some(100.0 * self.column.merit(self.value([own], draw)? - base) / base.abs())
        }))
    }

    pub fn n_tests(&self) -> usize {
        if self.spec.kind == ClaimKind::Differs {
            self.n_sets
        } else {
            self.own.len() * self.rivals.len() / self.n_sets
        }
    }

    /// Whether each test of the claim is passed. One that is undefined, as when all runs tie, is not.
    fn tests(&self, draw: &Draw) -> Vec<bool> {
        if self.spec.kind == ClaimKind::Differs {
            let differ = |set| {
                let methods = self.own.iter().chain(&self.rivals).filter(|series| series.set == set);
                stats::anova(&Vec::from_iter(methods.map(|series| series.drawn(draw))))
                    .is_ok_and(|test| test.p_value < ALPHA)
            };
            return (0..self.n_sets).map(differ).collect();
        }
        let wins = |own: &Series<'_>, rival: &Series<'_>| {
            let test =
                test_values(&own.drawn(draw), &rival.drawn(draw), own.runs.map_or(1, |runs| runs.per_repeat));
            test.is_ok_and(|test| test.winner(self.column.measure.better(), ALPHA) == Some(Side::First))
        };
        let pairs = self.own.iter().flat_map(|own| self.rivals.iter().map(move |rival| (own, rival)));
        pairs.filter(|(own, rival)| own.set == rival.set).map(|(own, rival)| wins(own, rival)).collect()
    }
}

fn mean_of(values: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    mean(&values.collect::<Option<Vec<_>>>()?)
}
