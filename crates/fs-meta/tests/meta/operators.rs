//! Single steps, read off what the objective is shown and checked against the papers' definitions.

use super::*;

/// The candidates of the first population and one iteration, as the bits of 60 features.
fn first_iteration(spec: &str) -> Vec<u64> {
    let (_, seen) = watch(spec, &SubsetProblem::new(60), |_, _| 0.5, Budget::Iterations(1), 1);
    seen.iter().map(|subset| subset.features.iter().map(|feature| 1 << feature).sum()).collect()
}

#[test]
fn a_de_trial_is_the_mutant_of_three_other_agents() {
    let or: fn(u64, u64, u64) -> u64 = |x1, x2, x3| x3 | (x1 & !x2);
    for (variant, mutant) in [("or", or), ("xor", |x1, x2, x3| x1 ^ x2 ^ x3)] {
        let seen = first_iteration(&format!("de:population=4,crossover=1,variant={variant}"));
        for (i, &trial) in seen[4..].iter().enumerate() {
            let [a, b, c] = [1, 2, 3].map(|offset| seen[(i + offset) % 4]);
            let orders = [(a, b, c), (a, c, b), (b, a, c), (b, c, a), (c, a, b), (c, b, a)];
            assert!(orders.iter().any(|&(x1, x2, x3)| mutant(x1, x2, x3) == trial), "{variant}");
        }
    }
}

#[test]
fn without_crossover_a_de_trial_takes_one_coordinate_of_the_mutant() {
    let seen = first_iteration("de:crossover=0");
    let changes = seen[..50].iter().zip(&seen[50..]).map(|(agent, trial)| (agent ^ trial).count_ones());
    assert_eq!(changes.max(), Some(1));
}

#[test]
fn ga_children_swap_tails_and_mutation_flips_bits() {
    for (mutation, flips) in [(0, 0), (1, (1 << 60) - 1)] {
        let seen = first_iteration(&format!("ga:population=5,crossover=1,mutation={mutation}"));
        let (parents, children) = seen.split_at(5);
        for pair in children.chunks(2) {
            let (first, second) = (pair[0] ^ flips, pair[1] ^ flips);
            let undoes_the_swap = |head: u64| {
                let originals = [first & head | second & !head, second & head | first & !head];
                originals.iter().all(|original| parents.contains(original))
            };
            assert!((1..60).map(|cut| (1 << cut) - 1).any(undoes_the_swap));
        }
    }
}

#[test]
fn mutation_flips_bits_that_a_transfer_function_wrote_back() {
    // V4 reaches one half between 0 and 1, so the cut reads each bit back as it stands.
    let spec = "ga:population=2,crossover=1,mutation=1,transfer=v4,rule=cut,write-back=true";
    let seen = first_iteration(spec);
    let (on_in_both, on_in_either) = (seen[0] & seen[1], seen[0] | seen[1]);
    for child in &seen[2..] {
        assert_eq!((child & on_in_both, child | on_in_either), (0, (1 << 60) - 1));
    }
}

#[test]
fn binary_wolves_can_turn_features_off_in_any_box() {
    let seen = first_iteration("gwo-pso:binary=true,lower=-3,upper=2");
    assert!(seen[20..].iter().all(|wolf| wolf.count_ones() < 60));
}

#[test]
fn two_phase_mutation_tries_each_removal_and_then_each_addition() {
    let seen = first_iteration("tmgwo:population=3,mutation=1");
    let leader = seen[0];
    let (on, off): (Vec<u64>, Vec<u64>) =
        (0..60).map(|feature| 1 << feature).partition(|bit| leader & bit != 0);
    let expected: Vec<_> = on.iter().chain(&off).map(|bit| leader ^ bit).collect();
    assert_eq!(seen[6..], expected);
}

#[test]
fn a_firefly_moves_towards_each_brighter_one_in_turn() {
    let mut seen = Vec::new();
    let spy = |point: &[f64]| {
        seen.push(point[0]);
        point[0]
    };
    let method = optimizer("fa:population=3,alpha=0");
    ContinuousProblem::new([0.0..=3.0])
        .minimize_serial(&*method, spy, Budget::Iterations(1), Seed(1))
        .unwrap();
    seen[..3].sort_by(f64::total_cmp);
    let towards = |x: f64, z: f64| x + (0.2 + 0.8 * (-(z - x).powi(2)).exp()) * (z - x);
    let by_hand = [seen[0], towards(seen[1], seen[0]), towards(towards(seen[2], seen[0]), seen[1])];
    approx::assert_abs_diff_eq!(seen[3..], by_hand[..], epsilon = 1e-5);
}

#[test]
fn igndo_restarts_no_agent_while_all_tie_with_the_best() {
    assert_eq!(first_iteration("igndo:population=20").len(), 40);
    // Read the other way, each of them is as near to the best as can be.
    assert_eq!(first_iteration("igndo:population=20,restart=near").len(), 60);
}
