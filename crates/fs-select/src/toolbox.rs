//! The methods that a recipe may name.

use std::sync::Arc;

use fs_core::{Registry, Spec};
use fs_filters::Filter;
use fs_meta::Optimizer;
use fs_models::Model;

use crate::error::Result;
use crate::{Defaults, SelectError, Selector, auto, stage};

/// Follows long work, and may stop it. Any thread may call it.
pub trait Watcher: Send + Sync {
    /// This many more fits lie ahead.
    fn planned(&self, _fits: usize) {}

    /// One fit is finished.
    fn fitted(&self) {}

    /// Whether to stop. This is asked before every evaluation of a search, so keep it cheap.
    fn interrupted(&self) -> bool {
        false
    }
}

impl Watcher for () {}

/// Registries of methods by name. The default holds the built-in ones; add your own to any of them.
#[derive(Clone)]
pub struct Toolbox {
    /// What a stage's `filter` may name.
    pub filters: Registry<dyn Filter>,
    /// What a stage's `search` may name: searches that see only a fitness.
    pub optimizers: Registry<dyn Optimizer>,
    /// What a stage's `search` may also name: methods that look at the data themselves.
    pub selectors: Registry<dyn Selector>,
    /// What `model` may name.
    pub models: Registry<dyn Model>,
    /// Told of progress.
    pub watcher: Arc<dyn Watcher>,
}

impl Default for Toolbox {
    fn default() -> Self {
        Self {
            filters: fs_filters::registry(),
            optimizers: fs_meta::registry(),
            selectors: Registry::new(
                "search",
                [
                    auto::ENTRY,
                    stage::rfe::ENTRY,
                    stage::pairs::ENTRY,
                    stage::elastic_net::LASSO,
                    stage::elastic_net::ELASTIC_NET,
                ],
            ),
            models: fs_models::registry(),
            watcher: Arc::new(()),
        }
    }
}

impl Toolbox {
    /// What the selector `search` declares; `None` if it is an optimiser.
    pub fn defaults(&self, search: &Spec) -> Option<Defaults> {
        Some(self.selectors.build(search).ok()?.defaults())
    }

    /// Whether `search` sees only a fitness, and so takes a budget.
    pub fn is_optimizer(&self, search: &Spec) -> bool {
        self.selectors.find(search.name()).is_none()
    }

    /// The same methods, for fits that were not [planned](Watcher::planned).
    pub(crate) fn unwatched(&self) -> Self {
        Self { watcher: Arc::new(()), ..self.clone() }
    }

    pub(crate) fn check_interrupt(&self) -> Result<()> {
        if self.watcher.interrupted() { Err(SelectError::Interrupted) } else { Ok(()) }
    }
}
