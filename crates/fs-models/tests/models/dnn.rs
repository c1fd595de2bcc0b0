//! The dense network. Its gradients and its optimisers' formulas are checked beside their code.

use fs_core::Seed;
use serde_json::json;

use crate::fits::CASES;
use crate::support::*;

#[test]
fn training_reaches_scikit_learns_loss_within_the_spread_over_seeds() {
    for case in CASES.iter() {
        let train = &case.standardised_train;
        case.record.network.assert_matches(&case.record.data, |seed| {
            let prediction =
                model("dnn:rate=0.001,epochs=10").fit(train, Seed(seed)).unwrap().predict(train.matrix());
            let loss =
                |(row, &label): (usize, &usize)| -f64::from(prediction.probabilities[[row, label]]).ln();
            train.labels().iter().enumerate().map(loss).sum::<f64>() / train.n_rows() as f64
        });
    }
}

#[test]
fn every_activation_learns_with_every_optimizer() {
    let train = planted(90, 6, 3, 2.0, 1);
    let optimizers = [
        ("sgd", 0.3),
        ("adam", 0.02),
        ("rmsprop", 0.01),
        ("adagrad", 0.3),
        ("adadelta", 5.0),
        ("adamax", 0.03),
    ];
    for activation in ["relu", "tanh", "sigmoid", "linear", "hard_sigmoid"] {
        for (optimizer, rate) in optimizers {
            let spec = format!(
                "dnn:activation={activation},optimizer={optimizer},rate={rate},momentum=0.4,batch=16,epochs=30"
            );
            let fitted = model(&spec).fit(&train, Seed(1)).unwrap();
            let history = fitted.history();
            assert_eq!(history.len(), 30);
            assert!(history[29].0 < 0.3 * history[0].0 && history[29].1 > 0.95, "{spec}: {history:?}");
        }
    }
}

#[test]
fn layers_widen_by_two_units_twice() {
    let saved =
        model("dnn:layers=4,width=20,epochs=1").fit(&planted(10, 3, 2, 1.0, 2), Seed(1)).unwrap().save();
    let layers: Vec<Vec<Vec<f32>>> = serde_json::from_value(saved["network"]["layers"].clone()).unwrap();
    assert_eq!(Vec::from_iter(layers.iter().map(|layer| layer[0].len())), [20, 22, 24, 24, 1]);
}

#[test]
fn divergence_is_an_error_with_advice_unless_a_guess_is_asked_for() {
    let train = mapped(&planted(40, 4, 2, 0.2, 3), |value| value * 1e4);
    let error = model("dnn:activation=linear,optimizer=sgd,rate=0.3").fit(&train, Seed(1)).err().unwrap();
    assert!(
        error.to_string().starts_with("the network diverged in epoch") && error.to_string().contains("help:"),
        "{error}"
    );
    let guess =
        model("dnn:activation=linear,optimizer=sgd,rate=0.3,diverged=guess").fit(&train, Seed(1)).unwrap();
    assert!(
        guess.history().len() < 100
            && guess.predict(train.matrix()).probabilities.iter().all(|p| p.is_finite())
    );
}

#[test]
fn a_damaged_network_is_refused() {
    let saved = model("dnn:epochs=1").fit(&planted(10, 3, 2, 1.0, 4), Seed(1)).unwrap().save();
    let damages = [
        ("/classes", json!([0, 2])),
        ("/network/layers", json!([])),
        ("/network/layers/1", json!([[1.0]])),
        ("/network/layers/0/1", json!([1.0])),
    ];
    for (pointer, value) in damages {
        let mut damaged = saved.clone();
        *damaged.pointer_mut(pointer).unwrap() = value;
        assert!(model("dnn").load(&damaged).is_err(), "{pointer}");
    }
}
