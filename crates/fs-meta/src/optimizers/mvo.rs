//! The multi-verse optimiser: poor universes take coordinates from good ones, and wormholes lead to the best.
//!
//! Common ports pair sorted fitnesses with unsorted positions; we keep them together.

use super::prelude::*;
use crate::blocks::pool::Pool;
use crate::blocks::roulette::Roulette;

optimizer! {
    name: "mvo",
    citation: "Mirjalili, Mirjalili and Hatamlou (2016), Neural Computing and Applications 27(2), 495-513",
    reconstruction: false,
    /// Multi-verse optimiser
    pub struct Mvo {
        /// number of agents
        population: usize = 20 => agents(2),
    }
}

impl Optimizer for Mvo {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let mut universes = search.random_population(self.population, rng)?;
        let (mut pool, bounds) = (Pool::default(), search.bounds());
        loop {
            let p = search.next_iteration()?;
            let (wormhole_chance, travel) = (0.2 + 0.8 * p, 1.0 - libm::powf(p, 1.0 / 6.0));
            sort(&mut universes);
            pool.fill(&universes);
            let (roulette, best) = (Roulette::new(&universes), &search.best().position);
            let squares: f64 = universes.iter().map(|universe| universe.fitness * universe.fitness).sum();
            let norm = squares.sqrt();
            for universe in &mut universes[1..] {
                let inflation = if norm > 0.0 { (universe.fitness / norm) as f32 } else { 0.0 };
                update!(universe.position, rng, |x, at| {
                    let (donated, _) = roulette.spin_each(&pool, &mut at);
                    let x = at.chance(inflation).select(donated, x);
                    let wormhole = at.of(best) + (travel * at.uniform(bounds)).copysign(at.signed());
                    at.chance(wormhole_chance).select(wormhole, x)
                });
            }
            search.evaluate_all(&mut universes)?;
        }
    }
}
