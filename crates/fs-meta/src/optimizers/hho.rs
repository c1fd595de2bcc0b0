//! Harris hawks optimisation: hawks roam while the prey has energy, then besiege it or dive on it.
//!
//! As in the authors' code, Lévy steps are not scaled by the paper's 0.01.

use super::prelude::*;

optimizer! {
    name: "hho",
    citation: "Heidari et al. (2019), Future Generation Computer Systems 97, 849-872",
    reconstruction: false,
    /// Harris hawks optimisation
    pub struct Hho {
        /// number of agents
        population: usize = 20 => agents(2),
    }
}

impl Optimizer for Hho {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let mut hawks = Hawks::new(self.population, search, rng)?;
        loop {
            hawks.next_iteration(search, rng)?;
            (0..self.population).try_for_each(|i| hawks.fly(i, search, rng))?;
        }
    }
}

pub(super) struct Hawks {
    pub agents: Vec<Agent>,
    pub trial: Agent,
    /// The mean position and the prey's greatest energy, both as of the start of the iteration.
    mean: Position,
    max_energy: f32,
}

impl Hawks {
    pub fn new(size: usize, search: &mut Search<'_>, rng: &mut Random) -> Result<Self, Stop> {
        let agents = search.random_population(size, rng)?;
        Ok(Self { agents, trial: Agent::default(), mean: Position::default(), max_energy: 2.0 })
    }

    pub fn next_iteration(&mut self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.max_energy = 2.0 * (1.0 - search.next_iteration()?);
        self.mean = mean(&self.agents, rng);
        Ok(())
    }

    /// Moves hawk `i` and scores it.
    pub fn fly(&mut self, i: usize, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let energy = self.max_energy * rng.signed(); // Eq. 3
        let jump = 2.0 * (1.0 - rng.unit());
        let prey = &search.best().position;
        self.trial.clone_from(&self.agents[i]);
        if energy.abs() >= 1.0 {
            self.perch(search, rng);
        } else if rng.chance(0.5) {
            return self.dive(i, energy, jump, search, rng);
        } else if energy.abs() >= 0.5 {
            // Soft siege, eq. 4.
            update!(self.trial.position, rng, |x, at| {
                at.of(prey) - x - energy * (jump * at.of(prey) - x).abs()
            });
        } else {
            // Hard siege, eq. 6.
            update!(self.trial.position, rng, |x, at| at.of(prey) - energy * (at.of(prey) - x).abs());
        }
        std::mem::swap(&mut self.agents[i], &mut self.trial);
        search.evaluate(&mut self.agents[i]).map(drop)
    }

    /// Eq. 1: perch by another hawk, or by the prey's offset from the flock.
    fn perch(&mut self, search: &Search<'_>, rng: &mut Random) {
        let (r1, r2) = (rng.unit(), rng.unit());
        if rng.chance(0.5) {
            let other = &self.agents[rng.below(self.agents.len())].position;
            update!(self.trial.position, rng, |x, at| {
                at.of(other) - r1 * (at.of(other) - 2.0 * r2 * x).abs()
            });
        } else {
            let (prey, shift) = (&search.best().position, r1 * search.bounds().at(r2));
            update!(self.trial.position, rng, |_, at| at.of(prey) - at.of(&self.mean) - shift);
        }
    }

    /// Eq. 7-13: dive, and failing that add a Lévy step. The hawk moves only to a better place.
    fn dive(
        &mut self,
        i: usize,
        energy: f32,
        jump: f32,
        search: &mut Search<'_>,
        rng: &mut Random,
    ) -> Result<(), Stop> {
        let (hawk, prey) = (&mut self.agents[i], &search.best().position);
        let from = if energy.abs() >= 0.5 { &hawk.position } else { &self.mean };
        update!(self.trial.position, rng, |_, at| {
            at.of(prey) - energy * (jump * at.of(prey) - at.of(from)).abs()
        });
        search.evaluate(&mut self.trial)?;
        if !hawk.keep_if_better(&self.trial) {
            update!(self.trial.position, rng, |y, at| y + at.unit() * at.levy());
            search.evaluate(&mut self.trial)?;
            hawk.keep_if_better(&self.trial);
        }
        Ok(())
    }
}
