//! Dipper throated optimisation: each bird swims round the best position, or flies like a particle.
//!
//! A reconstruction from memory of the literature; the constants are ours.

use super::prelude::*;
use crate::blocks::swarm::{Flight, Swarm};

optimizer! {
    name: "dto",
    citation: "Takieldeen, El-kenawy, Hadwan and Zaki (2022), doi:10.32604/cmc.2022.026026",
    reconstruction: true,
    /// Dipper throated optimisation
    pub struct Dto {
        /// number of agents
        population: usize = 20 => agents(2),
    }
}

const INERTIA: f32 = 0.7;
const PULL: f32 = 1.8;

impl Optimizer for Dto {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let mut birds = Swarm::new(self.population, search, rng)?;
        loop {
            dip(&mut birds, search, rng)?;
        }
    }
}

/// One iteration.
pub(super) fn dip(birds: &mut Swarm, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
    let p = search.next_iteration()?;
    (0..birds.agents.len()).try_for_each(|i| swim_or_fly(birds, i, p, search, rng))
}

/// Moves bird `i` and scores it.
fn swim_or_fly(
    birds: &mut Swarm,
    i: usize,
    p: f32,
    search: &mut Search<'_>,
    rng: &mut Random,
) -> Result<(), Stop> {
    let best = &search.best().position;
    if rng.chance(0.5) {
        let c = 2.0 * (1.0 - p * p);
        update!(birds.agents[i].position, rng, |x, at| {
            at.of(best) - c * at.signed() * (2.0 * at.unit() * at.of(best) - x).abs()
        });
    } else {
        let flight = Flight { inertia: INERTIA, pull: PULL, top_speed: search.bounds().width() };
        birds.accelerate(i, best, flight, rng);
        update!(birds.agents[i].position, rng, |x, at| x + at.of(&birds.velocities[i]));
    }
    birds.evaluate(i, search)
}
