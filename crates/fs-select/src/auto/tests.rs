//! The incremental algebra against the textbook formulae.

use approx::assert_abs_diff_eq;
use fs_core::Seed;
use fs_data::{Matrix, Planted, Preparation, Samples};
use fs_models::{Lda, Model, Weights};
use ndarray::{Array2, Axis};

use super::design::{Design, Moments};
use super::forward::Forward;
use super::left_out::{ClassMeans, Discriminant, LeftOut};
use super::trust::communalities;

/// A design with unequal classes, and its columns and targets as plain matrices.
fn design(classes: usize, seed: u64) -> (Design, Array2<f64>, Array2<f64>) {
    let planted = Planted { samples: 45, features: 70, classes, informative: 9, effect: 1.0 };
    let data = planted.generate(Seed(seed)).unwrap();
    let rows = data.rows((0..45).filter(|row| row % classes != 0 || *row < 20).collect());
    let design = Design::new(&rows, Preparation::default().samples(&rows, &Vec::from_iter(0..70)));
    let columns = design.profiles.view().t().mapv(f64::from);
    let target = |(row, class): (usize, usize)| f64::from(design.targets[class][row]);
    let targets = Array2::from_shape_fn((design.n_rows(), design.targets.len()), target);
    (design, columns, targets)
}

/// `matrix⁻¹ right` by Gauss-Jordan elimination, for a positive definite matrix.
fn solve(mut matrix: Array2<f64>, mut right: Array2<f64>) -> Array2<f64> {
    for pivot in 0..matrix.nrows() {
        let factors = &matrix.column(pivot) / matrix[[pivot, pivot]];
        for side in [&mut matrix, &mut right] {
            let pivot_row = side.row(pivot).to_owned();
            for row in (0..factors.len()).filter(|&row| row != pivot) {
                side.row_mut(row).scaled_add(-factors[row], &pivot_row);
            }
        }
    }
    right / matrix.diag().insert_axis(Axis(1))
}

#[test]
fn each_forward_step_is_the_best_that_refitting_would_find() {
    for (classes, seed, penalty) in [(2, 1, 0.05), (2, 2, 2.0), (4, 3, 0.05), (4, 4, 2.0)] {
        let (design, columns, targets) = design(classes, seed);
        let penalties: Vec<f32> = (0..70).map(|column| penalty * (1.0 + (column % 3) as f32)).collect();
        let explained = |panel: &[usize]| {
            let chosen = columns.select(Axis(1), panel);
            let ridge = Array2::from_diag(
                &panel.iter().map(|&column| f64::from(penalties[column])).collect::<ndarray::Array1<_>>(),
            );
            let covariances = chosen.t().dot(&targets);
            (solve(chosen.t().dot(&chosen) + ridge, covariances.clone()) * covariances).sum()
        };
        let mut expected = vec![69];
        while expected.len() < 6 {
            let with = |column: usize| explained(&[&expected[..], &[column]].concat());
            let open = (0..70).filter(|column| !expected.contains(column));
            expected.push(open.max_by(|&a, &b| with(a).total_cmp(&with(b))).unwrap());
        }
        assert_eq!(Forward::run(&design, &penalties, &[69], 6).chosen, expected);
    }
}

#[test]
fn targets_measure_the_variance_between_equally_weighted_classes() {
    for classes in [2, 4] {
        let (design, columns, targets) = design(classes, 5);
        let (values, labels) = (design.samples.matrix().column(0), design.samples.labels());
        let class_moments = |power: i32| {
            (0..classes).map(move |class| {
                let members = values.iter().zip(labels).filter(|&(_, &label)| label == class);
                members.clone().map(|(&value, _)| f64::from(value).powi(power)).sum::<f64>()
                    / members.count() as f64
            })
        };
        let mean = |total: f64| total / classes as f64;
        let centre = mean(class_moments(1).sum());
        let between = mean(class_moments(1).map(|moment| (moment - centre).powi(2)).sum());
        let variance = mean(class_moments(2).sum()) - centre * centre;
        assert_abs_diff_eq!(columns.column(0).dot(&targets).pow2().sum(), between / variance, epsilon = 1e-5);
    }
}

#[test]
fn communality_is_the_variance_that_survives_smoothing_over_samples() {
    let (design, columns, _) = design(3, 6);
    let gram = columns.dot(&columns.t()) / 70.0;
    let ridge = Array2::<f64>::eye(design.n_rows()) * (0.3 / design.n_rows() as f64);
    let expected = (gram.dot(&solve(&gram + &ridge, columns.clone())) * &columns).sum_axis(Axis(0));
    for (found, expected) in communalities(&design).into_iter().zip(expected) {
        assert_abs_diff_eq!(f64::from(found), expected, epsilon = 1e-4);
    }
}

#[test]
fn leaving_rows_out_equals_refitting_with_their_classes_means_in_their_place() {
    for (classes, held_out) in [(2, &[3][..]), (4, &[0, 4, 9])] {
        let planted = Planted { samples: 43, features: 70, classes, informative: 9, effect: 1.0 };
        let data = planted.generate(Seed(7)).unwrap();
        let (rows, labels) = (data.all_rows(), data.labels());
        let whole = Design::new(&rows, Preparation::default().samples(&rows, &Vec::from_iter(0..70)));
        let values = whole.samples.matrix().view().mapv(f64::from);
        let mut replaced = values.clone();
        for &row in held_out {
            let rest = Vec::from_iter(
                (0..43).filter(|other| labels[*other] == labels[row] && !held_out.contains(other)),
            );
            replaced.row_mut(row).assign(&values.select(Axis(0), &rest).mean_axis(Axis(0)).unwrap());
        }
        let refitted =
            Design::new(&rows, Samples::new(Matrix::from_array(replaced.view()), labels.to_vec(), classes));
        let solved = LeftOut::new(&ClassMeans::new(&whole), held_out);
        for (ours, theirs) in [
            (solved.covariances(), refitted.covariances()),
            (solved.correlations(5), refitted.correlations(5)),
        ] {
            assert_abs_diff_eq!(ours.concat()[..], theirs.concat()[..], epsilon = 1e-5);
        }

        let panel = Forward::run(&solved, &[1.0; 70], &[], 20).chosen;
        assert_eq!(panel, Forward::run(&refitted, &[1.0; 70], &[], 20).chosen);
        let lda = Lda { shrinkage: 0.6, weights: Weights::Balanced };
        let fitted = lda.fit(&refitted.samples.select_features(&panel), Seed(0)).unwrap();
        let expected = fitted.predict(&whole.samples.matrix().select(held_out, &panel)).probabilities;
        let odds = solved.scores(&panel, Discriminant { shrinkage: 0.6, ridge: 0.0 }).mapv(libm::expf);
        let probabilities = &odds / &odds.sum_axis(Axis(1)).insert_axis(Axis(1));
        probabilities
            .iter()
            .zip(&expected)
            .for_each(|(ours, theirs)| assert_abs_diff_eq!(ours, theirs, epsilon = 1e-4));
    }
}
