//! The methods that end by themselves.

use std::collections::HashSet;

use super::*;

/// Runs a method to its own end.
fn finish(
    spec: &str,
    problem: &SubsetProblem,
    objective: impl Fn(&[usize], &[usize]) -> f64,
) -> (Solution, Vec<Subset>) {
    let budget = optimizer(spec).natural_budget(problem).unwrap();
    watch(spec, problem, objective, Budget::Evaluations(budget), 1)
}

/// Feature 0 is the best alone, but 1, 2 and 3 are best without it.
fn nested_trap(features: &[usize], _: &[usize]) -> f64 {
    match features {
        [0] => 8.0,
        [0, 1] => 7.0,
        [0, 1, 2] => 6.0,
        [1, 2] => 5.0,
        [1, 2, 3] => 1.0,
        _ => 9.0,
    }
}

#[test]
fn floating_escapes_the_trap_that_plain_forward_selection_stays_in() {
    let problem = SubsetProblem::new(6).exactly(3);
    let (forward, _) = finish("forward", &problem, nested_trap);
    assert_eq!((forward.features, forward.evaluations), (vec![0, 1, 2], 6 + 5 + 4));
    let (floating, _) = finish("sffs", &problem, nested_trap);
    assert_eq!((floating.features, floating.evaluations), (vec![1, 2, 3], 6 + 5 + 4 + 2 + 4 + 2));
}

#[test]
fn exhaustive_search_scores_each_legal_candidate_once() {
    let problem = SubsetProblem {
        min_size: 3,
        max_size: 5,
        forced: vec![4],
        choices: vec![2, 3],
        ..SubsetProblem::new(10)
    };
    let (solution, seen) = finish("exhaustive", &problem, rugged);
    // Two, three or four of the other nine features.
    assert_eq!(seen.len(), (36 + 84 + 126) * 6);
    assert_eq!(
        seen.iter().map(|subset| (&subset.features, &subset.choices)).collect::<HashSet<_>>().len(),
        seen.len()
    );
    assert!(
        seen.iter().all(|subset| subset.features.contains(&4) && (3..=5).contains(&subset.features.len()))
    );
    assert!(seen.iter().all(|subset| solution.fitness <= rugged(&subset.features, &subset.choices)));
    assert_eq!(finish("exhaustive", &SubsetProblem::new(9), rugged).0.evaluations, 511);
    assert_eq!(finish("exhaustive", &SubsetProblem::new(2000).exactly(1999), |_, _| 0.0).0.evaluations, 2000);
}

#[test]
fn ties_go_to_fewer_features() {
    let enough = |features: &[usize], _: &[usize]| {
        [2, 5].iter().filter(|wanted| !features.contains(wanted)).count() as f64
    };
    for name in FINITE {
        assert_eq!(finish(name, &SubsetProblem::new(8), enough).0.features, [2, 5], "{name}");
    }
    let tie_after_removal = |features: &[usize], _: &[usize]| {
        if features == [1, 2] { 6.0 } else { nested_trap(features, &[]).max(6.0) }
    };
    assert_eq!(finish("sffs", &SubsetProblem::new(6), tie_after_removal).0.features, [1, 2]);
}

#[test]
fn with_no_size_limit_forward_selection_stops_three_features_past_its_best() {
    let best_at_two = |features: &[usize], _: &[usize]| features.len().abs_diff(2) as f64;
    for name in ["forward", "sffs"] {
        let (solution, seen) = finish(name, &SubsetProblem::new(100), best_at_two);
        assert_eq!(solution.features, [0, 1]);
        assert_eq!(seen.iter().map(|subset| subset.features.len()).max(), Some(5));
    }
}

#[test]
fn any_budget_gives_a_legal_subset_or_a_refusal_before_the_first_evaluation() {
    let mut rng = Random::new(Seed(1));
    let mut refusals = 0;
    for name in FINITE.repeat(400) {
        let n_features = 1 + rng.below(9);
        let forced: Vec<_> = (0..rng.below(3)).map(|_| rng.below(n_features)).collect();
        let min_size = 1 + rng.below(n_features);
        let max_size = min_size.max(forced.len()) + rng.below(3);
        let choices = vec![3; rng.below(2)];
        let problem = SubsetProblem { min_size, max_size, forced, choices, ..SubsetProblem::new(n_features) };
        let (budget, mut calls) = (1 + rng.below(70), 0);
        let counted = |features: &[usize], choices: &[usize]| {
            calls += 1;
            assert!((1..=max_size).contains(&features.len()));
            rugged(features, choices)
        };
        match problem.minimize_serial(&*optimizer(name), counted, Budget::Evaluations(budget), Seed(1)) {
            Ok(solution) => {
                assert!(solution.evaluations <= budget && solution.features.len() >= min_size);
                assert!(problem.forced.iter().all(|feature| solution.features.contains(feature)));
            }
            Err(error) => {
                assert!(calls == 0 && error.to_string().contains(&format!(" {budget}")), "{name}: {error}");
                refusals += 1;
            }
        }
    }
    assert!((100..1100).contains(&refusals));
}

#[test]
fn exhaustive_search_of_a_wide_table_and_real_variables_are_refused() {
    let (wide, exhaustive) = (SubsetProblem::new(2000), optimizer("exhaustive"));
    let error = wide.minimize(&*exhaustive, &rugged, Budget::Iterations(1), Seed(1)).unwrap_err();
    assert!(error.to_string().contains("over 10^15 subsets"));
    for name in FINITE {
        let result = ContinuousProblem::new([0.0..=1.0]).minimize(
            &*optimizer(name),
            |_| 0.0,
            Budget::Evaluations(9),
            Seed(1),
        );
        assert!(result.unwrap_err().to_string().contains("not real variables"));
    }
}
