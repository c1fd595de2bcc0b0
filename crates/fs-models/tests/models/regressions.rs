//! Cox and ridge regression, and unpenalised covariates, against `witness/regressions.py`.

use fs_models::*;
use ndarray::Array2;

use crate::support::{all_columns, random_folds};

const COX: Cox = Cox { penalty: Some(3.0) };
const RIDGE: Ridge = Ridge { penalty: Some(3.0) };
const N_FREE: usize = 2;

struct Recorded(serde_json::Value);

impl Recorded {
    /// A tall case, one with heavy ties and zero times, and a wide one.
    fn all() -> Vec<Self> {
        let cases: Vec<_> = serde_json::from_str(include_str!("../witness/regressions.json")).unwrap();
        cases.into_iter().map(Self).collect()
    }

    fn get<T: serde::de::DeserializeOwned>(&self, name: &str) -> Vec<T> {
        serde_json::from_value(self.0[name].clone()).unwrap()
    }

    fn with(&self, outcome: Outcome) -> Samples {
        let rows: Vec<Vec<f64>> = self.get("x");
        let values = Array2::from_shape_vec((rows.len(), rows[0].len()), rows.concat()).unwrap();
        Samples::with_outcome(Matrix::from_array(values.view()), outcome)
    }

    fn survival(&self) -> Samples {
        self.with(Outcome::Survival(Survival { time: self.get("time"), event: self.get("event") }))
    }

    fn numbers(&self) -> Samples {
        self.with(Outcome::Numbers(self.get("number")))
    }
}

#[track_caller]
fn assert_close(ours: impl IntoIterator<Item = f64>, theirs: &[f64]) {
    let ours = Vec::from_iter(ours);
    let is_close = |(a, b): (&f64, &f64)| (a - b).abs() < 2e-4 * b.abs().max(1.0);
    assert!(ours.len() == theirs.len() && ours.iter().zip(theirs).all(is_close), "{ours:?}\n{theirs:?}");
}

#[test]
fn cox_has_the_recorded_weights_survival_and_standard_errors() {
    for case in Recorded::all() {
        let samples = case.survival();
        let equation = Regression::fit(&COX, &samples).unwrap();
        assert_close(equation.weights.clone(), &case.get("cox"));
        let risks = equation.predict(samples.matrix());
        assert_close([risks.iter().sum()], &[0.0]);
        for (risk, chances) in risks.iter().zip(case.get::<Vec<f64>>("survival")) {
            assert_close([0.5, 2.0, 4.0].map(|time| equation.survival(*risk, time)), &chances);
        }
        assert_eq!(serde_json::from_value::<Equation>(serde_json::json!(equation)).unwrap(), equation);
        let ratios = hazard_ratios(&samples.select_features(&[0, 1, 2, 3])).unwrap();
        assert_close(ratios.iter().map(|ratio| ratio.coefficient), &case.get("coefficients"));
        assert_close(ratios.iter().map(|ratio| ratio.standard_error), &case.get("standard_errors"));
    }
}

#[test]
fn ridge_has_the_recorded_predictions() {
    for case in Recorded::all() {
        let samples = case.numbers();
        assert_close(
            Regression::fit(&RIDGE, &samples).unwrap().predict(samples.matrix()),
            &case.get("ridge"),
        );
    }
}

#[test]
fn covariates_bear_no_penalty() {
    for case in Recorded::all() {
        let weights = |model: &dyn Regression, samples: Samples| {
            model.fit(&samples.with_covariates(N_FREE)).unwrap().weights
        };
        assert_close(weights(&COX, case.survival()), &case.get("cox_freed"));
        assert_close(weights(&RIDGE, case.numbers()), &case.get("ridge_freed"));
        let labels = case.get("number").into_iter().map(|number: f64| usize::from(number > 10.0)).collect();
        let samples = case.with(Outcome::Classes { labels, n_classes: 2 }).with_covariates(N_FREE);
        let fitted = Logistic { c: 1.0 / 3.0, ..Logistic::default() }.fit(&samples, Seed(1)).unwrap();
        let chances = fitted.predict(samples.matrix()).probabilities;
        assert_close(chances.column(1).iter().map(|&chance| chance.into()), &case.get("logistic_freed"));
    }
}

