//! Differential evolution: each agent is challenged by a mix of itself and three others.
//!
//! Features follow the binary operators of Hashmi et al. (2024), eq. 11-13. Their mutant drifts towards all
//! ones, which `variant=xor` avoids. Coordinates that stand for numbers follow DE/rand/1/bin.

use super::prelude::*;
use crate::mask::Mask;

optimizer! {
    name: "de",
    citation: "Storn and Price (1997), J. Global Optimization 11(4), 341-359; binary: Cancers 16(23):3913",
    reconstruction: false,
    /// Differential evolution, with binary operators for features
    pub struct De {
        /// number of agents
        population: usize = 50 => agents(4),
        /// chance that a coordinate comes from the mutant
        crossover: f32 = 0.9 => CHANCE,
        /// mutant: or is x3 OR (x1 AND NOT x2); xor is x3 XOR x1 XOR x2
        variant: Mutant = "or" => [("or", Mutant::Or), ("xor", Mutant::Xor)],
        /// weight of the difference, for coordinates that are numbers
        scale: f32 = 0.5 => 0.0..=2.0,
    }
}

/// How [`De`] makes a mutant from the bits of three agents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mutant {
    /// `x3 OR (x1 AND NOT x2)`.
    Or,
    /// `x3 XOR x1 XOR x2`.
    Xor,
}

impl Optimizer for De {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        search.pack_bits();
        let mut agents = search.random_population(self.population, rng)?;
        let (mut trials, mut changes) = (Vec::new(), Mask::zeros(search.n_packed()));
        loop {
            search.next_iteration()?;
            trials.clone_from(&agents);
            for (i, trial) in trials.iter_mut().enumerate() {
                let donors = rng.others(i, agents.len()).map(|other| &agents[other]);
                // One gene comes from the mutant for certain.
                let (certain, n_packed) = (rng.below(search.n_genes()), search.n_packed());
                if n_packed > 0 {
                    let certain = (certain < n_packed).then_some(certain);
                    self.mix_bits(&mut trial.mask, donors, certain, &mut changes, rng);
                }
                self.mix_numbers(&mut trial.position, donors, certain.checked_sub(n_packed), rng);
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
    fn mix_bits(
        &self,
        trial: &mut Mask,
        donors: [&Agent; 3],
        certain: Option<usize>,
        changes: &mut Mask,
        rng: &mut Random,
    ) {
        let [x1, x2, x3] = donors.map(|donor| donor.mask.words());
        for (j, (change, x)) in changes.words_mut().iter_mut().zip(trial.words()).enumerate() {
            let mutant =
                if self.variant == Mutant::Xor { x3[j] ^ x1[j] ^ x2[j] } else { x3[j] | (x1[j] & !x2[j]) }; // Eq. 11, 12
            *change = mutant ^ x;
        }
        if let Some(bit) = certain.filter(|&bit| changes.get(bit)) {
            trial.flip(bit);
            changes.flip(bit);
        }
        changes.thin(self.crossover, rng); // Eq. 13
        trial.flip_all(changes);
    }

    fn mix_numbers(
        &self,
        trial: &mut Position,
        donors: [&Agent; 3],
        certain: Option<usize>,
        rng: &mut Random,
    ) {
        let [x1, x2, x3] = donors.map(|donor| &donor.position);
        update!(*trial, rng, |x, at| {
            let mutant = at.of(x3) + self.scale * (at.of(x1) - at.of(x2));
            at.chance(self.crossover).select(mutant, x)
        });
        if let Some(j) = certain {
            trial[j] = x3[j] + self.scale * (x1[j] - x2[j]);
        }
    }
}
