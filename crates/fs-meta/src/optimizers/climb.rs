//! A (1+1) hill climber: change about one feature, and keep the change unless it is worse.
//!
//! At a size limit the change becomes a swap. It works on the list of features, so a small subset costs the
//! same however wide the table is.

use super::prelude::*;
use crate::blocks::genetic::{Sites, mutate};
use crate::blocks::sampler::Sampler;

optimizer! {
    name: "climb",
    citation: "Droste, Jansen and Wegener (2002), Theoretical Computer Science 276, 51-81",
    reconstruction: false,
    /// Hill climbing, one random change at a time
    pub struct Climb {
        /// steps that count as one iteration
        population: usize = 20 => agents(1),
    }
}

/// Under a size limit nearly every flip adds a feature, so this share of steps drops one instead.
const DROP_CHANCE: f32 = 0.1;

impl Optimizer for Climb {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let sites = Sites::about_one(search.dimension()).at_least_one();
        match search.plain_subsets() {
            Some(space) => self.climb_subsets(&space, sites, search, rng),
            None => self.climb_positions(sites, search, rng),
        }
    }
}

impl Climb {
    fn climb_subsets(
        &self,
        space: &SubsetSpace,
        sites: Sites,
        search: &mut Search<'_>,
        rng: &mut Random,
    ) -> Result<(), Stop> {
        let mut current = Subset::default();
        Sampler::new(space, 0.5).draw(&mut current, rng);
        let (mut fitness, mut trial) = (search.evaluate_subset(&current)?, Subset::default());
        loop {
            search.next_iteration()?;
            for _ in 0..self.population {
                trial.copy_from(&current);
                change(&mut trial, space, sites, rng);
                let trial_fitness = search.evaluate_subset(&trial)?;
                if trial_fitness <= fitness {
                    std::mem::swap(&mut current, &mut trial);
                    fitness = trial_fitness;
                }
            }
        }
    }

    fn climb_positions(&self, sites: Sites, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let (mut current, mut trial) = (search.random_population(1, rng)?.remove(0), Agent::default());
        loop {
            search.next_iteration()?;
            for _ in 0..self.population {
                trial.clone_from(&current);
                mutate(&mut trial, sites, search, rng);
                search.evaluate(&mut trial)?;
                current.keep_unless_worse(&trial);
            }
        }
    }
}

/// Toggles the features and redraws the choices at some random sites, within the size limits.
fn change(subset: &mut Subset, space: &SubsetSpace, sites: Sites, rng: &mut Random) {
    let n_features = space.n_features();
    let drop_one =
        |subset: &mut Subset, rng: &mut Random| subset.features.remove(rng.below(subset.features.len()));
    if space.max_size() < n_features && subset.features.len() > space.min_size() && rng.chance(DROP_CHANCE) {
        drop_one(subset, rng);
        return;
    }
    sites.visit(rng, |site, rng| {
        if site >= n_features {
            if let Some(&values) = space.choices().get(site - n_features) {
                subset.choices[site - n_features] = rng.below(values);
            }
        } else if space.max_size() > 0 {
            if subset.features.len() == space.max_size() && subset.features.binary_search(&site).is_err() {
                drop_one(subset, rng);
            }
            subset.toggle(site);
        }
    });
    while subset.features.len() < space.min_size() {
        let feature = rng.below(n_features);
        if let Err(place) = subset.features.binary_search(&feature) {
            subset.features.insert(place, feature);
        }
    }
}
