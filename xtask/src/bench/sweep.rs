//! Every registered method on shapes that the comparisons lack, to show where time outgrows the job.

use anyhow::Result;
use fs_core::{OutcomeKind, Registry};
use fs_data::{Planted, Samples, Scale};
use fs_meta::{Optimizer, SubsetProblem};

use super::inputs::{SEED, TALL, samples};
use super::searches::{free_search, per_candidate};
use super::subsets::with_judge;
use super::table::{duration, print_header, print_row};
use super::timing::seconds_in_rounds_of;

/// The seconds that a round lasts. Gaps worth seeing are large, so rough times will do.
const ROUND: f64 = 0.005;

/// Something to time methods on. The first of a list is the usual one.
struct Shape<T> {
    name: String,
    /// The size of the job, to which its time should be proportional.
    size: usize,
    job: T,
}

/// Prints a table for each kind of method, worst gap first.
pub fn print(matching: &str) -> Result<()> {
    println!(
        "A gap is a time over that of the first shape, scaled up by the number of values if there are more.\n"
    );
    let mut tables = vec![
        table(80, 2000, 2)?,
        table(20, 5, 2)?,
        table(400, 400, 40)?,
        with_ties(table(1000, 200, 2)?),
        table(2000, 2000, 2)?,
        table(20_000, TALL.1, 2)?,
    ];
    let models =
        names(&fs_models::registry(), matching, |model| model.abilities().outcome == OutcomeKind::Classes);
    print_gaps("model, one hold-out", &models, &tables, |name, samples| {
        let columns = Vec::from_iter(0..samples.n_features());
        seconds_in_rounds_of(ROUND, || {
            with_judge(samples, name, "holdout:0.2", |judge| judge.error(&columns))
        })
    });

    tables.push(table(TALL.0, TALL.1, 2)?);
    print_gaps(
        "filter, every feature",
        &names(&fs_filters::registry(), matching, |filter| filter.handles(OutcomeKind::Classes)),
        &tables,
        |name, samples| {
            let filter = fs_filters::registry().parse(name)?;
            seconds_in_rounds_of(ROUND, || Ok(filter.rank(samples, usize::MAX)))
        },
    );

    // Searches with an end of their own refuse a budget too small to reach it.
    let is_open_ended =
        |optimizer: Box<dyn Optimizer>| optimizer.natural_budget(&SubsetProblem::new(1)).is_none();
    let optimizers = names(&fs_meta::registry(), matching, is_open_ended);
    let problems = [problem(2000, None), problem(16, None), problem(20_000, None), problem(20_000, Some(10))];
    print_gaps("optimiser, one candidate", &optimizers, &problems, |name, problem| {
        seconds_in_rounds_of(ROUND, free_search(name, problem.clone())?).map(per_candidate)
    });
    Ok(())
}

/// The `matching` methods that `suit` the job.
fn names<T: ?Sized>(
    registry: &Registry<T>,
    matching: &str,
    suit: impl Fn(Box<T>) -> bool,
) -> Vec<&'static str> {
    let names = registry.entries().iter().map(|entry| entry.name);
    names.filter(|name| name.contains(matching) && registry.parse(name).is_ok_and(&suit)).collect()
}

fn table(n_rows: usize, features: usize, classes: usize) -> Result<Shape<Samples>> {
    let informative = (features / 20).max(3).max(classes);
    let data = Planted { samples: n_rows, features, classes, informative, effect: 1.0 }.generate(SEED)?;
    let name = format!("{n_rows} x {features}")
        + &if classes > 2 { format!(", {classes} classes") } else { String::new() };
    Ok(Shape { name, size: n_rows * features, job: samples(&data, Scale::Standard) })
}

/// The same table with every value made 0 or 1.
fn with_ties(shape: Shape<Samples>) -> Shape<Samples> {
    let mut matrix = shape.job.matrix().clone();
    matrix.columns_mut().flatten().for_each(|value| *value = f32::from(*value > 0.0));
    let job = Samples::new(matrix, shape.job.labels().to_vec(), shape.job.n_classes());
    Shape { name: shape.name + ", 0 or 1", size: shape.size, job }
}

fn problem(n_features: usize, size: Option<usize>) -> Shape<SubsetProblem> {
    let any = SubsetProblem::new(n_features);
    match size {
        Some(size) => Shape { name: format!("{size} of {n_features}"), size, job: any.exactly(size) },
        None => Shape { name: format!("any of {n_features}"), size: n_features, job: any },
    }
}

fn print_gaps<T>(kind: &str, methods: &[&str], shapes: &[Shape<T>], time: impl Fn(&str, &T) -> Result<f64>) {
    let mut rows: Vec<(f64, Vec<String>)> = Vec::new();
    for &method in methods {
        let time = |shape: &Shape<T>| {
            time(method, &shape.job)
                .inspect_err(|error| eprintln!("{method} on {}: {error:#}", shape.name))
                .ok()
        };
        let times: Vec<Option<f64>> = shapes.iter().map(time).collect();
        let (gap, shape) = worst_gap(shapes, &times);
        let mut cells = vec![method.to_owned()];
        cells.extend(times.iter().map(|time| time.map_or("failed".to_owned(), duration)));
        cells.push(if gap.is_finite() { format!("{gap:.1}x at {shape}") } else { format!("at {shape}") });
        rows.push((gap, cells));
    }
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));
    let shape_names = shapes.iter().map(|shape| shape.name.as_str());
    print_header(&Vec::from_iter([kind].into_iter().chain(shape_names).chain(["worst gap"])));
    rows.iter().for_each(|(_, cells)| print_row(cells));
    println!();
}

/// The greatest gap, and the shape that has it. A failure is an infinite gap.
fn worst_gap<'a, T>(shapes: &'a [Shape<T>], times: &[Option<f64>]) -> (f64, &'a str) {
    let gap = |(shape, time): (&'a Shape<T>, &Option<f64>)| {
        let growth = (shape.size as f64 / shapes[0].size as f64).max(1.0);
        (
            time.zip(times[0]).map_or(f64::INFINITY, |(time, usual)| time / (usual * growth)),
            shape.name.as_str(),
        )
    };
    shapes.iter().zip(times).map(gap).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_allows_for_a_larger_job_and_expects_nothing_of_a_smaller() {
        let shapes = [problem(100, None), problem(1, None), problem(1000, None)];
        assert_eq!(worst_gap(&shapes, &[Some(1.0), Some(0.5), Some(30.0)]), (3.0, "any of 1000"));
        assert_eq!(worst_gap(&shapes, &[Some(1.0), None, Some(30.0)]), (f64::INFINITY, "any of 1"));
    }
}
