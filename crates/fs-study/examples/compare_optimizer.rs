//! Enters a new optimiser in a comparison: `cargo run --release --example compare_optimizer [DATA]`.

use fs_meta::{Entry, Optimizer, Param, Random, Search, Spec, Stop};
use fs_select::Toolbox;
use fs_study::{Choices, Comparison, Plan};

/// The bare-bones swarm: each agent draws from a normal distribution between its own best and the swarm's.
struct BareBones {
    population: usize,
}

impl Optimizer for BareBones {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let mut memories = search.random_population(self.population, rng)?;
        loop {
            search.next_iteration()?;
            let mut draws = memories.clone();
            for draw in &mut draws {
                for (own, &leader) in draw.position.iter_mut().zip(search.best().position.iter()) {
                    *own = (*own + leader) / 2.0 + (*own - leader).abs() * rng.normal();
                }
            }
            search.evaluate_all(&mut draws)?; // `Stop` once the budget is spent
            for (memory, draw) in memories.iter_mut().zip(&draws) {
                memory.keep_if_better(draw);
            }
        }
    }
}

const BARE_BONES: Entry<dyn Optimizer> = Entry {
    name: "bbpso",
    summary: "Particle swarm with no velocities",
    citation: "Kennedy (2003)",
    reconstruction: false,
    params: &[Param::new("population", "20", "number of agents")],
    build: |params| Ok(Box::new(BareBones { population: params.number("population", 2..=1000)? })),
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut toolbox = Toolbox::default();
    toolbox.optimizers.add(BARE_BONES);

    let data = std::env::args().nth(1).unwrap_or("data/wdbc.csv.gz".to_owned());
    let experiment = Comparison::new([data], ["bbpso", "gwo", "de"].map(Spec::new)).experiment(&toolbox)?;
    let document = Plan::new(&experiment, &Choices::default(), &toolbox)?.run(|_| {}).document();

    let ranking = document.tables().next().ok_or_else(|| document.warnings.join("\n"))?;
    println!("{}", ranking.columns.join("\t"));
    for row in &ranking.rows {
        println!("{}", Vec::from_iter(row.iter().map(ToString::to_string)).join("\t"));
    }
    println!("{}", ranking.caption);
    Ok(())
}
