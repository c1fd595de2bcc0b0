//! Dense layers, and the forward and backward pass over one batch.

use fs_core::math::{exp, ln};
use fs_core::simd::*;
use fs_core::{Stream, vectorized};
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::activation::{Activation, SATURATED};
use super::grid::{Grid, flush};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Network {
    pub activation: Activation,
    /// For each layer, a row of weights for each input, and then a row of biases.
    pub layers: Vec<Grid>,
}

impl Network {
    /// Glorot-uniform weights and zero biases. `widths` runs from the inputs to the outputs.
    pub fn random(widths: &[usize], activation: Activation, stream: &mut Stream) -> Self {
        let layer = |&[inputs, outputs]: &[usize; 2]| {
            let (mut layer, limit) =
                (Grid::zeros(inputs + 1, outputs), (6.0 / (inputs + outputs) as f32).sqrt());
            for input in 0..inputs {
                layer.row_mut(input).fill_with(|| limit * (2.0 * stream.random::<f32>() - 1.0));
            }
            layer
        };
        Self { activation, layers: widths.array_windows().map(layer).collect() }
    }

    /// Two classes share one output: the log odds of the second.
    pub fn n_outputs(n_classes: usize) -> usize {
        if n_classes == 2 { 1 } else { n_classes }
    }

    /// Whether each layer takes what the one before gives, and the last suits `n_classes`.
    pub fn is_connected(&self, n_classes: usize) -> bool {
        self.layers.array_windows().all(|[before, after]| before.width + 1 == after.height)
            && self.layers.last().is_some_and(|last| last.width == Self::n_outputs(n_classes))
    }

    pub fn is_finite(&self) -> bool {
        let is_finite = |layer: &Grid| {
            layer.top(layer.height).as_flattened().iter().fold(true, |all, weight| all & weight.is_finite())
        };
        self.layers.iter().all(is_finite)
    }
}

/// The values of one batch on its way through a network.
pub(super) struct Pass {
    /// The inputs, and then each layer's outputs; rows by units.
    signals: Vec<Grid>,
    /// Classes by rows, like `probabilities`, so that the softmax has rows in its lanes.
    logits: Grid,
    probabilities: Grid,
    /// For each row, its top logit and the logarithm of its softmax's denominator.
    scales: Grid,
}

impl Pass {
    pub fn new(network: &Network, n_classes: usize, max_rows: usize) -> Self {
        let widths = std::iter::once(network.layers[0].height - 1)
            .chain(network.layers.iter().map(|layer| layer.width));
        Self {
            signals: widths.map(|width| Grid::zeros(max_rows, width)).collect(),
            logits: Grid::zeros(n_classes, max_rows),
            probabilities: Grid::zeros(n_classes, max_rows),
            scales: Grid::zeros(2, max_rows),
        }
    }

    /// Runs these rows of `inputs` through `network`.
    pub fn forward(&mut self, network: &Network, inputs: &Grid, rows: &[usize]) {
        vectorized!(simd => self.propagate(simd, network, inputs, rows));
    }

    /// The probability of each class for one row of the batch.
    pub fn probabilities(&self, row: usize) -> impl Iterator<Item = f32> {
        (0..self.probabilities.height).map(move |class| self.probabilities.row(class)[row])
    }

    /// The first class with the top logit.
    pub fn label(&self, row: usize) -> usize {
        let is_top = |class: usize| self.logits.row(class)[row] == self.scales.row(0)[row];
        (0..self.logits.height).rfold(0, |first, class| if is_top(class) { class } else { first })
    }

    /// The summed cross-entropy of rows with these `labels`, and how many of them are classified rightly.
    pub fn tally(&self, labels: &[usize]) -> (f32, usize) {
        vectorized!(simd => {
            let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
            let (mut loss, mut correct) = (zero, zero);
            for (vector, labels) in labels.chunks(LANES).enumerate() {
                let mut truth = [-1.0; LANES];
                truth.iter_mut().zip(labels).for_each(|(truth, &label)| *truth = label as i32 as f32);
                let top = f32x16::from_slice(simd, &self.scales.padded_row(0)[vector]);
                let log_total = f32x16::from_slice(simd, &self.scales.padded_row(1)[vector]);
                let mut is_right = zero;
                // Downwards, so that the first class with the top logit has the last word.
                for class in (0..self.logits.height).rev() {
                    let logit = f32x16::from_slice(simd, &self.logits.padded_row(class)[vector]);
                    let is_true = f32x16::load_array(simd, truth).simd_eq(class as f32);
                    loss += is_true.select(top - logit + log_total, zero);
                    is_right = logit.simd_eq(top).select(is_true.select(one, zero), is_right);
                }
                correct += is_right;
            }
            (loss.reduce_sum(), correct.reduce_sum() as usize)
        })
    }

