//! Groups of patients by their risk.

use serde::{Deserialize, Serialize};

/// Which third of the training rows a risk belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum RiskGroup {
    Low,
    Intermediate,
    High,
}
fs_core::words!(RiskGroup, "risk group", Low = "low", Intermediate = "intermediate", High = "high");

impl RiskGroup {
    /// Every group, by rising risk.
    pub const ALL: [Self; 3] = [Self::Low, Self::Intermediate, Self::High];
}
