//! Honey badgers whose worst member is bred anew after each sweep.
//!
//! The paper gives the outline, the rates and the box of -10 to 4; the details of the genetic step are our
//! reading. Its joint search of features and network settings is a problem with `choices`.

use super::hba::Hba;
use super::prelude::*;
use crate::blocks::genetic::{Breeding, Sites, mutate, random_cut, take_tail};
use crate::blocks::roulette::Roulette;

pub(super) const ENTRY: Entry<dyn Optimizer> = Entry {
    name: "hgahba",
    summary: "Honey badger algorithm with a genetic step",
    citation: "Kamala Devi and Raja Sekar (2024), doi:10.3233/JIFS-236577",
    reconstruction: true,
    params: with_encoding![
        population("40"),
        Hba::gamma("1"),
        Hba::DENSITY,
        Breeding::crossover("0.26"),
        Breeding::mutation("0.1"),
    ],
    build: |params| {
        let hgahba = Hgahba { hba: Hba::from_params(params)?, breeding: Breeding::from_params(params)? };
        Encoding::configure(params, hgahba)
    },
};

struct Hgahba {
    hba: Hba,
    breeding: Breeding,
}

impl Optimizer for Hgahba {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let mut badgers = search.random_population(self.hba.population, rng)?;
        loop {
            search.next_iteration()?;
            badgers = self.hba.sweep(badgers, search, rng)?;

            let worst = worst(&badgers);
            let mut child = badgers[worst].clone();
            if rng.chance(self.breeding.crossover) {
                let mate = Roulette::new(&badgers).spin(rng);
                let (head, tail) = if rng.chance(0.5) { (worst, mate) } else { (mate, worst) };
                child.clone_from(&badgers[head]);
                take_tail(&mut child, &badgers[tail], random_cut(search, rng), search);
            }
            mutate(&mut child, Sites::new(search.dimension(), self.breeding.mutation), search, rng);
            search.evaluate(&mut child)?;
            badgers[worst].keep_unless_worse(&child);
        }
    }

    fn encoding(&self) -> Encoding {
        Encoding { bounds: Some(Bounds { lower: -10.0, upper: 4.0 }), ..Encoding::THRESHOLD }
    }
}
