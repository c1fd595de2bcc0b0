//! Nothing fitted ever sees a held-out row.

use fs_core::Seed;
use fs_data::{Dataset, Table};
use fs_eval::Cv;
use fs_select::{Recipe, Toolbox};
use ndarray::Array2;
use rand::Rng;
use rayon::prelude::*;

use crate::support::*;

/// Real clinical rows, with categories, gaps and unequal classes.
fn clinical() -> Dataset {
    let data = bundled("heart-cleveland");
    let rows = Vec::from_iter((0..data.labels().len()).step_by(4));
    let mut values = data.table().values().select(ndarray::Axis(0), &rows);
    values.iter_mut().step_by(19).for_each(|value| *value = f64::NAN);
    let labels: Vec<_> = rows.iter().map(|&row| class_names(&data)[row]).collect();
    Dataset::new(table(data.table().features().to_vec(), values), &labels).unwrap()
}

/// The same table with other values and classes in `rows`.
fn scrambled(data: &Dataset, rows: &[usize]) -> Dataset {
    let (mut values, mut labels, mut stream) =
        (data.table().values().to_owned(), class_names(data), Seed(3).stream());
    for &row in rows {
        labels[row] = &data.classes()[stream.random_range(0..2)];
        for (value, feature) in values.row_mut(row).iter_mut().zip(data.table().features()) {
            *value = match feature.levels.len() {
                0 => stream.random_range(-1e4..1e4),
                levels => stream.random_range(0..levels) as f64,
            };
        }
    }
    Dataset::new(table(data.table().features().to_vec(), values), &labels).unwrap()
}

#[test]
fn held_out_rows_never_influence_anything_fitted() {
    let (data, toolbox) = (clinical(), Toolbox::default());
    let folds = Cv::k_fold(3).split(data.labels(), None, Seed(2)).unwrap();
    // One held-out row stays as it was: any change in its prediction could only come from the others.
    let changed = scrambled(&data, &folds.test(0)[1..]);
    [every_method(), every_model(), every_preparation()].concat().par_iter().for_each(|recipe| {
        let [before, after] = [&data, &changed]
            .map(|data| recipe.assess_fold(&data.all_rows(), (&folds, 0), &toolbox, Seed(4)).unwrap());
        assert_eq!(before.selection, after.selection, "{recipe} saw held-out rows");
        assert_eq!(before.prediction.probabilities.row(0), after.prediction.probabilities.row(0), "{recipe}");
    });
}

#[test]
fn pure_noise_scores_chance_held_out_and_far_more_in_the_search() {
    let data = planted(62, 2000, 0, 0.0);
    for toml in
        ["size = 20\n[[stages]]\nfilter = 'anova'", "[[stages]]\nfilter = 'ig'\nkeep = '5%'\nsearch = 'de'"]
    {
        let (answer, _) = run(&data, recipe(toml), "5x3");
        let held_out = answer.held_out.unwrap().scores;
        assert!(held_out.interval.contains(0.5), "{toml}: {held_out:?}");
        assert!(answer.search.accuracy.unwrap() > 0.8, "{toml}: {:?}", answer.search);
    }
}

#[test]
fn shuffled_labels_score_chance_on_average() {
    let colon = bundled("colon");
    let score = |shuffle| {
        let (answer, _) =
            run(&colon.with_shuffled_labels(Seed(shuffle)), Recipe::preset("auto").unwrap(), "5");
        answer.held_out.unwrap().scores.balanced_accuracy
    };
    let mean = (0..12).map(score).sum::<f64>() / 12.0;
    assert!((mean - 0.5).abs() < 0.06, "{mean}");
}

#[test]
fn near_copies_of_a_patient_leak_unless_grouped() {
    let (patients, noise) = (planted(20, 100, 0, 0.0), planted(60, 100, 0, 0.0));
    let near_copy = |(row, feature)| {
        patients.table().values()[[row / 3, feature]] + 0.01 * noise.table().values()[[row, feature]]
    };
    let labels: Vec<_> = (0..60).map(|row| class_names(&patients)[row / 3]).collect();
    let data = Dataset::new(Table::from_array(Array2::from_shape_fn((60, 100), near_copy)).unwrap(), &labels)
        .unwrap();
    let grouped =
        data.clone().with_groups(&Vec::from_iter((0..60).map(|row| (row / 3).to_string()))).unwrap();
    let nearest = recipe("model = 'knn:k=1'\nsize = 50\n[[stages]]\nsearch = 'random'\nevaluations = 3");

    let (leaky, _) = run(&data, nearest.clone(), "5x3");
    assert!(leaky.held_out.unwrap().scores.accuracy > 0.9 && leaky.search.accuracy.unwrap() > 0.9);
    let (honest, _) = run(&grouped, nearest, "5x3");
    assert!(!honest.held_out.unwrap().scores.shows_signal());
    assert!(honest.search.accuracy.unwrap() < 0.85, "the inner folds ignored the groups");
}

#[test]
fn resampling_puts_no_copy_of_a_row_on_both_sides_of_an_inner_fold() {
    let noise = planted(120, 10, 0, 0.0);
    let labels: Vec<_> = (0..120).map(|row| if row < 20 { "rare" } else { "common" }).collect();
    let data = Dataset::new(noise.table().clone(), &labels).unwrap();
    // With copies across the split, one neighbour would find every rare row.
    let oversampled =
        recipe("model = 'knn:k=1'\nbalance = 'over'\n[[stages]]\nsearch = 'random'\nevaluations = 1");
    assert!(run(&data, oversampled, "none").0.search.balanced_accuracy.unwrap() < 0.7);
}
