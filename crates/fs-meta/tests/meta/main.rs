//! The promises of the crate, most of them checked for every registered optimiser.

mod budgets;
mod encodings;
mod limits;
mod operators;
mod own_optimizers;
mod quality;
mod repeatability;
mod sequential;

use fs_meta::*;

/// The methods that end by themselves, and take no encoding.
const FINITE: [&str; 3] = ["forward", "sffs", "exhaustive"];

/// The methods that go on until the budget is spent.
fn open_ended() -> Vec<&'static str> {
    registry().entries().iter().map(|entry| entry.name).filter(|name| !FINITE.contains(name)).collect()
}

/// Every open-ended method under each kind of encoding, and the variants that change a method's path.
fn every_variant() -> Vec<String> {
    let encodings = ["", ":encoding=index", ":transfer=s2", ":transfer=v2,rule=flip", ":repair=strongest"];
    let variants = [
        "de:variant=xor",
        "igndo:restart=near",
        "gwo-pso:binary=true",
        "tmgwo:inverted=true,cumulative=true",
        "abc:modification=0,limit=2",
        "sfs:walk=0",
        "hba:lower=-10,upper=4,gamma=1",
        "gwo:transfer=steep",
        "gwo:transfer=v4,rule=cut,write-back=true,repair=strongest",
        "gwo:lower=-3,upper=-1",
    ];
    let encoded =
        open_ended().into_iter().flat_map(|name| encodings.map(|encoding| format!("{name}{encoding}")));
    encoded.chain(variants.map(String::from)).collect()
}

fn optimizer(spec: &str) -> Box<dyn Optimizer> {
    registry().parse(spec).unwrap()
}

/// A fitness between 0 and 1 that is unrelated from one candidate to the next.
fn rugged(features: &[usize], choices: &[usize]) -> f64 {
    let hash = features.iter().chain(choices).fold(Seed(7), |seed, &index| seed.child(index));
    (hash.0 >> 11) as f64 / (1u64 << 53) as f64
}

/// Runs a search with no cache, and also returns everything that the objective was shown.
fn watch(
    spec: &str,
    problem: &SubsetProblem,
    objective: impl Fn(&[usize], &[usize]) -> f64,
    budget: Budget,
    seed: u64,
) -> (Solution, Vec<Subset>) {
    let mut seen = Vec::new();
    let spy = |features: &[usize], choices: &[usize]| {
        seen.push(Subset { features: features.to_vec(), choices: choices.to_vec() });
        objective(features, choices)
    };
    let problem = SubsetProblem { cache: false, ..problem.clone() };
    let solution = problem.minimize_serial(&*optimizer(spec), spy, budget, Seed(seed));
    (solution.unwrap_or_else(|error| panic!("{spec}: {error}")), seen)
}

/// The median of eleven seeded runs.
fn median(run: impl Fn(Seed) -> f64) -> f64 {
    let mut results: Vec<_> = (0..11).map(Seed).map(run).collect();
    results.sort_by(f64::total_cmp);
    results[5]
}
