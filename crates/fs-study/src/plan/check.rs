//! Finding, before any work, the names in an experiment that refer to nothing.

use fs_core::OutcomeKind;

use super::methods::{MAX_RUNS, Variant};
use crate::experiment::claim::{ClaimKind, ClaimSpec, ReadingSpec};
use crate::experiment::layout::{Item, Names};
use crate::measure::Measure;
use crate::record::DataFacts;
use crate::{Experiment, Mistake, StudyError, distinct};

struct Known<'a> {
    data: Vec<&'a str>,
    methods: Vec<&'a str>,
    classifiers: Vec<&'a str>,
}

pub(super) fn data_names(experiment: &Experiment) -> Result<(), StudyError> {
    let (names, source) = (experiment.data_names(), &experiment.source);
    for (place, data) in experiment.file.data.iter().enumerate() {
        if names[..place].contains(&names[place]) {
            return Err(source.error_at(
                data.span().start,
                Mistake::new(format!("two data sets are named {}", names[place])),
            ));
        }
    }
    let mut profiles = experiment.file.profiles.values();
    profiles
        .try_for_each(|profile| profile.data.check("data set", &names))
        .map_err(|why| source.error_near(0, why))
}

/// The measure that is ranked. It has to suit the outcome of every data set.
pub(super) fn metric(experiment: &Experiment, data: &[&DataFacts]) -> Result<Measure, StudyError> {
    let usual = Measure::usual(data.first().map_or(OutcomeKind::Classes, |facts| facts.outcome));
    let metric = experiment.file.metric.unwrap_or(usual);
    let Some(other) = data.iter().find(|facts| metric.outcome().is_some_and(|kind| kind != facts.outcome))
    else {
        return Ok(metric);
    };
    let cause = format!(
        "{} cannot score data set {}, whose outcome is {}",
        metric.in_words(),
        other.name,
        other.outcome
    );
    Err(Mistake::new(cause).help("give all data sets one kind of outcome, and a metric of that kind").into())
}

pub(super) fn references(experiment: &Experiment, variants: &[Variant]) -> Result<(), StudyError> {
    let entrants = || variants.iter().map(|variant| &variant.entrant);
    let known = Known {
        data: experiment.data_names(),
        methods: distinct(entrants().map(|entrant| entrant.method.as_str())),
        classifiers: distinct(entrants().map(|entrant| entrant.classifier.as_str())),
    };
    let (file, source) = (&experiment.file, &experiment.source);
    for protocol in file.protocols.values() {
        let checked = known.check(&Names::default(), [&protocol.methods], &protocol.classifiers);
        checked.map_err(|why| source.error_near(0, why))?;
    }
    for claim in &file.claims {
        known
            .claim(claim.get_ref(), &file.readings)
            .map_err(|why| source.error_near(claim.span().start, why))?;
    }
    for section in &file.sections {
        let checked = section.get_ref().show.iter().try_for_each(|item| known.item(item));
        checked.map_err(|why| source.error_near(section.span().start, why))?;
    }
    Ok(())
}

impl Known<'_> {
    fn check<const N: usize>(
        &self,
        data: &Names,
        methods: [&Names; N],
        classifiers: &Names,
    ) -> Result<(), Mistake> {
        data.check("data set", &self.data)?;
        methods.iter().try_for_each(|names| names.check("method", &self.methods))?;
        classifiers.check("classifier", &self.classifiers)
    }

    fn claim(&self, claim: &ClaimSpec, readings: &[ReadingSpec]) -> Result<(), Mistake> {
        if matches!(claim.kind, ClaimKind::Improves | ClaimKind::Gains) && claim.rivals.0.is_empty() {
            return Err(Mistake::new("a claim that a method `improves` or `gains` needs `rivals`"));
        }
        if claim.margin.is_some_and(|margin| !(margin.is_finite() && margin >= 0.0)) {
            return Err(Mistake::new("a `margin` is a number, and is not negative"));
        }
        let names = Vec::from_iter(readings.iter().map(|reading| reading.name.as_str()));
        Names(claim.readings.clone()).check("reading", &names)?;
        let each = claim.under_each(readings, &self.methods);
        if each.len() < claim.readings.len() {
            return Err(Mistake::new("a claim names each of its `readings` in full"));
        }
        // A reading may go without the control, but not all of them.
        let controls = Vec::from_iter(each.iter().filter_map(|(_, claim)| claim.control.as_deref()));
        if let Some(first) =
            controls.first().filter(|_| !controls.iter().any(|name| self.methods.contains(name)))
        {
            Names::one(first).check("method", &self.methods)?;
        }
        each.iter().try_for_each(|(_, claim)| {
            if claim.runs.is_some_and(|runs| !(1..=MAX_RUNS).contains(&runs)) {
                return Err(Mistake::new(format!("the `runs` of a claim must be from 1 to {MAX_RUNS}")));
            }
            self.check(&claim.data, [&Names::one(&claim.method), &claim.rivals], &claim.classifiers)
        })
    }

    fn item(&self, item: &Item) -> Result<(), Mistake> {
        if item.baseline.is_none() && item.columns.iter().any(|column| column.measure == Measure::Improvement)
        {
            return Err(Mistake::new("the column `improvement` needs a `baseline` method"));
        }
        let baseline = Names(Vec::from_iter(item.baseline.clone()));
        self.check(&item.data, [&item.methods, &item.rivals, &baseline], &item.classifiers)
    }
}
