//! The lasso and the elastic net as selectors: features in the order in which they enter the path.
//!
//! The panel's model is then fitted afresh, as in the relaxed lasso (Meinshausen 2007), since the penalty that
//! leaves only a few features also shrinks their weights almost to nothing.

use fs_core::{Entry, Settings, Spec};
use fs_data::View;
use fs_models::ElasticNet;

use super::{Choice, Selector, Task, size};
use crate::Defaults;
use crate::error::Result;

pub const LASSO: Entry<dyn Selector> = Entry {
    name: "lasso",
    summary: "the first features to enter the lasso path of a logistic, Cox or linear regression",
    citation: "Tibshirani (1996), Journal of the Royal Statistical Society B 58(1), 267-288",
    reconstruction: false,
    params: &[],
    build: |_| Ok(Box::new(ElasticNet::LASSO)),
};

pub const ELASTIC_NET: Entry<dyn Selector> = Entry {
    name: "elastic-net",
    summary: "as lasso, with a ridge penalty as well, which lets correlated features enter together",
    citation: "Zou and Hastie (2005), Journal of the Royal Statistical Society B 67(2), 301-320",
    reconstruction: false,
    params: ElasticNet::PARAMS,
    build: |params| Ok(Box::new(ElasticNet::from_params(params)?)),
};

impl Selector for ElasticNet {
    fn select(&self, task: &Task<'_>) -> Result<Choice> {
        let choice = if task.limits.min == task.limits.max_of(task.pool.len()) {
            Choice { features: rank(self, task, task.train, task.limits.min)?, ..Choice::default() }
        } else {
            size::choose(task, |train, most| rank(self, task, train, most))?
        };
        Ok(Choice { model: Some(task.model()), ..choice })
    }

    fn defaults(&self) -> Defaults {
        Defaults { model: Some(Spec::new("logistic")), ..Defaults::default() }
    }
}

/// The first `size` features. Those forced in come first, and like the covariates bear no penalty.
fn rank(net: &ElasticNet, task: &Task<'_>, train: &View<'_>, size: usize) -> Result<Vec<usize>> {
    task.toolbox.check_interrupt()?;
    let forced = &task.limits.forced;
    let free = task.pool.iter().filter(|feature| forced.binary_search(feature).is_err());
    let features = train.after_covariates(&Vec::from_iter(forced.iter().chain(free).copied()));
    let samples =
        task.preparation().samples(train, &features).with_covariates(train.covariates().len() + forced.len());
    let samples = task.recipe.balance.apply(&samples, task.seed.named("balance"));
    let entered = net.entry_order(&samples, size.saturating_sub(forced.len()))?;
    Ok(forced.iter().copied().chain(entered.into_iter().map(|place| features[place])).collect())
}
