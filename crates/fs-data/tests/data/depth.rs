//! Counts are recognised by their noise and freed of their depth; other measurements are left alone.

use approx::assert_relative_eq;
use fs_core::{Seed, Stream};
use fs_data::Normalize;
use ndarray::Array2;
use ndarray_rand::rand_distr::{Gamma, Poisson, StandardNormal};
use rand::Rng;

use super::*;

const SAMPLES: usize = 60;

fn log_normal(stream: &mut Stream, centre: f64, spread: f64) -> f64 {
    (centre + spread * stream.sample::<f64, _>(StandardNormal)).exp()
}

/// Columns whose levels are log-normal around `e^centre`, and twice as high in the odd samples, which are cases.
fn simulate(
    n_columns: usize,
    (centre, spread): (f64, f64),
    measure: fn(&mut Stream, f64) -> f64,
) -> Array2<f64> {
    let stream = &mut Seed(n_columns as u64).stream();
    let levels = Vec::from_iter((0..n_columns).map(|_| log_normal(stream, centre, spread)));
    let depths = Vec::from_iter((0..SAMPLES).map(|row| (1 + row % 2) as f64 * log_normal(stream, 0.0, 0.15)));
    Array2::from_shape_fn((SAMPLES, n_columns), |(row, column)| measure(stream, levels[column] * depths[row]))
}

fn count(stream: &mut Stream, mean: f64) -> f64 {
    let rate = mean * stream.sample(Gamma::new(10.0, 0.1).unwrap());
    stream.sample(Poisson::new(rate).unwrap())
}

fn estimated_count(stream: &mut Stream, mean: f64) -> f64 {
    count(stream, mean) * stream.random_range(0.9..1.0)
}

fn noisy_estimate(stream: &mut Stream, mean: f64) -> f64 {
    let mean = mean * log_normal(stream, 0.0, 0.8);
    estimated_count(stream, mean)
}

fn level(stream: &mut Stream, mean: f64) -> f64 {
    mean * log_normal(stream, 0.0, 0.3)
}

fn text(values: &Array2<f64>, name: impl Fn(usize) -> String) -> String {
    let header = Vec::from_iter((0..values.ncols()).map(name)).join(",");
    let row = |row| {
        Vec::from_iter(values.row(row).iter().map(f64::to_string)).join(",") + [",a\n", ",b\n"][row % 2]
    };
    format!("{header},class\n{}", String::from_iter((0..SAMPLES).map(row)))
}

fn numbered(column: usize) -> String {
    format!("G{column}")
}

/// A name in capitals, with nothing in common with the next.
fn symbol(column: usize) -> String {
    String::from_iter([column % 26, column / 26, 16, 23].map(|letter| char::from(b'A' + letter as u8)))
}

fn read(values: &Array2<f64>) -> Dataset {
    reading(text(values, numbered)).data
}

/// The sum of `term` over the cases, relative to that over the others.
fn cases_over_others(table: &Table, term: fn(f64) -> f64) -> f64 {
    let sum = |first: usize| table.values().slice(ndarray::s![first..;2, ..]).mapv(term).sum();
    sum(1) / sum(0)
}

#[test]
fn bulk_counts_of_every_kind_lose_their_depth() {
    for (kind, values) in [
        ("genes", simulate(400, (4.0, 1.5), count)),
        ("estimated", simulate(400, (4.0, 1.5), estimated_count)),
        ("estimated and noisy", simulate(600, (4.0, 1.5), noisy_estimate)),
        ("targeted", simulate(50, (5.0, 1.2), count)),
        ("targeted and bright", simulate(60, (6.0, 0.2), count)),
        ("wide and bright", simulate(800, (5.5, 0.7), count)),
    ] {
        let data = read(&values);
        assert!((0..values.ncols()).all(|gene| data.table().is_count(gene)), "{kind}");
        assert_relative_eq!(cases_over_others(data.table(), |count| count), 1.0, epsilon = 0.06);
    }
}

#[test]
fn other_measurements_stay_as_they_are() {
    let whole_level = |stream: &mut Stream, mean| level(stream, mean).round();
    let with_non_detects =
        |stream: &mut Stream, mean| Some(level(stream, mean)).filter(|&x| x > 2.0).unwrap_or(0.0);
    for (kind, values) in [
        ("intensities", simulate(500, (6.0, 1.2), level)),
        ("whole intensities", simulate(500, (5.0, 1.5), whole_level)),
        ("cytokines", simulate(65, (3.0, 1.5), level)),
        ("cytokines with non-detects", simulate(65, (3.0, 1.5), with_non_detects)),
        ("peak areas", simulate(80, (13.0, 1.5), whole_level)),
        ("blood counts", simulate(20, (6.0, 1.5), count)),
        ("logged counts", simulate(500, (3.0, 2.5), |stream, mean| (count(stream, mean) + 1.0).log2())),
        ("genotypes", simulate(300, (-2.0, 1.0), |stream, mean| count(stream, mean).min(2.0))),
        ("pixels", simulate(64, (2.0, 1.0), |stream, mean| count(stream, mean).min(16.0))),
    ] {
        assert_eq!(read(&values).table().values(), values, "{kind}");
    }
}

