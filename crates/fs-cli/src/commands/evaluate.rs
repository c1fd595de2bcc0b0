//! `genesift evaluate`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use fs_core::Seed;
use fs_data::Table;
use fs_eval::Cv;
use fs_select::{Performance, Recipe, Toolbox};

use crate::input::ReadFlags;
use crate::output::{self, print, print_json};
use crate::progress::with_bar;
use crate::recipe_flags::{ModelFlags, PrepareFlags};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  genesift evaluate data.csv --model svm --cv loo\n  genesift evaluate data.csv --model knn:k=3 --features TP53,BRCA1"
)]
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
    classifier: ModelFlags,
    #[command(flatten)]
    prepare: PrepareFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

#[derive(serde::Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    scores: &'a Performance,
    classes: &'a [String],
    positive: Option<&'a str>,
    model: &'a fs_core::Spec,
    cv: Cv,
}

impl Evaluate {
    pub fn run(self, toolbox: &Toolbox) -> Result<()> {
        let recipe = self.classifier.onto(self.prepare.onto(Recipe::default()));
        recipe.check(toolbox)?;
        let data = self.reading.read(&self.data)?.data;
        let (rows, seed) = (data.all_rows(), Seed(self.seed));
        let selection = recipe.fixed(self.positions(data.table())?);
        let cv = self.cv.unwrap_or_else(|| fs_select::five_folds(&rows, 1));
        let folds = fs_select::scoring_folds(&rows, cv, seed.named("folds"))?;
        let assessment = with_bar(toolbox, |toolbox| {
            toolbox.watcher.planned(folds.n_folds());
            recipe.evaluate(&selection, &rows, &folds, toolbox, seed)
        })?;
        if !self.features.is_empty() {
            output::remark(
                "note",
                "if these features were chosen from this same table, the scores are optimistic",
            );
        }
        let (scores, classes, model) = (&assessment.performance(), data.classes(), &selection.model);
        let positive = data.positive().map(|class| classes[class].as_str());
        if self.json {
            return print_json(&Document { scores, classes, positive, model, cv });
        }
        let heading = format!("{model} on {} features, by {}", selection.features.len(), cv.in_words());
        print(format_args!("{heading}\n{}", output::scores(scores, positive)))
    }

    fn positions(&self, table: &Table) -> Result<Vec<usize>> {
        if self.features.is_empty() {
            return Ok((0..table.n_features()).collect());
        }
        let mut positions = Vec::new();
        for name in &self.features {
            let position = table.position(name.trim());
            let position =
                position.with_context(|| format!("{} has no feature `{name}`", self.data.display()))?;
            ensure!(!positions.contains(&position), "--features names `{name}` twice");
            positions.push(position);
        }
        Ok(positions)
    }
}
