//! Stochastic fractal search: Gaussian diffusion, then two rounds that rework the poorer agents.
//!
//! Not sequential forward selection, which is `forward`. `walk=0` removes its pull towards the origin.

use super::prelude::*;

optimizer! {
    name: "sfs",
    citation: "Salimi (2015), Knowledge-Based Systems 75, 1-18",
    reconstruction: false,
    /// Stochastic fractal search
    pub struct Sfs {
        /// number of agents
        population: usize = 20 => agents(2),
        /// trials of each agent in the diffusion
        diffusions: usize = 2 => 1..=100,
        /// chance that a trial starts from the best position
        walk: f32 = 1 => CHANCE,
    }
}

impl Optimizer for Sfs {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let mut points = search.random_population(self.population, rng)?;
        let mut trials = vec![Agent::default(); self.population * self.diffusions];
        for generation in 1u64.. {
            search.next_iteration()?;
            self.diffuse(&mut points, &mut trials, generation as f32, search, rng)?;
            rework_coordinates(&mut points, &mut trials[..self.population], search, rng)?;
            rework_points(&mut points, &mut trials[0], search, rng)?;
        }
        Ok(())
    }
}

impl Sfs {
    fn diffuse(
        &self,
        points: &mut [Agent],
        trials: &mut [Agent],
        generation: f32,
        search: &mut Search<'_>,
        rng: &mut Random,
    ) -> Result<(), Stop> {
        let (spread, best, bounds) = (libm::logf(generation) / generation, search.best(), search.bounds());
        for (index, trial) in trials.iter_mut().enumerate() {
            let (from_best, n1, n2) = (rng.chance(self.walk), rng.normal(), rng.normal());
            trial.clone_from(&points[index / self.diffusions]);
            update!(trial.position, rng, |x, at| {
                let g = at.of(&best.position);
                let centre = if from_best { g + n1 * g - n2 * x } else { x };
                let y = centre + spread * (x - g).abs() * at.normal();
                at.redraw_outside(y, bounds)
            });
        }
        search.evaluate_all(trials)?;
        for (index, trial) in trials.iter().enumerate() {
            points[index / self.diffusions].keep_unless_worse(trial);
        }
        Ok(())
    }
}

/// The first update: the lower a point's rank, the more of its coordinates are replaced.
fn rework_coordinates(
    points: &mut [Agent],
    trials: &mut [Agent],
    search: &mut Search<'_>,
    rng: &mut Random,
) -> Result<(), Stop> {
    let (size, bounds) = (points.len(), search.bounds());
    sort(points);
    trials.clone_from_slice(points);
    for (rank, (a, b)) in partners(size, rng).into_iter().enumerate() {
        update!(trials[rank].position, rng, |x, at| {
            let y = at.of(&points[a].position) - at.unit() * (at.of(&points[b].position) - x);
            at.chance(rank as f32 / size as f32).select(at.redraw_outside(y, bounds), x)
        });
    }
    search.evaluate_all(trials)?;
    select_greedily(points, trials);
    Ok(())
}

/// The second update: the lower a point's rank, the likelier it is to try a step along a difference.
fn rework_points(
    points: &mut [Agent],
    trial: &mut Agent,
    search: &mut Search<'_>,
    rng: &mut Random,
) -> Result<(), Stop> {
    let (size, bounds) = (points.len(), search.bounds());
    sort(points);
    for rank in 0..size {
        if !rng.chance(rank as f32 / size as f32) {
            continue;
        }
        let a = rng.below(size);
        let ([b], s) = (rng.others(a, size), rng.unit());
        let (to, from) = if rng.chance(0.5) { (search.best(), &points[b]) } else { (&points[b], &points[a]) };
        trial.clone_from(&points[rank]);
        update!(trial.position, rng, |x, at| {
            at.redraw_outside(x + s * (at.of(&to.position) - at.of(&from.position)), bounds)
        });
        search.evaluate(trial)?;
        points[rank].keep_if_better(trial);
    }
    Ok(())
}
