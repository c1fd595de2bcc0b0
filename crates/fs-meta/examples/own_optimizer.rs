//! Adds an optimiser to the registry, and runs it beside two others on a subset and on real variables.

use fs_meta::*;

/// The bare-bones swarm: sample between each agent and the best, as widely as they are apart.
struct BareBones;

impl Optimizer for BareBones {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let mut swarm = search.random_population(20, rng)?;
        loop {
            search.next_iteration()?;
            for particle in &mut swarm {
                let mut trial = particle.clone();
                for (x, best) in trial.position.iter_mut().zip(search.best().position.iter()) {
                    *x = (*x + best) / 2.0 + (*x - best).abs() * rng.normal();
                }
                search.evaluate(&mut trial)?; // `Stop` once the budget is spent
                particle.keep_unless_worse(&trial);
            }
        }
    }
}

const BARE_BONES: Entry<dyn Optimizer> = Entry {
    name: "bare-bones",
    summary: "A particle swarm without velocities",
    citation: "Kennedy (2003)",
    reconstruction: true,
    params: with_encoding![],
    build: |params| Encoding::configure(params, BareBones),
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut optimizers = registry();
    optimizers.add(BARE_BONES);
    let wrong_features = |features: &[usize], _: &[usize]| {
        let found = features.iter().filter(|&&feature| feature % 10 == 0).count();
        (features.len() - found + (5 - found)) as f64
    };
    let sphere = |point: &[f64]| point.iter().map(|x| (x - 1.0).powi(2)).sum();
    let (budget, seed) = (Budget::Evaluations(2000), Seed(1));
    for spec in ["bare-bones", "de:variant=xor", "random"] {
        let optimizer = optimizers.parse(spec)?;
        let subset = SubsetProblem::new(50).minimize(&*optimizer, &wrong_features, budget, seed)?;
        let point =
            ContinuousProblem::new(vec![-5.0..=5.0; 4]).minimize(&*optimizer, sphere, budget, seed)?;
        println!("{spec:15} {:2} wrong features; sphere {:.1e}", subset.fitness, point.fitness);
    }
    Ok(())
}
