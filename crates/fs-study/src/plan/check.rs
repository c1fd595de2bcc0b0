//! Finding, before any work, the names in an experiment that refer to nothing.

use super::methods::Variant;
use crate::experiment::layout::{ClaimKind, ClaimSpec, Item, Names};
use crate::measure::Measure;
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
        known.claim(claim.get_ref()).map_err(|why| source.error_near(claim.span().start, why))?;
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

    fn claim(&self, claim: &ClaimSpec) -> Result<(), Mistake> {
        if claim.column.measure == Measure::Time {
            return Err(Mistake::new(
                "a claim cannot be of `time`, since its verdict would change from run to run",
            ));
        }
        if claim.kind == ClaimKind::Improves && claim.rivals.0.is_empty() {
            return Err(Mistake::new("a claim that a method `improves` needs `rivals`"));
        }
        self.check(&claim.data, [&Names::one(&claim.method), &claim.rivals], &claim.classifiers)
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
