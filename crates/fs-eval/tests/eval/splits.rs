use fs_core::Seed;
use fs_data::Folds;
use fs_eval::Cv;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn split(scheme: &str, labels: &[usize], groups: Option<&[usize]>) -> Folds {
    scheme.parse::<Cv>().unwrap().split(labels, groups, Seed(1)).unwrap()
}

fn labels_with_sizes(sizes: &[usize]) -> Vec<usize> {
    sizes.iter().enumerate().flat_map(|(class, &size)| vec![class; size]).collect()
}

fn count(rows: &[usize], labels: &[usize], class: usize) -> usize {
    rows.iter().filter(|&&row| labels[row] == class).count()
}

fn spread(counts: impl Iterator<Item = usize>) -> usize {
    let counts: Vec<usize> = counts.collect();
    counts.iter().max().unwrap() - counts.iter().min().unwrap()
}

fn assert_partition(repeat: &[Vec<usize>], n_rows: usize) {
    let mut rows = repeat.concat();
    rows.sort_unstable();
    assert!(rows.into_iter().eq(0..n_rows));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn folds_differ_by_at_most_one_row_in_all_and_in_each_class(
        labels in prop::collection::vec(0..6_usize, 7..80),
        n_folds in 2..8_usize,
    ) {
        for repeat in split(&format!("{n_folds}x2"), &labels, None).repeats() {
            assert_partition(repeat, labels.len());
            prop_assert!(spread(repeat.iter().map(Vec::len)) <= 1);
            for class in 0..6 {
                prop_assert!(spread(repeat.iter().map(|test| count(test, &labels, class))) <= 1);
            }
        }
    }

    #[test]
    fn a_hold_out_has_its_size_and_spares_a_row_of_each_class_if_it_can(
        sizes in prop::collection::vec(1..12_usize, 2..6),
        percent in 1..100_usize,
    ) {
        let labels = labels_with_sizes(&sizes);
        let expected = (percent * labels.len()).div_ceil(100);
        let folds = Cv::HoldOut { fraction: percent as f64 / 100.0 }.split(&labels, None, Seed(1));
        prop_assert_eq!(folds.is_ok(), expected < labels.len());
        if let Ok(folds) = folds {
            prop_assert_eq!(folds.test(0).len(), expected);
            let trained = (0..sizes.len()).filter(|&class| count(&folds.train(0), &labels, class) > 0);
            prop_assert_eq!(trained.count(), sizes.len().min(labels.len() - expected));
        }
    }

    #[test]
    fn no_patient_straddles_a_split(rows in prop::collection::vec((0..3_usize, 0..15_usize), 30..90)) {
        let (labels, groups): (Vec<_>, Vec<_>) = rows.into_iter().map(|(class, id)| (class, id * 1000)).unzip();
        for scheme in ["4x2", "loo", "holdout:0.3", "holdout:0.01"] {
            let folds = split(scheme, &labels, Some(&groups));
            for fold in 0..folds.n_folds() {
                let held_out: Vec<usize> = folds.test(fold).iter().map(|&row| groups[row]).collect();
                prop_assert!(folds.train(fold).iter().all(|&row| !held_out.contains(&groups[row])));
            }
            if folds.per_repeat() > 1 {
                folds.repeats().for_each(|repeat| assert_partition(repeat, labels.len()));
            }
        }
    }
}

#[test]
fn patients_are_stratified_too() {
    let labels = labels_with_sizes(&[45, 15]);
    let groups: Vec<usize> = (0..60).map(|row| row / 3).collect();
    for scheme in ["5x3", "holdout:0.2"] {
        let folds = split(scheme, &labels, Some(&groups));
        for test in folds.repeats().flatten() {
            assert_eq!([0, 1].map(|class| count(test, &labels, class)), [9, 3]);
        }
    }
    assert_eq!(split("loo", &labels, Some(&groups)).n_folds(), 20);
}

#[test]
fn the_lung_hold_out_has_the_class_sizes_that_its_paper_implies() {
    let labels = labels_with_sizes(&[139, 21, 20, 17, 6]);
    let folds = split("holdout:0.3", &labels, None);
    assert_eq!([0, 1, 2, 3, 4].map(|class| count(folds.test(0), &labels, class)), [42, 6, 6, 5, 2]);
}

#[test]
fn repeats_and_seeds_differ_but_class_numbers_and_later_repeats_do_not_matter() {
    let labels = labels_with_sizes(&[22, 40]);
    let folds = split("5x3", &labels, None);
    assert_ne!(folds.test(0), folds.test(5));
    assert_ne!(folds.test(0), Cv::k_fold(5).split(&labels, None, Seed(2)).unwrap().test(0));
    assert_eq!(folds.repeats().next(), split("5", &labels, None).repeats().next());
    let swapped: Vec<usize> = labels.iter().map(|label| 1 - label).collect();
    assert_eq!(folds, split("5x3", &swapped, None));
}

#[test]
fn a_tall_table_splits_evenly_with_or_without_patients() {
    let labels = labels_with_sizes(&[127_276, 10_110]);
    let groups: Vec<usize> = (0..labels.len()).map(|row| row / 2).collect();
    for groups in [None, Some(&groups[..])] {
        assert!(spread(split("10", &labels, groups).repeats().flatten().map(Vec::len)) <= 2);
        assert!(split("holdout:0.3", &labels, groups).test(0).len().abs_diff(41_216) <= 2);
    }
}

#[test]
fn impossible_splits_say_why() {
    let problem = |scheme: &str, groups: Option<&[usize]>| {
        scheme.parse::<Cv>().and_then(|cv| cv.split(&[0, 0, 1, 1], groups, Seed(1))).unwrap_err().to_string()
    };
    assert!(problem("5", None).starts_with("5 folds need at least 5 samples, but there are only 4\nhelp:"));
    assert!(problem("3", Some(&[7, 7, 9, 9])).contains("3 patients, but there are only 2"));
    assert!(problem("loo", Some(&[7; 4])).contains("nothing to train on"));
    assert!(problem("holdout:0.9", None).contains("nothing to train on"));
    assert!(problem("2", Some(&[1])).contains("4 labels but 1 patient"));
    for nonsense in ["", "1", "5x0", "5x", "-3", "2x99999999999", "holdout:1", "holdout:nan", "ten"] {
        assert!(problem(nonsense, None).contains("is not a validation scheme"), "{nonsense}");
    }
    assert!(Cv::HoldOut { fraction: 0.3 }.split(&[], None, Seed(1)).is_err());
}

#[test]
fn schemes_are_stored_as_users_write_them() {
    for text in [r#""5""#, r#""5x10""#, r#""loo""#, r#""holdout:0.3""#] {
        assert_eq!(serde_json::to_string(&serde_json::from_str::<Cv>(text).unwrap()).unwrap(), text);
    }
    assert_eq!(serde_json::from_str::<Cv>("5").unwrap(), Cv::k_fold(5));
}
