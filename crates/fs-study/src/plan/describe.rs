//! A recipe on one line, in the words of a recipe file.

use fs_select::Recipe;
use serde::Serialize;
use toml::Table;

/// Its own short form, then whatever else each stage sets, then whatever else differs from the defaults.
pub(super) fn describe(recipe: &Recipe) -> String {
    let mut parts = vec![recipe.to_string()];
    for stage in &recipe.stages {
        parts.push(settings(stage, &["filter", "keep", "search", "model"]).join(", "));
    }
    let defaults = settings(&Recipe::default(), &[]);
    let mut own = settings(recipe, &["stages", "model"]);
    own.retain(|setting| !defaults.contains(setting));
    parts.push(own.join(", "));
    parts.retain(|part| !part.is_empty());
    parts.join("; ")
}

/// Each key that is not `shown` already, with its value.
fn settings(part: &impl Serialize, shown: &[&str]) -> Vec<String> {
    let table = Table::try_from(part).unwrap_or_default();
    let rest = table.into_iter().filter(|(key, _)| !shown.contains(&key.as_str()));
    rest.map(|(key, value)| format!("{key} {}", value.to_string().replace('"', ""))).collect()
}
