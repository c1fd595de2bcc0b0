//! Survival, numbers and covariates keep the promises that classes do.

use fs_core::{OutcomeKind, Seed, Spec};
use fs_data::{Dataset, Outcome, Planted, Table};
use fs_select::answer::AddedValue;
use fs_select::{
    AnyAnswer, Assess, Endpoint, Headline, Numbers, Panel, Recipe, Request, RiskGroup, Stage, Summary,
    Survival, Toolbox, each_answer, select_any, select_for, with_endpoint,
};
use rand::Rng;
use rayon::prelude::*;

use crate::support::recipe;

const KINDS: [OutcomeKind; 3] = [OutcomeKind::Classes, OutcomeKind::Number, OutcomeKind::Survival];

fn planted(
    kind: OutcomeKind,
    (samples, features): (usize, usize),
    effect: f64,
    covariate: Option<f64>,
) -> Dataset {
    Planted { samples, features, informative: 4, effect, classes: 2 }
        .generate_for(kind, covariate, Seed(1))
        .unwrap()
}

fn auto() -> Recipe {
    Recipe::preset("auto").unwrap()
}

fn request(recipe: Recipe) -> Request {
    Request { assess: "5".parse::<Assess>().unwrap(), permutations: Some(0), ..Request::new(recipe) }
}

fn answer(data: &Dataset, recipe: Recipe) -> AnyAnswer {
    select_any(data, &request(recipe), &Toolbox::default()).unwrap().0
}

fn headline(answer: AnyAnswer) -> Headline {
    each_answer!(answer, answer => answer.held_out.unwrap().scores.headline())
}

fn added_value(data: &Dataset, recipe: Recipe) -> AddedValue {
    each_answer!(answer(data, recipe), answer => answer.added_value.unwrap())
}

/// A quick recipe for every search, and for the plain filter of this outcome.
fn every_method(kind: OutcomeKind) -> Vec<Recipe> {
    let toolbox = Toolbox::default();
    let search = |name, evaluations| Stage { search: Some(Spec::new(name)), evaluations, ..Stage::default() };
    let filter = Some(Recipe::default().resolve(&toolbox, kind).unwrap().plain_filter());
    let mut stages = vec![Stage { filter, ..Stage::default() }, search("auto", None), search("rfe", None)];
    stages.extend(["lasso", "elastic-net"].map(|name| search(name, None)));
    let budget = |name| (name != "exhaustive").then_some(60);
    stages.extend(toolbox.optimizers.entries().iter().map(|entry| search(entry.name, budget(entry.name))));
    stages.into_iter().map(|stage| Recipe { stages: vec![stage], ..Recipe::default() }).collect()
}

#[test]
fn held_out_rows_never_influence_a_fit_to_any_outcome() {
    for kind in KINDS {
        let data = planted(kind, (45, 9), 1.0, Some(0.5));
        let folds = fs_select::scoring_folds(&data.all_rows(), fs_eval::Cv::k_fold(3), Seed(2)).unwrap();
        let (mut values, mut donors) = (data.table().values().to_owned(), Vec::from_iter(0..45));
        let mut stream = Seed(3).stream();
        // One held-out row stays as it was: any change in its prediction could only come from the others.
        for &row in &folds.test(0)[1..] {
            values.row_mut(row).mapv_inplace(|_| stream.random_range(-1e3..1e3));
            donors[row] = stream.random_range(0..45);
        }
        let changed =
            Dataset::with_outcome(Table::from_array(values).unwrap(), data.outcome().select(&donors));
        let changed = changed.unwrap().with_covariates(&["9"]).unwrap();
        every_method(kind).par_iter().for_each(|recipe| {
            let (toolbox, fold) = (Toolbox::default(), (&folds, 0));
            let resolved = recipe.resolve(&toolbox, kind).unwrap();
            let [before, after] = [&data, &changed].map(|data| {
                let rows = data.all_rows();
                match kind {
                    OutcomeKind::Classes => {
                        resolved.assess_fold::<fs_select::Classes>(&rows, fold, &toolbox, Seed(4)).map(
                            |result| (result.selection, result.prediction.probabilities[[0, 0]].into(), None),
                        )
                    }
                    OutcomeKind::Number => resolved
                        .assess_fold::<Numbers>(&rows, fold, &toolbox, Seed(4))
                        .map(|result| (result.selection, result.prediction[0], None)),
                    OutcomeKind::Survival => {
                        resolved.assess_fold::<Survival>(&rows, fold, &toolbox, Seed(4)).map(|result| {
                            (result.selection, result.prediction.risks[0], Some(result.prediction.groups[0]))
                        })
                    }
                }
                .unwrap()
            });
            assert_eq!(before, after, "{recipe} saw held-out rows of {kind}");
            assert!(!before.0.features.contains(&8), "{recipe} chose the covariate");
        });
    }
}

