//! A dense neural network, trained on the mean cross-entropy of reshuffled batches.
//!
//! The study that proposes it gives the layers' widths and the lists of settings; the rest follows Keras.

mod activation;
mod grid;
mod network;
mod optimizer;

use fs_core::{Entry, Seed, Settings};
use fs_data::{Matrix, Samples};
use ndarray::Array2;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

pub use self::activation::Activation;
use self::grid::Grid;
use self::network::{Backward, Network, Pass};
pub use self::optimizer::StepRule;
use self::optimizer::{Optimizer, Schedule};
use crate::model::require_classes;
use crate::present::Present;
use crate::stored::require;
use crate::weights::Weights;
use crate::{Abilities, Classifier, FitError, Model, Prediction, Workload};

pub(crate) const ENTRY: Entry<dyn Model> = Entry {
    name: "dnn",
    summary: "Dense neural network",
    citation: "Rumelhart, Hinton and Williams (1986), Nature 323, 533-536",
    reconstruction: false,
    params: Dnn::PARAMS,
    build: |params| Ok(Box::new(Dnn::from_params(params)?)),
};

/// Rows that are predicted at once.
const PREDICTION_BATCH: usize = 64;

fs_core::settings! {
    /// A dense neural network.
    pub struct Dnn {
        /// hidden layers
        layers: usize = 2 => 1..=64,
        /// units in the first hidden layer; the second has 2 more, later ones 4 more
        width: usize = 14 => 1..=2048,
        /// relu, tanh, sigmoid, linear or hard_sigmoid
        activation: Activation = "relu" => Activation::NAMES,
        /// sgd, adam, rmsprop, adagrad, adadelta or adamax
        optimizer: StepRule = "adam" => StepRule::NAMES,
        /// learning rate
        rate: f32 = 0.01 => 1e-9..=100.0,
        /// momentum of sgd and rmsprop; the others ignore it
        momentum: f32 = 0 => 0.0..=0.999,
        /// rows in each step
        batch: usize = 32 => 1..=1_000_000,
        /// passes over the training rows
        epochs: usize = 100 => 1..=1_000_000,
        /// if training diverges: `fail`, or `guess` with an untrained network
        diverged: Divergence = "fail" => [("fail", Divergence::Fail), ("guess", Divergence::Guess)],
    }
}

/// What becomes of a network whose training diverges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Divergence {
    /// The fit is an error.
    Fail,
    /// An untrained network stands in, so that a study counts the run against the method.
    Guess,
}

impl Model for Dnn {
    fn abilities(&self) -> Abilities {
        Weights::None.abilities()
    }

    fn cost(&self, work: Workload) -> f64 {
        work.fits * self.epochs as f64 * work.trained() * 50.0
    }

    fn fit(&self, train: &Samples, seed: Seed) -> Result<Box<dyn Classifier>, FitError> {
        require_classes(train)?;
        self.check()?;
        let Present { n_classes, classes, labels, .. } = Present::new(train, Weights::None);
        let inputs = Grid::of(train.matrix(), 0..train.n_rows());
        let hidden = Vec::from_iter((0..self.layers).map(|layer| self.width + 2 * layer.min(2)));
        let widths = [&[inputs.width], &hidden[..], &[Network::n_outputs(classes.len())]].concat();
        let mut stream = seed.stream();
        let mut trainer = Trainer::new(
            self,
            Network::random(&widths, self.activation, &mut stream),
            classes.len(),
            labels.len(),
        );
        let (mut order, mut history) = (Vec::from_iter(0..labels.len()), Vec::with_capacity(self.epochs));
        for epoch in 1..=self.epochs {
            order.shuffle(&mut stream);
            let (loss, accuracy) = trainer.epoch(&inputs, &labels, &order);
            if !loss.is_finite() || !trainer.network.is_finite() {
                if self.diverged == Divergence::Fail {
                    return Err(FitError::Diverged { epoch });
                }
                trainer.network = Network::random(&widths, self.activation, &mut stream);
                break;
            }
            history.push((loss, accuracy));
        }
        Ok(Box::new(Trained { n_classes, classes, network: trainer.network, history }))
    }

