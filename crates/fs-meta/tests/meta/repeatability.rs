//! A seed fixes the result.

use std::collections::HashSet;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::*;

/// Slow enough to be shared among threads and scored ahead, and counts its workers.
#[derive(Default)]
struct Slow(AtomicUsize);

fn slowly(features: &[usize], choices: &[usize]) -> f64 {
    std::thread::sleep(Duration::from_micros(120));
    rugged(features, choices)
}

/// More threads than there are tests, since a search keeps to one while every thread has its own search.
fn many_threads() -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(96).build().unwrap()
}

impl Objective for Slow {
    fn worker(&self) -> Worker<'_> {
        self.0.fetch_add(1, Ordering::Relaxed);
        Box::new(slowly)
    }
}

#[test]
fn threads_share_a_slow_generation_and_change_nothing() {
    let pool = many_threads();
    let problems = [
        SubsetProblem::new(7),
        SubsetProblem { choices: vec![3], stop_at: Some(0.01), ..SubsetProblem::new(7).at_most(3) },
    ];
    let budget = Budget::Evaluations(200);
    for problem in &problems {
        for name in registry().entries().iter().map(|entry| entry.name) {
            let (method, slow) = (optimizer(name), Slow::default());
            let shared = pool.install(|| problem.minimize(&*method, &slow, budget, Seed(1)));
            assert_eq!(shared, problem.minimize_serial(&*method, rugged, budget, Seed(1)), "{name}");
            assert!(name != "de" || problem.stop_at.is_some() || slow.0.into_inner() > 1);
        }
    }
}

#[test]
fn methods_whose_moves_wait_for_each_other_score_ahead_and_change_nothing() {
    let (pool, problem) = (many_threads(), SubsetProblem::new(60).at_most(20));
    let methods = ["hho", "hhosa", "hba", "igndo", "gw-dto", "hs", "gbc", "climb", "climb:transfer=v2"];
    for (spec, budget) in methods.into_iter().zip([Budget::Evaluations(101), Budget::Iterations(3)].repeat(5))
    {
        let (method, slow) = (optimizer(spec), Slow::default());
        let ahead = pool.install(|| problem.minimize(&*method, &slow, budget, Seed(1)));
        assert_eq!(ahead, problem.minimize_serial(&*method, rugged, budget, Seed(1)), "{spec}");
        // A climber has no first population, so only scoring ahead can have hired others.
        assert!(!spec.starts_with("climb") || slow.0.into_inner() > 1, "{spec}");
    }
}

#[test]
fn a_slow_closure_is_never_called_beyond_the_budget() {
    let calls = AtomicUsize::new(0);
    let counted = |features: &[usize], choices: &[usize]| {
        calls.fetch_add(1, Ordering::Relaxed);
        slowly(features, choices)
    };
    let search =
        || SubsetProblem::new(60).minimize(&*optimizer("hs"), &counted, Budget::Evaluations(100), Seed(1));
    many_threads().install(search).unwrap();
    assert_eq!(calls.into_inner(), 100);
}

#[test]
fn thirty_runs_of_one_seed_differ_and_any_one_replays_alone() {
    for name in open_ended() {
        let run = |index| {
            let (problem, seed) = (SubsetProblem::new(60), Seed(1).child(index));
            problem.minimize(&*optimizer(name), &rugged, Budget::Evaluations(100), seed).unwrap()
        };
        let runs: Vec<_> = (0..30).map(run).collect();
        let first_fitnesses: HashSet<_> = runs.iter().map(|run| run.trace[0].fitness.to_bits()).collect();
        assert_eq!(first_fitnesses.len(), 30, "{name}");
        assert_eq!(run(17), runs[17], "{name}");
    }
}

/// For each method, a digest of every candidate that it proposes.
fn fingerprints() -> Vec<String> {
    let fingerprint = |spec: String| {
        let (mut digest, budget) = (Seed(0), Budget::Evaluations(300));
        for problem in [SubsetProblem::new(77), SubsetProblem::new(300).exactly(9)] {
            for subset in watch(&spec, &problem, rugged, budget, 1).1 {
                digest = subset.features.into_iter().fold(digest, Seed::child);
            }
        }
        let sphere = |point: &[f64]| {
            digest = point.iter().fold(digest, |digest, x| digest.child(x.to_bits() as usize));
            point.iter().map(|x| x * x).sum::<f64>()
        };
        let problem = ContinuousProblem::new(vec![-3.0..=5.0; 21]);
        problem.minimize_serial(&*optimizer(&spec), sphere, budget, Seed(1)).unwrap();
        format!("{spec} {}", digest.0)
    };
    every_variant().into_iter().map(fingerprint).collect()
}

/// The instruction set is chosen once a process, so this test runs itself again in another.
#[test]
fn avx2_gives_the_same_candidates_as_the_best_instruction_set() {
    if std::env::var_os("GENESIFT_SIMD").is_some() {
        return println!("{}", fingerprints().join("\n"));
    }
    let mut rerun = Command::new(std::env::current_exe().unwrap());
    let output = rerun.args(["avx2_gives", "--nocapture"]).env("GENESIFT_SIMD", "avx2").output().unwrap();
    let on_avx2 = String::from_utf8(output.stdout).unwrap();
    for fingerprint in fingerprints() {
        assert!(on_avx2.contains(&fingerprint), "{fingerprint}");
    }
}
