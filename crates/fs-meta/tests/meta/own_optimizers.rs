//! Slips in an optimiser written outside the crate are named, and never reach the objective.

use super::*;

struct Own(fn(&mut Search<'_>, &mut Random) -> Result<(), Stop>);

impl Optimizer for Own {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.0(search, rng)
    }
}

fn complaint(optimizer: Own) -> String {
    SubsetProblem::new(3)
        .minimize(&optimizer, &rugged, Budget::Iterations(5), Seed(1))
        .unwrap_err()
        .to_string()
}

#[test]
fn one_that_never_counts_iterations_is_refused_not_left_running() {
    let endless = Own(|search, rng| {
        let mut agents = search.random_population(100, rng)?;
        loop {
            search.evaluate_all(&mut agents)?;
        }
    });
    assert!(complaint(endless).contains("does not count iterations"));
}

#[test]
fn an_agent_made_from_nothing_is_refused() {
    let conjurer = Own(|search, _| search.evaluate(&mut Agent::default()).map(drop));
    assert!(complaint(conjurer).contains("not of this search"));
}

#[test]
#[should_panic(expected = "which the problem does not allow")]
fn a_subset_out_of_order_cannot_smuggle_in_a_feature_that_does_not_exist() {
    complaint(Own(|search, _| {
        search.evaluate_subset(&Subset { features: vec![9, 1], choices: vec![] }).map(drop)
    }));
}
