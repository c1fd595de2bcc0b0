//! What a search spends, and what it reports.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;

#[test]
fn exactly_the_budget_is_spent_and_the_answer_is_the_best_that_was_scored() {
    let problem = SubsetProblem { choices: vec![3, 5], ..SubsetProblem::new(40) };
    for spec in every_variant() {
        for budget in [1, 7, 1010] {
            let (solution, seen) = watch(&spec, &problem, rugged, Budget::Evaluations(budget), 1);
            assert_eq!((seen.len(), solution.evaluations), (budget, budget), "{spec}");
            let fitnesses: Vec<_> =
                seen.iter().map(|subset| rugged(&subset.features, &subset.choices)).collect();
            assert_eq!(solution.fitness, fitnesses.iter().copied().fold(1.0, f64::min), "{spec}");
            assert_eq!(solution.fitness, rugged(&solution.features, &solution.choices), "{spec}");
            assert!(
                solution.trace.iter().all(|step| step.fitness == fitnesses[step.evaluation - 1]),
                "{spec}"
            );
            assert!(solution.trace.is_sorted_by(|earlier, later| earlier.fitness > later.fitness), "{spec}");
        }
    }
}

#[test]
fn an_iteration_costs_what_the_method_says() {
    let spent =
        |spec: &str| watch(spec, &SubsetProblem::new(30), rugged, Budget::Iterations(5), 1).0.evaluations;
    for name in ["gwo", "de", "pso", "hba", "gw-dto", "hs", "random"] {
        assert_eq!(spent(&format!("{name}:population=12")), 12 + 5 * 12, "{name}");
    }
    assert_eq!(spent("mpa"), 20 + 5 * 40);
    assert_eq!(spent("hgahba"), 40 + 5 * 41);
    assert_eq!(spent("ga:crossover=1"), 20 + 5 * 40);
    for name in open_ended() {
        assert!((60..1000).contains(&spent(name)), "{name}");
    }
}

#[test]
fn the_cache_spares_the_objective_and_changes_nothing_else() {
    let (problem, budget) =
        (SubsetProblem { choices: vec![2], ..SubsetProblem::new(6) }, Budget::Evaluations(500));
    for name in open_ended() {
        let mut seen = HashSet::new();
        let once_each = |features: &[usize], choices: &[usize]| {
            assert!(seen.insert((features.to_vec(), choices.to_vec())), "{name} paid twice");
            rugged(features, choices)
        };
        let cached = problem.minimize_serial(&*optimizer(name), once_each, budget, Seed(1)).unwrap();
        assert_eq!(cached, watch(name, &problem, rugged, budget, 1).0, "{name}");
    }
}

#[test]
fn a_search_ends_at_the_first_fitness_that_meets_the_target() {
    let problem = SubsetProblem { stop_at: Some(0.02), ..SubsetProblem::new(40) };
    for name in open_ended() {
        let (solution, seen) = watch(name, &problem, rugged, Budget::Evaluations(100_000), 1);
        let first = seen.iter().position(|subset| rugged(&subset.features, &[]) <= 0.02);
        assert_eq!(first, Some(solution.evaluations - 1), "{name}");
        assert_eq!(seen.len(), solution.evaluations, "{name}");
    }
}

#[test]
fn flat_infinite_and_undefined_fitnesses_neither_hang_nor_win() {
    let mostly_nan = |features: &[usize], _: &[usize]| match rugged(features, &[]) {
        ..0.8 => f64::NAN,
        ..0.9 => f64::INFINITY,
        fitness => -fitness,
    };
    let budget = Budget::Evaluations(300);
    for spec in every_variant() {
        let (solution, seen) = watch(&spec, &SubsetProblem::new(20), mostly_nan, budget, 1);
        let least = seen.iter().map(|subset| mostly_nan(&subset.features, &[])).fold(f64::NAN, f64::min);
        assert_eq!(solution.fitness.to_bits(), least.to_bits(), "{spec}");
        for (n_features, flat) in [(1, 0.0), (20, 0.5), (20, f64::NAN), (20, f64::NEG_INFINITY)] {
            let (solution, _) = watch(&spec, &SubsetProblem::new(n_features), |_, _| flat, budget, 1);
            assert_eq!((solution.evaluations, solution.fitness.to_bits()), (300, flat.to_bits()), "{spec}");
        }
    }
}

#[test]
fn points_stay_within_their_ranges_whatever_the_fitness() {
    let ranges = [-1.0..=1.0, 1e9..=1e9 + 1.0, 3.0..=3.0, 0.0..=1e-9];
    for name in open_ended() {
        for (ranges, scale) in [(&ranges[..], 1.0), (&ranges[1..2], 0.0), (&ranges[..1], f64::NAN)] {
            let inside = |point: &[f64]| {
                assert!(ranges.iter().zip(point).all(|(range, x)| range.contains(x)), "{name}: {point:?}");
                scale * point[0]
            };
            let problem = ContinuousProblem::new(ranges.to_vec());
            let minimum = problem.minimize(&*optimizer(name), inside, Budget::Evaluations(333), Seed(1));
            assert_eq!(minimum.unwrap().evaluations, 333, "{name}");
        }
    }
}

#[test]
fn an_objective_can_abort_any_search() {
    struct Impatient(AtomicUsize);
    impl Objective for Impatient {
        fn worker(&self) -> Worker<'_> {
            Box::new(rugged)
        }
        fn aborted(&self) -> bool {
            self.0.fetch_add(1, Ordering::Relaxed) >= 5
        }
    }
    let (problem, budget) = (SubsetProblem::new(9), Budget::Evaluations(1000));
    for entry in registry().entries() {
        let method = optimizer(entry.name);
        let impatient = Impatient(AtomicUsize::new(0));
        assert_eq!(problem.minimize(&*method, &impatient, budget, Seed(1)), Err(SearchError::Aborted));
        assert_eq!(
            problem.minimize_serial(&*method, |_, _| None, budget, Seed(1)),
            Err(SearchError::Aborted)
        );
    }
}
