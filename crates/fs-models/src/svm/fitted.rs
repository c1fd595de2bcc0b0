//! A fitted SVM: a plane for each pair of classes, or their support vectors.

use fs_core::simd::LANES;
use fs_data::Matrix;
use serde::{Deserialize, Serialize};

use super::Machine;
use super::ballot::Ballot;
use super::expansion::{Expansion, decisions};
use super::kernel::Kernel;
use super::pairs::{ByClass, class_pairs};
use crate::linear::hinge::Plane;
use crate::stored::require;
use crate::strips::Strips;
use crate::{Classifier, Prediction};

#[derive(Serialize, Deserialize)]
pub(super) struct Fitted {
    class_counts: Vec<usize>,
    machines: Machines,
}

/// One machine for each pair of the classes that had rows.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Machines {
    Planes(Vec<Plane>),
    Expansions {
        kernel: Kernel,
        #[serde(with = "crate::stored::by_columns")]
        support: Matrix,
        expansions: Vec<Expansion>,
    },
}

impl Fitted {
    pub fn new(kernel: Kernel, sorted: &ByClass, machines: Vec<Machine>) -> Self {
        let (mut planes, mut expansions) = (Vec::new(), Vec::new());
        for machine in machines {
            match machine {
                Machine::Plane(plane) => planes.push(plane),
                Machine::Expansion(sum) if kernel == Kernel::Linear => {
                    planes.push(flatten(&sum, &sorted.matrix))
                }
                Machine::Expansion(sum) => expansions.push(sum),
            }
        }
        let machines = match kernel {
            Kernel::Linear => Machines::Planes(planes),
            Kernel::Rbf { .. } => {
                let support = keep_support(&mut expansions, &sorted.matrix);
                Machines::Expansions { kernel, support, expansions }
            }
        };
        Self { class_counts: sorted.counts.clone(), machines }
    }

    pub fn load(saved: &serde_json::Value) -> Result<Self, serde_json::Error> {
        let fitted = Self::deserialize(saved)?;
        let n_machines = match &fitted.machines {
            Machines::Planes(planes) => {
                let are_alike = planes.iter().all(|plane| plane.weights.len() == planes[0].weights.len());
                require(are_alike, "the same columns in every plane")?;
                planes.len()
            }
            Machines::Expansions { support, expansions, .. } => {
                let mut terms = expansions.iter().flat_map(|expansion| &expansion.terms);
                require(terms.all(|&(row, _)| row < support.n_rows()), "every support vector that it names")?;
                expansions.len()
            }
        };
        require(fitted.class_counts.iter().any(|&count| count > 0), "a class with training rows")?;
        require(
            n_machines == class_pairs(&fitted.class_counts).count(),
            "a machine for each pair of classes",
        )?;
        Ok(fitted)
    }
}

/// The plane of a linear expansion. Rows are measured from one of them, which may be far from zero.
fn flatten(expansion: &Expansion, rows: &Matrix) -> Plane {
    let origin_row = expansion.terms.first().map_or(0, |term| term.0);
    let mut bias = expansion.bias;
    let weight = |column| {
        let values = rows.column(column);
        let origin = f64::from(values[origin_row]);
        let (weight, squares) =
            expansion.terms.iter().fold((0.0, 0.0), |(weight, squares), &(row, coefficient)| {
                let offset = f64::from(values[row]) - origin;
                (weight + coefficient * offset, squares + coefficient * offset * offset)
            });
        bias -= 0.5 * squares + weight * origin;
        weight
    };
    Plane { weights: (0..rows.n_columns()).map(weight).collect(), bias }
}

/// The rows that some machine rests on; the machines are renumbered to match.
fn keep_support(expansions: &mut [Expansion], rows: &Matrix) -> Matrix {
    let mut support = Vec::from_iter(expansions.iter().flat_map(|sum| &sum.terms).map(|term| term.0));
    support.sort_unstable();
    support.dedup();
    for (row, _) in expansions.iter_mut().flat_map(|sum| &mut sum.terms) {
        *row = support.partition_point(|kept| kept < row);
    }
    rows.select(&support, &Vec::from_iter(0..rows.n_columns()))
}

impl Classifier for Fitted {
    fn predict(&self, rows: &Matrix) -> Prediction {
        let (n_rows, n_classes) = (rows.n_rows(), self.class_counts.len());
        let mut ballot = Ballot::default();
        ballot.open(&Ballot::new(n_classes, std::iter::repeat_n(&*self.class_counts, n_rows)), true);
        let pairs = class_pairs(&self.class_counts);
        match &self.machines {
            Machines::Planes(planes) => {
                for (classes, plane) in pairs.zip(planes) {
                    for (row, &decision) in plane.decisions(rows).iter().enumerate() {
                        ballot.cast(row, classes, decision as f32);
                    }
                }
            }
            Machines::Expansions { kernel, support, expansions } => {
                let values = decisions(*kernel, &Strips::of(support), expansions, &Strips::of(rows));
                for (machine, classes) in pairs.enumerate() {
                    for row in 0..n_rows {
                        ballot.cast(
                            row,
                            classes,
                            values[row / LANES * expansions.len() + machine][row % LANES],
                        );
                    }
                }
            }
        }
        Prediction::from_fn(n_rows, n_classes, |out| ballot.close(out))
    }

    fn shape(&self) -> Option<(usize, usize)> {
        let n_columns = match &self.machines {
            Machines::Planes(planes) => planes.first().map_or(0, |plane| plane.weights.len()),
            Machines::Expansions { support, .. } => support.n_columns(),
        };
        Some((n_columns, self.class_counts.len()))
    }

    fn save(&self) -> serde_json::Value {
        serde_json::json!(self)
    }

    /// Only with two classes: more are told apart by votes.
    fn linear_scores(&self) -> Option<Vec<(f64, Vec<f64>)>> {
        let (Machines::Planes(planes), [_, _]) = (&self.machines, &self.class_counts[..]) else {
            return None;
        };
        let Plane { weights, bias } = planes.first()?;
        Some(vec![(*bias, weights.clone()), (-bias, weights.iter().map(|weight| -weight).collect())])
    }

    fn importances(&self) -> Option<Vec<f64>> {
        let Machines::Planes(planes) = &self.machines else { return None };
        let total = |column: usize| planes.iter().map(|plane| plane.weights[column].powi(2)).sum();
        Some((0..planes.first()?.weights.len()).map(total).collect())
    }
}