#[test]
fn score_tests_have_the_recorded_statistics() {
    for case in Recorded::all() {
        let statistics =
            |samples: Samples| score_tests(&samples).unwrap().into_iter().map(|test| test.statistic);
        assert_close(statistics(case.survival()), &case.get("scores"));
        assert_close(statistics(case.numbers()), &case.get("f"));
        let given_covariates = [vec![0.0; N_FREE], case.get("scores_freed")].concat();
        assert_close(statistics(case.survival().with_covariates(N_FREE)), &given_covariates);
    }
}

#[test]
fn the_elastic_net_has_the_recorded_paths() {
    for case in Recorded::all() {
        let (numbers, times) = (case.get::<f64>("number"), case.get::<f64>("time"));
        let classes = |cuts: &[f64]| {
            let labels = numbers.iter().map(|number| cuts.partition_point(|cut| cut <= number)).collect();
            Outcome::Classes { labels, n_classes: cuts.len() + 1 }
        };
        let time = times.iter().enumerate().map(|(row, time)| time + row as f64 * 1e-6).collect();
        let untied = Outcome::Survival(Survival { time, event: case.get("event") });
        let outcomes = [
            ("survival", untied),
            ("number", Outcome::Numbers(numbers.clone())),
            ("two", classes(&[10.0])),
            ("three", classes(&[9.5, 10.5])),
        ];
        for (mix, recorded) in [1.0, 0.5].into_iter().zip(case.get::<serde_json::Value>("paths")) {
            for (name, outcome) in &outcomes {
                let samples = case.with(outcome.clone());
                let path = ElasticNet { mix }.path(&samples, &[0.2, 0.1, 0.05]).unwrap();
                for (point, theirs) in path.iter().zip(Recorded(recorded.clone()).get::<Vec<f64>>(name)) {
                    let mut ours = Array2::zeros((samples.n_features(), point.weights.ncols()));
                    point
                        .columns
                        .iter()
                        .zip(point.weights.rows())
                        .for_each(|(&column, row)| ours.row_mut(column).assign(&row));
                    let gap =
                        ours.iter().zip(&theirs).map(|(a, b): (&f64, _)| (a - b).abs()).fold(0.0, f64::max);
                    assert!(
                        ours.len() == theirs.len() && gap < 2e-3,
                        "{name}, mix {mix}, penalty {}: {gap}",
                        point.penalty
                    );
                }
            }
        }
    }
}

/// How far the probabilities of a large table's fit lie from the exact ones, on average.
const LARGE_TABLES_GAP: f32 = 5e-3;

#[test]
fn a_large_sparse_table_is_fitted_as_its_dense_mirror_image_is() {
    // Columns count as sparse by their least value, so negating them forces the dense solver.
    let source = crate::support::planted(4200, 250, 10, 0.1, 1);
    let sparse = crate::support::mapped(&source, |value| value.max(0.85) * 10.0);
    let dense = crate::support::mapped(&sparse, |value| -value);
    let chances = |samples: &Samples| {
        Logistic::default().fit(samples, Seed(1)).unwrap().predict(samples.matrix()).probabilities
    };
    assert!((chances(&sparse) - chances(&dense)).abs().mean().unwrap() < LARGE_TABLES_GAP);
}

#[test]
fn a_large_table_of_repeated_columns_is_fitted_as_one_copy_of_each_is() {
    // Under a ridge penalty, 25 copies of a column at a fifth of its size are the same as the column.
    for classes in [2, 4, 7] {
        let narrow =
            crate::support::mapped(&crate::support::planted(1100, 21, classes, 0.5, 1), |value| value + 3.0);
        let copies = narrow.select_features(&Vec::from_iter((0..25 * 21).map(|column| column % 21)));
        let chances = |samples: &Samples| {
            Logistic::default().fit(samples, Seed(1)).unwrap().predict(samples.matrix()).probabilities
        };
        let gaps = chances(&narrow) - chances(&crate::support::mapped(&copies, |value| value / 5.0));
        assert!(gaps.abs().mean().unwrap() < LARGE_TABLES_GAP, "{classes} classes: {:?}", gaps.abs().mean());
    }
}

