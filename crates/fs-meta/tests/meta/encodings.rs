//! What a position stands for, worked by hand.

use super::*;

/// Moves one agent through given positions. The last coordinate of each is repeated to fill the space.
struct Script(&'static [&'static [f32]]);

impl Optimizer for Script {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let mut agent = search.random_population(1, rng)?.remove(0);
        for position in self.0 {
            agent.position.fill(position[position.len() - 1]);
            agent.position[..position.len()].copy_from_slice(position);
            search.evaluate(&mut agent)?;
        }
        Ok(())
    }
}

/// The subsets that a script's positions stand for.
fn decoded(script: Script, encoding: Encoding, problem: SubsetProblem) -> Vec<Subset> {
    let mut seen = Vec::new();
    let spy = |features: &[usize], choices: &[usize]| {
        seen.push(Subset { features: features.to_vec(), choices: choices.to_vec() });
        0.0
    };
    let (problem, method) = (SubsetProblem { cache: false, ..problem }, encoding.apply_to(Box::new(script)));
    problem.minimize_serial(&*method, spy, Budget::Evaluations(99), Seed(1)).unwrap();
    seen.split_off(1)
}

fn encoding(spec: &str) -> Encoding {
    optimizer(spec).encoding()
}

#[test]
fn features_are_on_in_the_upper_half_of_the_box_and_choices_divide_it_evenly() {
    let problem = SubsetProblem { forced: vec![1], choices: vec![7, 2, 3], ..SubsetProblem::new(5) };
    let seen =
        decoded(Script(&[&[-2.9, -3.0, f32::NAN, 99.0, -5.0, 4.0, -10.0]]), encoding("hgahba"), problem);
    assert_eq!(seen, [Subset { features: vec![0, 1, 4], choices: vec![2, 1, 0] }]);
}

#[test]
fn slots_name_features_once_each_and_zero_names_none() {
    let seen =
        decoded(Script(&[&[1.0, 0.0, 0.31, 0.39, 0.001]]), encoding("hho:slots=5"), SubsetProblem::new(10));
    assert_eq!(seen[0].features, [0, 3, 9]);
}

#[test]
fn the_strongest_repair_takes_the_highest_coordinates() {
    let script = Script(&[&[0.6, 0.9, 0.7, 0.8, 0.1], &[0.1, 0.2, 0.9, 0.0, 0.3]]);
    let seen = decoded(script, encoding("gwo:repair=strongest"), SubsetProblem::new(5).exactly(2));
    assert_eq!([&seen[0].features, &seen[1].features], [&[1, 3], &[2, 4]]);
}

#[test]
fn the_cut_rule_turns_on_where_the_function_reaches_one_half() {
    let cut = |script, spec| decoded(script, encoding(spec), SubsetProblem::new(4)).remove(0).features;
    assert_eq!(cut(Script(&[&[0.5, 0.49, 1.0, 0.0]]), "gwo:transfer=steep"), [0, 2]);
    // V4 is one half at 2/π = 0.6366.
    assert_eq!(cut(Script(&[&[0.63, 0.64, -0.63, -0.64]]), "gwo:transfer=v4,rule=cut"), [1, 3]);
}

#[test]
fn the_set_rule_turns_on_with_the_functions_probability() {
    for (spec, chance) in [("gwo:transfer=s2", 0.622), ("tmgwo", 0.462), ("tmgwo:inverted=true", 0.538)] {
        let seen = decoded(Script(&[&[0.5]]), encoding(spec), SubsetProblem::new(50_000));
        approx::assert_abs_diff_eq!(seen[0].features.len() as f64 / 50_000.0, chance, epsilon = 0.01);
    }
}

#[test]
fn the_flip_rule_reads_the_step_so_standing_still_changes_nothing() {
    let seen =
        decoded(Script(&[&[2.0], &[2.0], &[2.5]]), encoding("gwo:transfer=v2"), SubsetProblem::new(50_000));
    assert_eq!(seen[0], seen[1]);
    let is_on = |step: usize, feature| seen[step].features.binary_search(&feature).is_ok();
    let flipped = (0..50_000).filter(|&feature| is_on(1, feature) != is_on(2, feature)).count();
    approx::assert_abs_diff_eq!(flipped as f64 / 50_000.0, 0.462, epsilon = 0.01);
}

#[test]
fn parameters_change_only_what_they_name() {
    let transfer = |function, rule, write_back| Encoding {
        scheme: Scheme::Transfer(function, rule),
        write_back,
        ..Encoding::THRESHOLD
    };
    assert_eq!(encoding("gwo:transfer=s1"), transfer(Transfer::S1, Rule::Set, false));
    assert_eq!(encoding("bpso:transfer=v2"), transfer(Transfer::V2, Rule::Flip, true));
    assert_eq!(encoding("gndo:transfer=v2"), transfer(Transfer::V2, Rule::Set, true));
    assert_eq!(encoding("gndo:write-back=false"), transfer(Transfer::V4, Rule::Set, false));
    assert_eq!(encoding("gndo:encoding=threshold"), Encoding::THRESHOLD);
    assert_eq!(encoding("hho:encoding=index,slots=12").scheme, Scheme::Index(Some(12)));
}

#[test]
fn contradictory_parameters_are_refused() {
    for (spec, expected) in [
        ("gwo:rule=flip", "unless there is a `transfer`"),
        ("gwo:encoding=index,transfer=s2", "left out when `encoding`"),
        ("gwo:encoding=threshold,slots=3", "unless the encoding is `index`"),
        ("gwo:lower=1", "below the upper bound, 1"),
        ("gwo:transfer=s9", "one of s1, s2"),
        ("de:population=3", "a number from 4"),
    ] {
        let message = registry().parse(spec).err().unwrap().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn the_smallest_population_that_a_method_accepts_works() {
    for name in open_ended() {
        let mut specs = (0..=4).map(|size| format!("{name}:population={size}"));
        let spec = specs.find(|spec| registry().parse(spec).is_ok()).unwrap();
        assert_eq!(watch(&spec, &SubsetProblem::new(20), rugged, Budget::Evaluations(300), 1).1.len(), 300);
    }
}
