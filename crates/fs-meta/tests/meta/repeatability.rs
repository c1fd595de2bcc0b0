//! A seed fixes the result.

use std::collections::HashSet;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::*;

/// Slow enough to be shared among threads, and counts its workers.
#[derive(Default)]
struct Slow(AtomicUsize);

fn slowly(features: &[usize], choices: &[usize]) -> f64 {
    std::thread::sleep(Duration::from_micros(120));
    rugged(features, choices)
}

fn many_threads() -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap()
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
fn an_objective_is_never_called_outside_its_budget() {
    struct Counted(AtomicUsize);
    impl Objective for Counted {
        fn worker(&self) -> Worker<'_> {
            Box::new(|features, choices| {
                self.0.fetch_add(1, Ordering::Relaxed);
                slowly(features, choices)
            })
        }
    }
    let pool = many_threads();
    for (name, cache) in open_ended().into_iter().flat_map(|name| [(name, true), (name, false)]) {
        let (problem, calls) =
            (SubsetProblem { cache, ..SubsetProblem::new(60) }, Counted(AtomicUsize::new(0)));
        pool.install(|| problem.minimize(&*optimizer(name), &calls, Budget::Evaluations(67), Seed(1)))
            .unwrap();
        let calls = calls.0.into_inner();
        assert!(calls == 67 || cache && calls < 67, "{name} made {calls} calls");
    }
}

#[test]
fn typed_settings_search_as_their_text_does_and_are_checked() {
    let search = |method: &dyn fs_meta::Optimizer| {
        SubsetProblem::new(30).minimize(method, &rugged, Budget::Evaluations(90), Seed(1))
    };
    let ga = fs_meta::optimizers::Ga { population: 7, ..Default::default() };
    assert_eq!(search(&ga), search(&*optimizer("ga:population=7")));
    assert!(matches!(search(&fs_meta::optimizers::Ga { population: 0, ..ga }), Err(SearchError::Setting(_))));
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
