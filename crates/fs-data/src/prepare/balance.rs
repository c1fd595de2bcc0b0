//! Resampling training rows so that classes are the same size.

use std::borrow::Cow;

use fs_core::Seed;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::smote;
use crate::Samples;

/// How training rows are resampled. Apply it after splitting, so that copies of a row never straddle a fold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Balance {
    /// The rows as they are.
    #[default]
    None,
    /// Repeats random rows until every class matches the largest.
    Over,
    /// Drops random rows until every class matches the smallest.
    Under,
    /// Repeats and drops rows to bring every class to the mean size.
    Both,
    /// Adds points between a row and one of its five nearest of the same class, until every class matches
    /// the largest (Chawla, Bowyer, Hall and Kegelmeyer 2002).
    Smote,
}
fs_core::words!(
    Balance,
    "balancing",
    None = "none",
    Over = "over",
    Under = "under",
    Both = "both",
    Smote = "smote"
);

impl Balance {
    /// The resampled rows: those kept, in their order, then those added. A class with no rows gets none.
    pub fn apply(self, train: &Samples, seed: Seed) -> Cow<'_, Samples> {
        let sizes = train.class_counts().into_iter().filter(|&size| size > 0);
        let target = match self {
            Self::None => return Cow::Borrowed(train),
            Self::Over | Self::Smote => sizes.max().unwrap_or(0),
            Self::Under => sizes.min().unwrap_or(0),
            Self::Both => train.n_rows().div_ceil(sizes.count().max(1)),
        };
        let mut members = vec![Vec::new(); train.n_classes()];
        train.labels().iter().enumerate().for_each(|(row, &label)| members[label].push(row));
        members.retain(|rows| !rows.is_empty());
        let mut stream = seed.stream();
        let (mut rows, mut added) = (Vec::new(), Vec::new());
        for class in &members {
            rows.extend(class.choose_multiple(&mut stream, target));
            added.extend((class.len()..target).filter_map(|_| class.choose(&mut stream)));
        }
        rows.sort_unstable();
        rows.extend(&added);
        let resampled = train.select(&rows, &Vec::from_iter(0..train.n_features()));
        Cow::Owned(match self {
            Self::Smote => smote::move_copies(resampled, &added, &members, &mut stream),
            _ => resampled,
        })
    }
}
