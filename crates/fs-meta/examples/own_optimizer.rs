//! Adds an optimiser to the registry, and runs it beside two others on a subset and on real variables.

use fs_meta::*;

/// Jaya (Rao 2016): move towards the best agent and away from the worst.
struct Jaya;

impl Optimizer for Jaya {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let mut agents = search.random_population(20, rng)?;
        loop {
            search.next_iteration()?;
            agents.sort_by(|a, b| a.fitness.total_cmp(&b.fitness));
            let (best, worst) = (agents[0].position.to_vec(), agents[19].position.to_vec());
            for agent in &mut agents {
                let mut trial = agent.clone();
                for (j, x) in trial.position.iter_mut().enumerate() {
                    *x += rng.unit() * (best[j] - *x) - rng.unit() * (worst[j] - *x);
                }
                search.evaluate(&mut trial)?; // `Stop` once the budget is spent
                agent.keep_if_better(&trial);
            }
        }
    }
}

const JAYA: Entry<dyn Optimizer> = Entry {
    name: "jaya",
    summary: "Towards the best, away from the worst",
    citation: "Rao (2016)",
    reconstruction: false,
    params: with_encoding![],
    build: |params| Encoding::configure(params, Jaya),
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut optimizers = registry();
    optimizers.add(JAYA);
    let wrong_features = |features: &[usize], _: &[usize]| {
        let found = features.iter().filter(|&&feature| feature % 10 == 0).count();
        (features.len() - found + (5 - found)) as f64
    };
    let sphere = |point: &[f64]| point.iter().map(|x| (x - 1.0).powi(2)).sum();
    let (budget, seed) = (Budget::Evaluations(2000), Seed(1));
    for spec in ["jaya", "de:variant=xor", "random"] {
        let optimizer = optimizers.parse(spec)?;
        let subset = SubsetProblem::new(50).minimize(&*optimizer, &wrong_features, budget, seed)?;
        let point =
            ContinuousProblem::new(vec![-5.0..=5.0; 4]).minimize(&*optimizer, sphere, budget, seed)?;
        println!("{spec:15} {:2} wrong features; sphere {:.1e}", subset.fitness, point.fitness);
    }
    Ok(())
}
