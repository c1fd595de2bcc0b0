//! A checksum at the end of a stored JSON object, so that a changed digit is noticed.

use sha2::{Digest, Sha256};

const BEFORE: &str = r#","checksum":""#;
const AFTER: &str = r#""}"#;

/// What a stored text turns out to be.
#[derive(Debug, PartialEq)]
pub(crate) enum Unsealed {
    /// The object as it was before sealing.
    Intact(String),
    /// It has no checksum.
    Bare,
    Changed,
}

/// Adds the checksum as the object's last key. It covers the `name` too, so one cell cannot pass for another.
pub(crate) fn seal(name: &str, object: &str) -> String {
    let body = object.strip_suffix('}').unwrap_or(object);
    format!("{body}{BEFORE}{}{AFTER}", checksum(name, body))
}

pub(crate) fn unseal(name: &str, text: &str) -> Unsealed {
    let Some((body, tail)) = text.rsplit_once(BEFORE).filter(|(_, tail)| !tail.contains(',')) else {
        return Unsealed::Bare;
    };
    let is_intact = tail.trim_end().strip_suffix(AFTER) == Some(&checksum(name, body));
    if is_intact { Unsealed::Intact(format!("{body}}}")) } else { Unsealed::Changed }
}

fn checksum(name: &str, body: &str) -> String {
    Sha256::new()
        .chain_update(name)
        .chain_update(body)
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
