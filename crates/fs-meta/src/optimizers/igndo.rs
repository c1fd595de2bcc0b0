//! GNDO that restarts an agent near the best one when its fitness is too far from the best.
//!
//! A reconstruction: we could not recover the paper's eq. 12-14, so the measure of distance and the restart
//! are ours. Its conclusion says that agents close to the best restart, which is `restart=near`.

use super::gndo::Crowd;
use super::prelude::*;

optimizer! {
    name: "igndo",
    citation: "Abdel-Basset et al. (2021), Computers, Materials & Continua 69, 2883-2901",
    reconstruction: true,
    /// Improved GNDO, with restarts
    pub struct Igndo {
        /// number of agents
        population: usize = 20 => agents(4),
        /// restart agents whose fitness is far from the best, or near it
        restart: Restart = "far" => [("far", Restart::Far), ("near", Restart::Near)],
        /// how far, or how near, on a scale from 0 to 1
        rho: f64 = 0.9999 => 0.0..=1.0,
    }
}

/// Which agents [`Igndo`] restarts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restart {
    /// Those whose fitness is far from the best.
    Far,
    /// Those whose fitness is near it.
    Near,
}

impl Optimizer for Igndo {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        Crowd::evolve(self.population, search, rng, |crowd, i, search, rng| {
            crowd.step(i, search, rng)?;
            if self.psi(&crowd.agents, i, search.best().fitness) <= self.rho {
                return Ok(());
            }
            restart(crowd, i, search, rng)
        })
    }

    fn encoding(&self) -> Encoding {
        Encoding::drawn_bits(Transfer::V4)
    }
}

impl Igndo {
    /// How far the fitness of agent `i` is from the best, or how near, from 0 to 1.
    fn psi(&self, agents: &[Agent], i: usize, best: f64) -> f64 {
        let (own, worst) = (agents[i].fitness, agents[worst(agents)].fitness);
        match self.restart {
            Restart::Near if own == best => 1.0,
            Restart::Near => best.abs().min(own.abs()) / best.abs().max(own.abs()),
            // Where the whole population ties with the best, no agent is far from it.
            Restart::Far if own == best => 0.0,
            Restart::Far if own == worst => 1.0,
            Restart::Far => (own - best) / (worst - best),
        }
    }
}

/// Moves agent `i` by Lévy steps from the best position, for better or worse.
fn restart(crowd: &mut Crowd, i: usize, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
    let (best, r) = (&search.best().position, rng.unit());
    crowd.trial.clone_from(&crowd.agents[i]);
    update!(crowd.trial.position, rng, |x, at| {
        let g = at.of(best);
        g + r * at.levy() * (g - x) + 0.1 * (1.0 - r) * at.levy()
    });
    search.evaluate(&mut crowd.trial)?;
    crowd.accept_trial(i, rng);
    Ok(())
}
