//! Summing up the runs of one arm.

use fs_core::OutcomeKind;
use fs_eval::stats::mean;
use fs_eval::{Average, Confusion};

use crate::measure::{Aggregate, Measure, Statistic};
use crate::record::Run;

/// The runs of one arm. Its values are in the unit shown, and `None` where a run lacks the measure.
#[derive(Clone, Copy)]
pub(crate) struct Runs<'a> {
    pub runs: &'a [Run],
    pub per_repeat: usize,
    pub n_features: usize,
    pub outcome: OutcomeKind,
    pub average: Average,
}

impl Runs<'_> {
    /// The value of each run.
    pub fn each(&self, measure: Measure) -> Option<Vec<f64>> {
        self.runs.iter().map(|run| Some(self.of_run(run, measure)? * measure.scale())).collect()
    }

    /// How many predictions score one run, or nested one repeat.
    pub fn n_scored(&self) -> usize {
        self.pooled().next().map_or(0, |confusion| confusion.total())
    }

    /// The predictions of each repeat, pooled over its folds.
    pub fn pooled(&self) -> impl Iterator<Item = Confusion> {
        self.runs.chunks(self.per_repeat).map(|folds| pool(folds.iter().map(|run| &run.confusion)))
    }

    /// The value of each repeat: that of its pooled predictions, or else the mean of its folds.
    fn each_repeat(&self, measure: Measure) -> Option<Vec<f64>> {
        if measure.is_pooled() && !self.runs.iter().any(|run| self.own_score(run, measure).is_some()) {
            return self.pooled().map(|confusion| self.of_confusion(&confusion, measure)).collect();
        }
        self.each(measure)?.chunks(self.per_repeat).map(mean).collect()
    }

    /// The value for one class against the rest, with all runs pooled.
    pub fn of_class(&self, class: usize, measure: Measure) -> Option<f64> {
        let pooled = pool(self.runs.iter().map(|run| &run.confusion));
        Self { average: Average::Class(class), ..*self }.of_confusion(&pooled, measure)
    }

    /// The mean score that the searches saw.
    pub fn search_score(&self, measure: Measure) -> Option<f64> {
        let score = |run: &Run| {
            let search = run.search.as_ref()?;
            match measure {
                Measure::Auc => search.auc,
                Measure::Concordance | Measure::R2 => search.score,
                _ => self.of_confusion(&search.confusion, measure),
            }
        };
        mean(&self.runs.iter().map(score).collect::<Option<Vec<_>>>()?)
    }

    /// Means and extremes are those of whole repeats, since the luckiest fold says nothing; spreads are
    /// those of single runs.
    pub fn summary(&self, column: Aggregate) -> Option<f64> {
        let measure = column.measure;
        if measure == Measure::Stability {
            let panels = Vec::from_iter(self.runs.iter().map(|run| &run.features));
            return fs_eval::stability(&panels, self.n_features).map(|stability| stability.index);
        }
        let values = match column.statistic {
            Statistic::Mean => self.each_repeat(measure),
            Statistic::Best | Statistic::Worst => {
                self.each_repeat(measure).filter(|repeats| repeats.len() > 1 || self.per_repeat == 1)
            }
            _ => self.each(measure),
        };
        column.of(&values?)
    }

    fn own_score(&self, run: &Run, measure: Measure) -> Option<f64> {
        run.score.filter(|_| measure == Measure::usual(self.outcome))
    }

    fn of_run(&self, run: &Run, measure: Measure) -> Option<f64> {
        let search = run.search.as_ref();
        match measure {
            Measure::Auc => run.auc,
            Measure::Size => Some(run.features.len() as f64),
            Measure::Share => Some(run.features.len() as f64 / self.n_features as f64),
            Measure::Fitness => search.map(|search| search.fitness),
            Measure::Convergence => {
                let best = (1..=search?.evaluations).map(|evaluations| search?.best_after(evaluations));
                mean(&best.collect::<Option<Vec<_>>>()?)
            }
            Measure::Evaluations => search.map(|_| run.evaluations as f64),
            Measure::Time => Some(run.seconds),
            _ => self
                .own_score(run, measure)
                .or_else(|| Some(self.of_confusion(&run.confusion, measure)? / measure.scale())),
        }
    }

    fn of_confusion(&self, confusion: &Confusion, measure: Measure) -> Option<f64> {
        let value = match measure {
            _ if self.outcome != OutcomeKind::Classes => return None,
            Measure::Accuracy => confusion.accuracy(),
            Measure::BalancedAccuracy => confusion.balanced_accuracy(),
            Measure::Error => confusion.error(),
            Measure::Recall => confusion.recall(self.average),
            Measure::Precision => confusion.precision(self.average),
            Measure::F1 => confusion.f1(self.average),
            Measure::Mcc => confusion.mcc(),
            Measure::Fpr => confusion.false_positive_rate(self.average),
            Measure::Fnr => confusion.false_negative_rate(self.average),
            _ => return None,
        };
        Some(value * measure.scale())
    }
}

/// The sum of some matrices of one size.
fn pool<'a>(confusions: impl IntoIterator<Item = &'a Confusion>) -> Confusion {
    let mut confusions = confusions.into_iter();
    let mut pooled = confusions.next().cloned().unwrap_or_else(|| Confusion::new(0));
    confusions.for_each(|confusion| pooled.merge(confusion));
    pooled
}
