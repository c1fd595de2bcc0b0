//! Errors and notes, with their settings spelled as keywords.

use fs_core::{Advised, AdvisedValue, Explain};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// As in `max_size=5`, `align="cohort"` and `force=True`.
pub fn keyword(Advised { name, value }: &Advised) -> String {
    let name = name.replace('-', "_");
    match value {
        AdvisedValue::On => format!("{name}=True"),
        AdvisedValue::Any => format!("`{name}`"),
        AdvisedValue::Exactly(value)
            if value.parse::<u64>().is_ok_and(|number| number.to_string() == *value) =>
        {
            format!("{name}={value}")
        }
        AdvisedValue::Exactly(value) => format!("{name}={}", serde_json::Value::from(value.as_str())),
    }
}

pub fn explained(error: impl Explain) -> PyErr {
    PyValueError::new_err(error.worded(&keyword))
}

/// For an error that names no setting.
pub fn value_error(error: impl std::fmt::Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}