    #[inline(always)]
    fn propagate<S: Simd>(&mut self, simd: S, network: &Network, inputs: &Grid, rows: &[usize]) {
        for (position, &row) in rows.iter().enumerate() {
            for (target, source) in
                self.signals[0].padded_row_mut(position).iter_mut().zip(inputs.padded_row(row))
            {
                f32x16::from_slice(simd, source).store_slice(target);
            }
        }
        for (index, layer) in network.layers.iter().enumerate() {
            let (before, after) = self.signals.split_at_mut(index + 1);
            after[0].set_product(simd, &before[index], layer, rows.len());
            if index + 1 < network.layers.len() {
                for sums in after[0].top_mut(rows.len()) {
                    network.activation.apply(f32x16::from_slice(simd, sums)).store_slice(sums);
                }
            }
        }
        let outputs = &self.signals[network.layers.len()];
        let first_class = self.logits.height - outputs.width;
        for output in 0..outputs.width {
            for (row, logit) in self.logits.row_mut(first_class + output)[..rows.len()].iter_mut().enumerate()
            {
                *logit = outputs.row(row)[output];
            }
        }
        for vector in 0..rows.len().div_ceil(LANES) {
            self.softmax(simd, vector);
        }
    }

    #[inline(always)]
    fn softmax<S: Simd>(&mut self, simd: S, vector: usize) {
        /// Inputs far beyond the training rows can overflow; such logits are held here.
        const EXTREME: f32 = 1e30;
        let (mut top, mut total) = (f32x16::splat(simd, -EXTREME), f32x16::splat(simd, 0.0));
        for class in 0..self.logits.height {
            let logits = &mut self.logits.padded_row_mut(class)[vector];
            let held = f32x16::from_slice(simd, logits).max_precise(-EXTREME).min(EXTREME);
            held.store_slice(logits);
            top = top.max(held);
        }
        for class in 0..self.logits.height {
            let odds =
                exp((f32x16::from_slice(simd, &self.logits.padded_row(class)[vector]) - top).max(-SATURATED));
            odds.store_slice(&mut self.probabilities.padded_row_mut(class)[vector]);
            total += odds;
        }
        for class in 0..self.logits.height {
            let odds = &mut self.probabilities.padded_row_mut(class)[vector];
            (f32x16::from_slice(simd, odds) / total).store_slice(odds);
        }
        top.store_slice(&mut self.scales.padded_row_mut(0)[vector]);
        ln(total).store_slice(&mut self.scales.padded_row_mut(1)[vector]);
    }
}

/// The gradient of a batch's mean cross-entropy.
pub(super) struct Backward {
    /// Shaped like the network's layers.
    pub gradients: Vec<Grid>,
    /// For each layer, the derivative by each row's weighted sums.
    errors: Vec<Grid>,
    /// The weights of every layer but the first, outputs by inputs.
    transposed: Vec<Grid>,
}

impl Backward {
    pub fn new(network: &Network, max_rows: usize) -> Self {
        let layers = || network.layers.iter();
        Self {
            gradients: layers().map(|layer| Grid::zeros(layer.height, layer.width)).collect(),
            errors: layers().map(|layer| Grid::zeros(max_rows, layer.width)).collect(),
            transposed: layers().skip(1).map(|layer| Grid::zeros(layer.width, layer.height - 1)).collect(),
        }
    }

    /// Finds the gradients after a forward `pass` of rows with these `labels`.
    pub fn run(&mut self, network: &Network, pass: &Pass, labels: &[usize]) {
        vectorized!(simd => self.propagate(simd, network, pass, labels));
    }

