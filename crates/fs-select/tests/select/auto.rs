//! The default method, on tables whose answer is known.

use fs_core::Seed;
use fs_data::{Dataset, Feature, Planted, ReadOptions, Scale, Table};
use fs_eval::{Confusion, Cv};
use fs_select::{Recipe, Selection, Toolbox};
use ndarray::{Array2, Axis};
use rand::Rng;
use rand::seq::SliceRandom;

fn auto() -> Recipe {
    Recipe::preset("auto").unwrap()
}

fn sized(size: usize) -> Recipe {
    Recipe { size: Some(size), ..auto() }
}

fn choose(recipe: &Recipe, data: &Dataset) -> Selection {
    recipe.choose(&data.all_rows(), &Toolbox::default(), Seed(0)).unwrap()
}

fn sorted_panel(recipe: &Recipe, data: &Dataset) -> Vec<usize> {
    let mut features = choose(recipe, data).features;
    features.sort_unstable();
    features
}

/// The balanced accuracy, on the other rows, of a panel chosen from the first `known`.
fn on_new_rows(recipe: &Recipe, data: &Dataset, known: usize) -> f64 {
    let (train, test) = (data.rows((0..known).collect()), data.rows((known..data.labels().len()).collect()));
    let toolbox = Toolbox::default();
    let selection = recipe.choose(&train, &toolbox, Seed(0)).unwrap();
    let predicted = selection.fit(&train, recipe, &toolbox, Seed(0)).unwrap().predict(&test).labels;
    Confusion::from_labels(data.classes().len(), test.labels(), &predicted).balanced_accuracy()
}

fn noise(samples: usize, features: usize, seed: u64) -> Array2<f64> {
    let planted = Planted { samples, features, informative: 0, ..Planted::default() };
    planted.generate(Seed(seed)).unwrap().table().values().to_owned()
}

fn labelled(values: &Array2<f64>, class: impl Fn(usize) -> usize) -> Dataset {
    let labels: Vec<String> = (0..values.nrows()).map(|row| class(row).to_string()).collect();
    Dataset::new(Table::from_array(values.clone()).unwrap(), &labels).unwrap()
}

/// Raises `column` by `shift` in the odd rows.
fn plant(values: &mut Array2<f64>, column: usize, shift: f64) {
    values.column_mut(column).iter_mut().skip(1).step_by(2).for_each(|value| *value += shift);
}

fn packaged(name: &str) -> Dataset {
    let path = format!("{}/../../data/{name}.csv.gz", env!("CARGO_MANIFEST_DIR"));
    fs_data::read(path, &ReadOptions::default()).unwrap().data
}

#[test]
fn a_few_planted_genes_are_found_among_thousands_and_little_else() {
    let mut values = noise(100, 3000, 1);
    [17, 1500, 2999].into_iter().for_each(|column| plant(&mut values, column, 2.0));
    let panel = sorted_panel(&auto(), &labelled(&values, |row| row % 2));
    assert!([17, 1500, 2999].iter().all(|gene| panel.contains(gene)) && panel.len() <= 5, "{panel:?}");
}

#[test]
fn five_genes_tell_apart_the_four_small_round_blue_cell_tumours() {
    let data = packaged("srbct");
    let folds = Cv::k_fold(5).split(data.labels(), None, Seed(1)).unwrap();
    let assessment = sized(5).assess(&data.all_rows(), &folds, &Toolbox::default(), Seed(1)).unwrap();
    assert!(assessment.confusion().balanced_accuracy() > 0.9);
}

#[test]
fn a_clear_marker_is_chosen_however_little_it_varies() {
    let colon = packaged("colon");
    let (mut values, faint) = (colon.table().values().to_owned(), noise(62, 1, 2));
    for (row, &label) in colon.labels().iter().enumerate() {
        values[[row, 40]] = 1e-3 * (faint[[row, 0]] + 5.0 * label as f64);
    }
    assert_eq!(choose(&sized(1), &labelled(&values, |row| colon.labels()[row])).features, [40]);
}

#[test]
fn an_interaction_with_no_marginal_effect_is_found() {
    let continuous = noise(700, 20, 3);
    for values in [continuous.mapv(|value| f64::from(value > 0.0)), continuous] {
        let data =
            labelled(&values, |row| usize::from((values[[row, 4]] > 0.0) != (values[[row, 13]] > 0.0)));
        let known = data.rows((0..200).collect());
        for recipe in [auto(), sized(2)] {
            let panel = recipe.choose(&known, &Toolbox::default(), Seed(0)).unwrap().features;
            assert!(panel == [4, 13] || panel == [13, 4], "{panel:?}");
        }
        assert!(on_new_rows(&auto(), &data, 200) > 0.9);
    }
}

