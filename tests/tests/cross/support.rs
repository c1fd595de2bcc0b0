use fs_core::{Seed, Spec};
use fs_data::{Dataset, Feature, Planted, Table};
use fs_select::{Answer, Assess, Panel, Preset, Recipe, Request, Stage, Toolbox};
use ndarray::Array2;

pub fn planted(samples: usize, features: usize, informative: usize, effect: f64) -> Dataset {
    Planted { samples, features, informative, effect, classes: 2 }.generate(Seed(1)).unwrap()
}

pub fn bundled(name: &str) -> Dataset {
    let path = format!("{}/../data/{name}.csv.gz", env!("CARGO_MANIFEST_DIR"));
    fs_data::read(path, &fs_data::ReadOptions::default()).unwrap().data
}

pub fn recipe(toml: &str) -> Recipe {
    Recipe::from_toml(toml).unwrap()
}

pub fn class_names(data: &Dataset) -> Vec<&str> {
    data.labels().iter().map(|&label| data.classes()[label].as_str()).collect()
}

pub fn table(features: Vec<Feature>, values: Array2<f64>) -> Table {
    Table::new(features, (1..=values.nrows()).map(|row| row.to_string()).collect(), values).unwrap()
}

pub fn run(data: &Dataset, recipe: Recipe, assess: &str) -> (Answer, Panel) {
    let request =
        Request { assess: assess.parse::<Assess>().unwrap(), permutations: Some(0), ..Request::new(recipe) };
    fs_select::select(data, &request, &Toolbox::default()).unwrap()
}

fn one_stage(stage: Stage) -> Recipe {
    Recipe { stages: vec![stage], ..Recipe::default() }
}

/// Enough for a forward search or an exhaustive one over a dozen features to reach any size.
const BUDGET: usize = 150;

fn searching(search: &str) -> Recipe {
    let evaluations = (!["auto", "rfe", "exhaustive", "forward", "sffs"].contains(&search)).then_some(BUDGET);
    one_stage(Stage { search: Some(Spec::new(search)), evaluations, ..Stage::default() })
}

/// A quick recipe for every registered filter, search and preset.
pub fn every_method() -> Vec<Recipe> {
    let toolbox = Toolbox::default();
    let filter = |name| one_stage(Stage { filter: Some(Spec::new(name)), ..Stage::default() });
    let preset = |preset: &Preset| {
        let mut recipe = Recipe::preset(preset.name).unwrap();
        recipe.stages.iter_mut().for_each(|stage| stage.evaluations = stage.evaluations.map(|_| 20));
        recipe
    };
    let mut recipes = Vec::from_iter(Preset::ALL.iter().map(preset));
    recipes.extend(
        toolbox
            .filters
            .entries()
            .iter()
            .map(|entry| entry.name)
            .filter(|name| toolbox.filters.parse(name).unwrap().handles(fs_core::OutcomeKind::Classes))
            .map(filter),
    );
    recipes.extend(toolbox.selectors.entries().iter().map(|entry| searching(entry.name)));
    recipes.extend(toolbox.optimizers.entries().iter().map(|entry| searching(entry.name)));
    recipes
}

/// A short search around every registered classifier.
pub fn every_model() -> Vec<Recipe> {
    let around = |name| {
        let stage = Stage { search: Some(Spec::new("random")), evaluations: Some(5), ..Stage::default() };
        Recipe { model: Some(Spec::new(name)), ..one_stage(stage) }
    };
    let toolbox = Toolbox::default();
    toolbox
        .models
        .entries()
        .iter()
        .map(|entry| entry.name)
        .filter(|name| toolbox.models.parse(name).unwrap().regression().is_none())
        .map(around)
        .collect()
}

/// A short search under every scaling, imputation, encoding, resampling and metric.
pub fn every_preparation() -> Vec<Recipe> {
    let metrics = fs_eval::Metric::ALL.map(fs_eval::Metric::name);
    let settings = [
        ("scale", fs_data::Scale::WORDS),
        ("impute", fs_data::Impute::WORDS),
        ("encode", fs_data::Encode::WORDS),
        ("balance", fs_data::Balance::WORDS),
        ("metric", &metrics[..]),
    ];
    let stage = "[[stages]]\nfilter = 'relief'\nkeep = 8\nsearch = 'ga'\nevaluations = 60";
    let each = settings.into_iter().flat_map(|(key, words)| words.iter().map(move |word| (key, word)));
    each.map(|(key, word)| recipe(&format!("{key} = '{word}'\n{stage}"))).collect()
}