#[test]
fn a_large_ridge_fit_finds_slight_effects_beside_a_dominant_one_and_in_any_unit() {
    // With no noise and hardly any penalty, the weights are those that made the outcome.
    let source = crate::support::planted(640, 500, 2, 0.0, 1);
    let weight = |column: usize| if column == 0 { 1000.0 } else { f64::from(column <= 10) };
    for unit in [1.0, 1e-30] {
        let outcome =
            source.matrix().view().mapv(f64::from).dot(&ndarray::Array1::from_shape_fn(500, weight)) * unit;
        let samples = Samples::with_outcome(source.matrix().clone(), Outcome::Numbers(outcome.to_vec()));
        let fitted = Regression::fit(&Ridge { penalty: Some(1e-3) }, &samples).unwrap();
        let worst =
            (0..500).map(|column| (fitted.weights[column] / unit - weight(column)).abs()).fold(0.0, f64::max);
        assert!(worst < 0.1, "a weight is off by {worst} in units of {unit}");
    }
}

#[test]
fn a_validator_predicts_as_a_fit_of_each_fold() {
    for case in Recorded::all() {
        for (model, samples) in
            [(&Cox::default() as &dyn Regression, case.survival()), (&RIDGE, case.numbers())]
        {
            let samples = samples.with_covariates(N_FREE);
            let folds = random_folds(samples.n_rows(), 4, 3, 2, 1);
            for columns in [vec![0, 1], vec![0, 1, 4], vec![3, 5], all_columns(&samples)] {
                let refit = |fold: usize| {
                    let equation = model.fit(&samples.select(&folds.train(fold), &columns)).unwrap();
                    equation.predict(&samples.matrix().select(folds.test(fold), &columns))
                };
                let mut scores = vec![0.0; folds.n_held_out()];
                model.validator(&samples, &folds).predict(&columns, &mut scores).unwrap();
                assert_eq!(scores, Vec::from_iter((0..folds.n_folds()).flat_map(refit)));
            }
        }
    }
}

#[test]
fn awkward_columns_and_outcomes_give_finite_fits() {
    // A column that orders the times perfectly, its copy in huge units, a constant, and a full set of indicators.
    let value = |(row, column): (usize, usize)| {
        [row as f64, 1e6 * row as f64, 7.0, f64::from(row < 3), f64::from(row >= 3)][column]
    };
    let matrix = Matrix::from_array(Array2::from_shape_fn((40, 5), value).view());
    let times = Vec::from_iter((0..40).map(f64::from));
    let survival =
        |time: &[f64], event| Outcome::Survival(Survival { time: time.to_vec(), event: vec![event; 40] });
    let outcomes = [
        survival(&times, true),
        survival(&times, false),
        survival(&[0.0; 40], true),
        Outcome::Numbers(times.clone()),
        Outcome::Numbers(vec![0.1; 40]),
    ];
    for (outcome, n_free) in outcomes.iter().flat_map(|outcome| [(outcome, 0), (outcome, 2), (outcome, 5)]) {
        let samples = Samples::with_outcome(matrix.clone(), outcome.clone()).with_covariates(n_free);
        let model: &dyn Regression = if outcome.survival().is_some() { &COX } else { &RIDGE };
        let equation =
            model.fit(&samples).unwrap_or_else(|error| panic!("{n_free} free, {outcome:?}: {error}"));
        assert!(equation.predict(&matrix).iter().all(|score| score.is_finite()));
        assert_eq!(serde_json::from_value::<Equation>(serde_json::json!(equation)).unwrap(), equation);
        assert_eq!(ElasticNet::LASSO.entry_order(&samples, 5).unwrap().len(), 5 - n_free);
        assert!(score_tests(&samples).unwrap().iter().all(|test| test.statistic.is_finite()));
    }
}

#[test]
fn a_model_refuses_another_outcome_and_impossible_settings() {
    let case = &Recorded::all()[0];
    assert!(matches!(Regression::fit(&COX, &case.numbers()), Err(FitError::WrongOutcome { .. })));
    assert!(matches!(Knn::default().fit(&case.survival(), Seed(1)), Err(FitError::WrongOutcome { .. })));
    assert!(matches!(
        Regression::fit(&Cox { penalty: Some(-1.0) }, &case.survival()),
        Err(FitError::Setting(_))
    ));
    let (samples, folds) = (crate::support::planted(20, 3, 2, 1.0, 1), random_folds(20, 2, 2, 1, 1));
    let forest = RandomForest { trees: 0, ..RandomForest::default() };
    for model in [&Knn { k: 0 } as &dyn Model, &Svm { c: f64::NAN, ..Svm::default() }, &forest] {
        let out = OutOfFold { labels: &mut [0; 20], probabilities: None };
        assert!(matches!(
            model.validator(&samples, &folds, Seed(1)).scorer().predict(&[0], out),
            Err(FitError::Setting(_))
        ));
    }
}