    fn load(&self, saved: &serde_json::Value) -> Result<Box<dyn Classifier>, serde_json::Error> {
        let trained = Trained::deserialize(saved)?;
        let Trained { n_classes, classes, network, .. } = &trained;
        require(!classes.is_empty() && classes.iter().all(|class| class < n_classes), "classes that exist")?;
        require(
            network.is_connected(classes.len()) && network.is_finite(),
            "finite layers that fit together",
        )?;
        Ok(Box::new(trained))
    }
}

/// A network in training.
struct Trainer {
    network: Network,
    batch: usize,
    pass: Pass,
    backward: Backward,
    optimizer: Optimizer,
}

impl Trainer {
    fn new(dnn: &Dnn, network: Network, n_classes: usize, n_rows: usize) -> Self {
        let batch = dnn.batch.min(n_rows.max(1));
        Self {
            batch,
            pass: Pass::new(&network, n_classes, batch),
            backward: Backward::new(&network, batch),
            optimizer: Optimizer::new(Schedule::new(dnn.optimizer, dnn.rate, dnn.momentum), &network.layers),
            network,
        }
    }

    /// Learns from the rows in this `order`. Returns their loss and accuracy, each taken before its step.
    fn epoch(&mut self, inputs: &Grid, labels: &[usize], order: &[usize]) -> (f32, f32) {
        let labels = Vec::from_iter(order.iter().map(|&row| labels[row]));
        let (mut loss, mut correct) = (0.0, 0);
        for (rows, labels) in order.chunks(self.batch).zip(labels.chunks(self.batch)) {
            self.pass.forward(&self.network, inputs, rows);
            let (batch_loss, batch_correct) = self.pass.tally(labels);
            (loss, correct) = (loss + f64::from(batch_loss), correct + batch_correct);
            self.backward.run(&self.network, &self.pass, labels);
            self.optimizer.step(&mut self.network.layers, &self.backward.gradients);
        }
        ((loss / order.len() as f64) as f32, correct as f32 / order.len() as f32)
    }
}

#[derive(Serialize, Deserialize)]
struct Trained {
    n_classes: usize,
    /// The classes that had training rows, which the network numbers from 0.
    classes: Vec<usize>,
    network: Network,
    history: Vec<(f32, f32)>,
}

impl Classifier for Trained {
    fn predict(&self, rows: &Matrix) -> Prediction {
        let mut labels = Vec::with_capacity(rows.n_rows());
        let mut probabilities = Array2::zeros((rows.n_rows(), self.n_classes));
        let mut pass = Pass::new(&self.network, self.classes.len(), PREDICTION_BATCH.min(rows.n_rows()));
        let in_order = Vec::from_iter(0..PREDICTION_BATCH);
        for first in (0..rows.n_rows()).step_by(PREDICTION_BATCH) {
            let inputs = Grid::of(rows, first..rows.n_rows().min(first + PREDICTION_BATCH));
            pass.forward(&self.network, &inputs, &in_order[..inputs.height]);
            for row in 0..inputs.height {
                labels.push(self.classes[pass.label(row)]);
                for (&class, probability) in self.classes.iter().zip(pass.probabilities(row)) {
                    probabilities[[first + row, class]] = probability;
                }
            }
        }
        Prediction { labels, probabilities }
    }

    fn shape(&self) -> Option<(usize, usize)> {
        Some((self.network.layers[0].height.saturating_sub(1), self.n_classes))
    }

    fn save(&self) -> serde_json::Value {
        serde_json::json!(self)
    }

    /// The sum of the squared weights that leave each input.
    fn importances(&self) -> Option<Vec<f64>> {
        let first = &self.network.layers[0];
        let squares = |input: usize| first.row(input).iter().map(|&weight| f64::from(weight).powi(2)).sum();
        Some((0..first.height - 1).map(squares).collect())
    }

    fn history(&self) -> &[(f32, f32)] {
        &self.history
    }
}
