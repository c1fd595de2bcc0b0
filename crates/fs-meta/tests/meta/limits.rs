//! Size limits, forced features and choices.

use super::*;

#[test]
fn every_candidate_is_legal_for_random_problems() {
    let mut rng = Random::new(Seed(1));
    for spec in every_variant() {
        for seed in 0..12 {
            let n_features = 1 + rng.below([3, 20, 150][seed % 3]);
            let forced: Vec<_> = (0..rng.below(4)).map(|_| rng.below(n_features)).collect();
            let max_size = forced.len().max(1) + rng.below([1, 5, n_features + 2][seed / 4]);
            let min_size = [0, rng.below(max_size + 1), max_size][rng.below(3)].min(n_features);
            let choices = (0..rng.below(3)).map(|_| 1 + rng.below(4)).collect();
            let problem =
                SubsetProblem { min_size, max_size, forced, choices, ..SubsetProblem::new(n_features) };
            for Subset { features, choices } in
                watch(&spec, &problem, rugged, Budget::Evaluations(150), seed as u64).1
            {
                let legal = (min_size.max(1)..=max_size).contains(&features.len())
                    && features.is_sorted_by(|a, b| a < b)
                    && features.iter().all(|&feature| feature < n_features)
                    && problem.forced.iter().all(|feature| features.contains(feature))
                    && choices.len() == problem.choices.len()
                    && choices.iter().zip(&problem.choices).all(|(choice, values)| choice < values);
                assert!(legal, "{spec} proposed {features:?} and {choices:?} for {problem:?}");
            }
        }
    }
}

#[test]
fn a_heavy_size_penalty_never_empties_the_subset() {
    for entry in registry().entries() {
        for seed in 0..50 {
            let by_size = |features: &[usize], _: &[usize]| features.len() as f64;
            let (_, seen) = watch(entry.name, &SubsetProblem::new(2), by_size, Budget::Evaluations(80), seed);
            assert!(seen.iter().all(|subset| !subset.features.is_empty()), "{}", entry.name);
        }
    }
}

#[test]
fn one_marker_among_5000_is_found_under_a_cap_of_five() {
    let problem = SubsetProblem { stop_at: Some(0.0), ..SubsetProblem::new(5000).at_most(5) };
    let misses = |features: &[usize], _: &[usize]| f64::from(!features.contains(&3210));
    for name in open_ended() {
        let (solution, seen) = watch(name, &problem, misses, Budget::Evaluations(20_000), 1);
        assert!(seen.iter().all(|subset| subset.features.len() <= 5), "{name}");
        assert!(solution.features.contains(&3210), "{name}");
    }
}

#[test]
fn tied_positions_favour_no_part_of_the_table() {
    /// Proposes the same corner of the box again and again.
    struct Corner(f32);
    impl Optimizer for Corner {
        fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
            let mut agent = search.random_population(1, rng)?.remove(0);
            loop {
                agent.position.fill(self.0);
                search.evaluate(&mut agent)?;
            }
        }
    }
    let problem = SubsetProblem { cache: false, ..SubsetProblem::new(100).exactly(5) };
    for (corner, repair) in [0.0, 1.0].into_iter().flat_map(|x| [(x, Repair::Guided), (x, Repair::Strongest)])
    {
        let method = Encoding { repair, ..Encoding::THRESHOLD }.apply_to(Box::new(Corner(corner)));
        let mut by_quarter = [0; 4];
        for seed in 0..400 {
            let tally = |features: &[usize], _: &[usize]| {
                features.iter().for_each(|feature| by_quarter[feature / 25] += 1);
                0.0
            };
            problem.minimize_serial(&*method, tally, Budget::Evaluations(4), Seed(seed)).unwrap();
        }
        assert!(by_quarter.iter().all(|count| (1750..2250).contains(count)), "{repair:?}: {by_quarter:?}");
    }
}

#[test]
fn random_subsets_hold_every_feature_equally_often() {
    let draws = 4000;
    let sized = [(200, 10), (2000, 40), (200, 30), (130, 65), (70, 68)].map(|(n_features, size)| {
        ("random", SubsetProblem::new(n_features).exactly(size), size as f64 / n_features as f64)
    });
    let free =
        [("random", SubsetProblem::new(130), 0.5), ("random:density=0.1", SubsetProblem::new(600), 0.1)];
    for (spec, problem, chance) in sized.into_iter().chain(free) {
        let mut counts = vec![0.0; problem.n_features];
        for subset in watch(spec, &problem, |_, _| 0.0, Budget::Evaluations(draws), 1).1 {
            subset.features.iter().for_each(|&feature| counts[feature] += 1.0);
        }
        // The mean squared z-score of binomial counts is 1, with a variance of 2 / n.
        let expected = draws as f64 * chance;
        let squares: f64 =
            counts.iter().map(|count| (count - expected).powi(2) / (expected * (1.0 - chance))).sum();
        let n = counts.len() as f64;
        assert!((squares / n - 1.0).abs() < 4.0 * (2.0 / n).sqrt(), "{problem:?}: {}", squares / n);
    }
}

#[test]
fn every_method_searches_the_choices() {
    let problem = SubsetProblem { choices: vec![4, 3], ..SubsetProblem::new(5) };
    let distance = |_: &[usize], choices: &[usize]| (choices[0].abs_diff(2) + choices[1].abs_diff(1)) as f64;
    for entry in registry().entries() {
        let (solution, _) = watch(entry.name, &problem, distance, Budget::Evaluations(1000), 1);
        assert_eq!(solution.choices, [2, 1], "{}", entry.name);
    }
}

#[test]
fn impossible_problems_are_refused_with_their_numbers() {
    let thirty = || SubsetProblem::new(30);
    for (problem, budget, expected) in [
        (thirty().exactly(50), 9, "50 features were asked for, but there are only 30"),
        (thirty().at_most(0), 9, "at least 1 and at most 0"),
        (SubsetProblem { forced: vec![1, 2, 3], ..thirty().at_most(2) }, 9, "3 features are forced in"),
        (SubsetProblem { forced: vec![30], ..thirty() }, 9, "feature 30 is forced in"),
        (SubsetProblem { choices: vec![2, 0], ..thirty() }, 9, "choice 1 has no values"),
        (SubsetProblem::new(0), 9, "nothing to search"),
        (thirty(), 0, "the budget is zero"),
        (thirty().exactly(5), 9, "4 slots cannot name 5 features"),
    ] {
        let result =
            problem.minimize(&*optimizer("gwo:slots=4"), &rugged, Budget::Evaluations(budget), Seed(1));
        let message = result.unwrap_err().to_string();
        assert!(message.contains(expected) && message.contains("help:"), "{message}");
    }
    for range in [1.0..=f64::INFINITY, f64::NAN..=1.0] {
        let problem = ContinuousProblem::new([0.0..=1.0, range]);
        let result = problem.minimize(&*optimizer("gwo"), |_| 0.0, Budget::Evaluations(9), Seed(1));
        assert_eq!(result, Err(SearchError::BadRange(1)));
    }
}
