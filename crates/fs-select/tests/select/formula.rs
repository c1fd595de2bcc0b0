//! A panel's formula, worked out here in plain arithmetic, gives what the panel predicts.

use fs_data::{Planted, Term};
use fs_select::formula::{Ending, Sum};
use fs_select::{Assess, OutcomeKind, Recipe, Request, Scale, Seed, Toolbox, select_any};

fn add_up(sum: &Sum, value: impl Fn(usize) -> f64) -> f64 {
    let points = sum.terms.iter().enumerate().map(|(place, term)| {
        let &Term::Number { curve, weight, .. } = term else { panic!("these tables have no categories") };
        let x = curve.unit.map_or(value(place), |unit| (value(place) / unit).asinh());
        let u = (x - curve.centre) / curve.width;
        weight * if curve.clips { u / (1.0 + u * u).sqrt() } else { u }
    });
    sum.intercept + points.sum::<f64>()
}

#[test]
fn every_linear_model_is_written_out_rightly_on_every_scale() {
    let classifiers = ["lda", "logistic", "logistic:weights=balanced", "svm:kernel=linear"];
    let models = classifiers.map(|model| (OutcomeKind::Classes, model));
    for (kind, model) in
        models.into_iter().chain([(OutcomeKind::Number, "ridge"), (OutcomeKind::Survival, "cox")])
    {
        for scale in [Scale::Soft, Scale::Standard, Scale::MinMax, Scale::Robust, Scale::None] {
            let source = Planted { samples: 41, features: 4, informative: 2, effect: 0.7, classes: 2 };
            let data = source.generate_for(kind, None, Seed(5)).unwrap();
            let skewed = fs_data::Table::from_array(data.table().values().mapv(f64::exp)).unwrap();
            let data = data.with_table(skewed).unwrap();
            let metric = (kind == OutcomeKind::Classes).then_some(fs_select::Metric::BalancedAccuracy);
            let recipe =
                Recipe { model: model.parse().ok(), scale: Some(scale), metric, ..Recipe::default() };
            let request = Request { assess: Assess::Skip, ..Request::new(recipe) };
            let panel = select_any(&data, &request, &Toolbox::default()).unwrap().1;
            let (formula, predictions) = (panel.formula().unwrap(), panel.predict(data.table()).unwrap());
            for row in 0..source.samples {
                let sum = add_up(&formula.sums[0], |place| data.table().column(place)[row]);
                let wanted = predictions.scores.get(row).or(predictions.values.get(row)).unwrap();
                assert!(
                    (sum - wanted).abs() < 1e-4 * (1.0 + sum.abs()),
                    "{model}, {scale}: {sum}, not {wanted}"
                );
                if let Ending::Survival { baseline, slope, .. } = formula.ending {
                    let survival = predictions.prognosis.as_ref().unwrap().survival[row];
                    assert!((baseline.powf((slope * sum).exp()) - survival).abs() < 1e-4);
                }
            }
        }
    }
}

#[test]
fn a_model_that_is_not_linear_has_no_formula() {
    let data = Planted::default().generate(Seed(1)).unwrap();
    for recipe in [Recipe::from_toml("model = 'knn'").unwrap(), Recipe::preset("pairs").unwrap()] {
        let request = Request { assess: Assess::Skip, ..Request::new(recipe) };
        assert_eq!(select_any(&data, &request, &Toolbox::default()).unwrap().1.formula(), None);
    }
}
