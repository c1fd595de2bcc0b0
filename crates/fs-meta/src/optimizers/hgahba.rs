//! Honey badgers whose worst member is bred anew after each sweep.
//!
//! The paper gives the outline, the rates and the box of -10 to 4; the details of the genetic step are our
//! reading. Its joint search of features and network settings is a problem with `choices`.

use super::hba::Hba;
use super::prelude::*;
use crate::blocks::genetic::{Breeding, Sites, mutate, random_cut, take_tail};
use crate::blocks::roulette::Roulette;

optimizer! {
    name: "hgahba",
    citation: "Kamala Devi and Raja Sekar (2024), doi:10.3233/JIFS-236577",
    reconstruction: true,
    /// Honey badger algorithm with a genetic step
    pub struct Hgahba {
        /// number of agents
        population: usize = 40 => agents(2),
        /// a badger's ability to get food
        gamma: f32 = 1 => 0.0..=1e3,
        /// the constant C of the density factor
        density: f32 = 2 => 0.0..=1e3,
        /// chance of crossing two parents
        crossover: f32 = 0.26 => Breeding::CROSSOVER,
        /// chance that a child's coordinate mutates
        mutation: f32 = 0.1 => CHANCE,
    }
}

impl Optimizer for Hgahba {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let hba = Hba { population: self.population, gamma: self.gamma, density: self.density };
        let mut badgers = search.random_population(self.population, rng)?;
        loop {
            search.next_iteration()?;
            hba.sweep(&mut badgers, search, rng)?;

            let worst = worst(&badgers);
            let mut child = badgers[worst].clone();
            if rng.chance(self.crossover) {
                let mate = Roulette::new(&badgers).spin(rng);
                let (head, tail) = if rng.chance(0.5) { (worst, mate) } else { (mate, worst) };
                child.clone_from(&badgers[head]);
                take_tail(&mut child, &badgers[tail], random_cut(search, rng), search);
            }
            mutate(&mut child, Sites::new(search.dimension(), self.mutation), search, rng);
            search.evaluate(&mut child)?;
            badgers[worst].keep_unless_worse(&child);
        }
    }

    fn encoding(&self) -> Encoding {
        Encoding { bounds: Some(Bounds { lower: -10.0, upper: 4.0 }), ..Encoding::THRESHOLD }
    }
}
