//! GNDO that restarts an agent near the best one when its fitness is too far from the best.
//!
//! A reconstruction: we could not recover the paper's eq. 12-14, so the measure of distance and the restart
//! are ours. Its conclusion says that agents close to the best restart, which is `restart=near`.

use super::gndo::Crowd;
use super::prelude::*;

pub(super) const ENTRY: Entry<dyn Optimizer> = Entry {
    name: "igndo",
    summary: "Improved GNDO, with restarts",
    citation: "Abdel-Basset et al. (2021), Computers, Materials & Continua 69, 2883-2901",
    reconstruction: true,
    params: with_encoding![
        population("20"),
        Param::new("restart", "far", "restart agents whose fitness is far from the best, or near it"),
        Param::new("rho", "0.9999", "how far, or how near, on a scale from 0 to 1"),
    ],
    build: |params| {
        let igndo = Igndo {
            population: population_of(params, 4)?,
            near: params.choice("restart", &[("far", false), ("near", true)])?,
            rho: params.number("rho", 0.0..=1.0)?,
        };
        Encoding::configure(params, igndo)
    },
};

struct Igndo {
    population: usize,
    near: bool,
    rho: f64,
}

impl Optimizer for Igndo {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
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
        match self.near {
            true if own == best => 1.0,
            true => best.abs().min(own.abs()) / best.abs().max(own.abs()),
            // Where the whole population ties with the best, no agent is far from it.
            false if own == best => 0.0,
            false if own == worst => 1.0,
            false => (own - best) / (worst - best),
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
