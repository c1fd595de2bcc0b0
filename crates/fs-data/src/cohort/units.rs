//! Noticing a quantity that two cohorts give in different units, such as months and years.
//!
//! Genes are rescaled, but covariates, times and outcomes are taken as they are. Patients can really differ that much,
//! as children do from adults, so the values alone are no ground to refuse or to convert them.

use fs_core::numeric::quantile;
use fs_core::wording::quoted;

use crate::Note;

/// The nearest units in common use, pounds and kilograms, differ by a little more than this.
const SMALLEST_FACTOR: f64 = 2.0;

/// The quartiles of the values that are not gaps, if there are any.
pub fn quartiles(values: &[f64]) -> Option<[f64; 3]> {
    let mut present = Vec::from_iter(values.iter().copied().filter(|value| !value.is_nan()));
    (!present.is_empty()).then(|| [0.25, 0.5, 0.75].map(|share| quantile(&mut present, share)))
}

/// A note if the [`quartiles`] of a quantity in these named `cohorts` suggest different units: one median is over twice
/// another, and the middle halves do not meet.
///
/// ```
/// let years = ("Oslo", [50.0, 60.0, 70.0]);
/// let note = fs_data::other_units("age", &[years, ("Boston", [590.0, 720.0, 800.0])]).unwrap();
/// assert_eq!(note.text, "`age` may be in different units: its median is 60 in Oslo, but 720 in Boston");
/// // Younger patients; and values so spread out that their medians say little.
/// assert!(fs_data::other_units("age", &[years, ("Boston", [30.0, 35.0, 40.0])]).is_none());
/// assert!(fs_data::other_units("age", &[years, ("Boston", [5.0, 20.0, 55.0])]).is_none());
/// ```
pub fn other_units(quantity: &str, cohorts: &[(&str, [f64; 3])]) -> Option<Note> {
    let pairs = cohorts.iter().flat_map(|low| cohorts.iter().map(move |high| (low, high)));
    let mut apart = pairs.filter(|((_, [_, low, top]), (_, [bottom, high, _]))| {
        *low > 0.0 && *high > SMALLEST_FACTOR * low && bottom > top
    });
    let [low, high] = <[_; 2]>::from(apart.next()?).map(|(cohort, [_, median, _])| {
        format!("{} in {cohort}", format!("{median:.2e}").parse().unwrap_or(*median))
    });
    let text = format!("{} may be in different units: its median is {low}, but {high}", quoted(quantity));
    Some(Note::new(text, "unless the patients really differ that much, convert it and run again"))
}
