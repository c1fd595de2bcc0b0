//! `genesift evaluate`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use fs_core::Seed;
use fs_data::Dataset;
use fs_eval::{Cv, Metric};
use fs_select::validate::TestedScores;
use fs_select::{Batches, Endpoint, Recipe, Toolbox, with_endpoint};

use crate::flags::{FitFlags, ReadFlags, misuse};
use crate::output::{print, print_json, remark};
use crate::progress::with_bar;

const EXAMPLES: &str = "\
Examples:
  genesift evaluate data.csv --model svm --cv loo
  genesift evaluate data.csv --model knn:k=3 --features TP53,BRCA1";

const METRIC: &str = "With balanced-accuracy, predict the class that is most probable relative to its prevalence. \
    Every score is printed in any case [default: accuracy]";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("metric", |flag| flag.help(METRIC)))]
pub struct Evaluate {
    /// The table
    data: PathBuf,
    /// The features to use [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    features: Vec<String>,
    /// The folds: 5, 5x10 (10 repeats), loo or holdout:0.3 [default: 5]
    #[arg(long)]
    cv: Option<Cv>,
    /// Fixes the folds and any randomness of the model
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    fit: FitFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

#[derive(serde::Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    scores: TestedScores,
    model: &'a fs_core::Spec,
    cv: Cv,
}

impl Evaluate {
    pub fn run(self, toolbox: &Toolbox) -> Result<()> {
        let recipe = self.fit.onto(Recipe::default());
        recipe.check(toolbox).map_err(misuse)?;
        if let Some(metric) =
            recipe.metric.filter(|metric| !matches!(metric, Metric::Accuracy | Metric::BalancedAccuracy))
        {
            remark("note", format_args!("--metric {metric} has no effect here: nothing is optimised"));
        }
        let given = self.reading.read(&self.data)?.data;
        let batches = Batches::of(&given);
        batches.iter().for_each(|batches| remark("note", fs_report::batches_in_words(batches)));
        let data = Batches::arrange(batches.as_ref(), &given);
        let (rows, seed) = (data.all_rows(), Seed(self.seed));
        let recipe = recipe.resolve(toolbox, data.outcome().kind())?;
        let selection = recipe.fixed(self.positions(&data)?);
        let cv = self.cv.unwrap_or_else(|| fs_select::five_folds(&rows, 1));
        let folds = fs_select::scoring_folds(&rows, cv, seed.named("folds"))?;
        let scores = with_bar(toolbox, |toolbox| {
            toolbox.watcher.planned(folds.n_folds());
            with_endpoint!(recipe.outcome, E => {
                let assessment = recipe.evaluate::<E>(&selection, &rows, &folds, toolbox, seed)?;
                E::summary(&assessment, &recipe).map(fs_select::Scores::from)
            })
        })?;
        if !self.features.is_empty() {
            remark("note", "if these features were chosen from this same table, the scores are optimistic");
        }
        let scores = TestedScores::new(scores, data.classes(), data.positive());
        let (model, size) = (&selection.model, selection.features.len() + data.covariates().len());
        if self.json {
            return print_json(&Document { scores, model, cv });
        }
        print(format_args!(
            "{model} on {size} features, by {}\n{}",
            cv.in_words(),
            crate::scores::text(&scores)
        ))
    }

    fn positions(&self, data: &Dataset) -> Result<Vec<usize>> {
        if self.features.is_empty() {
            return Ok(data.all_rows().candidates());
        }
        let mut positions = Vec::new();
        for name in &self.features {
            let position = data
                .table()
                .position(name)
                .with_context(|| format!("{} has no feature `{name}`", self.data.display()))?;
            ensure!(!positions.contains(&position), "--features names `{name}` twice");
            positions.push(position);
        }
        positions.retain(|position| !data.covariates().contains(position));
        Ok(positions)
    }
}