    #[inline(always)]
    fn propagate<S: Simd>(&mut self, simd: S, network: &Network, pass: &Pass, labels: &[usize]) {
        let (n_rows, last) = (labels.len(), network.layers.len() - 1);
        let (errors, share) = (&mut self.errors[last], 1.0 / n_rows as f32);
        for (output, class) in (pass.logits.height - errors.width..pass.logits.height).enumerate() {
            for (row, (probability, &label)) in pass.probabilities.row(class).iter().zip(labels).enumerate() {
                errors.row_mut(row)[output] = share * (probability - f32::from(u8::from(label == class)));
            }
        }
        for index in (1..=last).rev() {
            let (before, after) = self.errors.split_at_mut(index);
            let (errors, transposed) = (&mut before[index - 1], &mut self.transposed[index - 1]);
            transposed.set_transposed(simd, &network.layers[index]);
            errors.set_product(simd, &after[0], transposed, n_rows);
            for (errors, outputs) in errors.top_mut(n_rows).iter_mut().zip(pass.signals[index].top(n_rows)) {
                let slope = network.activation.slope(f32x16::from_slice(simd, outputs));
                flush(f32x16::from_slice(simd, errors) * slope).store_slice(errors);
            }
        }
        for ((gradients, inputs), errors) in self.gradients.iter_mut().zip(&pass.signals).zip(&self.errors) {
            gradients.set_transposed_product(simd, inputs, errors, n_rows);
        }
    }
}

#[cfg(test)]
mod tests {
    use fs_core::Seed;

    use super::*;

    /// The mean cross-entropy in double precision, with one weight (layer, input, unit) moved by `shift`.
    fn plain_loss(network: &Network, inputs: &Grid, labels: &[usize], moved: [usize; 3], shift: f64) -> f64 {
        let activate = |sum: f64| match network.activation {
            Activation::Relu => sum.max(0.0),
            Activation::Tanh => sum.tanh(),
            Activation::Sigmoid => 1.0 / (1.0 + (-sum).exp()),
            Activation::Linear => sum,
            Activation::HardSigmoid => (0.2 * sum + 0.5).clamp(0.0, 1.0),
        };
        let row_loss = |(row, &label): (usize, &usize)| {
            let mut values: Vec<f64> = inputs.row(row).iter().map(|&value| value.into()).collect();
            for (index, layer) in network.layers.iter().enumerate() {
                if index > 0 {
                    values.iter_mut().for_each(|value| *value = activate(*value));
                }
                values.push(1.0);
                let weight = |input, unit: usize| {
                    f64::from(layer.row(input)[unit])
                        + if [index, input, unit] == moved { shift } else { 0.0 }
                };
                let sum =
                    |unit| values.iter().enumerate().map(|(input, value)| value * weight(input, unit)).sum();
                values = (0..layer.width).map(sum).collect();
            }
            if values.len() == 1 {
                values.insert(0, 0.0);
            }
            values.iter().map(|logit| logit.exp()).sum::<f64>().ln() - values[label]
        };
        labels.iter().enumerate().map(row_loss).sum::<f64>() / labels.len() as f64
    }

    #[test]
    fn gradients_match_finite_differences() {
        const ROWS: usize = 11;
        const SHIFT: f64 = 1e-7;
        let mut stream = Seed(1).stream();
        let mut inputs = Grid::zeros(ROWS, 9);
        (0..ROWS).for_each(|row| inputs.row_mut(row).fill_with(|| stream.random_range(-4.0..4.0)));
        for ((name, activation), n_classes) in
            Activation::NAMES.into_iter().flat_map(|named| [(named, 2), (named, 3)])
        {
            let network =
                Network::random(&[9, 18, 8, Network::n_outputs(n_classes)], activation, &mut stream);
            let labels = Vec::from_iter((0..ROWS).map(|row| row % n_classes));
            let (mut pass, mut backward) = (Pass::new(&network, n_classes, 16), Backward::new(&network, 16));
            pass.forward(&network, &inputs, &Vec::from_iter(0..ROWS));
            backward.run(&network, &pass, &labels);
            let loss = |moved, shift| plain_loss(&network, &inputs, &labels, moved, shift);
            let (total, correct) = pass.tally(&labels);
            assert_eq!(correct, (0..ROWS).filter(|&row| pass.label(row) == labels[row]).count());
            assert!((f64::from(total) / ROWS as f64 - loss([0; 3], 0.0)).abs() < 1e-5, "{name}");
            for (layer, gradients) in backward.gradients.iter().enumerate() {
                for input in 0..gradients.height {
                    for (unit, &gradient) in gradients.row(input).iter().enumerate() {
                        let moved = [layer, input, unit];
                        let slope = (loss(moved, SHIFT) - loss(moved, -SHIFT)) / (2.0 * SHIFT);
                        assert!(
                            (slope - f64::from(gradient)).abs() < 1e-5,
                            "{name} {moved:?}: {gradient}, not {slope}"
                        );
                    }
                }
            }
        }
    }
}