#[test]
fn sparse_counts_are_thinned_until_their_zeros_say_nothing() {
    let values = simulate(600, (-1.0, 1.2), count);
    let (data, raw) = (read(&values), Table::from_array(values).unwrap());
    let detected = |count| f64::from(count > 0.0);
    assert!(cases_over_others(&raw, detected) > 1.3);
    assert_relative_eq!(cases_over_others(data.table(), detected), 1.0, epsilon = 0.03);
    let new =
        Table::from_view(data.table().features().to_vec(), raw.sample_ids().to_vec(), raw.values()).unwrap();
    assert_eq!(data.table().origin().conform(&new, &[]).unwrap().values(), data.table().values());
}

#[test]
fn faint_genes_are_no_candidates_unless_clearly_on_in_some_samples() {
    let mut values = simulate(200, (4.0, 1.0), count);
    values.column_mut(50).assign(&simulate(1, (0.0, 0.0), count).column(0));
    values.column_mut(51).iter_mut().enumerate().for_each(|(row, count)| *count = f64::from(row < 6) * 40.0);
    let data = read(&values);
    let candidates = data.all_rows().candidates();
    assert!(!candidates.contains(&50) && candidates.contains(&51) && candidates.len() > 180);
}

#[test]
fn clinical_columns_are_never_divided() {
    let mut values = simulate(300, (4.0, 1.5), count);
    let stream = &mut Seed(1).stream();
    let clinical = [
        (0, "PSA", (4.0, 0.4), 10.0),
        (1, "ecog", (0.0, 0.6), 1.0),
        (150, "PLT", (5.5, 0.1), 1.0),
        (298, "pack_years", (3.0, 0.7), 1.0),
        (299, "diabetes", (-1.0, 0.3), 1.0),
    ];
    for (column, _, (centre, spread), steps) in clinical {
        values
            .column_mut(column)
            .map_inplace(|value| *value = (steps * log_normal(stream, centre, spread)).round() / steps);
    }
    for gene in [numbered, symbol] {
        let heading = |column| clinical.iter().find(|own| own.0 == column).map(|own| own.1.to_owned());
        let data = reading(text(&values, |column| heading(column).unwrap_or_else(|| gene(column)))).data;
        let spared = Vec::from_iter(
            (0..300).filter(|&column| data.table().values().column(column) == values.column(column)),
        );
        assert_eq!(spared, clinical.map(|own| own.0));
    }
}

#[test]
fn reference_genes_are_steady_and_chosen_on_training_rows() {
    let mut values = simulate(100, (5.0, 0.5), count);
    // Two fifths of the genes are markers, which shifts any total.
    values.slice_mut(ndarray::s![1..;2, ..40]).map_inplace(|count| *count *= 3.0);
    let reference = |values: &Array2<f64>| {
        let data = read(values);
        let (train, _) = data.all_rows().split(&Vec::from_iter(0..40), &[50]);
        Vec::from_iter(
            train.origin_for(&[0]).reference().iter().map(|name| name[1..].parse::<usize>().unwrap()),
        )
    };
    let genes = reference(&values);
    assert!(genes.len() == 5 && genes.iter().all(|&gene| gene >= 40), "{genes:?}");
    values.slice_mut(ndarray::s![40..50, genes[0]]).map_inplace(|count| *count *= 5.0);
    assert_eq!(reference(&values)[0], genes[0]);
}

#[test]
fn new_samples_need_only_the_reference_genes_and_may_have_any_depth() {
    let values = simulate(100, (5.0, 1.0), count);
    let data = read(&values);
    let rows = data.all_rows().with_reference();
    let (origin, own) = (rows.origin_for(&[7]), data.table().features()[7].clone());
    let features = Vec::from_iter(std::iter::once(own).chain(origin.profile().map(Feature::numeric)));
    let conformed = |features: &[Feature], factor: f64| {
        let columns =
            Vec::from_iter(features.iter().map(|feature| data.table().position(&feature.name).unwrap()));
        let new = values.select(ndarray::Axis(1), &columns) * factor;
        let new = Table::new(features.to_vec(), data.table().sample_ids().to_vec(), new).unwrap();
        origin
            .conform(&new, &features[..1])
            .map(|table| table.column(0).to_vec())
            .map_err(|error| error.to_string())
    };
    for factor in [0.25, 1.0, 3.7] {
        let expected = Vec::from_iter(rows.values(7));
        assert_relative_eq!(conformed(&features, factor).unwrap()[..], expected[..], max_relative = 1e-12);
    }
    assert_mentions(&conformed(&features[..5], 1.0).unwrap_err(), &["reference genes", &features[5].name]);
    assert_mentions(&conformed(&features, 0.0).unwrap_err(), &["sample `1` has no counts"]);
}

#[test]
fn the_user_and_old_experiments_keep_their_reading() {
    let values = simulate(300, (4.0, 1.5), count);
    let read = |options| reading_with(text(&values, numbered), &options).data;
    let raw = read(ReadOptions { normalize: Normalize::None, ..ReadOptions::default() });
    assert_eq!(raw.table().values(), values);
    assert!(read(ReadOptions { literal: true, ..ReadOptions::default() }).table().origin().is_per_million());
}
