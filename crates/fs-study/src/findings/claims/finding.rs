//! What the replications under one protocol say of a claim.

use fs_core::Seed;
use fs_eval::Protocol;
use fs_eval::stats::mean;

use super::replication::{Contest, Draw, NOISE, Replica};
use crate::document::{Support, Value};
use crate::experiment::claim::ClaimKind;
use crate::measure::{Measure, Statistic};

const REPLICATIONS: usize = 1000;

/// The share of replications that each end of the range leaves out, and below which a claim is not met.
const TAIL: f64 = 0.025;

/// The share of replications that must come within the margin of a figure. A published figure is itself one
/// replication, so even a faithful rerun falls short of it half the time.
const MOST_FOR_A_FIGURE: f64 = 0.5;

/// The share of replications that must meet a comparison; two equal methods would each win half.
const MOST_FOR_A_COMPARISON: f64 = 0.8;

/// The least margin, as a fraction: one percentage point.
const MARGIN: f64 = 0.01;

/// A figure is ruled out only beyond this many margins. The gap keeps luck from turning one verdict into the other.
const FAR_MARGINS: f64 = 2.0;

/// Fewer runs than this show too little of their spread to decide anything.
const FEWEST_RUNS: usize = 5;

pub(super) struct Finding {
    pub value: Value,
    pub range: Value,
    /// The share of replications that meet the claim as printed.
    pub share: f64,
    /// How many are not far from it.
    pub n_near: usize,
    pub support: Support,
    /// What the value does not say, in a few words each.
    pub details: Vec<String>,
}

impl Finding {
    /// `None` if the claim's method has no figure at all.
    pub fn of(contest: &Contest<'_>) -> Option<Self> {
        let (kind, runs) = (contest.spec.kind, contest.every_run());
        let has_sides = !contest.own.is_empty() && (kind == ClaimKind::Reaches || !contest.rivals.is_empty());
        if !has_sides || (kind.is_figure() && contest.target.is_none()) {
            return None;
        }
        let mut random = Seed::default().named("replications").stream();
        let mut replicas =
            Vec::from_iter((0..REPLICATIONS).map(|_| contest.replicate(&contest.draw(&runs, &mut random))));
        replicas.sort_by(|a, b| a.slack.total_cmp(&b.slack));
        let within = |margin: f64| replicas.iter().filter(|replica| replica.slack + margin >= -NOISE).count();
        let share_within = |margin| within(margin) as f64 / REPLICATIONS as f64;

        // The best of all our runs would grow with their number, so a best is that of the middle replication.
        let is_extreme = matches!(contest.column.statistic, Statistic::Best | Statistic::Worst);
        let typical = if is_extreme && kind.is_figure() {
            replicas[REPLICATIONS / 2]
        } else {
            contest.replicate(&runs)
        };
        let n_runs = runs.iter().map(Vec::len).min()?;
        let lacks_runs = n_runs < FEWEST_RUNS;
        let had_fewer_tries = is_extreme && contest.spec.runs.is_some_and(|theirs| n_runs < theirs);
        let margin = margin(contest);
        let most = if kind.is_figure() { MOST_FOR_A_FIGURE } else { MOST_FOR_A_COMPARISON };
        let support = match () {
            () if lacks_runs => Support::Open,
            () if share_within(margin) >= most => Support::Met,
            () if share_within(FAR_MARGINS * margin) < TAIL && !had_fewer_tries => Support::Unmet,
            () => Support::Open,
        };

        let mut details = details(contest, &runs, is_extreme);
        let is_target = contest.protocol == Protocol::AsPublished && contest.spec.not_comparable.is_none();
        if is_target && share_within(0.0) < most && within(margin) > within(0.0) {
            let (share, margin) = (100.0 * share_within(margin), number(contest, margin));
            details.push(format!("{share:.0}% of replications come within the margin of {margin}"));
        }
        if is_target && support == Support::Open && (lacks_runs || had_fewer_tries) {
            details.push(format!("too few runs to decide ({n_runs})"));
        }
        Some(Self {
            value: typical.figure.map(|figure| shown(contest, figure, &runs)).unwrap_or_default(),
            range: range(contest, &replicas).unwrap_or_default(),
            share: share_within(0.0),
            n_near: within(FAR_MARGINS * margin),
            support,
            details,
        })
    }
}

