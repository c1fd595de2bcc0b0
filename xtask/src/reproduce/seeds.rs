//! Whether any verdict turns on the root seed.

use std::path::Path;

use anyhow::{Context, Result};
use fs_cli::study;
use fs_study::document::{Document, Support, Verdict};
use fs_study::{Experiment, Shard};
use serde::{Deserialize, Serialize};

use super::{Args, claim};

/// How the as-published runs of each root seed bear on each of a study's claims that has a verdict.
#[derive(Serialize, Deserialize)]
pub struct SeedCheck {
    pub study: String,
    pub profile: String,
    pub claims: Vec<(String, Vec<Support>)>,
}

impl SeedCheck {
    /// The claims that are met under one seed and not met under another.
    pub fn flips(&self) -> impl Iterator<Item = &str> {
        let flipped = self
            .claims
            .iter()
            .filter(|(_, by_seed)| by_seed.contains(&Support::Met) && by_seed.contains(&Support::Unmet));
        flipped.map(|(text, _)| text.as_str())
    }

    pub fn sentence(&self) -> String {
        let (seeds, claims) =
            (self.claims.first().map_or(0, |(_, by_seed)| by_seed.len()), self.claims.len());
        let steady = self
            .claims
            .iter()
            .filter(|(_, by_seed)| by_seed.iter().all(|other| *other == by_seed[0]))
            .count();
        let flips = self.flips().count();
        format!(
            "{}, {seeds} seeds, profile {}: of {claims} verdicts, {steady} never change, {} move to or from inconclusive, and {flips} flip.",
            self.study,
            self.profile,
            claims - steady - flips
        )
    }
}

/// Runs what the verdicts rest on under each further seed, in `out/seeds/<step>`. The `first` seed has been run.
pub fn check(args: &Args, out: &Path, experiment: &Experiment, first: &Document) -> Result<SeedCheck> {
    let mut documents = vec![first.clone()];
    for step in 1..args.seeds {
        let plan = args.plan(&experiment.clone().reseeded(step))?.for_verdicts();
        let (store, _held) = claim(&out.join("seeds").join(step.to_string()), &plan, args.force)?;
        study::execute(&plan, &store, Shard::default())?;
        let (results, document) = study::sum_up(store.folder())?;
        // A method that fails under this seed leaves its reading out, and the claim's others decide.
        for failure in results.failures() {
            eprintln!("warning: under the seed raised by {step}, {failure}");
        }
        documents.push(document);
    }
    let mut claims = Vec::new();
    for (place, claim) in first.claims.iter().enumerate() {
        if claim.support.is_some() && claim.verdict != Verdict::NotComparable {
            let by_seed =
                documents.iter().map(|document| document.claims[place].support).collect::<Option<_>>();
            claims.push((
                claim.text.clone(),
                by_seed.with_context(|| format!("a seed has no verdict on: {}", claim.text))?,
            ));
        }
    }
    let check = SeedCheck { study: first.name.clone(), profile: first.profile.clone(), claims };
    println!("{}", check.sentence());
    check.flips().for_each(|text| println!("- flips: {text}"));
    Ok(check)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_change_between_met_and_not_met_is_a_flip() {
        use Support::*;
        let claims = [("a", [Met, Met]), ("b", [Met, Open]), ("c", [Open, Unmet]), ("d", [Unmet, Met])];
        let claims = claims.map(|(text, by_seed)| (text.to_owned(), by_seed.into())).into();
        let check = SeedCheck { study: "s".to_owned(), profile: "p".to_owned(), claims };
        assert_eq!(Vec::from_iter(check.flips()), ["d"]);
        assert!(check.sentence().ends_with("1 never change, 2 move to or from inconclusive, and 1 flip."));
    }
}
