//! Recipes, their assessment and their panels, through the public API.

mod auto;
mod formula;
mod imitate;
