//! Survival and numbers, against `witness/survival.py` and against counting every pair.

use approx::assert_relative_eq;
use fs_eval::survival::*;
use fs_eval::{Folds, Seed};
use ndarray::Array2;
use rand::Rng;

#[derive(serde::Deserialize)]
struct Recorded {
    time: Vec<f64>,
    event: Vec<bool>,
    risk: Vec<f64>,
    groups: Vec<usize>,
    times: Vec<f64>,
    harrell: f64,
    uno: f64,
    brier: f64,
    curve: Vec<f64>,
    median: f64,
    log_rank: [f64; 2],
    r2: f64,
    rmse: f64,
}

#[test]
fn every_measure_agrees_with_its_recorded_value() {
    let cases: Vec<Recorded> = serde_json::from_str(include_str!("../witness/survival.json")).unwrap();
    for case in cases {
        let agrees =
            |ours: Option<f64>, theirs: f64| assert_relative_eq!(ours.unwrap(), theirs, max_relative = 1e-9);
        let all = Survival { time: case.time, event: case.event };
        let rows = Vec::from_iter((0..all.time.len()).step_by(2));
        let (test, risks) = (all.select(&rows), Vec::from_iter(rows.iter().map(|&row| case.risk[row])));
        agrees(harrell_c(&all, &case.risk), case.harrell);
        agrees(uno_c(&all, &test, &risks, 5.0), case.uno);
        let predicted = Array2::from_shape_fn((rows.len(), 4), |(row, at)| {
            (-risks[row].exp() * case.times[at] / 3.0).exp()
        });
        agrees(integrated_brier_score(&all, &test, predicted.view(), &case.times), case.brier);
        let curve = KaplanMeier::new(&all);
        for (&time, &share) in case.times.iter().zip(&case.curve) {
            agrees(Some(curve.at(time)), share);
            assert_eq!(curve.at_risk(time), all.time.iter().filter(|&&followed| followed >= time).count());
        }
        agrees(curve.median(), case.median);
        let test = log_rank(&all, &case.groups).unwrap();
        agrees(Some(test.statistic), case.log_rank[0]);
        agrees(Some(test.p_value), case.log_rank[1]);
        let with_empty_groups = Vec::from_iter(case.groups.iter().map(|group| 2 * group + 1));
        agrees(log_rank(&all, &with_empty_groups).ok().map(|test| test.p_value), case.log_rank[1]);
        let predicted = Vec::from_iter(case.risk.iter().map(|risk| 3.0 - risk));
        agrees(fs_eval::r_squared(&all.time, &predicted), case.r2);
        agrees(fs_eval::rmse(&all.time, &predicted), case.rmse);
    }
}

#[test]
fn weighted_pairs_are_those_that_a_plain_count_finds() {
    let mut stream = Seed(1).stream();
    for n in [0, 1, 2, 9, 40, 600] {
        let mut draw =
            |values: u32| Vec::from_iter((0..n).map(|_| f64::from(stream.random_range(0..values))));
        let (time, risks, weights) = (draw(8), draw(6), draw(4));
        let event = Vec::from_iter(draw(3).into_iter().map(|value| value > 0.0));
        let mut expected = vec![[0.0; 2]; n];
        for (a, b) in (0..n).flat_map(|a| (0..n).map(move |b| (a, b))) {
            if event[a] && (time[a] < time[b] || time[a] == time[b] && !event[b]) {
                let right = f64::from(risks[a] > risks[b]).midpoint(f64::from(risks[a] >= risks[b]));
                for row in [a, b] {
                    expected[row][0] += right * weights[a] * weights[b];
                    expected[row][1] += weights[a] * weights[b];
                }
            }
        }
        assert_eq!(pair_counts(&Survival { time, event }, &risks, &weights), expected);
    }
}

#[test]
fn folds_are_compared_only_within_themselves() {
    let patients = Survival { time: (0..10).map(f64::from).collect(), event: vec![true; 10] };
    let folds = Folds::new(10, vec![vec![vec![0, 2, 4, 6, 8], vec![1, 3, 5, 7, 9]]]).unwrap();
    let risks = [5.0, 4.0, 3.0, 2.0, 1.0, 50.0, 40.0, 30.0, 10.0, 20.0];
    assert_eq!(Concordance::within_folds(&patients, &folds).of(&risks), Some(19.0 / 20.0));
}

#[test]
fn what_has_no_answer_says_so() {
    let censored = Survival { time: vec![1.0, 2.0], event: vec![false; 2] };
    assert_eq!(harrell_c(&censored, &[0.0, 1.0]), None);
    assert_eq!(KaplanMeier::new(&censored).median(), None);
    assert!(log_rank(&censored, &[0, 1]).is_err());
    assert_eq!(fs_eval::r_squared(&[0.1; 3], &[0.0; 3]), None);
}
