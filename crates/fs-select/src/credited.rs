//! Held-out calls of classes, weighted so that a patient counts once and a batch earns nothing.

use fs_eval::Confusion;

use crate::{Assessment, Estimate, Performance};

impl Assessment {
    /// The scores of the pooled predictions. A patient counts once, however many samples they gave. With batches,
    /// the classes of each batch weigh the same, so samples are in effect compared within it.
    pub fn performance(&self) -> Performance {
        let Some(credit) = self.credit.as_deref() else {
            return Performance::new(self.confusion(), self.auc(), &self.patients(), self.positive, true);
        };
        let (credited, labels) = (self.credited_confusion(), self.outcome.labels());
        let batches = self.batches.as_deref();
        let auc =
            fs_eval::weighted_out_of_fold_auc(labels, self.evidence().view(), &self.folds, credit, batches);
        let scores = Performance::new(credited, auc, &self.effective_patients(), self.positive, true);
        let chance = self.chance_within_batches().unwrap_or(scores.chance);
        Performance { confusion: self.confusion(), chance, ..scores }
    }

    /// For each class, how many equally weighted patients its held-out rows are worth.
    pub fn effective_patients(&self) -> Vec<usize> {
        let mut by_class = vec![Vec::new(); self.outcome.n_classes()];
        for ((row, truth), weight) in self.folds.held_out().zip(self.truth()).zip(self.weights()) {
            by_class[truth].push((self.patient(row), weight));
        }
        by_class.into_iter().map(|own| fs_eval::effective_patients(own).round() as usize).collect()
    }

    /// Balanced accuracy, with each patient's share in its error.
    pub(crate) fn balanced_accuracy(&self) -> Estimate {
        let (confusion, weights, truth) = (self.credited_confusion(), self.weights(), self.truth());
        let (recalls, totals) = (confusion.recalls(), class_totals(&truth, &weights, confusion.n_classes()));
        let n_classes = totals.iter().filter(|&&total| total > 0.0).count() as f64;
        let calls = self.folds.held_out().zip(truth).zip(self.predicted()).zip(weights);
        let influences = calls.map(|(((row, truth), predicted), weight)| {
            let share = if weight > 0.0 { weight / (n_classes * totals[truth]) } else { 0.0 };
            (self.patient(row), share * (f64::from(predicted == truth) - recalls[truth]))
        });
        Estimate::new(confusion.balanced_accuracy(), influences)
    }

    /// The weight of each prediction. Each class weighs as much as it has held-out patients.
    fn weights(&self) -> Vec<f64> {
        let Some(credit) = &self.credit else { return vec![1.0; self.folds.n_held_out()] };
        let (truth, patients) = (self.truth(), self.patients());
        let weights = Vec::from_iter(self.folds.held_out().map(|row| credit[row]));
        let totals = class_totals(&truth, &weights, patients.len());
        let scaled = |(weight, class): (f64, usize)| {
            if weight > 0.0 { weight * patients[class] as f64 / totals[class] } else { 0.0 }
        };
        weights.into_iter().zip(truth).map(scaled).collect()
    }

    /// The weights by which inner predictions are judged, under which every class may count the same. Where
    /// batches leave nothing to compare, the rows count as they are.
    pub(crate) fn fitting_weights(&self, is_balanced: bool) -> Vec<f64> {
        let truth = self.truth();
        let weights = if self.has_credit() { self.weights() } else { vec![1.0; truth.len()] };
        let totals = class_totals(&truth, &weights, self.outcome.n_classes());
        let share = |(weight, class): (f64, usize)| {
            if is_balanced && weight > 0.0 { weight / totals[class] } else { weight }
        };
        weights.into_iter().zip(truth).map(share).collect()
    }

    /// A matrix in proportion to the [weights](Self::weights); that of guessing if nothing has any.
    pub(crate) fn credited_confusion(&self) -> Confusion {
        let n_classes = self.outcome.n_classes();
        match &self.credit {
            None => self.confusion(),
            Some(_) if self.has_credit() => {
                fs_eval::weighted_confusion(n_classes, &self.truth(), &self.predicted(), &self.weights())
            }
            Some(_) => {
                let guesses = self.patients().into_iter().map(|patients| vec![patients; n_classes]);
                Vec::from_iter(guesses).try_into().expect("the rows make a square")
            }
        }
    }

    fn has_credit(&self) -> bool {
        self.credit.as_ref().is_none_or(|credit| self.folds.held_out().any(|row| credit[row] > 0.0))
    }

    /// What knowing the batch alone would score, if that beats guessing. It does where a batch lacks some of
    /// several classes, or where a hold-out is uneven.
    fn chance_within_batches(&self) -> Option<f64> {
        const ROUNDING: f64 = 1e-9;
        let (batches, n_classes) = (self.batches.as_ref()?, self.outcome.n_classes());
        let (truth, weights) = (self.truth(), self.weights());
        let totals = class_totals(&truth, &weights, n_classes);
        let mut shares = vec![vec![0.0; n_classes]; batches.iter().max()? + 1];
        for ((row, class), weight) in
            self.folds.held_out().zip(truth).zip(weights).filter(|call| call.1 > 0.0)
        {
            shares[batches[row]][class] += weight / totals[class];
        }
        let recalls: f64 = shares.into_iter().map(|shares| shares.into_iter().fold(0.0, f64::max)).sum();
        (recalls > 1.0 + ROUNDING)
            .then(|| recalls / totals.iter().filter(|&&total| total > 0.0).count() as f64)
    }
}

fn class_totals(truth: &[usize], weights: &[f64], n_classes: usize) -> Vec<f64> {
    let mut totals = vec![0.0; n_classes];
    truth.iter().zip(weights).for_each(|(&class, weight)| totals[class] += weight);
    totals
}
