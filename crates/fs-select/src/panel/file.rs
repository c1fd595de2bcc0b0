//! `panel.json`.

use std::collections::BTreeMap;

use fs_core::Spec;
use fs_data::Transform;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{About, Panel, Rule};
use crate::error::Result;
use crate::{Toolbox, stored};

/// Raised when the layout changes; every earlier format must still open.
const FORMAT: u64 = 2;
/// The keys that the checksum leaves out. Any other could change a prediction, or what it is called.
const UNCHECKED: [&str; 3] = ["format", "genesift", "checksum"];

#[derive(Serialize, Deserialize)]
struct PanelFile {
    format: u64,
    genesift: String,
    #[serde(flatten)]
    about: About,
    model: Spec,
    /// The preparation, and the state of the [`Rule`].
    fitted: Value,
    checksum: String,
}

impl Panel {
    /// The contents of a panel file.
    pub fn to_json(&self) -> String {
        let mut fitted = self.rule.save();
        fitted["preparation"] = json!(self.transform);
        let mut file = json!(PanelFile {
            format: FORMAT,
            genesift: env!("CARGO_PKG_VERSION").to_owned(),
            about: self.about.clone(),
            model: self.model.clone(),
            fitted,
            checksum: String::new(),
        });
        file["checksum"] = checksum(&file).into();
        file.to_string() + "\n"
    }

    /// Opens the contents of a panel file, with the models of `toolbox`.
    pub fn from_json(text: &str, toolbox: &Toolbox) -> Result<Self> {
        let damaged = |why: &dyn std::fmt::Display| stored::damaged("panel", why);
        let file: Value = stored::open(text, "panel", FORMAT, from_version_1)?;
        if file["checksum"] != checksum(&file) {
            return Err(damaged(&"its contents do not match their checksum"));
        }
        let PanelFile { about, model, fitted, .. } =
            serde_json::from_value(file).map_err(|error| damaged(&error))?;
        let transform = Transform::deserialize(&fitted["preparation"]).map_err(|error| damaged(&error))?;
        let rule =
            Rule::load(&fitted, toolbox.models.build(&model)?.as_ref()).map_err(|error| damaged(&error))?;
        let (n_features, n_classes) = (transform.n_features(), rule.n_classes());
        let features_fit = about.features.len() == n_features
            && about.ranges.len() == n_features
            && about.covariates <= n_features
            && about.scales.as_ref().is_none_or(|scales| scales.is_whole(n_features));
        let classes_fit =
            about.classes.len() == n_classes && about.positive.is_none_or(|class| class < n_classes);
        if !features_fit || !classes_fit || !transform.n_columns().is_some_and(|width| rule.fits(width)) {
            return Err(damaged(&"its features or classes are not those that were fitted"));
        }
        Ok(Self { about, model, transform, rule })
    }
}

/// The checksum of version 1 covered the values of `fitted` alone. One that holds is replaced by today's.
fn from_version_1(file: &mut Value) -> serde_json::Result<()> {
    if file["checksum"] == hash(&file["fitted"], false) {
        file["checksum"] = checksum(file).into();
    }
    Ok(())
}

pub(super) fn checksum(file: &Value) -> String {
    let checked =
        file.as_object().into_iter().flatten().filter(|(key, _)| !UNCHECKED.contains(&key.as_str()));
    hash(&checked.map(|(key, value)| (key.clone(), hash(value, true))).collect(), true)
}

/// A hash of what the JSON means, so that a file may be reformatted or have its keys reordered.
fn hash(value: &Value, with_keys: bool) -> String {
    fn feed(value: &Value, with_keys: bool, hash: &mut Sha256) {
        match value {
            Value::Number(number) => hash.update(number.as_f64().unwrap_or_default().to_le_bytes()),
            Value::Array(items) => items.iter().for_each(|item| feed(item, with_keys, hash)),
            Value::Object(fields) => {
                for (key, field) in BTreeMap::from_iter(fields) {
                    hash.update(if with_keys { key } else { "" });
                    feed(field, with_keys, hash);
                }
            }
            other => hash.update(other.to_string()),
        }
        hash.update(";");
    }
    let mut hash = Sha256::new();
    feed(value, with_keys, &mut hash);
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}
