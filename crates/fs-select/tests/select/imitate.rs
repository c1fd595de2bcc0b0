//! The default method and the lasso for survival and numbers, on tables whose answer is known.

use fs_data::{Planted, Table};
use fs_select::{Dataset, Outcome, OutcomeKind, Recipe, Seed, Toolbox};
use ndarray::Axis;

const SOURCE: Planted = Planted { samples: 150, features: 400, classes: 2, informative: 8, effect: 1.0 };

fn panel(method: &str, size: Option<usize>, data: &Dataset) -> Vec<usize> {
    let (recipe, toolbox) = (Recipe { size, ..Recipe::preset(method).unwrap() }, Toolbox::default());
    recipe.choose(&data.all_rows(), &toolbox, Seed(0)).unwrap().features
}

#[test]
fn genes_that_share_the_outcomes_cause_are_found() {
    for kind in [OutcomeKind::Survival, OutcomeKind::Number, OutcomeKind::Classes] {
        let data = SOURCE.generate_for(kind, None, Seed(1)).unwrap();
        for method in ["auto", "lasso", "elastic-net"] {
            let found = panel(method, Some(3), &data);
            assert!(
                found.len() == 3 && found.iter().all(|&gene| gene < SOURCE.informative),
                "{method}, {kind}: {found:?}"
            );
        }
    }
}

#[test]
fn two_lone_genes_that_a_dense_model_misses_are_found_and_little_else() {
    let noise = Planted { effect: 0.0, ..SOURCE }.generate_for(OutcomeKind::Number, None, Seed(2)).unwrap();
    let (values, errors) = (noise.table().values(), noise.outcome().numbers().unwrap());
    let numbers = Vec::from_iter(
        values.axis_iter(Axis(0)).zip(errors).map(|(row, error)| row[50] - row[300] + 0.3 * error),
    );
    let survival = fs_data::Survival {
        time: numbers.iter().map(|number| number.exp()).collect(),
        event: vec![true; 150],
    };
    for outcome in [Outcome::Numbers(numbers), Outcome::Survival(survival)] {
        let data = Dataset::with_outcome(Table::from_array(values.to_owned()).unwrap(), outcome).unwrap();
        let found = panel("auto", None, &data);
        assert!(found.contains(&50) && found.contains(&300) && found.len() <= 4, "{found:?}");
    }
}

#[test]
fn neither_the_seed_nor_the_order_of_rows_changes_the_panel() {
    let (recipe, toolbox) = (Recipe::preset("auto").unwrap(), Toolbox::default());
    for kind in [OutcomeKind::Survival, OutcomeKind::Number] {
        let data = Planted { effect: 0.5, ..SOURCE }.generate_for(kind, None, Seed(4)).unwrap();
        let backwards = recipe.choose(&data.rows((0..150).rev().collect()), &toolbox, Seed(9)).unwrap();
        assert_eq!(backwards.features, panel("auto", None, &data));
    }
}

#[test]
fn a_tall_table_keeps_the_features_that_matter_and_no_others() {
    let source = Planted { samples: 3000, features: 12, informative: 3, ..SOURCE };
    for kind in [OutcomeKind::Survival, OutcomeKind::Number] {
        let mut found = panel("auto", None, &source.generate_for(kind, None, Seed(5)).unwrap());
        found.sort_unstable();
        assert_eq!(found, [0, 1, 2], "{kind}");
    }
}

#[test]
fn every_size_can_be_filled_even_beyond_the_rows() {
    let data = Planted { samples: 20, features: 120, ..SOURCE }
        .generate_for(OutcomeKind::Survival, None, Seed(3))
        .unwrap();
    for (method, size) in [("auto", 1), ("auto", 120), ("lasso", 60), ("elastic-net", 120)] {
        let mut found = panel(method, Some(size), &data);
        found.sort_unstable();
        found.dedup();
        assert_eq!(found.len(), size, "{method}");
    }
}
