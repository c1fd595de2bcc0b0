//! Faults seen in other feature selection tools, each tried on every method that it could affect.

use fs_core::Seed;
use fs_data::{Dataset, Table};
use fs_eval::Cv;
use fs_select::{Recipe, Request, Toolbox};
use rayon::prelude::*;

use crate::support::*;

fn choose(data: &Dataset, recipe: &Recipe, seed: u64) -> fs_select::Selection {
    recipe
        .choose(&data.all_rows(), &Toolbox::default(), Seed(seed))
        .unwrap_or_else(|error| panic!("{recipe}: {error}"))
}

#[test]
fn a_heavy_size_penalty_never_empties_the_panel() {
    let data = planted(12, 2, 0, 0.0);
    every_method().into_par_iter().for_each(|mut recipe| {
        recipe.stages.iter_mut().for_each(|stage| stage.size_weight = Some(0.99));
        (0..3).for_each(|seed| assert!(!choose(&data, &recipe, seed).features.is_empty(), "{recipe}"));
    });
}

#[test]
fn sizes_and_included_features_hold_for_every_method() {
    let data = planted(30, 12, 3, 1.5);
    every_method().into_par_iter().for_each(|recipe| {
        let include = vec!["12".to_owned()];
        let exact =
            choose(&data, &Recipe { size: Some(4), include: include.clone(), ..recipe.clone() }, 1).features;
        assert!(exact.len() == 4 && exact.contains(&11), "{recipe}: {exact:?}");
        let capped = choose(&data, &Recipe { max_size: Some(3), include, ..recipe.clone() }, 1).features;
        assert!(capped.len() <= 3 && capped.contains(&11), "{recipe}: {capped:?}");
    });
}

#[test]
fn more_features_than_exist_is_an_error_with_both_numbers() {
    let recipe = Recipe { size: Some(50), ..Recipe::preset("auto").unwrap() };
    let error = recipe.choose(&planted(20, 30, 0, 0.0).all_rows(), &Toolbox::default(), Seed(1)).unwrap_err();
    assert_eq!(error.to_string(), "50 features were asked for, but the table has 30");
}

#[test]
fn rescoring_the_panel_gives_the_reported_search_score() {
    let (data, toolbox) = (planted(40, 30, 3, 1.0), Toolbox::default());
    let folds = Cv::k_fold(5).split(data.labels(), None, Seed(7).named("folds")).unwrap();
    for search in ["de", "bpso", "igndo", "gwo:transfer=s2", "hho:encoding=index,slots=5"] {
        let recipe = recipe(&format!("scale = 'none'\n[[stages]]\nsearch = '{search}'\nevaluations = 200"));
        let selection = choose(&data, &recipe, 7);
        let again = recipe.evaluate(&selection, &data.all_rows(), &folds, &toolbox, Seed(7)).unwrap();
        assert_eq!(selection.stages[0].search.as_ref().unwrap().confusion, again.confusion(), "{search}");
    }
}

#[test]
fn accuracy_and_error_lead_to_the_same_panel() {
    let data = planted(40, 30, 3, 1.0);
    let panel = |metric| {
        choose(&data, &recipe(&format!("metric = '{metric}'\n[[stages]]\nsearch = 'ga'")), 1).features
    };
    assert_eq!(panel("accuracy"), panel("error"));
}

#[test]
fn a_seed_gives_one_answer_at_any_thread_count() {
    let data = planted(30, 10, 3, 1.0);
    let answers = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let answer = |recipe| run(&data, recipe, "2");
        let recipes = [every_method(), every_model()].concat().into_iter();
        pool.install(|| Vec::from_iter(recipes.map(answer).map(|(answer, panel)| (answer, panel.to_json()))))
    };
    assert_eq!(answers(1), answers(3));
}

#[test]
fn one_panel_is_fitted_on_all_rows_and_its_genes_have_frequencies() {
    let request = Request { details: true, ..Request::new(recipe("size = 3\n[[stages]]\nfilter = 'anova'")) };
    let (answer, _) = fs_select::select(&planted(60, 300, 3, 3.0), &request, &Toolbox::default()).unwrap();
    let details = answer.details.unwrap();
    let mut genes: Vec<_> =
        details.own.genes.iter().map(|gene| (gene.name.as_str(), gene.frequency)).collect();
    genes.sort_by_key(|gene| gene.0);
    assert_eq!(genes, [("1", Some(1.0)), ("2", Some(1.0)), ("3", Some(1.0))]);
    assert_eq!(answer.stability, Some(1.0));
    // The second gene is raised in the positive class, and the other two in the negative one.
    for gene in &details.own.genes {
        let expected = if gene.name == "2" { 3.0 } else { -3.0 };
        assert!((gene.effect.unwrap() - expected).abs() < 1.0, "{gene:?}");
    }
    assert!(details.own.samples.iter().all(|sample| sample.held_out == 5));
}

#[test]
fn gaps_and_a_blank_or_constant_gene_block_no_method() {
    let clean = planted(40, 10, 1, 4.0);
    let mut values = clean.table().values().to_owned();
    values.iter_mut().step_by(23).for_each(|value| *value = f64::NAN);
    values.column_mut(8).fill(f64::NAN);
    values.column_mut(9).fill(7.0);
    let data = Dataset::new(Table::from_array(values).unwrap(), &class_names(&clean)).unwrap();
    [every_method(), every_model()].concat().into_par_iter().for_each(|recipe| {
        let (answer, _) = run(&data, recipe, "2");
        assert!(
            answer.data.missing > 40 && answer.held_out.unwrap().scores.accuracy > 0.4,
            "{}",
            answer.recipe
        );
    });
}

#[test]
fn classes_smaller_than_the_number_of_folds_work() {
    let noise = planted(23, 8, 2, 2.0);
    let mut labels = class_names(&noise);
    (labels[0], labels[1], labels[2]) = ("single", "pair", "pair");
    let data = Dataset::new(noise.table().clone(), &labels).unwrap();
    [every_method(), every_model(), every_preparation()].concat().into_par_iter().for_each(|recipe| {
        let confusion = run(&data, recipe, "5").0.held_out.unwrap().scores.confusion;
        assert_eq!((confusion.total(), confusion.row(3)[3]), (23, 0), "a class of one cannot be predicted");
    });
}

#[test]
fn leave_one_out_pools_its_predictions() {
    let (answer, _) = run(&planted(20, 4, 2, 20.0), recipe("model = 'knn'"), "loo");
    assert_eq!(answer.held_out.unwrap().scores.f1, 1.0);
}

#[test]
fn knowing_only_the_class_shares_is_not_an_auc_of_zero() {
    let labels: Vec<_> = (0..30).map(|row| if row < 12 { "ill" } else { "well" }).collect();
    let data = Dataset::new(Table::from_array(ndarray::Array2::ones((30, 2))).unwrap(), &labels).unwrap();
    for model in ["nb", "lda", "logistic", "dt"] {
        let auc = run(&data, recipe(&format!("model = '{model}'")), "loo").0.held_out.unwrap().scores.auc;
        assert_eq!(auc, Some(0.5), "{model}");
    }
}

#[test]
fn the_permutation_test_tells_signal_from_noise() {
    let p_value = |effect| {
        let request = Request {
            permutations: Some(19),
            ..Request::new(recipe("size = 3\n[[stages]]\nfilter = 'anova'"))
        };
        let (answer, _) =
            fs_select::select(&planted(40, 50, 3, effect), &request, &Toolbox::default()).unwrap();
        answer.permutation.unwrap().p_value
    };
    assert_eq!(p_value(2.5), 0.05);
    assert!(p_value(0.0) > 0.05);
}
