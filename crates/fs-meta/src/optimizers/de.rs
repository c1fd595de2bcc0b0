//! Differential evolution: each agent is challenged by a mix of itself and three others.
//!
//! Features follow the binary operators of Hashmi et al. (2024), eq. 11-13. Their mutant drifts towards all
//! ones, which `variant=xor` avoids. Coordinates that stand for numbers follow DE/rand/1/bin.

use super::prelude::*;

pub(super) const ENTRY: Entry<dyn Optimizer> = Entry {
    name: "de",
    summary: "Differential evolution, with binary operators for features",
    citation: "Storn and Price (1997); binary form: Cancers 16(23):3913 (2024)",
    reconstruction: false,
    params: with_encoding![
        population("50"),
        Param::new("crossover", "0.9", "chance that a coordinate comes from the mutant"),
        Param::new("variant", "or", "mutant: or is x3 OR (x1 AND NOT x2); xor is x3 XOR x1 XOR x2"),
        Param::new("scale", "0.5", "weight of the difference, for coordinates that are numbers"),
    ],
    build: |params| {
        let de = De {
            population: population_of(params, 4)?,
            crossover: params.number("crossover", 0.0..=1.0)?,
            xor: params.choice("variant", &[("or", false), ("xor", true)])?,
            scale: params.number("scale", 0.0..=2.0)?,
        };
        Encoding::configure(params, de)
    },
};

struct De {
    population: usize,
    crossover: f32,
    xor: bool,
    scale: f32,
}

impl Optimizer for De {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let mut agents = search.random_population(self.population, rng)?;
        let mut trials = Vec::new();
        loop {
            search.next_iteration()?;
            trials.clone_from(&agents);
            for (i, trial) in trials.iter_mut().enumerate() {
                let donors = rng.others(i, agents.len()).map(|other| &agents[other]);
                self.mix(trial, donors, search, rng);
            }
            search.evaluate_all(&mut trials)?;
            for (agent, trial) in agents.iter_mut().zip(&trials) {
                agent.keep_if_better(trial);
            }
        }
    }

    fn encoding(&self) -> Encoding {
        Encoding::BITS
    }
}

impl De {
    fn mix(&self, trial: &mut Agent, [a1, a2, a3]: [&Agent; 3], search: &Search<'_>, rng: &mut Random) {
        let (bounds, n_bits) = (search.bounds(), search.n_bits());
        let certain = rng.below(search.dimension());
        update!(trial.position, rng, |x, at| {
            let (b1, b2, b3) = (at.bits_of(&a1.mask), at.bits_of(&a2.mask), at.bits_of(&a3.mask));
            let bit = if self.xor { b3 ^ b1 ^ b2 } else { b3 | (b1 & !b2) }; // Eq. 11, 12
            let mut mutant = bit.select(at.all(bounds.upper), at.all(bounds.lower));
            if at.reaches_past(n_bits) {
                let number = at.of(&a3.position) + self.scale * (at.of(&a1.position) - at.of(&a2.position));
                mutant = at.among_first(n_bits).select(mutant, number);
            }
            (at.chance(self.crossover) | at.is(certain)).select(mutant, x) // Eq. 13
        });
    }
}
