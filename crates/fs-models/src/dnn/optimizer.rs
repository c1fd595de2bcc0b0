//! Rules that turn gradients into steps, with Keras's constants.

use fs_core::simd::*;
use fs_core::vectorized;

use super::grid::{Grid, flush};

const EPSILON: f32 = 1e-7;
/// How much of the running mean of gradients, and of their size, Adam and Adamax keep at each step.
const MEAN_DECAY: f32 = 0.9;
const SIZE_DECAY: f32 = 0.999;

/// How a network turns gradients into steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the rules are known by these names")]
pub enum StepRule {
    Sgd,
    Adam,
    RmsProp,
    Adagrad,
    Adadelta,
    Adamax,
}

impl StepRule {
    pub(super) const NAMES: [(&str, Self); 6] = [
        ("sgd", Self::Sgd),
        ("adam", Self::Adam),
        ("rmsprop", Self::RmsProp),
        ("adagrad", Self::Adagrad),
        ("adadelta", Self::Adadelta),
        ("adamax", Self::Adamax),
    ];
}

/// A rule with its settings, and how far it has come.
#[derive(Clone, Copy)]
pub(super) struct Schedule {
    rule: StepRule,
    rate: f32,
    momentum: f32,
    /// The shares of the two running means that are still their starting zeros.
    mean_bias: f32,
    size_bias: f32,
}

impl Schedule {
    pub fn new(rule: StepRule, rate: f32, momentum: f32) -> Self {
        Self { rule, rate, momentum, mean_bias: 1.0, size_bias: 1.0 }
    }

    fn advance(&mut self) {
        // Below this a bias no longer shows in `1 - bias`.
        const SPENT: f32 = 1e-9;
        self.mean_bias = (self.mean_bias * MEAN_DECAY).max(SPENT);
        self.size_bias = (self.size_bias * SIZE_DECAY).max(SPENT);
    }

    /// What to subtract from a weight. `motion` remembers past steps or gradients, and `size` their scale.
    #[inline(always)]
    fn step<S: Simd>(self, gradient: f32x16<S>, motion: &mut f32x16<S>, size: &mut f32x16<S>) -> f32x16<S> {
        let (square, unbiased_rate) = (gradient * gradient, self.rate / (1.0 - self.mean_bias));
        match self.rule {
            StepRule::Sgd => {
                *motion = motion.mul_add(self.momentum, gradient * self.rate);
                *motion
            }
            StepRule::RmsProp => {
                *size = blend(*size, square, 0.9);
                *motion = motion.mul_add(self.momentum, gradient * self.rate / (*size + EPSILON).sqrt());
                *motion
            }
            StepRule::Adagrad => {
                const STARTING_SIZE: f32 = 0.1;
                *size += square;
                gradient * self.rate / (*size + (STARTING_SIZE + EPSILON)).sqrt()
            }
            StepRule::Adadelta => {
                *size = blend(*size, square, 0.95);
                let step = gradient * ((*motion + EPSILON) / (*size + EPSILON)).sqrt();
                *motion = blend(*motion, step * step, 0.95);
                step * self.rate
            }
            StepRule::Adam => {
                (*motion, *size) = (blend(*motion, gradient, MEAN_DECAY), blend(*size, square, SIZE_DECAY));
                *motion * unbiased_rate / ((*size * (1.0 - self.size_bias).recip()).sqrt() + EPSILON)
            }
            StepRule::Adamax => {
                (*motion, *size) =
                    (blend(*motion, gradient, MEAN_DECAY), (*size * SIZE_DECAY).max(gradient.abs()));
                *motion * unbiased_rate / (*size + EPSILON)
            }
        }
    }

    #[inline(always)]
    fn update<S: Simd>(
        self,
        simd: S,
        weights: &mut Grid,
        gradients: &Grid,
        [motions, sizes]: &mut [Grid; 2],
    ) {
        /// Its root is nothing beside `EPSILON`, and it is far from subnormal.
        const LEAST_SIZE: f32 = 1e-30;
        let height = weights.height;
        let states = motions.top_mut(height).iter_mut().zip(sizes.top_mut(height));
        for ((weights, gradients), (motions, sizes)) in
            weights.top_mut(height).iter_mut().zip(gradients.top(height)).zip(states)
        {
            let (mut motion, mut size) = (f32x16::from_slice(simd, motions), f32x16::from_slice(simd, sizes));
            let step = self.step(flush(f32x16::from_slice(simd, gradients)), &mut motion, &mut size);
            (f32x16::from_slice(simd, weights) - step).store_slice(weights);
            flush(motion).store_slice(motions);
            size.max(LEAST_SIZE).store_slice(sizes);
        }
    }
}

