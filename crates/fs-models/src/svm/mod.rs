//! Support vector machines: one for each pair of classes, and a vote.
//!
//! The optimum is libsvm's, to its tolerance. Tables of ordinary size share one kernel matrix between all
//! pairs and folds ([`pairs`]). Tall ones are solved block by block ([`blocks`]) or, with the linear
//! kernel, in the primal, which also takes over when unscaled columns defeat the dual solver.

mod ballot;
mod blocks;
mod coefficient;
mod dual;
mod expansion;
mod face;
mod fitted;
mod kernel;
mod pairs;
mod smo;
mod validator;

use fs_core::{Entry, Seed, Settings, WordOr};
use fs_data::{Folds, Matrix, Samples};
use rayon::prelude::*;

use self::dual::{Dual, TOLERANCE, Unsolved};
use self::expansion::Expansion;
use self::fitted::Fitted;
use self::kernel::{Gram, Kernel, MAX_GRAM_ROWS, Spread};
use self::pairs::{ByClass, Pair};
use crate::linear::hinge::{self, Plane};
use crate::model::require_classes;
use crate::weights::Weights;
use crate::{Abilities, Classifier, FitError, Model, Refit, Validator, Workload};

pub(crate) const ENTRY: Entry<dyn Model> = Entry {
    name: "svm",
    summary: "Support vector machine, one against one",
    citation: "Cortes and Vapnik (1995), Machine Learning 20, 273-297",
    reconstruction: false,
    params: Svm::PARAMS,
    build: |params| Ok(Box::new(Svm::from_params(params)?)),
};

/// The largest system of equations that the primal solver takes on.
const MAX_PRIMAL_ORDER: usize = 2048;

fs_core::settings! {
    /// A support vector machine for each pair of classes.
    pub struct Svm {
        /// `rbf` or `linear`
        kernel: SvmKernel = "rbf" => [("rbf", SvmKernel::Rbf), ("linear", SvmKernel::Linear)],
        /// cost of a margin error
        c: f64 = 1 => 1e-12..=1e12,
        /// of the RBF kernel; `scale` is 1 / (columns x variance of all values)
        gamma: Option<f32> = "scale" => WordOr("scale", f32::MIN_POSITIVE..=f32::MAX),
        /// `balanced` makes every class count the same; or `none`
        weights: Weights = "none" => Weights::NAMES,
    }
}

/// The shape of an SVM's boundary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SvmKernel {
    /// A plane.
    Linear,
    /// A curved surface, from the Gaussian radial basis function.
    Rbf,
}

/// What separates one pair of classes; positive for the first.
enum Machine {
    Expansion(Expansion),
    Plane(Plane),
}

impl Svm {
    /// The kernel, unless its gamma must be taken from the data.
    fn fixed_kernel(&self) -> Option<Kernel> {
        match self.kernel {
            SvmKernel::Linear => Some(Kernel::Linear),
            SvmKernel::Rbf => self.gamma.map(|gamma| Kernel::Rbf { gamma }),
        }
    }

    /// The cost of a margin error in each class, from the classes' sizes.
    fn costs(&self, class_counts: &[usize]) -> Vec<f64> {
        self.weights.per_class(class_counts).iter().map(|weight| self.c * weight).collect()
    }

    /// Whether a linear fit of this shape is quicker in the primal.
    fn prefers_primal(&self, n_rows: usize, n_columns: usize) -> bool {
        self.kernel == SvmKernel::Linear && n_rows > 1000 && n_columns <= (n_rows / 16).min(MAX_PRIMAL_ORDER)
    }
}

impl Model for Svm {
    fn abilities(&self) -> Abilities {
        Abilities { has_importances: self.kernel == SvmKernel::Linear, ..self.weights.abilities() }
    }

    fn cost(&self, work: Workload) -> f64 {
        500.0 * work.fits + 150.0 * work.held_out + work.rows * work.rows * (0.4 + 0.005 * work.columns)
    }

    fn fit(&self, train: &Samples, _: Seed) -> Result<Box<dyn Classifier>, FitError> {
        require_classes(train)?;
        self.check()?;
        let sorted = ByClass::new(train);
        let (n_rows, n_columns) = (train.n_rows(), train.matrix().n_columns());
        let spreads = (0..n_columns).map(|column| Spread::of(train.matrix().column(column)));
        let kernel = self.fixed_kernel().unwrap_or_else(|| Kernel::scaled_to(spreads));
        let gram = (n_rows <= MAX_GRAM_ROWS && !self.prefers_primal(n_rows, n_columns)).then(|| {
            let mut gram = Gram::default();
            gram.fill(kernel, &sorted.matrix, &Vec::from_iter(0..n_columns));
            gram
        });
        let training =
            Training { svm: self, kernel, sorted: &sorted, gram, costs: self.costs(&sorted.counts) };
        let pairs = sorted.pairs();
        let machines: Option<Vec<Machine>> = if n_rows > 500 {
            pairs.par_iter().map(|pair| training.separate(pair)).collect()
        } else {
            pairs.iter().map(|pair| training.separate(pair)).collect()
        };
        let unsolved =
            FitError::NotConverged { model: "the SVM", rows: n_rows, columns: n_columns, c: self.c };
        let machines = machines.ok_or(unsolved)?;
        Ok(Box::new(Fitted::new(kernel, &sorted, machines)))
    }

    fn load(&self, saved: &serde_json::Value) -> Result<Box<dyn Classifier>, serde_json::Error> {
        Ok(Box::new(Fitted::load(saved)?))
    }

    fn validator<'a>(
        &'a self,
        samples: &'a Samples,
        folds: &'a Folds,
        seed: Seed,
    ) -> Box<dyn Validator + 'a> {
        if self.check().is_err() {
            // Its first fit reports the fault.
            return Box::new(Refit::new(self, samples, folds, seed));
        }
        Box::new(validator::SvmValidator::new(*self, samples, folds))
    }
}

/// What the pairs of classes in one fit share.
struct Training<'a> {
    svm: &'a Svm,
    kernel: Kernel,
    sorted: &'a ByClass,
    gram: Option<Gram>,
    costs: Vec<f64>,
}

impl Training<'_> {
    fn separate(&self, pair: &Pair) -> Option<Machine> {
        let n_columns = self.sorted.matrix.n_columns();
        let mut dual = Dual::default();
        dual.start(pair.sizes(), pair.of(&self.costs));
        let solved = match &self.gram {
            Some(gram) => {
                let budget = self.kernel.budget(pair.n_rows(), n_columns);
                dual.solve(pair.block(gram, &mut Gram::default()), TOLERANCE, budget).map(drop)
            }
            None if self.svm.prefers_primal(pair.n_rows(), n_columns) => Err(Unsolved),
            None => blocks::solve(&mut dual, self.kernel, &self.rows_of(pair), n_columns),
        };
        if solved.is_ok() {
            let mut expansion = Expansion::default();
            dual.expand(|row| pair.row(row), &mut expansion);
            return Some(Machine::Expansion(expansion));
        }
        if self.kernel != Kernel::Linear || pair.n_rows().min(n_columns) > MAX_PRIMAL_ORDER {
            return None;
        }
        hinge::solve(&self.rows_of(pair), pair.sizes()[0], pair.of(&self.costs)).map(Machine::Plane)
    }

    fn rows_of(&self, pair: &Pair) -> Matrix {
        let rows = Vec::from_iter((0..pair.n_rows()).map(|row| pair.row(row)));
        self.sorted.matrix.select(&rows, &Vec::from_iter(0..self.sorted.matrix.n_columns()))
    }
}
