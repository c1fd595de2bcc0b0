//! The default method.

use fs_core::{Entry, Spec};

use crate::error::Result;
use crate::stage::size;
use crate::{Choice, Selector, Stage, Task};

pub const ENTRY: Entry<dyn Selector> = Entry {
    name: "auto",
    summary: "the ANOVA ranking, with its size chosen by inner cross-validation",
    citation: "",
    reconstruction: false,
    params: &[],
    build: |_| Ok(Box::new(Auto)),
};

struct Auto;

impl Selector for Auto {
    fn select(&self, task: &Task<'_>) -> Result<Choice> {
        let named = task.stage.model.as_ref().or(task.recipe.model.as_ref());
        let model = named.cloned().unwrap_or_else(|| Spec::new("lda").with("weights", "balanced"));
        let stage = Stage { model: Some(model.clone()), ..task.stage.clone() };
        let anova = task.toolbox.filters.parse("anova")?;
        let choice = size::choose(&Task { stage: &stage, ..*task }, |train, most| {
            let samples = task.recipe.preparation().samples(train, task.pool);
            Ok(anova.rank(&samples, most).iter().map(|ranked| task.pool[ranked.feature]).collect())
        })?;
        Ok(Choice { model: Some(model), ..choice })
    }
}
