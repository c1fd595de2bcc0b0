//! The one verdict on whether there is signal, and the permutation test behind it.
//!
//! The interval is cautious, so it settles only clear cases. In the others the whole assessment is repeated on
//! shuffled outcomes, until so many have done as well that the p-value cannot be small (Besag and Clifford 1991).

use fs_core::{Remedy, Seed};
use fs_data::Dataset;
use fs_eval::Cv;

use super::{Assess, Permutation, Request, Run, assess};
use crate::error::Result;
use crate::fold::each;
use crate::{Assessment, Endpoint, Headline, SelectError, Task};

/// A p-value of one in this many, or less, is signal.
const ONE_IN: usize = 20;
/// The default test has up to this many shuffles, or the fewest that can show signal if work is scarce.
const USUAL_SHUFFLES: usize = 2 * ONE_IN - 1;
const FEWEST_SHUFFLES: usize = ONE_IN - 1;
/// The most that may be asked for. It gives p-values down to 0.00001.
const MAX_SHUFFLES: usize = 100_000;
/// No test finds signal in an estimate that lies above chance by less than this share of the interval's reach.
const HOPELESS: f64 = 0.2;
/// A shuffle's remaining repeats of the folds are skipped once it cannot catch up. Repeats differ by at most a third
/// of the interval's reach, so this share of it is over two standard deviations.
const CATCHING_UP: f64 = 0.75;
/// The most work that the default test may take, in cells of a table that are screened. It is some ten seconds of
/// one core. Scoring one subset on one row costs about as much as this many cells.
const MAX_WORK: usize = 1_000_000_000;
const WORK_PER_EVALUATION: usize = 100;
/// Equal scores may have been summed in another order.
const ROUNDING: f64 = 1e-9;

/// Refuses permutations that cannot be run.
pub fn check(request: &Request) -> Result<()> {
    match request.permutations {
        Some(1..) if request.assess == Assess::Skip => Err(SelectError::Inconsistent(
            "permutations repeat the assessment, so it cannot be skipped".to_owned(),
        )),
        Some(asked) if asked > MAX_SHUFFLES => Err(SelectError::declined(
            format!(
                "{asked} permutations are too many, as each repeats the whole assessment; the limit is {MAX_SHUFFLES}"
            ),
            Some(Remedy::default().set("permutations", 999).text(" is enough for a p-value of 0.001")),
        )),
        _ => Ok(()),
    }
}

/// Whether there is signal. A test decides, if it is large enough to be able to; otherwise the interval does.
pub fn verdict(real: Headline, test: Option<&Permutation>) -> bool {
    match test {
        Some(test) if test.shuffled.len() >= FEWEST_SHUFFLES => {
            test.p_value <= 1.0 / ONE_IN as f64 + ROUNDING && real.value > real.chance
        }
        _ => real.interval.low > real.chance,
    }
}

/// The test that was `asked` for, or else the default one if it is needed and affordable.
pub fn test<E: Endpoint>(
    run: &Run<'_, E>,
    real: Headline,
    cv: Cv,
    asked: Option<usize>,
) -> Result<Option<Permutation>> {
    let _span = tracing::debug_span!("permutations").entered();
    let Some(assessment) = run.assessment else { return Ok(None) };
    let shuffles = |cv: Cv| Shuffles { data: run.data, task: run.task, cv, real };
    match asked {
        Some(0) => Ok(None),
        Some(count) => shuffles(cv).exactly::<E>(count).map(Some),
        None if is_settled(real) => Ok(None),
        None => affordable(run, assessment, cv).map(|(cv, most)| shuffles(cv).up_to::<E>(most)).transpose(),
    }
}

fn is_settled(Headline { value, interval, chance, .. }: Headline) -> bool {
    interval.low > chance || value - chance <= HOPELESS * (value - interval.low)
}

