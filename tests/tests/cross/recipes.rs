//! What the stages of a recipe do.

use fs_core::Seed;
use fs_data::{Dataset, Table};
use fs_select::{Recipe, SelectError, Toolbox, Watcher};
use ndarray::Array2;

use crate::support::*;

#[test]
fn svm_rfe_eliminates_in_scikit_learns_order() {
    let mut state = 1_u64;
    let mut values = Array2::from_shape_fn((45, 8), |(_, column)| {
        state = state * 48271 % 2_147_483_647;
        state as f64 / 2_147_483_647.0 * (1 + column % 4) as f64
    });
    for (row, mut x) in values.rows_mut().into_iter().enumerate() {
        x[0] += 0.8 * (row % 3) as f64;
        x[1] += 1.5 * f64::from(row % 3 == 1);
        x[2] += 2.5 * f64::from(row % 3 == 2);
        x[3] = x[0] + 0.3 * x[3];
    }
    let labels = Vec::from_iter((0..45).map(|row| (row % 3).to_string()));
    let data = Dataset::new(Table::from_array(values).unwrap(), &labels).unwrap();
    // RFE(SVC(kernel="linear"), n_features_to_select=1).ranking_ is 1, 2, 3, 4, 6, 7, 5, 8.
    let order = [0, 1, 2, 3, 6, 4, 5, 7];
    for size in 1..8 {
        let recipe =
            recipe(&format!("model = 'svm:kernel=linear'\nsize = {size}\n[[stages]]\nsearch = 'rfe:step=1'"));
        let mut kept = recipe.choose(&data.all_rows(), &Toolbox::default(), Seed(1)).unwrap().features;
        let mut expected = order[..size].to_vec();
        kept.sort_unstable();
        expected.sort_unstable();
        assert_eq!(kept, expected);
    }
}

#[test]
fn each_stage_chooses_among_what_the_last_kept() {
    let selection =
        Recipe::preset("gwo-hho").unwrap().choose(&bundled("colon").all_rows(), &Toolbox::default(), Seed(1));
    let [pool, panel] = &selection.unwrap().stages[..] else { panic!("two stages") };
    assert!(panel.features.len() <= 12 && pool.features.len() > 12);
    assert!(panel.features.iter().all(|feature| pool.features.contains(feature)));
    assert_eq!([pool, panel].map(|stage| stage.search.as_ref().unwrap().evaluations), [3000, 3000]);
}

#[test]
fn tuned_settings_reach_the_final_model() {
    // So many neighbours that every row gets the same vote can only lose.
    let recipe =
        recipe("model = 'knn'\n[[stages]]\nsearch = 'ga'\nevaluations = 20\ntune = { k = [500, 3, 550] }");
    assert_eq!(run(&bundled("wdbc"), recipe, "none").0.model.to_string(), "knn:k=3");
}

#[test]
fn mistakes_in_a_recipe_are_named() {
    for (toml, expected) in [
        ("[[stages]]\nserach = 'de'", "unknown field `serach`"),
        ("[[stages]]\nsearch = 'wolf'", "unknown search `wolf`"),
        ("[[stages]]\nsearch = 'de'\nkeep = 5", "`keep` needs a filter"),
        ("[[stages]]\nfilter = 'ig'\nkeep = 0.05", "give a count, as 50, or a share, as 5%"),
        ("[[stages]]\nsearch = 'de'\ntune = { k = [0] }", "`k` of `knn` is `0`"),
        ("# nothing yet", "the recipe is empty"),
        ("size = 3", "a size needs a filter or a search"),
    ] {
        let error = Recipe::from_toml(toml).and_then(|recipe| recipe.check(&Toolbox::default())).unwrap_err();
        assert!(error.to_string().contains(expected), "{toml}: {error}");
    }
}

#[test]
fn a_watcher_can_stop_a_search_that_would_not_end() {
    struct Impatient(std::sync::atomic::AtomicUsize);
    impl Watcher for Impatient {
        fn interrupted(&self) -> bool {
            self.0.fetch_add(1, std::sync::atomic::Ordering::Relaxed) > 100
        }
    }
    let toolbox = Toolbox { watcher: std::sync::Arc::new(Impatient(0.into())), ..Toolbox::default() };
    let endless = recipe("[[stages]]\nsearch = 'random'\nevaluations = 1_000_000_000_000");
    let outcome = endless.choose(&planted(20, 100, 0, 0.0).all_rows(), &toolbox, Seed(1));
    assert_eq!(outcome, Err(SelectError::Interrupted));
}

#[test]
fn the_answer_holds_the_recipe_as_it_ran() {
    let data = planted(40, 150, 3, 2.0);
    let resolved = |toml| run(&data, recipe(toml), "none").0.resolved;
    assert_eq!(
        resolved("[[stages]]\nsearch = 'auto'\n[[stages]]\nfilter = 'anova'").scale,
        fs_data::Scale::Soft
    );

    let stage = &resolved("[[stages]]\nfilter = 'anova'\nsearch = 'random'").stages[0];
    assert_eq!((stage.keep, stage.evaluations), (Some(fs_select::Keep::Count(100)), Some(1000)));
    assert_eq!((stage.model.name(), stage.inner), ("knn", Some(fs_eval::Cv::k_fold(5))));

    for (toml, said) in [
        ("size = 40\n[[stages]]\nfilter = 'fcbf'", "ranked by anova"),
        ("size = 2\n[[stages]]\nsearch = 'rfe'", "those of svm:kernel=linear"),
    ] {
        assert!(resolved(toml).substitutions().any(|part| part.to_string().contains(said)), "{toml}");
    }
}
