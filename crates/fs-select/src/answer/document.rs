//! The contents of `summary.json`.

use fs_core::{Explain, OutcomeKind, Spec, Spelling};
use fs_eval::{CalibrationBin, Cv};
use serde::{Deserialize, Serialize};

use super::{AddedValue, CohortResult, Reportable};
use crate::error::Result;
use crate::{Batches, Classes, HeldOut, Performance, Recipe, ResolvedRecipe, Summary, Toolbox, stored};

/// Raised when the layout changes; every earlier format must still open.
pub(super) const FORMAT: u64 = 2;

/// Everything that [`select`](crate::select) found. Scores are fractions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Answer<E: Reportable = Classes> {
    /// The version of this layout.
    pub format: u64,
    /// The version of genesift that made it.
    pub genesift: String,
    /// What is predicted.
    pub outcome: OutcomeKind,
    /// The panel, chosen from all rows.
    pub features: Vec<String>,
    /// For bulk counts, the genes that a new sample needs beside the panel, to measure its depth.
    #[serde(default)]
    pub reference: Vec<String>,
    /// What is in the model beside the panel.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub covariates: Vec<String>,
    /// Its model.
    pub model: Spec,
    /// How the whole procedure did on outer folds, unless it was not assessed.
    pub held_out: Option<HeldOut<E::Scores>>,
    /// How often its calls would be right, at the prevalence that was asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub predictive_values: Option<fs_eval::PredictiveValues>,
    /// The verdict: whether that is better than chance.
    pub signal: Option<bool>,
    /// With batches, the estimate of an analysis that ignores them. Batch effects can inflate it. With
    /// cohorts, the estimate for new patients of the same cohorts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ordinary: Option<HeldOut<E::Scores>>,
    /// How `held_out` keeps clear of batches, if there are any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub batches: Option<Batches>,
    /// The cohorts, if there are several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cohorts: Vec<CohortResult>,
    /// The panel's rule in words, if it can be applied by hand.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// The features of the panel whose gaps tell the outcome, so that it may lean on which values are missing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub telling_gaps: Vec<String>,
    /// What the chosen features add to covariates and included features, if there were any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub added_value: Option<AddedValue>,
    /// Nogueira's index over the outer folds' panels: 1 if all are the same, about 0 if they are random.
    pub stability: Option<f64>,
    /// The final search's own score, which is optimistic.
    pub search: InnerScore,
    /// The whole assessment repeated on shuffled labels, if asked for or if the interval left the verdict open.
    pub permutation: Option<Permutation>,
    /// The procedure, as it was asked for.
    pub recipe: Recipe,
    /// The procedure as it ran on all rows, with every default and substitution.
    pub resolved: ResolvedRecipe,
    /// The seed that fixes the result.
    pub seed: u64,
    /// The table.
    pub data: DataSummary,
    /// What the report shows beyond the above, if asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub details: Option<Details<E>>,
}

impl<E: Reportable> Answer<E> {
    /// A copy that is short enough to print.
    #[must_use]
    pub fn without_details(&self) -> Self {
        Self { details: None, ..self.clone() }
    }
}

impl Answer {
    /// Opens the contents of a `summary.json` about classes; see [`AnyAnswer`](super::AnyAnswer) for any.
    pub fn from_json(text: &str) -> Result<Self> {
        serde_json::from_value(open(text)?).map_err(|error| stored::damaged("summary", &error))
    }
}

pub(super) fn open(text: &str) -> Result<serde_json::Value> {
    stored::open(text, "summary", FORMAT, from_version_1)
}

