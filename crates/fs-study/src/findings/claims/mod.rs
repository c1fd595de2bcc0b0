//! Verdicts on a study's claims, by one stated rule.

mod finding;
mod hearing;
mod overview;
mod remarks;
mod replication;

use rayon::prelude::*;

use self::hearing::Hearing;
use crate::Results;
use crate::document::{Claim, Document, Reading, Support, Verdict};
use crate::experiment::claim::ClaimSpec;
use crate::measure::Measure;

const RULE: &str = "A replication repeats the study's own protocol, such as the best of 15 runs, with runs drawn \
    from ours; we make 1,000. A figure reproduces if half of them come within the margin, which is one point, or \
    one scored sample if that is more. It is not reproduced if fewer than 1 in 40 come within twice the margin. A \
    comparison reproduces if it is met in 4 of 5 replications, and is not reproduced if it is met in fewer than 1 \
    of 40. All else is inconclusive. A claim takes the verdict of its most favourable reading, so not reproduced \
    means under none of them, at this profile's budget; it does not show that the study is wrong. A claim holds if \
    it is also met nested, where figures are means. The range is the middle 95% of the replications, and the \
    share that meet a claim allows no margin.";

/// Gives the document its claims, their readings, and the overview that opens it.
pub(super) fn add_to(document: &mut Document, results: &Results) {
    let outline = &results.outline;
    if outline.claims.is_empty() {
        return;
    }
    document.claims = outline.claims.par_iter().map(|spec| judge(results, spec)).collect();
    let claims = document.claims.iter_mut().zip(&outline.claims);
    for (claim, _) in
        claims.filter(|(claim, spec)| spec.column.measure == Measure::Time && claim.support.is_some())
    {
        let remark = format!("{} Its figures are with the timings.", remarks::TIMES);
        let Claim { text, published, verdict, absent_data, .. } = claim.clone();
        let bare = Claim { text, published, verdict, remark, absent_data, ..Claim::default() };
        document.timed_claims.push(std::mem::replace(claim, bare));
    }
    let listed = outline.readings.iter().cloned();
    document.readings = listed.map(|reading| Reading { name: reading.name, basis: reading.basis }).collect();
    document.verdict_rule = RULE.to_owned();
    (document.overview, document.headline) = overview::of(outline, &document.claims);
}

/// A claim under the reading that favours it most; of equals, the first.
fn judge(results: &Results, spec: &ClaimSpec) -> Claim {
    let readings = results.outline.readings_of(spec);
    let heard =
        readings.iter().map(|(reading, as_read)| Hearing::new(results, spec, reading, as_read).claim());
    let (mut readings, nearness): (Vec<Claim>, Vec<_>) = heard.unzip();
    if readings.len() == 1 {
        return Claim { reading: String::new(), ..readings.remove(0) };
    }
    let favour = |&place: &usize| {
        let Claim { support, verdict, .. } = readings[place];
        (support, verdict == Verdict::Holds, if support == Some(Support::Met) { 0 } else { nearness[place] })
    };
    let mut claim = readings[(0..readings.len()).rev().max_by_key(favour).unwrap_or(0)].clone();
    if claim.support == Some(Support::Unmet) && readings.iter().any(|reading| reading.support.is_none()) {
        claim.support = Some(Support::Open);
        claim.verdict = match claim.verdict {
            Verdict::NotReproduced => Verdict::Inconclusive,
            Verdict::UnmetOnStandIn => Verdict::InconclusiveOnStandIn,
            other => other,
        };
        claim.context = format!("Not every reading was run. {}", claim.context).trim_end().to_owned();
    }
    Claim { readings, ..claim }
}
