//! `genesift rank`.

use std::path::PathBuf;

use anyhow::Result;
use fs_core::Spec;
use fs_select::{Keep, Recipe, Stage, Toolbox};

use crate::flags::{PrepareFlags, ReadFlags, misuse};
use crate::output::{print, print_json, table};
use crate::progress::during;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  genesift rank data.csv --filter ig --keep 20")]
pub struct Rank {
    /// The table
    data: PathBuf,
    /// The filter; see `genesift list` [default: anova, f-regression for a number, cox-score for survival]
    #[arg(long, value_name = "NAME")]
    filter: Option<Spec>,
    /// How many to show, as `50` or `5%` [default: all]
    #[arg(long, value_name = "N", alias = "size")]
    keep: Option<Keep>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    /// Filters draw no random numbers; this is accepted so that every command can be given a seed
    #[arg(long, value_name = "N", hide = true)]
    seed: Option<u64>,
    #[command(flatten)]
    prepare: PrepareFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

#[derive(serde::Serialize)]
struct Row<'a> {
    feature: &'a str,
    score: f64,
}

impl Rank {
    pub fn run(self, toolbox: &Toolbox) -> Result<()> {
        let stages = Vec::from_iter(
            self.filter.clone().map(|filter| Stage { filter: Some(filter), ..Stage::default() }),
        );
        let recipe = self.prepare.settings().onto(Recipe { stages, ..Recipe::default() });
        recipe.check(toolbox).map_err(misuse)?;
        let data = self.reading.read(&self.data)?.data;
        let recipe = recipe.resolve(toolbox, data.outcome().kind())?;
        let filter = toolbox.filters.build(&self.filter.unwrap_or_else(|| recipe.plain_filter()))?;
        let (features, rows) = (data.table().features(), data.all_rows());
        let pool = Vec::from_iter((0..features.len()).filter(|feature| !data.covariates().contains(feature)));
        let keep = self.keep.map_or(pool.len(), |keep| keep.of(pool.len()).min(pool.len()));
        let ranking = during("ranking", || recipe.rank(filter.as_ref(), &rows.evened(), &pool, keep));
        let rows =
            ranking.iter().map(|ranked| Row { feature: &features[ranked.feature].name, score: ranked.score });
        if self.json {
            return print_json(&rows.collect::<Vec<_>>());
        }
        let cells =
            |(row, rank): (Row<'_>, usize)| vec![rank.to_string(), row.feature.to_owned(), score(row.score)];
        print(table(&["rank", "feature", "score"], rows.zip(1..).map(cells)))
    }
}

/// A perfect separator's score is huge.
fn score(score: f64) -> String {
    if score.abs() < 1e9 { format!("{score:.6}") } else { format!("{score:.3e}") }
}