#[test]
fn a_column_that_only_cancels_noise_is_found() {
    let mut values = noise(300, 15, 4);
    let batch = &values.column(9) * 4.0;
    values.column_mut(2).scaled_add(1.0, &batch);
    plant(&mut values, 2, 4.0);
    assert_eq!(sorted_panel(&sized(2), &labelled(&values, |row| row % 2)), [2, 9]);
}

#[test]
fn raw_counts_work_although_libraries_differ_in_depth() {
    let (mut logs, depths, levels) =
        (noise(400, 1500, 5) * 0.4, noise(400, 1, 6), noise(1500, 1, 7).reversed_axes());
    (0..10).for_each(|gene| plant(&mut logs, gene, if gene % 2 == 0 { 0.8 } else { -0.8 }));
    let counts = (logs + depths * 0.8 + levels * 1.5 + 5.0).mapv(|log| log.exp().round());
    assert!(on_new_rows(&auto(), &labelled(&counts, |row| row % 2), 60) > 0.93);
}

#[test]
fn a_feature_that_makes_no_mistake_is_not_padded_with_noise() {
    let mut values = noise(60, 5, 14);
    plant(&mut values, 4, 8.0);
    assert_eq!(choose(&auto(), &labelled(&values, |row| row % 2)).features, [4]);
}

#[test]
fn a_rare_binary_column_can_mark_a_rare_class() {
    let mut values = noise(300, 30, 8);
    (0..300).for_each(|row| values[[row, 11]] = f64::from(row % 30 == 0));
    assert_eq!(choose(&auto(), &labelled(&values, |row| usize::from(row % 30 == 0))).features, [11]);
}

#[test]
fn a_telling_category_beats_one_with_many_meaningless_levels_despite_gaps() {
    let (mut values, mut stream) = (noise(240, 6, 9), Seed(9).stream());
    let mut features: Vec<Feature> = (0..6).map(|column| Feature::numeric(format!("x{column}"))).collect();
    for (column, levels) in [(0, 60), (1, 4)] {
        features[column].levels = (0..levels).map(|level| level.to_string()).collect();
        values.column_mut(column).mapv_inplace(|_| f64::from(stream.random_range(0..levels)));
    }
    let class = |&level: &f64| if (level % 2.0 == 0.0) == stream.random_bool(0.75) { "ill" } else { "well" };
    let labels: Vec<&str> = values.column(1).iter().map(class).collect();
    values.iter_mut().step_by(19).for_each(|value| *value = f64::NAN);
    let table = Table::new(features, (0..240).map(|row| row.to_string()).collect(), values).unwrap();
    assert_eq!(choose(&sized(1), &Dataset::new(table, &labels).unwrap()).features, [1]);
}

#[test]
fn copies_and_constants_come_last() {
    let mut values = noise(60, 4, 10);
    plant(&mut values, 0, 2.0);
    plant(&mut values, 1, 1.0);
    values.column_mut(3).fill(7.0);
    let data = labelled(&values.select(Axis(1), &[3, 0, 0, 1]), |row| row % 2);
    let recipe = Recipe { model: Some("lda".parse().unwrap()), ..sized(2) };
    assert_eq!(sorted_panel(&recipe, &data), [1, 3]);
}

#[test]
fn the_order_of_columns_changes_nothing() {
    // Colon has exact copies of some genes, and the heart table has categories and gaps.
    for data in [packaged("colon"), packaged("heart-cleveland")] {
        let table = data.table();
        let backwards = Vec::from_iter((0..table.n_features()).rev());
        let features = backwards.iter().map(|&column| table.features()[column].clone()).collect();
        let reversed =
            Table::new(features, table.sample_ids().to_vec(), table.values().select(Axis(1), &backwards));
        let (original, reversed) =
            (choose(&auto(), &data), choose(&auto(), &data.with_table(reversed.unwrap()).unwrap()));
        assert_eq!(
            original.features,
            Vec::from_iter(reversed.features.iter().map(|&column| backwards[column]))
        );
        assert_eq!(original.model, reversed.model);
    }
}

