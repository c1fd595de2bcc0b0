//! What an experiment file asks to be shown: tables and figures, each of a generic kind.

use std::collections::BTreeMap;

use fs_eval::Protocol;
use serde::{Deserialize, Serialize};

use crate::Mistake;
use crate::measure::{Aggregate, Measure};

/// Names to pick, in which `*` stands for any text. An empty list picks every name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Names(pub Vec<String>);

impl Names {
    pub fn one(name: &str) -> Self {
        Self(vec![name.to_owned()])
    }

    /// The place of the first pattern that picks `name`.
    pub fn position(&self, name: &str) -> Option<usize> {
        if self.0.is_empty() { Some(0) } else { self.0.iter().position(|pattern| matches(pattern, name)) }
    }

    pub fn picks(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    /// Refuses a pattern that picks none of the `known` names, since it is probably a typo.
    pub fn check(&self, what: &str, known: &[&str]) -> Result<(), Mistake> {
        match self.0.iter().find(|pattern| !known.iter().any(|name| matches(pattern, name))) {
            Some(stray) => Err(Mistake::new(format!("there is no {what} `{stray}`"))
                .help(format!("choose from {}", known.join(", ")))),
            None => Ok(()),
        }
    }
}

fn matches(pattern: &str, name: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == name };
    name.strip_prefix(head).is_some_and(|rest| {
        (0..=rest.len()).filter_map(|start| rest.get(start..)).any(|end| matches(tail, end))
    })
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SectionSpec {
    pub title: String,
    #[serde(default)]
    pub text: Vec<String>,
    #[serde(default)]
    pub show: Vec<Item>,
}

/// A table or figure; some kinds give one for each data set or protocol.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Item {
    pub kind: Kind,
    pub id: String,
    pub title: String,
    #[serde(default)]
    pub caption: String,
    #[serde(default)]
    pub data: Names,
    #[serde(default)]
    pub methods: Names,
    #[serde(default)]
    pub classifiers: Names,
    /// The other side of a test or comparison.
    #[serde(default)]
    pub rivals: Names,
    #[serde(default)]
    pub protocols: Vec<Protocol>,
    pub measure: Option<Measure>,
    #[serde(default)]
    pub columns: Vec<Aggregate>,
    /// The study's tables in which to look up published values.
    #[serde(default)]
    pub published: Vec<String>,
    /// Also list published methods that were not run.
    #[serde(default)]
    pub quoted: bool,
    /// The published name of each tuned parameter or class, where it differs.
    #[serde(default)]
    pub published_as: BTreeMap<String, String>,
    /// The method that `improvement` is relative to.
    pub baseline: Option<String>,
    #[serde(default)]
    pub per_data: PerData,
}

/// What to do with several data sets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum PerData {
    /// Show them together.
    #[default]
    Together,
    /// Show each in a table or figure of its own.
    Apart,
    /// Show their mean.
    Mean,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    Data,
    Recipes,
    Scores,
    Classes,
    Tuned,
    Ranking,
    Friedman,
    Anova,
    RankSum,
    SignedRank,
    Bars,
    BestOf,
    Boxes,
    Convergence,
    Training,
    Histogram,
    Residuals,
    Qq,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_text() {
        let names = Names(vec!["ALL".into(), "*-DE".into(), "µ*(*)".into()]);
        let places = ["ALL", "IG-DE", "µé(1)", "ALL2", "IG-DE(P=50)"].map(|name| names.position(name));
        assert_eq!(places, [Some(0), Some(1), Some(2), None, None]);
    }
}
