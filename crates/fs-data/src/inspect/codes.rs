//! Numbers like 999 and -99 that were typed for a missing value.

use rayon::prelude::*;

use crate::Table;

const CODES: [f64; 4] = [99.0, 999.0, 9999.0, 99999.0];

/// Each code that lies far outside its column's other values, as `age = 999`.
pub(super) fn find(table: &Table) -> Vec<String> {
    // Among thousands of genes, some have such an outlier by chance.
    let least_uses = if table.n_features() > 200 { 3 } else { 1 };
    let numeric = table.features().par_iter().enumerate().filter(|(_, feature)| !feature.is_category());
    let found = numeric.flat_map_iter(|(index, feature)| {
        let codes = far_codes(&table.fetch(index), least_uses);
        codes.into_iter().map(|code| format!("{} = {code}", feature.name))
    });
    found.collect()
}

fn far_codes(column: &[f64], least_uses: usize) -> Vec<f64> {
    if fs_core::vectorized!(_ => column.iter().filter(|&&value| is_code(value)).count()) < least_uses {
        return Vec::new();
    }
    let others = column.iter().filter(|&&value| !is_code(value));
    let (low, high) =
        others.fold((f64::NAN, f64::NAN), |(low, high), &value| (value.min(low), value.max(high)));
    let margin = 2.0 * (high - low);
    let is_far = |code: f64| code > high + margin || code < low - margin || code < 0.0 && low >= 0.0;
    let is_used = |code: f64| column.iter().filter(|&&value| value == code).count() >= least_uses;
    CODES.into_iter().flat_map(|code| [code, -code]).filter(|&code| is_far(code) && is_used(code)).collect()
}

/// With no early exit, so that it compiles to vector code.
#[inline(always)]
fn is_code(value: f64) -> bool {
    CODES.iter().fold(false, |any, &code| any | (value.abs() == code))
}