/// How far short of a figure still meets it. The score of a single run moves in steps of one sample.
fn margin(contest: &Contest<'_>) -> f64 {
    let (spec, measure) = (contest.spec, contest.column.measure);
    let is_of_one_run = spec.runs == Some(1) || spec.column.statistic == Statistic::Best;
    let scored = contest.own.iter().filter_map(|series| Some(series.runs?.n_scored()));
    let one_sample = mean(&Vec::from_iter(scored.map(|count| 1.0 / count as f64)));
    let step = one_sample.filter(|_| is_of_one_run && measure.is_pooled()).unwrap_or(0.0);
    match spec.kind {
        ClaimKind::Reaches => spec.margin.unwrap_or(MARGIN.max(step) * measure.scale()),
        ClaimKind::Gains => spec.margin.unwrap_or(100.0 * MARGIN),
        _ => 0.0,
    }
}

fn number(contest: &Contest<'_>, figure: f64) -> Value {
    match contest.spec.kind {
        ClaimKind::Reaches | ClaimKind::Improves => contest.column.measure.cell(figure),
        ClaimKind::Gains => Value::number(figure, 1),
        ClaimKind::First => Value::Text(ordinal(figure as usize)),
        ClaimKind::Significant | ClaimKind::Differs => Value::Count(figure as usize),
    }
}

fn shown(contest: &Contest<'_>, figure: f64, runs: &Draw) -> Value {
    let number = number(contest, figure);
    match contest.spec.kind {
        ClaimKind::First => {
            Value::Text(format!("{number} of {}", 1 + contest.leads(runs).map_or(0, |leads| leads.len())))
        }
        ClaimKind::Significant | ClaimKind::Differs => {
            Value::Text(format!("{number} of {} tests", contest.n_tests()))
        }
        _ => number,
    }
}

fn range(contest: &Contest<'_>, replicas: &[Replica]) -> Option<Value> {
    let mut figures = Vec::from_iter(replicas.iter().filter_map(|replica| replica.figure));
    figures.sort_by(f64::total_cmp);
    let cut = (TAIL * figures.len() as f64) as usize;
    let [low, high] =
        [figures.get(cut)?, figures.iter().nth_back(cut)?].map(|&end| number(contest, end).to_string());
    Some(Value::Text(if low == high { low } else { format!("{low} to {high}") }))
}

fn details(contest: &Contest<'_>, runs: &Draw, is_extreme: bool) -> Vec<String> {
    let measure = contest.column.measure;
    if contest.spec.kind == ClaimKind::First {
        let leads = contest.leads(runs).unwrap_or_default();
        let nearest = leads.iter().min_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, lead)| lead.abs() > NOISE);
        let gap = nearest.map(|(rival, lead)| {
            format!("{} {} {rival}", measure.gap(lead.abs()), if *lead < 0.0 { "behind" } else { "ahead of" })
        });
        let tied = leads.iter().filter(|(_, lead)| lead.abs() <= NOISE).count();
        return gap.into_iter().chain((tied > 0).then(|| format!("tied with {tied}"))).collect();
    }
    let sizes = contest.own_sizes(runs);
    match (contest.spec.kind, contest.spec.fewer_than) {
        (ClaimKind::Reaches, Some(limit)) if sizes.iter().any(|&size| size >= limit as f64) => {
            let small = sizes.iter().filter(|&&size| size < limit as f64).count();
            let average = Measure::Size.cell(mean(&sizes));
            vec![format!(
                "{small} of {} runs have fewer than {limit} features, and the mean is {average}",
                sizes.len()
            )]
        }
        (ClaimKind::Reaches, _) if is_extreme => {
            vec![format!("mean {}", measure.cell(contest.own_mean(runs)))]
        }
        _ => Vec::new(),
    }
}

pub(super) fn ordinal(place: usize) -> String {
    let suffix = match (place % 100, place % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{place}{suffix}")
}
