//! Single jobs, each against the fastest rival that we know of: filters, fits and reading.

use std::rc::Rc;

use anyhow::Result;
use fs_data::{ReadOptions, Scale};
use fs_select::{Recipe, Request, Toolbox};
use serde_json::json;

use super::inputs::{Input, Inputs, SEED, TALL, WIDE};
use super::rivals::Job;
use super::{Case, timing};

/// How many features a filter is asked for.
const KEEP: usize = 50;
/// What `network.py` in the folder of rivals trains.
const NETWORK: &str =
    "dnn:layers=2,width=14,activation=relu,optimizer=sgd,rate=0.01,momentum=0.4,batch=32,epochs=100";

/// A row on one table. The rival is given its path.
fn case(
    input: &Rc<Input>,
    what: &str,
    (name, function): (&'static str, &'static str),
    ours: impl Fn(&Input) -> Result<f64> + 'static,
) -> Case {
    let input = Rc::clone(input);
    Case {
        name: format!("{}, {what}", input.name),
        rival: Job { name, function, arguments: json!({ "path": input.path }) },
        ours: Box::new(move || ours(&input)),
        target: 2.0,
    }
}

pub fn filters(inputs: &Inputs) -> Result<Vec<Case>> {
    let wide = inputs.wide()?;
    let rivals = [
        ("anova", ("NumPy, float64", "filters.anova_in_double")),
        ("anova", ("NumPy, float32", "filters.anova")),
        ("mrmr", ("NumPy, float64", "filters.mrmr_in_double")),
        ("mrmr", ("NumPy, float32", "filters.mrmr")),
        ("relief", ("fast-select", "filters.relief")),
        ("ig", ("NumPy, float32", "filters.information_gain")),
    ];
    let case = |(name, rival): (&'static str, _)| {
        case(&wide, &format!("best {KEEP} by {name}"), rival, move |input| {
            let (filter, samples) = (fs_filters::registry().parse(name)?, input.samples(Scale::None));
            timing::seconds(|| Ok(filter.rank(&samples, KEEP)))
        })
    };
    Ok(rivals.map(case).into())
}

pub fn models(inputs: &Inputs) -> Result<Vec<Case>> {
    let (wdbc, tall) = (inputs.packaged("wdbc")?, inputs.synthetic(TALL)?);
    Ok(vec![
        case(&wdbc, "a 14-16 network for 100 epochs", ("numba", "network.training"), network),
        case(&tall, "KNN on an 80/20 hold-out", ("scikit-learn-intelex", "tall.knn_holdout"), knn_holdout),
    ])
}

fn network(input: &Input) -> Result<f64> {
    let (model, samples) = (fs_models::registry().parse(NETWORK)?, input.samples(Scale::Standard));
    timing::seconds(|| Ok(model.fit(&samples, SEED)?))
}

fn knn_holdout(input: &Input) -> Result<f64> {
    let (model, samples) = (fs_models::registry().parse("knn:k=5")?, input.samples(Scale::Standard));
    let (rows, features) = (Vec::from_iter(0..samples.n_rows()), Vec::from_iter(0..samples.n_features()));
    let (train, test) = rows.split_at(rows.len() * 4 / 5);
    let (train, test) = (samples.select(train, &features), samples.select(test, &features));
    timing::seconds(|| Ok(model.fit(&train, SEED)?.predict(test.matrix())))
}

pub fn reading(inputs: &Inputs) -> Result<Vec<Case>> {
    let read = |input: &Input| timing::seconds(|| Ok(fs_data::read(&input.path, &ReadOptions::default())?));
    let rival = ("polars, given the schema", "reading.csv");
    Ok(vec![
        case(&inputs.synthetic(WIDE)?, "CSV", rival, read),
        // Tall tables are what polars is made for; the aim is to take under twice its time.
        Case { target: 0.5, ..case(&inputs.synthetic(TALL)?, "CSV", rival, read) },
    ])
}

pub fn python_front(inputs: &Inputs) -> Result<Vec<Case>> {
    let select = |input: &Input| {
        let (request, toolbox) =
            (Request { details: true, ..Request::new(Recipe::preset("auto")?) }, Toolbox::default());
        timing::seconds(|| {
            Ok((fs_data::inspect(&input.data), fs_select::select(&input.data, &request, &toolbox)?))
        })
    };
    // Python is no rival here: the aim is a ratio under 1.1.
    let case = |input| Case {
        target: 0.0,
        ..case(&input, "select", ("genesift for Python", "front.select"), select)
    };
    Ok([inputs.packaged("colon")?, inputs.synthetic(WIDE)?].map(case).into())
}
