//! A method's name and parameters as users write them: `svm:kernel=linear,c=1`.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::SpecError;

/// A method by name, with the parameters that differ from its defaults. Letter case does not matter.
///
/// ```
/// let spec: fs_core::Spec = "SVM: kernel=linear, C=1".parse()?;
/// assert_eq!(spec.name(), "svm");
/// assert_eq!(spec.to_string(), "svm:c=1,kernel=linear");
/// # Ok::<(), fs_core::SpecError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Spec {
    name: String,
    params: BTreeMap<String, String>,
}

impl Spec {
    /// The method of this name with its default parameters.
    pub fn new(name: &str) -> Self {
        Self { name: tidy(name), params: BTreeMap::new() }
    }

    /// The same method with one parameter set.
    #[must_use]
    pub fn with(mut self, param: &str, value: impl ToString) -> Self {
        self.params.insert(tidy(param), tidy(&value.to_string()));
        self
    }

    /// The method's name, in lower case.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The value given for a parameter, if any.
    pub fn param(&self, name: &str) -> Option<&str> {
        self.params.get(name).map(String::as_str)
    }

    /// The parameters given, by name.
    pub fn params(&self) -> impl Iterator<Item = (&str, &str)> {
        self.params.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

fn tidy(word: &str) -> String {
    word.trim().to_lowercase()
}

impl FromStr for Spec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let (name, params) = text.split_once(':').unwrap_or((text, ""));
        let mut spec = Self::new(name);
        for pair in params.split(',').filter(|pair| !pair.trim().is_empty()) {
            let Some((param, value)) = pair.split_once('=') else {
                return Err(SpecError::NoValue { param: pair.into(), text: text.into() });
            };
            if spec.param(&tidy(param)).is_some() {
                return Err(SpecError::SetTwice { param: tidy(param), text: text.into() });
            }
            spec = spec.with(param, value);
        }
        Ok(spec)
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        for (index, (param, value)) in self.params().enumerate() {
            write!(f, "{}{param}={value}", if index == 0 { ':' } else { ',' })?;
        }
        Ok(())
    }
}

crate::stored_as_text!(Spec);