/// Version 1 knew only classes, and did not store the resolved recipe.
fn from_version_1(summary: &mut serde_json::Value) -> serde_json::Result<()> {
    let (recipe, toolbox) = (Recipe::deserialize(&summary["recipe"])?, Toolbox::default());
    let mut resolved = recipe.decide(OutcomeKind::Classes, &|search| toolbox.defaults(search));
    resolved.model = Spec::deserialize(&summary["model"])?;
    if let Some(last) = resolved.stages.last_mut() {
        last.inner = Some(Cv::deserialize(&summary["search"]["cv"])?);
        if last.chooses_model {
            last.model = resolved.model.clone();
        }
    }
    summary["resolved"] = serde_json::to_value(resolved)?;
    summary["outcome"] = serde_json::to_value(OutcomeKind::Classes)?;
    let held_out = Option::<Performance>::deserialize(&summary["held_out"])?;
    let test = Option::<Permutation>::deserialize(&summary["permutation"])?;
    summary["signal"] =
        held_out.map(|scores| super::signal::verdict(scores.headline(), test.as_ref())).into();
    let name_headline = |scores: &mut serde_json::Value| {
        let score = scores["balanced_accuracy"].clone();
        scores.as_object_mut().and_then(|scores| scores.insert("score".to_owned(), score));
    };
    name_headline(&mut summary["search"]);
    let baselines = summary.pointer_mut("/details/baselines").and_then(serde_json::Value::as_array_mut);
    baselines.into_iter().flatten().for_each(name_headline);
    Ok(())
}

/// Where a table came from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// The file's name.
    pub name: String,
    /// The SHA-256 of the file; empty if there was no file.
    pub checksum: String,
    /// The column that held the outcome.
    pub label: String,
    /// A command that repeats the run; empty if there is none.
    pub command: String,
    /// What the reader decided.
    pub notes: Vec<String>,
    /// What looks wrong with the table, and could make the result wrong.
    pub warnings: Vec<String>,
    /// The columns of the sample sheet that predict the outcome by themselves.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub proxies: Vec<String>,
}

impl Source {
    /// The record of a table read from `path`, which is [inspected](fs_data::inspect) here.
    pub fn of(reading: &fs_data::Reading, path: &std::path::Path) -> Self {
        Self::of_files(reading, &[path])
    }

    /// As [`of`](Self::of), for cohorts that were joined.
    pub fn of_files(reading: &fs_data::Reading, paths: &[impl AsRef<std::path::Path>]) -> Self {
        Self::worded(reading, paths, &fs_core::Advised::as_flag)
    }

    /// As [`of_files`](Self::of_files), for a front that spells settings its own way.
    pub fn worded(
        reading: &fs_data::Reading,
        paths: &[impl AsRef<std::path::Path>],
        spell: Spelling<'_>,
    ) -> Self {
        let names = paths.iter().map(|path| path.as_ref().file_name().unwrap_or_default().to_string_lossy());
        let serious = fs_data::inspect(&reading.data).into_iter().filter(fs_data::Finding::is_serious);
        Self {
            name: Vec::from_iter(names).join(", "),
            checksum: reading.checksum.clone(),
            label: reading.label.clone(),
            command: String::new(),
            proxies: reading.proxies(),
            notes: reading.notes.iter().map(|note| note.worded(spell)).collect(),
            warnings: serious.map(|finding| finding.worded(spell)).collect(),
        }
    }
}

/// The table in a few numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DataSummary {
    /// Where it came from.
    #[serde(flatten)]
    pub source: Source,
    /// The number of rows.
    pub samples: usize,
    /// The number of patients, if rows were grouped.
    pub patients: Option<usize>,
    /// The number of columns.
    pub features: usize,
    /// The number of gaps.
    pub missing: usize,
    /// Whether each sample was divided by its total, to counts per million.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub per_million: bool,
    /// The total that sparse counts were thinned to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thinned_to: Option<u64>,
    /// For survival, the number of samples that had the event.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub events: Option<usize>,
    /// The class names, which other outcomes lack; every class index in the answer follows them.
    pub classes: Vec<String>,
    /// The number of samples in each.
    pub class_counts: Vec<usize>,
    /// The class that sensitivity refers to.
    pub positive: Option<usize>,
    /// The accuracy of always naming the commonest class.
    pub majority_accuracy: f64,
}

/// The panel's score on the same rows that chose it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InnerScore {
    /// Balanced accuracy, concordance or R², over the inner folds.
    pub score: f64,
    /// For classes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accuracy: Option<f64>,
    /// For classes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub balanced_accuracy: Option<f64>,
    /// Over the inner folds, if it is what the search optimised.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub auc: Option<f64>,
    /// Subsets scored, by all stages.
    pub evaluations: usize,
    /// The inner folds.
    pub cv: Cv,
}

/// A permutation test of the held-out headline score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Permutation {
    /// `(1 + shuffles that did as well) / (1 + shuffles)`, or without the ones if the test stopped early.
    pub p_value: f64,
    /// The score of each shuffle.
    pub shuffled: Vec<f64>,
}

