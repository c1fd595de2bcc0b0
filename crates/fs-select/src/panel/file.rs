//! `panel.json`.

use fs_core::Spec;
use fs_data::Transform;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{About, Panel};
use crate::calibration::Calibration;
use crate::error::Result;
use crate::predictor::{Decider, Decision};
use crate::{Predictor, SelectError, Toolbox, stored};

/// Raised when the layout changes; every earlier format must still open.
const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u64,
    genesift: String,
    #[serde(flatten)]
    about: About,
    model: Spec,
    /// Of `fitted`, whose damage could otherwise pass for a different prediction.
    checksum: String,
    fitted: Value,
}

#[derive(Serialize, Deserialize)]
struct Fitted {
    preparation: Transform,
    prevalence: Vec<f32>,
    decision: Decision,
    calibration: Calibration,
    classifier: Value,
}

impl Panel {
    /// The contents of a panel file.
    pub fn to_json(&self) -> String {
        let Predictor { model, transform, decider: Decider { classifier, decision, prevalence } } =
            &self.predictor;
        let fitted = serde_json::json!(Fitted {
            preparation: transform.clone(),
            prevalence: prevalence.clone(),
            decision: *decision,
            calibration: self.calibration.clone(),
            classifier: classifier.save(),
        });
        let stored = Stored {
            format: FORMAT,
            genesift: env!("CARGO_PKG_VERSION").to_owned(),
            about: self.about.clone(),
            model: model.clone(),
            checksum: checksum(&fitted),
            fitted,
        };
        serde_json::to_string(&stored).expect("a panel has only text keys") + "\n"
    }

    /// Opens the contents of a panel file, with the models of `toolbox`.
    pub fn from_json(text: &str, toolbox: &Toolbox) -> Result<Self> {
        let Stored { about, model, checksum: expected, fitted, .. } =
            stored::open(text, "panel", FORMAT, |_| Ok(()))?;
        let damaged = |why: &dyn std::fmt::Display| -> SelectError { stored::damaged("panel", why) };
        if checksum(&fitted) != expected {
            return Err(damaged(&"its fitted numbers do not match their checksum"));
        }
        let Fitted { preparation, prevalence, decision, calibration, classifier } =
            serde_json::from_value(fitted).map_err(|error| damaged(&error))?;
        let (n_features, n_classes) = (preparation.n_features(), calibration.n_classes());
        let features_fit = about.features.len() == n_features && about.ranges.len() == n_features;
        let classes_fit =
            about.classes.len() == n_classes && about.positive.is_none_or(|class| class < n_classes);
        if !features_fit || !classes_fit {
            return Err(damaged(&"its features or classes are not those that were fitted"));
        }
        let classifier = toolbox.models.build(&model)?.load(&classifier).map_err(|error| damaged(&error))?;
        let predictor = Predictor {
            model,
            transform: preparation,
            decider: Decider { classifier, decision, prevalence },
        };
        Ok(Self { about, predictor, calibration })
    }
}

/// A hash of the values alone, so that a file may be reformatted or have its keys reordered.
fn checksum(value: &Value) -> String {
    fn feed(value: &Value, hash: &mut Sha256) {
        match value {
            Value::Number(number) => hash.update(number.as_f64().unwrap_or_default().to_le_bytes()),
            Value::Array(items) => items.iter().for_each(|item| feed(item, hash)),
            Value::Object(fields) => {
                let sorted: std::collections::BTreeMap<_, _> = fields.iter().collect();
                sorted.into_values().for_each(|field| feed(field, hash));
            }
            other => hash.update(other.to_string()),
        }
        hash.update(";");
    }
    let mut hash = Sha256::new();
    feed(value, &mut hash);
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}
