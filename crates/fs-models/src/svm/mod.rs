//! Support vector machines: one for each pair of classes, and a vote.
//!
//! The optimum is libsvm's, to its tolerance. Tables of ordinary size share one kernel matrix between all
//! pairs and folds ([`pairs`]). Tall ones are solved block by block ([`blocks`]) or, with the linear
//! kernel, in the primal, which also takes over when unscaled columns defeat the dual solver.

mod ballot;
mod blocks;
mod dual;
mod expansion;
mod face;
mod fitted;
mod kernel;
mod pairs;
mod smo;
mod validator;

use fs_core::{Entry, Param, Params, Seed, SpecError};
use fs_data::{Folds, Matrix, Samples};
use rayon::prelude::*;

use self::dual::{Dual, TOLERANCE, Unsolved};
use self::expansion::Expansion;
use self::fitted::Fitted;
use self::kernel::{Gram, Kernel, Spread};
use self::pairs::{ByClass, Pair};
use crate::linear::hinge::{self, Plane};
use crate::weights::Weights;
use crate::{Classifier, FitError, Model, Validator};

pub(crate) const ENTRY: Entry<dyn Model> = Entry {
    name: "svm",
    summary: "Support vector machine, one against one",
    citation: "Cortes and Vapnik (1995), Machine Learning 20, 273-297",
    reconstruction: false,
    params: &[
        Param::new("kernel", "rbf", "`rbf` or `linear`"),
        Param::new("c", "1", "cost of a margin error"),
        Param::new("gamma", "scale", "of the RBF kernel; `scale` is 1 / (columns x variance of all values)"),
        Weights::PARAM,
    ],
    build: |params| Ok(Box::new(Svm::parse(params)?)),
};

/// The most rows whose whole kernel matrix is kept: 64 MiB.
const MAX_GRAM_ROWS: usize = 4096;
/// The largest system of equations that the primal solver takes on.
const MAX_PRIMAL_ORDER: usize = 2048;

#[derive(Clone, Copy)]
struct Svm {
    /// None for the RBF kernel with its gamma taken from the data.
    kernel: Option<Kernel>,
    c: f64,
    weights: Weights,
}

/// What separates one pair of classes; positive for the first.
enum Machine {
    Expansion(Expansion),
    Plane(Plane),
}

impl Svm {
    fn parse(params: &Params<'_>) -> Result<Self, SpecError> {
        let is_linear = params.choice("kernel", &[("rbf", false), ("linear", true)])?;
        let gamma =
            (params.text("gamma") != "scale").then(|| params.number("gamma", f32::MIN_POSITIVE..=f32::MAX));
        let gamma = gamma.transpose().map_err(|_| params.invalid("gamma", "`scale` or a positive number"))?;
        Ok(Self {
            kernel: if is_linear { Some(Kernel::Linear) } else { gamma.map(|gamma| Kernel::Rbf { gamma }) },
            c: params
                .number("c", 1e-12..=1e12)
                .map_err(|_| params.invalid("c", "a number from 1e-12 to 1e12"))?,
            weights: Weights::parse(params)?,
        })
    }

    /// The cost of a margin error in each class, from the classes' sizes.
    fn costs(&self, class_counts: &[usize]) -> Vec<f64> {
        self.weights.per_class(class_counts).iter().map(|weight| self.c * weight).collect()
    }

    /// Whether a linear fit of this shape is quicker in the primal.
    fn prefers_primal(&self, n_rows: usize, n_columns: usize) -> bool {
        self.kernel == Some(Kernel::Linear)
            && n_rows > 1000
            && n_columns <= (n_rows / 16).min(MAX_PRIMAL_ORDER)
    }
}

impl Model for Svm {
    fn fit(&self, train: &Samples, _: Seed) -> Result<Box<dyn Classifier>, FitError> {
        let sorted = ByClass::new(train);
        let (n_rows, n_columns) = (train.n_rows(), train.matrix().n_columns());
        let spreads = (0..n_columns).map(|column| Spread::of(train.matrix().column(column)));
        let kernel = self.kernel.unwrap_or_else(|| Kernel::scaled_to(spreads));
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
        let machines = machines.ok_or_else(|| {
            FitError(format!(
                "the SVM did not converge on {n_rows} rows and {n_columns} columns\n\
                 help: scale the features, or lower `c` from {}",
                self.c
            ))
        })?;
        Ok(Box::new(Fitted::new(kernel, &sorted, machines)))
    }

    fn load(&self, saved: &serde_json::Value) -> Result<Box<dyn Classifier>, serde_json::Error> {
        Ok(Box::new(Fitted::load(saved)?))
    }

    fn validator<'a>(&'a self, samples: &'a Samples, folds: &'a Folds, _: Seed) -> Box<dyn Validator + 'a> {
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
