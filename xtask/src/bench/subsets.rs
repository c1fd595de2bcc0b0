//! The wrapper's question: how well does a model do on these columns, over these folds?

use std::rc::Rc;

use anyhow::Result;
use fs_data::{Folds, Samples, Scale};
use fs_eval::{Confusion, Cv};
use fs_models::{OutOfFold, Scorer, Validator};
use rand::seq::index::sample;
use serde_json::json;

use super::inputs::{Input, Inputs, SEED};
use super::rivals::Job;
use super::{Case, timing};

/// Models with their validation.
const TASKS: [(&str, &str); 8] = [
    ("knn:k=5", "loo"),
    ("knn:k=5", "5"),
    ("svm:kernel=linear", "loo"),
    ("svm:kernel=linear", "5"),
    ("svm:kernel=rbf", "5"),
    ("nb", "5"),
    ("dt", "5"),
    ("rf", "5"),
];
/// Subsets are drawn beforehand and taken in turn. Each pass has a new scorer, so that none meets a subset twice.
const N_SUBSETS: usize = 1024;

#[derive(Clone)]
pub struct Question {
    pub input: Rc<Input>,
    pub size: usize,
    pub model: &'static str,
    pub cv: &'static str,
}

pub fn usual(inputs: &Inputs) -> Result<Vec<Question>> {
    let (colon, lung) = (inputs.packaged("colon")?, inputs.packaged("lung-harvard-1543")?);
    let wdbc = inputs.packaged("wdbc")?;
    Ok(questions(&[(&wdbc, 15), (&colon, 10), (&colon, 1000), (&lung, 10), (&lung, 315)]))
}

pub fn unusual(inputs: &Inputs) -> Result<Vec<Question>> {
    let (pima, dermatology) = (inputs.packaged("pima")?, inputs.packaged("dermatology")?);
    let (brain, long) = (inputs.packaged("brain")?, inputs.synthetic((2000, 40))?);
    let mut questions = questions(&[(&pima, 4), (&dermatology, 17), (&brain, 140), (&long, 20)]);
    // Leaving out each of many rows would take the rival's SVM minutes.
    questions.retain(|question| !(question.model.starts_with("svm") && question.cv == "loo"));
    Ok(questions)
}

fn questions(subsets: &[(&Rc<Input>, usize)]) -> Vec<Question> {
    let of_subset =
        |&(input, size)| TASKS.map(|(model, cv)| Question { input: Rc::clone(input), size, model, cv });
    subsets.iter().flat_map(of_subset).collect()
}

pub fn cases(questions: &[Question], plain: bool) -> Vec<Case> {
    questions.iter().map(|question| question.case(plain, Question::seconds)).collect()
}

impl Question {
    /// This question as a row, with our time taken by `ours`.
    pub fn case(&self, plain: bool, ours: impl Fn(&Self) -> Result<f64> + 'static) -> Case {
        let Self { input, size, model, cv } = self;
        let arguments = json!({ "path": input.path, "size": size, "model": model, "cv": cv, "plain": plain });
        let name = if plain { "scikit-learn" } else { "expert Python" };
        let question = self.clone();
        Case {
            name: format!("{}, {size} features, {model}, cv {cv}", input.name),
            ours: Box::new(move || ours(&question)),
            rival: Job { name, function: "subsets.evaluation", arguments },
            target: 2.0,
        }
    }

    /// The time of one evaluation. What all subsets share is not counted, on either side.
    pub fn seconds(&self) -> Result<f64> {
        let samples = self.input.samples(Scale::Standard);
        let mut stream = SEED.stream();
        let mut subsets = vec![Vec::new(); N_SUBSETS];
        for subset in &mut subsets {
            *subset = sample(&mut stream, samples.n_features(), self.size).into_vec();
            subset.sort_unstable();
        }
        with_judge(&samples, self.model, self.cv, |judge| {
            let mut turns = (0..N_SUBSETS).cycle();
            timing::seconds(|| {
                let turn = turns.next().unwrap_or(0);
                if turn == 0 {
                    judge.forget();
                }
                judge.error(&subsets[turn])
            })
        })
    }
}

/// Gives the cross-validated error of any columns.
pub struct Judge<'a> {
    validator: &'a dyn Validator,
    scorer: Box<dyn Scorer + 'a>,
    truth: Vec<usize>,
    predicted: Vec<usize>,
    confusion: Confusion,
}

/// Splits the rows, readies the model, and hands `work` a judge.
pub fn with_judge<T>(
    samples: &Samples,
    model: &str,
    cv: &str,
    work: impl FnOnce(&mut Judge<'_>) -> Result<T>,
) -> Result<T> {
    let model = fs_models::registry().parse(model)?;
    let folds = cv.parse::<Cv>()?.split(samples.labels(), None, SEED)?;
    let validator = model.validator(samples, &folds, SEED);
    work(&mut Judge::new(&*validator, samples, &folds))
}

impl<'a> Judge<'a> {
    fn new(validator: &'a dyn Validator, samples: &Samples, folds: &Folds) -> Self {
        let truth: Vec<usize> = folds.held_out().map(|row| samples.labels()[row]).collect();
        let confusion = Confusion::new(samples.n_classes());
        Self { validator, scorer: validator.scorer(), predicted: truth.clone(), truth, confusion }
    }

    /// Drops whatever the scorer has kept from earlier subsets.
    pub fn forget(&mut self) {
        self.scorer = self.validator.scorer();
    }

    pub fn error(&mut self, columns: &[usize]) -> Result<f64> {
        self.scorer.predict(columns, OutOfFold { labels: &mut self.predicted, probabilities: None })?;
        self.confusion.recount(&self.truth, &self.predicted);
        Ok(self.confusion.error())
    }
}
