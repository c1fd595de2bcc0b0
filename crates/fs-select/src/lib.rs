//! Feature selection recipes, their nested assessment, and the saved panel.
