//! Views of bulk counts, as a panel will see them.

use super::reference::Referenced;
use super::{Depth, Kind, Reference};
use crate::{Feature, Origin, View};

impl<'a> View<'a> {
    /// The same rows with any bulk counts divided by reference genes, which are chosen on these rows alone, and
    /// with any cohorts on a common scale. Narrower views keep both.
    #[must_use]
    pub fn with_reference(&self) -> Self {
        self.referenced_on(self)
    }

    /// A fold's training rows and held-out rows, which index into this view. Both are measured against reference
    /// genes, and on a common scale, that the training rows chose.
    pub fn split(&self, train: &[usize], held_out: &[usize]) -> (View<'a>, View<'a>) {
        let rows = self.referenced_on(&self.rows(train));
        (rows.rows(train), rows.rows(held_out))
    }

    /// The features that a panel may be chosen from: all but covariates, reference genes and faint genes.
    pub fn candidates(&self) -> Vec<usize> {
        let mut features = Vec::from_iter(0..self.features().len());
        features.retain(|&feature| {
            self.covariates().binary_search(&feature).is_err() && self.data.table().is_candidate(feature)
        });
        if let Some(counts) = self.data.table().counts() {
            let genes = self.reference.as_ref().map_or(&[][..], |reference| &reference.genes);
            let is_reference = |feature: usize| genes.iter().any(|&(gene, _)| gene == feature);
            features.retain(|&feature| counts.kinds[feature] != Kind::Faint && !is_reference(feature));
        }
        features
    }

    /// What a panel of these `features` must know to treat new samples as these rows were.
    pub fn origin_for(&self, features: &[usize]) -> Origin {
        let own = Vec::<Feature>::from_iter(features.iter().map(|&feature| self.features()[feature].clone()));
        let counts =
            Vec::from_iter(features.iter().copied().filter(|&feature| self.depths_for(feature).is_some()));
        match self.reference.as_ref().and_then(|reference| Reference::of(self, reference, &counts)) {
            Some(reference) => {
                let needed = own.into_iter().chain(reference.genes().map(Feature::numeric));
                let mut origin = self.origin().for_panel(&Vec::from_iter(needed));
                origin.depth = Some(Depth::Reference(reference));
                origin
            }
            None => self.origin().for_panel(&own),
        }
    }

    /// What each row of the table is divided by in this feature, if by anything.
    #[inline]
    pub(crate) fn depths_for(&self, feature: usize) -> Option<&[f64]> {
        let reference = self.reference.as_ref()?;
        self.data.table().is_count(feature).then_some(&reference.depths)
    }

    fn referenced_on(&self, train: &Self) -> Self {
        let table = self.data.table();
        let reference = table.counts().map(|counts| Referenced::choose(table, counts, &train.rows));
        let mut view = self.clone();
        view.reference = reference;
        view.on_common_scale(&train.rows)
    }
}
