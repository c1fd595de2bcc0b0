//! Finding a recipe's mistakes before any work is done.

use fs_core::OutcomeKind;
use fs_data::Balance;

use super::{Recipe, ResolvedRecipe, Stage};
use crate::error::Result;
use crate::{SelectError, Toolbox};

impl Recipe {
    /// Checks every name, parameter and combination that does not depend on the data.
    pub fn check(&self, toolbox: &Toolbox) -> Result<()> {
        let limited = self.size.is_some() || self.max_size.is_some();
        refuse(self.size == Some(0) || self.max_size == Some(0), "a panel needs at least one feature")?;
        refuse(
            limited && self.stages.is_empty(),
            "a size needs a filter or a search to choose the features",
        )?;
        refuse(
            self.horizon.is_some_and(|time| !(time > 0.0 && time.is_finite())),
            "the horizon is a time above 0",
        )?;
        refuse(
            self.sensitivity.is_some() && self.specificity.is_some(),
            "one threshold can set the sensitivity or the specificity, not both",
        )?;
        check_share("a sensitivity or specificity", self.sensitivity.or(self.specificity))?;
        if let (Some(size), Some(most)) = (self.size, self.max_size) {
            refuse(size > most, &format!("the size, {size}, is above the maximum size, {most}"))?;
        }
        self.stages.iter().try_for_each(|stage| check_stage(stage, toolbox))?;
        self.decide(OutcomeKind::Classes, &|search| toolbox.defaults(search)).check_models(toolbox)
    }

    /// The checked recipe for this kind of outcome, with every default decided.
    pub fn resolve(&self, toolbox: &Toolbox, outcome: OutcomeKind) -> Result<ResolvedRecipe> {
        self.check(toolbox)?;
        let resolved = self.decide(outcome, &|search| toolbox.defaults(search));
        let demand = |suits: bool, part: String| {
            suits.then_some(()).ok_or(SelectError::WrongOutcome { part, outcome })
        };
        if outcome != OutcomeKind::Classes {
            demand(self.balance == Balance::None, format!("balancing by `{}`", self.balance))?;
            demand(resolved.aim.is_none(), "a sensitivity or specificity".to_owned())?;
            self.metric.iter().try_for_each(|metric| demand(false, format!("the metric `{metric}`")))?;
        }
        demand(self.horizon.is_none() || outcome == OutcomeKind::Survival, "a horizon".to_owned())?;
        for filter in resolved.stages.iter().flat_map(|stage| &stage.filter) {
            demand(toolbox.filters.build(filter)?.handles(outcome), format!("the filter `{filter}`"))?;
        }
        for model in resolved.stages.iter().map(|stage| &stage.model).chain([&resolved.model]) {
            demand(
                toolbox.models.build(model)?.abilities().outcome == outcome,
                format!("the model `{model}`"),
            )?;
        }
        Ok(resolved)
    }
}

impl ResolvedRecipe {
    /// Refuses any outcome but the one that it was resolved for.
    pub(crate) fn demand(&self, given: OutcomeKind) -> Result<()> {
        let expected = self.outcome;
        if given == expected { Ok(()) } else { Err(SelectError::OtherOutcome { expected, given }) }
    }

    fn check_models(&self, toolbox: &Toolbox) -> Result<()> {
        toolbox.models.build(&self.model)?;
        for stage in &self.stages {
            toolbox.models.build(&stage.model)?;
            for (param, value) in
                stage.tune.iter().flat_map(|(param, values)| values.iter().map(move |v| (param, v)))
            {
                toolbox.models.build(&stage.model.clone().with(param, value))?;
            }
        }
        Ok(())
    }
}

fn check_stage(stage: &Stage, toolbox: &Toolbox) -> Result<()> {
    let budgeted = stage.evaluations.is_some() || stage.iterations.is_some();
    let optimizer = stage.search.as_ref().filter(|search| toolbox.is_optimizer(search));
    for (wrong, why) in [
        (stage.filter.is_none() && stage.search.is_none(), "a stage needs a filter or a search"),
        (stage.keep.is_some() && stage.filter.is_none(), "`keep` needs a filter, such as anova"),
        (
            stage.evaluations.is_some() && stage.iterations.is_some(),
            "give evaluations or iterations, not both",
        ),
        (stage.evaluations == Some(0), "a search needs at least one evaluation"),
        (budgeted && stage.search.is_none(), "a budget of evaluations needs a search, such as gwo"),
        (!stage.tune.is_empty() && optimizer.is_none(), "`tune` needs an optimiser, such as gwo"),
        (stage.tune.values().any(Vec::is_empty), "each parameter in `tune` needs at least one value"),
        (stage.size_weight.is_some_and(|w| !(0.0..=1.0).contains(&w)), "`size-weight` lies between 0 and 1"),
    ] {
        refuse(wrong, why)?;
    }
    if let Some(filter) = &stage.filter {
        toolbox.filters.build(filter)?;
    }
    match (optimizer, &stage.search) {
        (Some(optimizer), _) => drop(toolbox.optimizers.build(optimizer)?),
        (None, Some(selector)) => drop(toolbox.selectors.build(selector)?),
        (None, None) => {}
    }
    Ok(())
}

/// Refuses a `share` that is given in per cent, or that leaves nobody on one side.
pub fn check_share(name: &str, share: Option<f64>) -> Result<()> {
    let is_wrong = share.is_some_and(|share| !(share > 0.0 && share < 1.0));
    refuse(is_wrong, &format!("{name} is a share above 0 and below 1, such as 0.9 for 90%"))
}

fn refuse(wrong: bool, why: &str) -> Result<()> {
    if wrong { Err(SelectError::Inconsistent(why.to_owned())) } else { Ok(()) }
}
