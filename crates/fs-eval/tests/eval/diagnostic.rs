use approx::assert_abs_diff_eq;
use fs_eval::{CalibrationLine, Seed, auc_interval, score_with_share_below};
use rand::Rng;

const RISKS: [f64; 12] = [0.02, 0.05, 0.1, 0.2, 0.25, 0.3, 0.45, 0.5, 0.6, 0.8, 0.9, 0.97];
const ILL: [u8; 12] = [0, 0, 1, 0, 0, 1, 1, 0, 1, 1, 1, 1];

/// In R: `x <- qlogis(risks)`, then `confint.default` of `glm(ill ~ x, binomial)` and `glm(ill ~ offset(x), binomial)`.
#[test]
fn the_calibration_line_is_that_of_r() {
    let line = CalibrationLine::fit(&RISKS, &ILL.map(|ill| ill == 1), &[1.0; 12]);
    let found = [line.slope, line.intercept].map(Option::unwrap);
    let found = found.map(|rate| [rate.value, rate.interval.low, rate.interval.high]);
    assert_abs_diff_eq!(
        found.as_flattened(),
        &[0.96756, -0.17563, 2.11075, 1.04696, -0.42823, 2.52215][..],
        epsilon = 1e-4
    );
}

#[test]
fn risks_that_separate_perfectly_or_do_not_vary_have_no_slope() {
    let ill = RISKS.map(|risk| risk > 0.4);
    for risks in [RISKS, [0.3; 12]] {
        let line = CalibrationLine::fit(&risks, &ill, &[1.0; 12]);
        assert!(line.slope.is_none() && line.intercept.is_some(), "{line:?}");
    }
}

fn bell(stream: &mut impl Rng) -> f64 {
    (0..12).map(|_| stream.random::<f64>()).sum::<f64>() - 6.0
}

#[test]
fn the_auc_interval_covers_the_truth() {
    let mut stream = Seed(1).stream();
    // Normal scores that lie `shift` apart have an AUC of Φ(shift / √2).
    for (shift, truth) in [(0.0, 0.5), (1.0, 0.7602), (2.5, 0.9615)] {
        let is_covered = |_: &usize| {
            let [ill, well] = [(15, shift), (40, 0.0)]
                .map(|(n, mean)| Vec::from_iter((0..n).map(|_| mean + bell(&mut stream))));
            let right = ill.iter().map(|ill| well.iter().filter(|&well| well < ill).count()).sum::<usize>();
            auc_interval(right as f64 / 600.0, 15.0, 40.0).contains(truth)
        };
        let covered = (0..1000).filter(is_covered).count();
        assert!((935..=995).contains(&covered), "{covered} at {truth}");
    }
}

#[test]
fn a_threshold_from_few_patients_leaves_the_wanted_share_of_new_ones_below() {
    let mut stream = Seed(2).stream();
    for (patients, share) in [(12, 0.1), (25, 0.9), (10, 0.05), (200, 0.2)] {
        let is_below = |_: &usize| {
            let scores = Vec::from_iter((0..patients).map(|_| bell(&mut stream)));
            bell(&mut stream) < score_with_share_below(&scores, patients, share).unwrap()
        };
        assert_abs_diff_eq!((0..5000).filter(is_below).count() as f64 / 5000.0, share, epsilon = 0.02);
    }
}