/// What the report shows. Whatever needs outer folds is empty without them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Details<E: Reportable = Classes> {
    /// Simpler procedures on the same outer folds: any majority class, all features, and a plain filter.
    pub baselines: Vec<Baseline>,
    /// The held-out headline score at each panel size.
    pub size_curve: Vec<(usize, f64)>,
    /// The size of each outer fold's panel.
    pub fold_sizes: Vec<usize>,
    /// Which outer folds held each sample out.
    #[serde(default)]
    pub folds: Vec<SampleFolds>,
    /// The features outside the panel that outer folds chose most, with the share of folds that did.
    pub runners_up: Vec<(String, f64)>,
    /// The panel's values.
    pub heat_map: HeatMap,
    /// For each stage that searched: the evaluations used and the best fitness, at each improvement and at
    /// the end.
    pub convergence: Vec<Vec<(usize, f64)>>,
    /// The panel written out, if it is linear.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub formula: Option<crate::formula::Formula>,
    /// What only this kind of outcome has.
    #[serde(flatten)]
    pub own: E::Details,
}

/// When one sample was held out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SampleFolds {
    /// Its name.
    pub id: String,
    /// Its fold in each repeat, from 0; `None` where it only trained.
    pub folds: Vec<Option<usize>>,
}

/// What only the report of classes shows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClassDetails {
    /// For the positive class, or with none for every class against the rest.
    pub curves: Vec<ClassCurves>,
    /// The Brier score of the calibrated held-out probabilities.
    pub brier: Option<f64>,
    /// The panel's features, in its order.
    pub genes: Vec<Gene>,
    /// Each sample that was held out, in the table's order.
    pub samples: Vec<SampleResult>,
}

/// A simpler procedure to compare with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    /// What it is, in a few words.
    pub name: String,
    /// Held-out balanced accuracy, concordance or R².
    pub score: f64,
    /// For classes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accuracy: Option<f64>,
    /// For classes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub balanced_accuracy: Option<f64>,
    /// Of the score; the majority class has none.
    pub interval: Option<fs_eval::Interval>,
}

/// Held-out curves of one class against the rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassCurves {
    /// The class.
    pub class: usize,
    /// False positive rate and sensitivity.
    pub roc: Vec<[f64; 2]>,
    /// Recall and precision.
    pub precision_recall: Vec<[f64; 2]>,
    /// The area under that curve.
    pub average_precision: f64,
    /// Of the calibrated probabilities.
    pub calibration: Vec<CalibrationBin>,
    /// The class's recall.
    pub sensitivity: f64,
    /// The share of other samples that were not called this class.
    pub specificity: f64,
}

/// One feature of the panel. All but `frequency` describe all rows, so effects are inflated by selection.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gene {
    /// Its name.
    pub name: String,
    /// The share of outer folds that chose it.
    pub frequency: Option<f64>,
    /// The class that `effect` sets against the rest: the positive one, or else the one that differs most.
    pub class: usize,
    /// For a category, the level that `effect` refers to.
    pub level: Option<String>,
    /// Hedges' g; positive if the feature is higher in `class`. `None` if neither side has any spread.
    pub effect: Option<f64>,
    /// The mean in `class`, in the table's units; for a category, the share that has `level`.
    pub mean_in_class: f64,
    /// The same among the other samples.
    pub mean_in_rest: f64,
    /// Up to three features outside the panel that correlate with it at 0.7 or more, closest first.
    pub substitutes: Vec<(String, f64)>,
}

/// Standardised values of up to 50 features and 200 samples, the samples ordered by class, number or time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HeatMap {
    /// The rows' names; a category has a row for each level.
    pub features: Vec<String>,
    /// The columns' names.
    pub samples: Vec<String>,
    /// Each column's class; empty for other outcomes.
    pub classes: Vec<usize>,
    /// Row by row; `None` is a gap.
    pub values: Vec<Vec<Option<f32>>>,
}

/// How one sample fared when held out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SampleResult {
    /// Its name.
    pub id: String,
    /// Its true class.
    pub class: usize,
    /// The class predicted most often.
    pub predicted: usize,
    /// The mean calibrated probability of each class.
    pub probabilities: Vec<f64>,
    /// How often it was held out.
    pub held_out: usize,
    /// How often it was then misclassified.
    pub wrong: usize,
}