#[test]
fn a_real_outcome_is_found_and_a_shuffled_one_is_not() {
    for kind in KINDS {
        let data = planted(kind, (100, 120), 1.5, None);
        let real = headline(answer(&data, auto()));
        assert!(real.interval.low > real.chance, "{kind}: {real:?}");
        let shuffled = Vec::from_iter(
            (0..8).map(|seed| headline(answer(&data.with_shuffled_labels(Seed(seed)), auto()))),
        );
        let excess = shuffled.iter().map(|score| score.value - score.chance).sum::<f64>() / 8.0;
        assert!(
            excess < 0.04 && shuffled.iter().all(|score| score.interval.low < score.chance),
            "{shuffled:?}"
        );
    }
}

#[test]
fn genes_add_nothing_to_a_covariate_that_they_echo_and_much_to_a_weak_one() {
    for kind in KINDS {
        let echo = added_value(&planted(kind, (200, 60), 1.5, Some(1.0)), auto());
        assert!(!echo.is_shown() && echo.baseline == ["60"], "{kind}: {echo:?}");
        let news = added_value(&planted(kind, (200, 60), 1.5, Some(0.2)), auto());
        assert!(news.is_shown(), "{kind}: {news:?}");
    }
}

#[test]
fn genes_are_chosen_for_what_they_add_and_covariates_are_outside_the_size() {
    for kind in KINDS {
        // The first gene is a near copy of the covariate, and alone the best; the second is weaker, but new.
        let data = planted(kind, (400, 12), 0.0, Some(0.75));
        let weak = planted(kind, (400, 12), 0.7, Some(0.75));
        let mut values = data.table().values().to_owned();
        let copy = &values.column(11) + &values.column(0).mapv(|noise| 0.05 * noise);
        values.column_mut(0).assign(&copy);
        values.column_mut(1).assign(&weak.table().values().column(1));
        let data = data.with_table(Table::from_array(values).unwrap()).unwrap();
        for method in &every_method(kind)[..2] {
            let answer = answer(&data, Recipe { size: Some(1), ..method.clone() });
            let (features, covariates) = each_answer!(answer, answer => (answer.features, answer.covariates));
            assert_eq!(
                (features, covariates),
                (vec!["2".to_owned()], vec!["12".to_owned()]),
                "{kind}, {method}"
            );
        }
    }
}

#[test]
fn included_features_are_a_baseline_too() {
    let data = planted(OutcomeKind::Classes, (120, 20), 1.5, Some(1.0)).with_covariates(&[""; 0]).unwrap();
    let added = added_value(&data, Recipe { include: vec!["20".to_owned()], ..auto() });
    assert!(added.baseline == ["20"] && added.alone > 0.65 && !added.is_shown(), "{added:?}");
}

#[test]
fn a_batch_that_shifts_both_genes_and_outcome_earns_no_credit() {
    for kind in [OutcomeKind::Number, OutcomeKind::Survival] {
        let noise = planted(kind, (120, 20), 0.0, None);
        let mut values = noise.table().values().to_owned();
        values.slice_mut(ndarray::s![60.., ..]).mapv_inplace(|value| value + 3.0);
        let mut outcome = noise.outcome().clone();
        match &mut outcome {
            Outcome::Numbers(numbers) => numbers[60..].iter_mut().for_each(|number| *number += 5.0),
            Outcome::Survival(survival) => survival.time[60..].iter_mut().for_each(|time| *time *= 50.0),
            Outcome::Classes { .. } => unreachable!(),
        }
        let data = Dataset::with_outcome(Table::from_array(values).unwrap(), outcome).unwrap();
        let naive = headline(answer(&data, auto()));
        let batched = data.with_batches(&Vec::from_iter((0..120).map(|row| (row / 60).to_string()))).unwrap();
        let honest = headline(answer(&batched, auto()));
        assert!(
            naive.interval.low > naive.chance && honest.interval.low < honest.chance,
            "{naive:?} {honest:?}"
        );
    }
}

#[test]
fn panels_and_answers_of_every_outcome_reopen_whole() {
    let toolbox = Toolbox::default();
    for kind in KINDS {
        let data = planted(kind, (60, 20), 1.5, Some(0.5));
        let (answer, panel) =
            select_any(&data, &Request { details: true, ..request(auto()) }, &toolbox).unwrap();
        assert_eq!(AnyAnswer::from_json(&serde_json::to_string(&answer).unwrap()).unwrap(), answer);
        let reopened = Panel::from_json(&panel.to_json(), &toolbox).unwrap();
        assert_eq!(reopened.predict(data.table()), panel.predict(data.table()));
        assert_eq!(with_endpoint!(reopened.outcome(), E => E::KIND), kind);
    }
}