/// The folds and the number of shuffles that fit into [`MAX_WORK`]. Shuffles with a single repeat of the folds vary
/// more, which only makes the test stricter.
fn affordable<E: Endpoint>(
    run: &Run<'_, E>,
    assessment: &Assessment<E::Prediction>,
    cv: Cv,
) -> Option<(Cv, usize)> {
    let stages = assessment.results.iter().flat_map(|result| &result.selection.stages);
    let evaluations: usize = stages.filter_map(|stage| Some(stage.search.as_ref()?.evaluations)).sum();
    let per_row =
        assessment.folds.n_folds() * run.rows().features().len() + WORK_PER_EVALUATION * evaluations;
    let work = per_row.saturating_mul(run.rows().n_samples());
    let (once, repeats) = one_repeat(cv);
    let work_once = work / repeats;
    let plans =
        [(cv, USUAL_SHUFFLES, work), (once, USUAL_SHUFFLES, work_once), (once, FEWEST_SHUFFLES, work_once)];
    plans.into_iter().find(|&(_, count, work)| work <= MAX_WORK / count).map(|(cv, count, _)| (cv, count))
}

/// One repeat of these folds, and how many they have.
fn one_repeat(cv: Cv) -> (Cv, usize) {
    if let Cv::KFold { folds, repeats } = cv { (Cv::k_fold(folds), repeats) } else { (cv, 1) }
}

/// Assessments of shuffled outcomes, to set against the `real` score.
struct Shuffles<'a> {
    data: &'a Dataset,
    task: Task<'a>,
    cv: Cv,
    real: Headline,
}

impl Shuffles<'_> {
    fn exactly<E: Endpoint>(&self, count: usize) -> Result<Permutation> {
        let scores =
            each(self.task.train, 0..count, |index| self.score::<E>(index, self.cv, self.task.seed))?;
        Ok(self.finished(scores))
    }

    /// One shuffle at a time, each with its folds side by side, so that none is wasted.
    fn up_to<E: Endpoint>(&self, most: usize) -> Result<Permutation> {
        let (enough, mut shuffled) = ((most + 1) / ONE_IN, Vec::new());
        while shuffled.len() < most {
            shuffled.push(self.score_while_close::<E>(shuffled.len())?);
            if self.as_good(&shuffled) == enough {
                return Ok(Permutation { p_value: enough as f64 / shuffled.len() as f64, shuffled });
            }
        }
        Ok(self.finished(shuffled))
    }

    fn score_while_close<E: Endpoint>(&self, index: usize) -> Result<f64> {
        let (cv, repeats) = one_repeat(self.cv);
        let (Headline { value, interval, .. }, mut sum) = (self.real, 0.0);
        for done in 1..=repeats {
            let seed = self.task.seed.child(done);
            self.task.toolbox.watcher.planned(super::outer_folds(self.task.train, cv, seed)?.n_folds());
            sum += self.score::<E>(index, cv, seed)?;
            let unknown = (1.0 / done as f64 - 1.0 / repeats as f64).sqrt();
            if sum / done as f64 + CATCHING_UP * unknown * (value - interval.low) < value {
                return Ok(sum / done as f64);
            }
        }
        Ok(sum / repeats as f64)
    }

    /// The score of shuffle number `index`, on the folds that `seed` draws.
    fn score<E: Endpoint>(&self, index: usize, cv: Cv, seed: Seed) -> Result<f64> {
        let Task { recipe, toolbox, .. } = self.task;
        let shuffled = self.data.with_shuffled_labels(self.task.seed.named("permutations").child(index));
        Ok(E::estimate(&assess::<E>(&shuffled.all_rows(), cv, recipe, toolbox, seed)?).value)
    }

    /// All scores below chance are equally bad, or a small p-value could stand beside a useless panel.
    fn as_good(&self, shuffled: &[f64]) -> usize {
        shuffled.iter().filter(|&&score| score.max(self.real.chance) >= self.real.value - ROUNDING).count()
    }

    fn finished(&self, shuffled: Vec<f64>) -> Permutation {
        Permutation { p_value: (1 + self.as_good(&shuffled)) as f64 / (1 + shuffled.len()) as f64, shuffled }
    }
}
