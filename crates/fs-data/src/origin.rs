//! What new samples must share with a training table, beside the features of a panel.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use crate::depth::Depth;
use crate::read::Probes;
use crate::{DataError, DataErrorKind, Feature, Role, Schema, Table};
use fs_core::wording::{count, listed, quoted};

/// How a [`Table`] was made from its file. A panel keeps this, to treat new samples alike.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    pub(crate) schema: Schema,
    /// The column that named the samples.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) id: Option<String>,
    /// If some names repeated, or were empty, those of all features as the file has them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) layout: Vec<String>,
    /// If each sample was brought to one total, the features in that total, with their mean counts per million.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) profile: Vec<(String, u32)>,
    /// How counts were freed of their depth, unless to counts per million.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) depth: Option<Depth>,
    /// The probes that were averaged into each gene.
    #[serde(skip_serializing_if = "Probes::is_empty")]
    pub(crate) probes: Probes,
}

impl Origin {
    /// `layout` has a name for each of the first columns of the `schema`.
    pub(crate) fn new(schema: Schema, id: Option<String>, mut layout: Vec<String>) -> Self {
        let mut columns = schema.columns.iter();
        layout.retain(|_| columns.next().is_none_or(|column| column.role == Role::Feature));
        Self { schema, id, layout, ..Self::default() }
    }

    /// How the file was read. It is empty for a table that was built from values, and in panels of version 1.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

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

    /// Those genes, each with its usual count.
    pub fn reference_levels(&self) -> Vec<(String, f64)> {
        let Some(Depth::Reference(reference)) = &self.depth else { return Vec::new() };
        reference.genes.iter().map(|(name, level)| (name.clone(), *level as f64)).collect()
    }

    /// Whether a panel frees this feature of each sample's depth.
    pub fn divides(&self, feature: &str) -> bool {
        match &self.depth {
            Some(Depth::Reference(reference)) => reference.divided.iter().any(|name| name == feature),
            _ => self.profile().any(|name| name == feature),
        }
    }

    /// The features that give a sample's depth: those that make up its total, or the reference genes.
    pub fn profile(&self) -> impl Iterator<Item = &str> {
        self.profile.iter().map(|(name, _)| name.as_str()).chain(self.reference())
    }

    /// As much of this as a panel of `features` needs.
    #[must_use]
    pub fn for_panel(&self, features: &[Feature]) -> Self {
        let layout =
            if repeated(&self.layout, features).is_empty() { Vec::new() } else { self.layout.clone() };
        let names: HashSet<&str> =
            features.iter().map(|feature| feature.name.as_str()).chain(self.reference()).collect();
        let in_total = HashSet::from_iter(self.profile());
        let probes = self.probes.narrowed(|gene| names.contains(gene) || in_total.contains(gene));
        let genes = probes.genes();
        let schema = self.schema.narrowed(|name| names.contains(genes.get(name).copied().unwrap_or(name)));
        Self {
            schema,
            id: self.id.clone(),
            layout,
            profile: self.profile.clone(),
            depth: self.depth.clone(),
            probes,
        }
    }

    /// New samples on the scale of the training table. Fails if they cannot be put on it, or if it is unclear
    /// which of their columns are the `wanted` ones.
    pub fn conform<'a>(&self, new: &'a Table, wanted: &[Feature]) -> Result<Cow<'a, Table>, DataError> {
        self.check_repeats(&new.origin().layout, wanted)?;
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
            (false, true) => Err(DataErrorKind::Scale
                .because("these samples were brought to a common depth, but those of training were not")
                .help(fs_core::Remedy::new("read them with ").set("normalize", "none"))),
            (false, false) => Ok(Cow::Borrowed(new)),
        }
    }

    /// As [`conform`](Self::conform), for a cohort that will be aligned. It may come from a platform that has no
    /// depth, and then stays as it is.
    pub fn conform_cohort<'a>(
        &self,
        new: &'a Table,
        wanted: &[Feature],
    ) -> Result<Cow<'a, Table>, DataError> {
        match self.conform(new, wanted) {
            Err(error) if error.kind == DataErrorKind::Scale => Ok(Cow::Borrowed(new)),
            Ok(_)
                if self
                    .profile()
                    .filter_map(|name| new.position(name))
                    .any(|gene| new.column(gene).iter().any(|&value| value < 0.0)) =>
            {
                Ok(Cow::Borrowed(new))
            }
            conformed => conformed,
        }
    }

    /// Repeats are numbered by position, which tells them apart only if the `new` names hold all of training's, in the
    /// same order. Panels of version 1 list ids and labels among those, so half must do for them.
    pub(crate) fn check_repeats(&self, new: &[String], wanted: &[Feature]) -> Result<(), DataError> {
        let repeated = repeated(new, wanted);
        if repeated.is_empty() {
            return Ok(());
        }
        let shared = within(&self.layout, new);
        let least =
            if self.schema.columns.is_empty() { self.layout.len() / 2 + 1 } else { self.layout.len().max(1) };
        if shared.len() >= least && shared == within(new, &self.layout) {
            return Ok(());
        }
        Err(DataErrorKind::Name.because(format!(
            "the data repeat the names of features of the panel, and are not laid out as in training, so it is \
             unclear which copy is meant: {}",
            listed(repeated)
        )).help("keep the features and order of the training file, or keep only the right copy, named as in the \
             panel (`NAME__2` was the second `NAME`)"))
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
            return Err(DataErrorKind::Scale.because(format!(
                "the panel measures the depth of each sample by its total over {}, but the data for sample {} lack {} of them, \
                 which held {:.0}% of the counts in training",
                count(self.profile.len(), "feature"),
                quoted(&new.sample_ids()[row]),
                lacking[row].0,
                100.0 * lacking[row].1
            )).help(fs_core::Remedy::new("give the counts of all genes; a panel that needs only its own is selected with ").set("normalize", "none")));
        }
        Ok(self.profile().filter_map(|name| places.get(name).copied()).collect())
    }
}

/// The names of those `features` that are one of several columns of a name in `layout`, or one with no name.
pub(crate) fn repeated<'a>(layout: &[String], features: &'a [Feature]) -> Vec<&'a str> {
    let mut seen = HashSet::default();
    let made_up = layout.iter().filter(|&name| name.is_empty() || !seen.insert(name));
    let stems: HashSet<String> = made_up.map(|name| name.to_lowercase()).collect();
    let is_repeat = |name: &&str| {
        let numbered =
            name.strip_prefix("unnamed_").map(|number| ("", number)).or_else(|| name.rsplit_once("__"));
        let stem =
            numbered.filter(|(_, number)| number.parse::<usize>().is_ok()).map_or(*name, |(stem, _)| stem);
        stems.contains(&stem.to_lowercase())
    };
    features.iter().map(|feature| feature.name.as_str()).filter(is_repeat).collect()
}

/// Those of `names` that are among the `others`, in their own order.
fn within<'a>(names: &'a [String], others: &[String]) -> Vec<&'a String> {
    let others: HashSet<&String> = others.iter().collect();
    names.iter().filter(|name| others.contains(name)).collect()
}