#[test]
fn neither_the_seed_nor_the_order_of_rows_changes_a_panel_of_genes() {
    for data in [packaged("colon"), packaged("brain")] {
        let mut order = Vec::from_iter(0..data.labels().len());
        order.shuffle(&mut Seed(1).stream());
        let other = auto().choose(&data.rows(order), &Toolbox::default(), Seed(1)).unwrap();
        assert_eq!(other.features, choose(&auto(), &data).features);
    }
}

#[test]
fn every_one_of_very_many_classes_gets_its_markers() {
    let mut values = noise(480, 500, 13);
    (0..480).for_each(|row| (0..4).for_each(|marker| values[[row, row % 40 * 4 + marker]] += 3.5));
    let data = labelled(&values, |row| row % 40);
    assert!(on_new_rows(&auto(), &data, 360) > 0.9);
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let data = packaged("colon");
    let with = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| choose(&auto(), &data))
    };
    assert_eq!(with(1), with(3));
}

#[test]
fn sizes_and_forced_features_are_honoured() {
    for features in [12, 1200] {
        let data = Planted { samples: 40, features, ..Planted::default() }.generate(Seed(11)).unwrap();
        let include = vec![data.table().features()[11].name.clone()];
        for size in [1, 7, 12] {
            let exact = choose(&Recipe { include: include.clone(), ..sized(size) }, &data).features;
            assert!(exact.len() == size && exact.contains(&11), "{exact:?}");
            let capped =
                choose(&Recipe { include: include.clone(), max_size: Some(size), ..auto() }, &data).features;
            assert!(capped.len() <= size && capped.contains(&11), "{capped:?}");
        }
    }
}

#[test]
fn a_named_model_and_scale_are_kept() {
    let recipe = Recipe { model: Some("knn:k=3".parse().unwrap()), scale: Some(Scale::MinMax), ..auto() };
    let selection = choose(&recipe, &packaged("colon"));
    assert_eq!((Some(selection.model), selection.preparation.scale), (recipe.model, Scale::MinMax));
}

#[test]
fn tiny_tables_and_classes_of_one_still_get_a_panel() {
    for (samples, features) in [(2, 1), (2, 900), (3, 2), (5, 900), (12, 3)] {
        let values = noise(samples, features, 12);
        for values in [values.mapv(|_| 1.0), values.mapv(|_| f64::NAN), values] {
            for data in [labelled(&values, |row| row % 2), labelled(&values, |row| row.min(2))] {
                let selection = choose(&auto(), &data);
                let predictor =
                    selection.fit(&data.all_rows(), &auto(), &Toolbox::default(), Seed(0)).unwrap();
                assert!(!selection.features.is_empty());
                assert!(
                    predictor.predict(&data.all_rows()).probabilities.iter().all(|share| share.is_finite())
                );
            }
        }
    }
}

#[test]
fn the_inner_score_of_noise_stays_near_chance_when_patients_have_several_samples() {
    let patients = Vec::from_iter((0..120).map(|row| row / 3));
    let names: Vec<String> = patients.iter().map(usize::to_string).collect();
    let score = |seed: u64| {
        let values = noise(40, 1500, seed).select(Axis(0), &patients) + noise(120, 1500, seed + 100) * 0.05;
        let data = labelled(&values, |row| patients[row] % 2).with_groups(&names).unwrap();
        choose(&sized(10), &data).stages.remove(0).search.unwrap().confusion.balanced_accuracy()
    };
    let scores = Vec::from_iter((10..20).map(score));
    assert!(scores.iter().sum::<f64>() / 10.0 < 0.6, "{scores:?}");
}

#[test]
fn a_panel_outgrows_the_usual_sizes_when_the_signal_is_spread_thin() {
    let planted = Planted { samples: 280, features: 300, classes: 2, informative: 150, effect: 0.3 };
    let data = planted.generate(Seed(1)).unwrap();
    assert!(choose(&auto(), &data).features.len() > 30);
    assert!(choose(&Recipe { max_size: Some(30), ..auto() }, &data).features.len() <= 30);
}

#[test]
fn weak_markers_of_many_classes_are_not_given_up_for_one_gene() {
    let planted = Planted { samples: 280, features: 600, classes: 20, informative: 40, effect: 1.5 };
    assert!(choose(&auto(), &planted.generate(Seed(1)).unwrap()).features.len() >= 10);
}
