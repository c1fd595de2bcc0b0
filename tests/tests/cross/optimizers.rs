//! Every optimiser around a real classifier.

use fs_core::Seed;
use fs_data::{Dataset, Table};
use fs_select::{Answer, Toolbox};
use rayon::prelude::*;

use crate::support::*;

/// Columns 1 and 2 carry the class, 3 and 4 are noisy copies of them, and the other eight are noise.
fn planted_with_copies() -> Dataset {
    let data = planted(60, 12, 2, 2.5);
    let mut values = data.table().values().to_owned();
    values.rows_mut().into_iter().for_each(|mut row| {
        (row[2], row[3]) = (row[0] + 0.3 * row[2], row[1] + 0.3 * row[3]);
    });
    Dataset::new(Table::from_array(values).unwrap(), &class_names(&data)).unwrap()
}

/// The answer of each optimiser, on the data set made for its place in the registry.
fn answers(data: impl Fn(usize) -> Dataset + Sync) -> Vec<Answer> {
    let names = Vec::from_iter(Toolbox::default().optimizers.entries().iter().map(|entry| entry.name));
    let answer = |(place, name)| {
        run(&data(place), recipe(&format!("max-size = 4\n[[stages]]\nsearch = '{name}'")), "5").0
    };
    names.into_par_iter().enumerate().map(answer).collect()
}

#[test]
fn every_optimiser_finds_planted_features_that_predict_held_out_rows() {
    for answer in answers(|_| planted_with_copies()) {
        let found = answer.features.iter().any(|name| ["1", "2", "3", "4"].contains(&name.as_str()));
        let accuracy = answer.held_out.unwrap().scores.accuracy;
        assert!(found && accuracy > 0.8, "{}: {:?}, {accuracy}", answer.recipe, answer.features);
    }
}

#[test]
fn on_shuffled_labels_the_held_out_score_falls_to_chance_and_the_search_score_does_not() {
    let answers = answers(|place| planted_with_copies().with_shuffled_labels(Seed(5).child(place)));
    let mean = |score: fn(&Answer) -> f64| answers.iter().map(score).sum::<f64>() / answers.len() as f64;
    let held_out = mean(|answer| answer.held_out.as_ref().unwrap().scores.accuracy);
    assert!((held_out - 0.5).abs() < 0.04, "{held_out}");
    assert!(mean(|answer| answer.search.accuracy.unwrap()) > 0.62);
}