#[test]
fn the_checksum_covers_the_names_and_order_of_classes_and_features() {
    let (data, toolbox) = (planted(OutcomeKind::Classes, (40, 8), 1.5, None), Toolbox::default());
    let (_, panel) = select_any(&data, &request(Recipe { size: Some(2), ..auto() }), &toolbox).unwrap();
    for key in ["classes", "features"] {
        let mut file: serde_json::Value = serde_json::from_str(&panel.to_json()).unwrap();
        assert!(Panel::from_json(&serde_json::to_string_pretty(&file).unwrap(), &toolbox).is_ok());
        file[key].as_array_mut().unwrap().reverse();
        assert!(
            Panel::from_json(&file.to_string(), &toolbox).err().unwrap().to_string().contains("checksum")
        );
    }
}

#[test]
fn held_out_risk_groups_separate_and_survival_is_calibrated() {
    let data = planted(OutcomeKind::Survival, (240, 30), 1.5, None);
    let request = Request { details: true, ..request(Recipe { horizon: Some(0.7), ..auto() }) };
    let (answer, panel) = select_for::<Survival>(&data, &request, &Toolbox::default()).unwrap();
    let details = answer.details.unwrap().own;
    let [low, _, high] = &details.risk_groups[..] else { panic!("three groups") };
    assert_eq!(details.risk_groups.iter().map(|group| group.at_risk[0]).sum::<usize>(), 240);
    assert!(low.name == RiskGroup::Low && high.hazard_ratio.unwrap().1.low > 2.0, "{high:?}");
    assert!(details.log_rank.unwrap().p_value <= 0.05);
    assert!(details.calibration.iter().all(|bin| (bin.predicted - bin.observed).abs() < 0.2));

    let survival = panel.predict(data.table()).unwrap().prognosis.unwrap().survival;
    let observed = fs_eval::survival::KaplanMeier::new(data.outcome().survival().unwrap()).at(0.7);
    assert!((survival.iter().sum::<f64>() / 240.0 - observed).abs() < 0.04);
    assert!(panel.with_horizon(99.0).err().unwrap().to_string().contains("outside the training times"));
}

#[test]
fn risks_that_foretold_nothing_give_everybody_about_the_same_survival() {
    let data = planted(OutcomeKind::Survival, (120, 300), 0.0, None);
    let recipe = recipe("size = 15\nmodel = 'cox:penalty=1'\n[[stages]]\nfilter = 'cox-score'");
    let spread = |shuffle| {
        let shuffled = data.with_shuffled_labels(Seed(shuffle));
        let (_, panel) = select_any(&shuffled, &request(recipe.clone()), &Toolbox::default()).unwrap();
        let survival = panel.predict(data.table()).unwrap().prognosis.unwrap().survival;
        fs_eval::stats::Summary::of(&survival).unwrap().sd.unwrap()
    };
    // One shuffle in several foretells something by luck.
    let spreads = Vec::from_iter((0..10).map(spread));
    assert!(spreads.iter().sum::<f64>() / 10.0 < 0.05, "{spreads:?}");
}

#[test]
fn zero_times_and_heavy_ties_work() {
    let data = planted(OutcomeKind::Survival, (120, 20), 1.5, None);
    let mut survival = data.outcome().survival().unwrap().clone();
    survival.time.iter_mut().for_each(|time| *time = (2.0 * *time).floor());
    let data = Dataset::with_outcome(data.table().clone(), Outcome::Survival(survival)).unwrap();
    let (answer, _) =
        select_any(&data, &Request { details: true, ..request(auto()) }, &Toolbox::default()).unwrap();
    assert!(headline(answer).interval.low > 0.5);
}

#[test]
fn parts_made_for_another_outcome_are_refused_by_name() {
    for (toml, kind, part) in [
        ("model = 'knn'", OutcomeKind::Survival, "the model `knn`"),
        ("model = 'cox'", OutcomeKind::Classes, "the model `cox`"),
        ("[[stages]]\nfilter = 'anova'", OutcomeKind::Number, "the filter `anova`"),
        ("balance = 'smote'", OutcomeKind::Number, "balancing"),
        ("horizon = 5", OutcomeKind::Classes, "a horizon"),
    ] {
        assert!(
            recipe(toml).resolve(&Toolbox::default(), kind).unwrap_err().to_string().contains(part),
            "{toml}"
        );
    }
}