/// One step of a running mean that keeps `decay` of its past.
#[inline(always)]
fn blend<S: Simd>(mean: f32x16<S>, value: f32x16<S>, decay: f32) -> f32x16<S> {
    mean.mul_add(decay, value * (1.0 - decay))
}

/// A schedule with its memory of every weight.
pub(super) struct Optimizer {
    schedule: Schedule,
    states: Vec<[Grid; 2]>,
}

impl Optimizer {
    pub fn new(schedule: Schedule, layers: &[Grid]) -> Self {
        let state = |layer: &Grid| [(); 2].map(|()| Grid::zeros(layer.height, layer.width));
        Self { schedule, states: layers.iter().map(state).collect() }
    }

    pub fn step(&mut self, layers: &mut [Grid], gradients: &[Grid]) {
        self.schedule.advance();
        let schedule = self.schedule;
        for ((layer, gradients), state) in layers.iter_mut().zip(gradients).zip(&mut self.states) {
            vectorized!(simd => schedule.update(simd, layer, gradients, state));
        }
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    /// The published formulas in double precision: the weight after these gradients, from zero.
    fn by_formula(rule: StepRule, gradients: &[f64], rate: f64, momentum: f64) -> f64 {
        let (mut weight, mut v, mut s, e) =
            (0.0, 0.0, if rule == StepRule::Adagrad { 0.1 } else { 0.0_f64 }, 1e-7);
        for (&g, k) in gradients.iter().zip(1..) {
            s = match rule {
                StepRule::Sgd => 0.0,
                StepRule::RmsProp => 0.9 * s + 0.1 * g * g,
                StepRule::Adagrad => s + g * g,
                StepRule::Adadelta => 0.95 * s + 0.05 * g * g,
                StepRule::Adam => 0.999 * s + 0.001 * g * g,
                StepRule::Adamax => g.abs().max(0.999 * s),
            };
            let (delta, mean) = (g * f64::sqrt(v + e) / (s + e).sqrt(), 0.9 * v + 0.1 * g);
            let unbiased = mean / (1.0 - 0.9_f64.powi(k));
            v = match rule {
                StepRule::Sgd => momentum * v - rate * g,
                StepRule::RmsProp => momentum * v - rate * g / (s + e).sqrt(),
                StepRule::Adadelta => 0.95 * v + 0.05 * delta * delta,
                _ => mean,
            };
            weight += match rule {
                StepRule::Sgd | StepRule::RmsProp => v,
                StepRule::Adagrad => -rate * g / (s + e).sqrt(),
                StepRule::Adadelta => -rate * delta,
                StepRule::Adam => -rate * unbiased / ((s / (1.0 - 0.999_f64.powi(k))).sqrt() + e),
                StepRule::Adamax => -rate * unbiased / (s + e),
            };
        }
        weight
    }

    /// The weight and its two states after these gradients.
    fn stepped(rule: StepRule, gradients: impl Iterator<Item = f32>) -> [f32; 3] {
        let (mut layers, mut gradient) = ([Grid::zeros(1, 1)], [Grid::zeros(1, 1)]);
        let mut optimizer = Optimizer::new(Schedule::new(rule, 0.1, 0.6), &layers);
        for value in gradients {
            gradient[0].row_mut(0)[0] = value;
            optimizer.step(&mut layers, &gradient);
        }
        [&layers[0], &optimizer.states[0][0], &optimizer.states[0][1]].map(|grid| grid.row(0)[0])
    }

    #[test]
    fn every_rule_follows_its_formula() {
        let gradients = [0.5, -0.125, 2.0, 0.0, 0.75];
        for (_, rule) in StepRule::NAMES {
            let [weight, ..] = stepped(rule, gradients.iter().map(|&gradient| gradient as f32));
            assert_relative_eq!(
                f64::from(weight),
                by_formula(rule, &gradients, 0.1, 0.6),
                max_relative = 1e-4
            );
        }
    }

    #[test]
    fn the_state_of_a_dead_unit_never_becomes_subnormal() {
        for (name, rule) in StepRule::NAMES {
            let state = stepped(rule, std::iter::once(1.0).chain([0.0; 3000]));
            assert!(!state.iter().any(|value| value.is_subnormal()), "{name}: {state:?}");
        }
    }
}
