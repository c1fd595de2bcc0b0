//! Enters a new optimiser in a comparison: `cargo run --release --example own_optimizer data/colon.csv.gz`.

use fs_meta::{Entry, Optimizer, Param, Random, Search, Spec, Stop};
use fs_select::Toolbox;
use fs_study::{Choices, Comparison, Plan};

/// Jaya (Rao 2016): move towards the best agent and away from the worst.
struct Jaya {
    population: usize,
}

impl Optimizer for Jaya {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let mut agents = search.random_population(self.population, rng)?;
        loop {
            search.next_iteration()?;
            agents.sort_by(|a, b| a.fitness.total_cmp(&b.fitness));
            let (best, worst) = (agents[0].clone(), agents[agents.len() - 1].clone());
            for agent in &mut agents {
                let mut trial = agent.clone();
                for (j, x) in trial.position.iter_mut().enumerate() {
                    *x += rng.unit() * (best.position[j] - *x) - rng.unit() * (worst.position[j] - *x);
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
    params: &[Param::new("population", "20", "number of agents")],
    build: |params| Ok(Box::new(Jaya { population: params.number("population", 2..=1000)? })),
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut toolbox = Toolbox::default();
    toolbox.optimizers.add(JAYA);

    let data = std::env::args().nth(1).unwrap_or("data/wdbc.csv.gz".to_owned());
    let experiment = Comparison::new([data], ["jaya", "gwo", "de"].map(Spec::new)).experiment(&toolbox)?;
    let document = Plan::new(&experiment, &Choices::default(), &toolbox)?.run(|_| {}).document();

    let ranking = document.tables().next().ok_or_else(|| document.warnings.join("\n"))?;
    println!("{}", ranking.columns.join("\t"));
    for row in &ranking.rows {
        println!("{}", Vec::from_iter(row.iter().map(ToString::to_string)).join("\t"));
    }
    println!("{}", ranking.caption);
    Ok(())
}
