//! Verdicts on a study's claims, by one stated rule.

mod finding;
mod remarks;

use fs_eval::Protocol;

use self::finding::Finding;
use super::lens::Lens;
use crate::Results;
use crate::document::{Claim, Verdict};
use crate::experiment::layout::{ClaimSpec, Names};
use crate::record::Entrant;

pub(super) const RULE: &str = "A claim reproduces if it is met as published, and holds if it is also met nested. A \
    figure is met if ours is no more than 2 points worse and the panel is as small as claimed; where the claim is of \
    a best run, nested figures are still means. An improvement is met if it exceeds 2 points, a first place if no \
    rival is ahead, and significance if the method wins every test at p < 0.05. A claim is not comparable if any of \
    its data are a stand-in or absent, or if the published figure cannot be a target. Not reproduced means by our \
    reading and at this profile's budget; it does not show that the study is wrong.";

/// A claim, with the entrants that it is about.
struct Hearing<'a> {
    spec: &'a ClaimSpec,
    lens: Lens<'a>,
    own: Vec<&'a Entrant>,
    rivals: Vec<&'a Entrant>,
}

pub(super) fn judge(results: &Results, spec: &ClaimSpec) -> Claim {
    let lens = Lens::new(results, &spec.data, &spec.classifiers, &[]);
    let own = lens.entrants(&Names::one(&spec.method));
    let rivals = lens.entrants(&spec.rivals).into_iter().filter(|rival| !own.contains(rival)).collect();
    let judge = Hearing { spec, lens, own, rivals };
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
    let remarks = [
        objection,
        as_published.remark("As published"),
        nested.remark("Nested"),
        judge.shuffled_mean(),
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
