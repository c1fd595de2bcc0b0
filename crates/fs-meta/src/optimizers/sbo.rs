//! The satin bowerbird optimiser: each coordinate moves towards a blend of the best bower and a good one.
//!
//! Its mutation is too small to cross the threshold often, so subsets freeze early.

use super::prelude::*;
use crate::blocks::pool::Pool;
use crate::blocks::roulette::Roulette;

optimizer! {
    name: "sbo",
    citation: "Moosavi and Bardsiri (2017), Engineering Applications of Artificial Intelligence 60, 1-15",
    reconstruction: false,
    /// Satin bowerbird optimiser
    pub struct Sbo {
        /// number of agents
        population: usize = 20 => agents(2),
        /// chance that a coordinate takes a small normal step instead
        mutation: f32 = 0.05 => CHANCE,
    }
}

const GREATEST_STEP: f32 = 0.94;
/// The standard deviation of a mutation, as a share of the box.
const MUTATION_SIZE: f32 = 0.02;

impl Optimizer for Sbo {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let mut bowers = search.random_population(self.population, rng)?;
        let (mut pool, mut trials) = (Pool::default(), Vec::new());
        let sigma = MUTATION_SIZE * search.bounds().width();
        loop {
            search.next_iteration()?;
            pool.fill(&bowers);
            let (roulette, best) = (Roulette::new(&bowers), &search.best().position);
            trials.clone_from(&bowers);
            for trial in &mut trials {
                update!(trial.position, rng, |x, at| {
                    let (admired, chance) = roulette.spin_each(&pool, &mut at);
                    let lambda = GREATEST_STEP / (1.0 + chance);
                    let y = x + lambda * ((admired + at.of(best)) * 0.5 - x);
                    at.chance(self.mutation).select(x + sigma * at.normal(), y)
                });
            }
            search.evaluate_all(&mut trials)?;
            truncate(&mut bowers, &mut trials);
        }
    }
}
