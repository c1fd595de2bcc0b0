//! The gravitational search algorithm: good agents are heavy, and attract the others.
//!
//! `g0` takes no account of the box, so between 0 and 1 the early steps overshoot and amount to random
//! search.

use super::prelude::*;

optimizer! {
    name: "gsa",
    citation: "Rashedi, Nezamabadi-pour and Saryazdi (2009), Information Sciences 179(13), 2232-2248",
    reconstruction: false,
    /// Gravitational search algorithm
    pub struct Gsa {
        /// number of agents
        population: usize = 20 => agents(2),
        /// gravity at the start
        g0: f32 = 100 => 0.0..=1e6,
        /// how fast gravity decays
        alpha: f32 = 20 => 0.0..=1e3,
        /// added to each distance
        epsilon: f32 = 2.2e-16 => 1e-20..=1e3,
    }
}

impl Optimizer for Gsa {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let mut agents = search.random_population(self.population, rng)?;
        let mut velocities = vec![Position::zeros(search.dimension()); agents.len()];
        let bounds = search.bounds();
        loop {
            let p = search.next_iteration()?;
            let attractors = self.attractors(&agents, p);
            for (i, velocity) in velocities.iter_mut().enumerate() {
                let position = &agents[i].position;
                update!(*velocity, rng, |v, at| at.unit() * v);
                for &(j, weight) in attractors.iter().filter(|&&(j, _)| j != i) {
                    let other = &agents[j].position;
                    let pull = weight / (squared_distance(position, other).sqrt() + self.epsilon);
                    update!(*velocity, rng, |v, at| v + pull * at.unit() * (at.of(other) - at.of(position)));
                }
            }
            for (agent, velocity) in agents.iter_mut().zip(&velocities) {
                update!(agent.position, rng, |x, at| at.redraw_outside(x + at.of(velocity), bounds));
            }
            search.evaluate_all(&mut agents)?;
        }
    }
}

impl Gsa {
    /// The heaviest agents, from all of them at the start to 2% at the end, each with gravity times its mass.
    fn attractors(&self, agents: &[Agent], p: f32) -> Vec<(usize, f32)> {
        let masses: Vec<f32> = badness(agents).iter().map(|badness| 1.0 - badness).collect();
        let scale = self.g0 * libm::expf(-self.alpha * p) / masses.iter().sum::<f32>();
        let mut attractors: Vec<_> = masses.iter().map(|mass| scale * mass).enumerate().collect();
        attractors.sort_by(|a, b| b.1.total_cmp(&a.1));
        attractors.truncate((agents.len() as f32 * (0.02 + 0.98 * (1.0 - p))).round().max(1.0) as usize);
        attractors
    }
}
