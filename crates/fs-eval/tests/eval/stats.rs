use approx::assert_abs_diff_eq;
use fs_core::Seed;
use fs_eval::stats::*;
use ndarray::Array2;
use rand::Rng;

#[test]
fn rounding_noise_splits_no_tie() {
    let first = [52., 54., 50., 57., 49., 55., 58., 51.];
    let second = [51., 55., 49., 56., 47., 56., 57., 49.];
    let fractions = |counts: [f64; 8]| counts.map(|count| count / 62.0);
    for method in [PValue::Exact, PValue::Normal] {
        let of_counts = signed_rank(&first, &second, method).unwrap();
        assert_eq!(signed_rank(&fractions(first), &fractions(second), method), Ok(of_counts));
    }
}

#[test]
fn a_large_value_does_not_make_small_ones_tie() {
    // The least values that optimisers reach span many orders of magnitude. The figures are SciPy's.
    let (first, second) =
        ([1e-60, 2e-55, 3e-50, 4e-45, 5e-40, 6e3], [1e-30, 2e-28, 3e-26, 4e-24, 5e-22, 7e3]);
    assert_eq!(ranks(&first, Better::Lower).unwrap(), [1., 2., 3., 4., 5., 6.]);
    assert_eq!(signed_rank(&first, &second, PValue::Exact).unwrap().p_value, 0.03125);
    assert_abs_diff_eq!(
        rank_sum(&first, &second, PValue::Exact).unwrap().p_value,
        0.0411255411,
        epsilon = 1e-9
    );
    let by_set = ndarray::array![[1e-60, 1e-26, 6e3], [1e-50, 1e-20, 5e3], [1e-40, 1e-30, 4e3]];
    assert_abs_diff_eq!(friedman(by_set.view(), Better::Lower).unwrap().statistic, 6.0, epsilon = 1e-9);
}

#[test]
fn values_whose_squares_overflow_are_not_finite() {
    let (first, second) = ([1e200, 3e200, 0.0], [2e200, -7e200, 1.0]);
    assert_eq!(anova(&[first, second]), Err(Undefined::NotFinite));
    assert_eq!(corrected_t_test(&first, &second, 0.2), Err(Undefined::NotFinite));
}

#[test]
fn swapping_the_samples_swaps_the_winner_and_keeps_the_p_value() {
    type Test = fn(&[f64], &[f64]) -> Result<Comparison, Undefined>;
    let tests: [Test; 3] = [
        |first, second| signed_rank(first, second, PValue::Exact),
        |first, second| rank_sum(first, second, PValue::Exact),
        |first, second| corrected_t_test(first, second, 0.2),
    ];
    let mut stream = Seed(1).stream();
    for size in [10, 30, 60, 61, 500] {
        let mut draw = |base: u8| (0..size).map(|_| f64::from(base + stream.random_range(0..6))).collect();
        let (high, low): (Vec<f64>, Vec<f64>) = (draw(5), draw(0));
        for test in tests {
            let (forward, backward) = (test(&high, &low).unwrap(), test(&low, &high).unwrap());
            assert_eq!(forward.p_value, backward.p_value);
            assert_eq!(forward.winner(Better::Higher, 0.05), Some(Side::First));
            assert_eq!(forward.winner(Better::Lower, 0.05), Some(Side::Second));
            assert_eq!(backward.winner(Better::Higher, 0.05), Some(Side::Second));
        }
    }
}

#[test]
fn an_even_contest_has_no_side_ahead() {
    let test = signed_rank(&[1., 2.], &[2., 1.], PValue::Exact).unwrap();
    assert_eq!((test.p_value, test.ahead(Better::Higher)), (1.0, None));
}

#[test]
fn tests_without_an_answer_say_why() {
    let (same, also_same) = ([0.3; 3], [0.1 + 0.2; 3]);
    assert_eq!(signed_rank(&same, &also_same, PValue::Exact), Err(Undefined::AllTied));
    assert_eq!(rank_sum(&same, &also_same, PValue::Normal), Err(Undefined::AllTied));
    assert_eq!(corrected_t_test(&same, &also_same, 0.2), Err(Undefined::AllTied));
    assert_eq!(anova(&[same, also_same]), Err(Undefined::AllTied));
    assert_eq!(friedman(Array2::ones((3, 4)).view(), Better::Higher), Err(Undefined::AllTied));
    assert_eq!(anova(&[[0.1; 3], [0.7; 3]]), Err(Undefined::NoVariance));
    assert_eq!(corrected_t_test(&[0.3, 0.8], &[0.2, 0.7], 0.2), Err(Undefined::NoVariance));
    assert_eq!(corrected_t_test(&[0.3], &[0.2], 0.2), Err(Undefined::TooFew));
    assert_eq!(signed_rank(&same, &[0.3], PValue::Exact), Err(Undefined::Unpaired));
    assert_eq!(rank_sum(&same, &[f64::NAN], PValue::Exact), Err(Undefined::NotFinite));
    assert_eq!(Summary::of(&[]), Err(Undefined::TooFew));
}

#[test]
fn anova_names_every_leader_and_its_residuals() {
    let groups = [[1., 3.], [5., 7.], [4., 8.]];
    let table = anova(&groups).unwrap();
    assert_eq!((table.leaders(Better::Higher), table.leaders(Better::Lower)), (vec![1, 2], vec![0]));
    assert_abs_diff_eq!(table.between.sum_of_squares / table.total().sum_of_squares, 0.64, epsilon = 1e-12);
    assert_eq!(residuals(&groups)[4..], [[6., -2.], [6., 2.]]);
}

#[test]
fn a_failed_run_shows_as_an_outlier() {
    let plot = BoxPlot::of(&[0.9, 0.92, 0.1, 0.94, 0.96]).unwrap();
    assert_eq!((plot.whiskers, plot.outliers), ([0.9, 0.96], vec![0.1]));
}

#[test]
fn values_that_all_tie_fill_one_bin() {
    let histogram = Histogram::of(&[0.3, 0.1 + 0.2], 10).unwrap();
    assert!(histogram.counts == [2] && histogram.edges[0] < 0.3 && 0.3 < histogram.edges[1]);
}

#[test]
fn holm_skips_tests_that_were_not_made() {
    let adjusted = holm(&[0.02, f64::NAN, 0.7]);
    assert!(adjusted[0] == 0.04 && adjusted[1].is_nan() && adjusted[2] == 0.7);
}

#[test]
fn hedges_g_shrinks_cohens_d() {
    assert_abs_diff_eq!(hedges_g(&[4., 5., 6.], &[1., 2., 3.]).unwrap(), 2.4, epsilon = 1e-12);
}
