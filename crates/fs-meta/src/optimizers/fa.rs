//! The firefly algorithm: each firefly moves towards every brighter one, with some noise.
//!
//! Attraction has a floor of 0.2, as in EvoloPy. Without it, it vanishes in more than a few dimensions.

use super::prelude::*;

optimizer! {
    name: "fa",
    citation: "Yang (2008), Nature-Inspired Metaheuristic Algorithms",
    reconstruction: false,
    /// Firefly algorithm
    pub struct Fa {
        /// number of agents
        population: usize = 20 => agents(2),
        /// noise at the start, as a share of the box
        alpha: f32 = 0.5 => 0.0..=10.0,
        /// how fast attraction fades with distance
        gamma: f32 = 1 => 0.0..=1e6,
    }
}

impl Optimizer for Fa {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let mut flies = search.random_population(self.population, rng)?;
        loop {
            let p = search.next_iteration()?;
            let noise = self.alpha * libm::powf(1e-4 / 0.9, p) * search.bounds().width();
            sort(&mut flies);
            // Dimmest first, so that each is drawn to where the brighter ones were, not to where they go.
            for i in (1..flies.len()).rev() {
                let (brighter, rest) = flies.split_at_mut(i);
                let Agent { position, fitness, .. } = &mut rest[0];
                for other in brighter.iter().take_while(|other| other.fitness < *fitness) {
                    let fading = libm::expf(-self.gamma * squared_distance(position, &other.position));
                    let beta = 0.2 + 0.8 * fading;
                    update!(*position, rng, |x, at| {
                        x + beta * (at.of(&other.position) - x) + noise * (at.unit() - 0.5)
                    });
                }
            }
            search.evaluate_all(&mut flies)?;
        }
    }
}
