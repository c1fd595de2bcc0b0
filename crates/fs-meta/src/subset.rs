//! A candidate of a subset problem.

/// Features, and a value for each choice.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Subset {
    /// The features, ascending.
    pub features: Vec<usize>,
    /// The index picked in each list of choices.
    pub choices: Vec<usize>,
}

impl Subset {
    /// Becomes a copy of `source`, without allocating.
    pub fn copy_from(&mut self, source: &Self) {
        self.features.clone_from(&source.features);
        self.choices.clone_from(&source.choices);
    }

    /// Adds a feature, or removes it if it is there.
    pub fn toggle(&mut self, feature: usize) {
        match self.features.binary_search(&feature) {
            Ok(place) => drop(self.features.remove(place)),
            Err(place) => self.features.insert(place, feature),
        }
    }
}
