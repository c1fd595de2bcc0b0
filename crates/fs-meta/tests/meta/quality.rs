//! Whether the methods optimise, and where they are known not to.

use super::*;

/// Medians of separate NumPy prototypes of the same equations, with 20 agents: the least value found on the
/// shifted sphere, and the wrong bits with 5, 25 and 45 of 50 planted. The poor ones are as binding as the
/// good.
const PROTOTYPES: [(&str, Option<f64>, [f64; 3]); 29] = [
    ("random", Some(6e3), [13., 14., 14.]),
    ("climb", None, [0., 0., 0.]),
    ("pso", Some(6e-4), [4., 5., 5.]),
    ("bpso", None, [0., 0., 0.]),
    ("nlpso", None, [9., 10., 10.]),
    ("nlpso:transfer=v2", None, [2., 2., 2.]),
    ("woa", Some(3e2), [5., 15., 4.]),
    ("gsa", Some(3e3), [7., 5., 7.]),
    ("mpa", Some(3e-4), [3., 8., 5.]),
    ("eo", Some(8e-5), [1., 4., 5.]),
    ("sma", Some(0.03), [4., 17., 18.]),
    ("sfs", Some(0.1), [1., 5., 4.]),
    ("sfs:walk=0", Some(0.04), [5., 4., 5.]),
    ("mvo", Some(0.08), [8., 7., 8.]),
    ("sbo", Some(0.02), [11., 9., 11.]),
    ("fa", Some(5e-4), [7., 7., 7.]),
    ("hs", Some(3.0), [0., 0., 0.]),
    ("hs-ga", Some(3.0), [0., 0., 0.]),
    ("abc", Some(2e-9), [0., 0., 0.]),
    ("abc:modification=0", Some(3e-6), [14., 12., 14.]),
    ("gbc", Some(1.0), [5., 5., 4.]),
    ("gwo", Some(0.08), [0., 3., 6.]),
    ("mgwo", Some(10.0), [0., 1., 4.]),
    ("gwo-ga", Some(0.4), [2., 3., 4.]),
    ("gwo-pso", Some(0.07), [5., 6., 6.]),
    ("gwo-pso:binary=true", None, [2., 0., 0.]),
    ("tmgwo:inverted=true,cumulative=true", None, [4., 10., 4.]),
    ("tmgwo:inverted=true,mutation=0", None, [17., 17., 16.]),
    ("hhosa", None, [0., 1., 0.]),
];

/// The median least value of a sum over ten variables, whose optimum is `shift` times 30, -35, 40, ...
fn least_sum(spec: &str, shift: f64, term: fn(f64) -> f64) -> f64 {
    let optimum = |j: usize| shift * (30.0 + 5.0 * j as f64) * [1.0, -1.0][j % 2];
    let sum = |point: &[f64]| point.iter().enumerate().map(|(j, x)| term(x - optimum(j))).sum();
    let (problem, method) = (ContinuousProblem::new(vec![-100.0..=100.0; 10]), optimizer(spec));
    median(|seed| problem.minimize(&*method, sum, Budget::Evaluations(5000), seed).unwrap().fitness)
}

fn square(x: f64) -> f64 {
    x * x
}

fn rastrigin(x: f64) -> f64 {
    let x = x * 0.0512;
    x * x + 10.0 - 10.0 * libm::cos(std::f64::consts::TAU * x)
}

/// The median number of wrong bits, when `planted` of 50 should be on.
fn wrong_bits(spec: &str, planted: usize) -> f64 {
    let error = |features: &[usize], _: &[usize]| {
        let found = features.iter().filter(|&&feature| feature * 7 % 50 < planted).count();
        (features.len() + planted - 2 * found) as f64 / 50.0
    };
    let (problem, method) = (SubsetProblem::new(50), optimizer(spec));
    median(|seed| {
        (50.0 * problem.minimize(&*method, &error, Budget::Evaluations(1000), seed).unwrap().fitness).round()
    })
}

/// Asserts that `is_good` holds for every method but `random` and those known to be weak.
fn assert_good_except(known_weak: &[&str], is_good: impl Fn(&str) -> bool) {
    for name in open_ended() {
        assert!(name == "random" || known_weak.contains(&name) || is_good(name), "{name}");
    }
}

#[test]
fn results_match_independent_prototypes() {
    for (spec, sphere, masks) in PROTOTYPES {
        if let Some(expected) = sphere {
            let found = least_sum(spec, 1.0, square);
            assert!((0.01..100.0).contains(&(found / expected)), "{spec}: {found} on the sphere");
        }
        let found = [5, 25, 45].map(|planted| wrong_bits(spec, planted));
        assert!(
            found.iter().zip(masks).all(|(found, expected)| (found - expected).abs() <= 3.0),
            "{spec}: {found:?}"
        );
    }
}

#[test]
fn all_but_the_known_few_halve_random_searchs_error_on_the_shifted_sphere() {
    let random = least_sum("random", 1.0, square);
    assert_good_except(&["guided-woa", "gsa"], |name| least_sum(name, 1.0, square) < random / 2.0);
}

#[test]
fn all_but_the_known_few_beat_random_search_on_the_shifted_rastrigin_function() {
    let random = least_sum("random", 1.0, rastrigin);
    assert_good_except(&["guided-woa"], |name| least_sum(name, 1.0, rastrigin) < random);
}

#[test]
fn these_methods_owe_nine_orders_of_magnitude_to_an_optimum_at_the_origin() {
    for name in ["gwo", "hho", "hba", "guided-woa", "gw-dto", "woa", "gsa", "eo", "sma", "sfs"] {
        assert!(least_sum(name, 0.0, square) < 1e-9 * least_sum(name, 1.0, square), "{name}");
    }
}

#[test]
fn all_but_the_known_few_beat_random_search_on_planted_masks() {
    let known_weak: [(usize, &[&str]); 3] =
        [(5, &["de"]), (25, &["de", "guided-woa", "woa", "sma"]), (45, &["gndo", "igndo", "sma"])];
    for (planted, known_weak) in known_weak {
        let random = wrong_bits("random", planted);
        assert_good_except(known_weak, |name| wrong_bits(name, planted) < random);
    }
}

#[test]
fn de_drifts_towards_large_subsets_and_gndo_towards_small_ones() {
    assert!(wrong_bits("de", 5) > wrong_bits("de", 45) + 10.0);
    assert!((wrong_bits("de:variant=xor", 5) - wrong_bits("de:variant=xor", 45)).abs() <= 3.0);
    assert!(wrong_bits("gndo", 45) > wrong_bits("gndo", 5) + 8.0);
}

#[test]
fn the_wolves_of_tmgwo_find_a_mask_without_their_local_search() {
    assert!(wrong_bits("tmgwo:mutation=0", 25) < wrong_bits("random", 25) - 3.0);
}

#[test]
fn under_a_small_cap_on_a_wide_table_all_but_sma_beat_random_search_in_nearly_every_paired_run() {
    let misses = |features: &[usize], _: &[usize]| {
        0.5 - 0.04 * features.iter().filter(|&&feature| feature % 20 == 13).count() as f64
    };
    let problem = SubsetProblem::new(1000).exactly(10);
    let run = |name: &str, seed| {
        problem.minimize(&*optimizer(name), &misses, Budget::Evaluations(1000), Seed(seed))
    };
    let wins = |name: &str| {
        (0..10)
            .filter(|&seed| run(name, seed).unwrap().fitness < run("random", seed).unwrap().fitness)
            .count()
    };
    // Nine of ten is p = 0.02 by the sign test.
    assert_good_except(&["sma"], |name| wins(name) >= 9);
}
