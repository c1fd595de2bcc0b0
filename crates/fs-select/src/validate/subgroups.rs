//! A validation, broken down by one column.

use fs_core::numeric::quantile;
use fs_core::wording::{listed, quoted};
use fs_data::natural_order;

use super::{Cases, Subgroup, calibration};
use crate::SelectError;
use crate::error::Result;

/// Numbers with more distinct values than this are a measurement, and are cut into thirds.
const MOST_CODES: usize = 10;
const MOST_SUBGROUPS: usize = 50;
const MISSING: &str = "not recorded";

/// The scores of each value in `column`, which has a cell for every row of the predictions.
pub(super) fn score(
    cases: &Cases<'_>,
    column: &[Option<String>],
    warnings: &mut Vec<String>,
) -> Result<Vec<Subgroup>> {
    let present = || cases.rows.iter().filter_map(|&row| column.get(row)?.as_deref());
    let mut names = Vec::from_iter(present().map(str::to_owned));
    names.sort_by(|a, b| natural_order(a, b).then_with(|| a.cmp(b)));
    names.dedup();
    let numbers: Option<Vec<f64>> = present().map(number).collect();
    let cuts = numbers.filter(|_| names.len() > MOST_CODES).map(|mut numbers| {
        // Cutting at values that occur keeps the names short.
        let last = numbers.len() - 1;
        [1, 2].map(|thirds| quantile(&mut numbers, (last * thirds / 3) as f64 / last as f64) as f32)
    });
    if let Some([low, high]) = cuts {
        names = vec![format!("up to {low}"), format!("above {low}, up to {high}"), format!("above {high}")];
    }
    if names.len() > MOST_SUBGROUPS {
        let cause = format!("there would be {} subgroups: {}", names.len(), listed(&names));
        let remedy =
            fs_core::Remedy::new("give ").setting("by").text(" a column of a few categories, or of numbers");
        return Err(SelectError::declined(cause, Some(remedy)));
    }
    let place = |cell: &Option<String>| match cuts {
        Some(cuts) => number(cell.as_ref()?).map(|own| cuts.iter().filter(|&&cut| own as f32 > cut).count()),
        None => names.iter().position(|name| Some(name) == cell.as_ref()),
    };
    let places =
        Vec::from_iter((0..cases.predictions.samples.len()).map(|row| column.get(row).and_then(place)));
    let subgroup = |(place, name): (Option<usize>, &str)| {
        let own = cases.only(|row| places[row] == place);
        if !own.can_be_scored() {
            let is_present = !own.rows.is_empty();
            warnings.extend(
                is_present.then(|| format!("the subgroup {} has too few outcomes to score", quoted(name))),
            );
            return None;
        }
        let means = match &calibration::of(&own)[..] {
            [only] => Some([only.predicted, only.observed]),
            _ => None,
        };
        let events = own.truth.survival().map(|_| own.followed().1.n_events());
        Some(Subgroup { name: name.to_owned(), events, tested: own.tested(), means })
    };
    let named = names.iter().enumerate().map(|(place, name)| (Some(place), name.as_str()));
    Ok(named.chain([(None, MISSING)]).filter_map(subgroup).collect())
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}
