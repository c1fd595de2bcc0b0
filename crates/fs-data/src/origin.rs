//! What new samples must share with a training table, beside the features of a panel.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use crate::depth::Depth;
use crate::{DataError, Feature, Table};
use fs_core::wording::{count, listed, quoted};

/// How a [`Table`] was made from its file. A panel keeps this, to treat new samples alike.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// The column that named the samples.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) id: Option<String>,
    /// If some names repeated, those of all columns, before the repeats were numbered.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) layout: Vec<String>,
    /// If each sample was brought to one total, the features in that total, with their mean counts per million.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) profile: Vec<(String, u32)>,
    /// How counts were freed of their depth, unless to counts per million.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) depth: Option<Depth>,
}

impl Origin {
    /// Whether each sample was divided by its total, to counts per million.
    pub fn is_per_million(&self) -> bool {
        !self.profile.is_empty() && self.depth.is_none()
    }

    /// The total that each sample of sparse counts was thinned to.
    pub fn thinned_to(&self) -> Option<u64> {
        if let Some(Depth::Thinning { total }) = self.depth { Some(total) } else { None }
    }

    /// The genes by which a panel of bulk counts measures each sample's depth.
    pub fn reference(&self) -> Vec<&str> {
        if let Some(Depth::Reference(reference)) = &self.depth {
            reference.genes().collect()
        } else {
            Vec::new()
        }
    }

    /// The features that give a sample's depth: those that make up its total, or the reference genes.
    pub fn profile(&self) -> impl Iterator<Item = &str> {
        self.profile.iter().map(|(name, _)| name.as_str()).chain(self.reference())
    }

    /// As much of this as a panel of `features` needs.
    #[must_use]
    pub fn for_panel(&self, features: &[Feature]) -> Self {
        let layout = if self.repeated(features).is_empty() { Vec::new() } else { self.layout.clone() };
        Self { layout, ..self.clone() }
    }

    /// New samples on the scale of the training table. Fails if they cannot be put on it, or if it is unclear
    /// which of their columns are the `wanted` ones.
    pub fn conform<'a>(&self, new: &'a Table, wanted: &[Feature]) -> Result<Cow<'a, Table>, DataError> {
        self.check_repeats(new.origin(), wanted)?;
        if let Some(depth) = &self.depth {
            let mut scaled = new.clone();
            depth.apply(&mut scaled, &self.find_profile(new)?)?;
            return Ok(Cow::Owned(scaled));
        }
        let is_divided =
            |feature: &Feature| new.position(&feature.name).is_some_and(|place| new.is_count(place));
        let is_new_scaled =
            !new.origin().profile.is_empty() || new.counts().is_some() && wanted.iter().any(is_divided);
        match (self.is_per_million(), is_new_scaled) {
            (true, _) => {
                let mut scaled = new.clone();
                scaled.make_per_million(&self.find_profile(new)?)?;
                Ok(Cow::Owned(scaled))
            }
            (false, true) => Err(DataError(
                "these samples were brought to a common depth, but those of training were not\n\
                 help: read them with --normalize none"
                    .to_owned(),
            )),
            (false, false) => Ok(Cow::Borrowed(new)),
        }
    }

    /// Repeats are numbered by position, which tells them apart only if the columns are in the same order.
    pub(crate) fn check_repeats(&self, new: &Self, wanted: &[Feature]) -> Result<(), DataError> {
        let repeated = new.repeated(wanted);
        if repeated.is_empty() {
            return Ok(());
        }
        let shared = self.layout_within(new);
        if 2 * shared.len() > self.layout.len() && shared == new.layout_within(self) {
            return Ok(());
        }
        Err(DataError(format!(
            "the data repeat the names of features of the panel, and are not laid out as in training, so it is \
             unclear which copy is meant: {}\n\
             help: keep the features and order of the training file, or keep only the right copy, named as in the \
             panel (`NAME__2` was the second `NAME`)",
            listed(repeated)
        )))
    }

    /// The names of those `features` that are one of several columns of a name.
    fn repeated<'a>(&self, features: &'a [Feature]) -> Vec<&'a str> {
        let mut seen = HashSet::default();
        let repeats: HashSet<String> =
            self.layout.iter().filter(|&name| !seen.insert(name)).map(|name| name.to_lowercase()).collect();
        let is_repeat = |name: &&str| {
            let unnumbered = name.rsplit_once("__").filter(|(_, number)| number.parse::<usize>().is_ok());
            repeats.contains(&unnumbered.map_or(*name, |(stem, _)| stem).to_lowercase())
        };
        features.iter().map(|feature| feature.name.as_str()).filter(is_repeat).collect()
    }

    fn layout_within(&self, other: &Self) -> Vec<&String> {
        let others: HashSet<&String> = other.layout.iter().collect();
        self.layout.iter().filter(|name| others.contains(name)).collect()
    }

    /// The columns of `new` that make up the total. What a sample lacks of them must have mattered little in training.
    fn find_profile(&self, new: &Table) -> Result<Vec<usize>, DataError> {
        const MOST_LACKING: f64 = 0.05;
        let places: HashMap<&str, usize> =
            new.features().iter().map(|feature| feature.name.as_str()).zip(0..).collect();
        // For each sample, how many features it lacks, and their share.
        let mut lacking = vec![(0, 0.0); new.n_samples()];
        for (name, mean) in &self.profile {
            let column = places.get(name.as_str()).map(|&place| new.column(place));
            for (row, (n_lacking, share)) in lacking.iter_mut().enumerate() {
                if column.is_none_or(|column| column[row].is_nan()) {
                    (*n_lacking, *share) = (*n_lacking + 1, *share + f64::from(*mean) / 1e6);
                }
            }
        }
        if let Some(row) = lacking.iter().position(|&(_, share)| share > MOST_LACKING) {
            return Err(DataError(format!(
                "the panel measures the depth of each sample by its total over {}, but the data for sample {} lack {} of them, \
                 which held {:.0}% of the counts in training\n\
                 help: give the counts of all genes; a panel that needs only its own is selected with --normalize none",
                count(self.profile.len(), "feature"),
                quoted(&new.sample_ids()[row]),
                lacking[row].0,
                100.0 * lacking[row].1
            )));
        }
        Ok(self.profile().filter_map(|name| places.get(name).copied()).collect())
    }
}
